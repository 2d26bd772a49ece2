/* Cuts each event out of the input's own packets, from the key frame before its start. */
#include "media/remuxer.h"
#include "output/folder.h"
#include "output/outputs.h"
#include "output/results_folder.h"

#include <inttypes.h>
#include <libavutil/common.h>
#include <math.h>

static const double usual_live_limit = 10e9;
/* Room is made this many times on the way to the limit, and a clip ends when it has that to itself. Pruning looks at
 * every clip, so it waits until the room may be used up, counting generously for the containers. */
enum { PRUNINGS = 16, HEADER_BYTES = 4000, OVERHEAD = 2 };

typedef struct clips {
    const camera_info *camera;
    double limit;
    packet_list held;
    int64_t written; /* The packets before this one, counted from the input's first, are in the clip. */
    int64_t number;  /* Of the event that `file` is for, or 0. */
    path name;       /* Of that event's clip, within the camera's folder, or empty. */
    remuxer *file;
    double bytes, room;
} clips;

static bool wants_clips(const camera_settings *settings) { return settings->clips; }

/* The days of a live camera share one folder of clips, so a clip goes on over midnight. */
static outcome open_clips(void *state, const camera_info *camera) {
    clips *cutter = state;
    const double limit = camera->settings->clips_limit;
    cutter->camera = camera;
    cutter->limit = !isnan(limit) ? limit : camera->is_live ? usual_live_limit : INFINITY;
    return make_folder(join_path(camera->plan->folder, "clips").text);
}

static outcome close_clip(clips *cutter) {
    if (!cutter->file)
        return DONE;
    outcome result = close_remuxer(cutter->file);
    cutter->file = NULL;
    discard_empty_file(cutter->camera->folder, cutter->name.text);
    if (isfinite(cutter->limit) && (cutter->room -= HEADER_BYTES) < 0)
        prune_clips(cutter->camera->folder, cutter->limit);
    return result;
}

static outcome start_clip(clips *cutter, const kept_packet *first) {
    const camera_info *camera = cutter->camera;
    const path wanted = join_path("clips", event_file(cutter->number, container_for(first)).text);
    cutter->bytes = 0;
    outcome claimed = claim_new_file(camera->folder, wanted.text, &cutter->name);
    if (claimed != DONE) {
        *cutter->name.text = 0;
        return claimed;
    }
    return open_remuxer(join_path(camera->plan->folder, cutter->name.text).text, first, camera->is_live, &cutter->file);
}

static outcome write_packet(clips *cutter, const kept_packet *next) {
    const camera_info *camera = cutter->camera;
    TRY(!*cutter->name.text && is_key_picture(next) ? start_clip(cutter, next) : DONE);
    if (!cutter->file)
        return DONE;
    if (!can_remux(cutter->file, next))
        return close_clip(cutter);
    if ((cutter->bytes += next->coded->size) > cutter->limit * (1 - 2.0 / PRUNINGS)) {
        send_warning(camera->warnings, "%s: event %" PRId64 " outgrows --clips-limit, so its clip ends at %.1f s",
                     camera->input.text, cutter->number, decoding_time(next));
        return close_clip(cutter);
    }
    if (isfinite(cutter->limit) && (cutter->room -= OVERHEAD * (double)next->coded->size) < 0) {
        prune_clips(camera->folder, cutter->limit * (1 - 1.0 / PRUNINGS));
        cutter->room = cutter->limit / PRUNINGS - OVERHEAD * (double)next->coded->size;
    }
    return remux(cutter->file, next);
}

/* A clip ends where the coding changes, so it must not start before a change that comes before its event. */
static size_t first_packet_of(const clips *cutter, const tripod_event *event) {
    const packet_list *held = &cutter->held;
    size_t first = key_packet_before(held, event->start_s - cutter->camera->settings->time_before_event);
    for (const size_t latest = key_packet_before(held, event->start_s);
         first < latest && !can_share_a_file(&held->items[first], &held->items[latest]);)
        first++;
    return first;
}

static outcome write_until(clips *cutter, const tripod_event *event, double end_s) {
    const packet_list *held = &cutter->held;
    if (cutter->number != event->number) {
        cutter->number = event->number;
        cutter->written = held->removed + (int64_t)first_packet_of(cutter, event);
        *cutter->name.text = 0;
    }
    cutter->written = FFMAX(cutter->written, held->removed);
    for (; cutter->written < held->removed + (int64_t)held->count; cutter->written++) {
        const kept_packet *next = &held->items[cutter->written - held->removed];
        if (decoding_time(next) > end_s + 1e-4)
            break;
        outcome written = write_packet(cutter, next);
        if (written != DONE) {
            cutter->written++;
            return worse(written, close_clip(cutter));
        }
    }
    return DONE;
}

static outcome follow_event(clips *cutter, const input_frame *frame, const tripod_event *ongoing) {
    if (!frame->picture) {
        free_packets(&cutter->held);
        return DONE;
    }
    const camera_settings *settings = cutter->camera->settings;
    const double post_event_s = settings->watcher.time_post_event;
    /* A pause may turn out to be the event's end, so its packets are held and not yet written. */
    const double sure_s = ongoing ? fmin(frame->time_s, ongoing->end_s + post_event_s) : frame->time_s;
    outcome written = ongoing ? write_until(cutter, ongoing, sure_s) : DONE;
    /* Motion that is not yet long enough to count may pause, and go on. */
    const double unsure_s =
        settings->watcher.min_event_length + fmax(post_event_s, TRIPOD_LONGEST_PAUSE_S) + TRIPOD_EVENT_DELAY_S;
    drop_packets_before(&cutter->held,
                        frame->time_s - unsure_s - settings->time_before_event - 2 / cutter->camera->rate);
    return written;
}

static outcome end_clip(clips *cutter, event_record *event, double now_s) {
    outcome result = write_until(cutter, &event->motion, fmin(event->clip_end_s, now_s));
    if (*cutter->name.text)
        snprintf(event->clip.text, sizeof event->clip.text, "%s%.40s", cutter->camera->is_live ? "../" : "",
                 cutter->name.text);
    else
        count_loss(cutter->camera, LOST_CLIPS);
    return worse(result, close_clip(cutter));
}

static outcome hold_packets(clips *cutter, packet_list *packets) {
    const int64_t unwritten = cutter->file ? FFMAX(cutter->written - cutter->held.removed, 0) : 0;
    return merge_packets(&cutter->held, packets, unwritten) ? DONE : out_of_memory();
}

static outcome take_for_clips(void *state, record *next) {
    clips *cutter = state;
    switch (next->type) {
    case PACKETS_RECORD: return hold_packets(cutter, next->packets);
    case EVENT_RECORD: return end_clip(cutter, &next->event, next->time_s);
    case FRAME_RECORD: return follow_event(cutter, next->frame.input, next->frame.analysis->ongoing);
    default: return DONE;
    }
}

static outcome release_clips(void *state) {
    clips *cutter = state;
    free_packets(&cutter->held);
    return close_clip(cutter);
}

const output_type clips_output = {sizeof(clips), .is_wanted = wants_clips, .open = open_clips, .take = take_for_clips,
                                  .release = release_clips};
