#include "report/clips.h"

#include "report/thumbnails.h"

#include <math.h>

static const double usual_live_limit = 10e9;
/* Room is made this many times on the way to the limit, and a clip ends when it has that to itself. */
enum { PRUNINGS = 16 };

outcome open_clips(clips *cutter, const watch_run *run, const input_frame *first) {
    const double limit = run->settings->clips_limit;
    *cutter = (clips){run, join_path(run->camera->folder, "clips"),
                      .limit = !isnan(limit)  ? limit
                               : run->is_live ? usual_live_limit
                                              : INFINITY};
    if (!run->is_live || !run->fleet->resumes)
        remove_event_files(cutter->folder.text, 0);
    return make_folder(cutter->folder.text);
}

outcome hold_packets(clips *cutter, input_frame *frame) {
    return move_packets(&cutter->held, &frame->packets) ? DONE : OUT_OF_MEMORY();
}

static outcome close_clip(clips *cutter) {
    const bool was_open = cutter->file;
    const outcome result = close_remuxer(cutter->file);
    cutter->file = NULL;
    if (was_open && isfinite(cutter->limit))
        remove_event_files(cutter->folder.text, cutter->limit);
    return result;
}

static outcome write_packet(clips *cutter, const AVPacket *packet) {
    if (!cutter->file && !*cutter->name.text && packet->flags & AV_PKT_FLAG_KEY) {
        cutter->name = event_file(cutter->run->before.event + cutter->number, container_for(packet));
        cutter->bytes = cutter->bytes_at_pruning = 0;
        TRY(open_remuxer(join_path(cutter->folder.text, cutter->name.text).text, packet, cutter->run->is_live,
                         &cutter->file));
    }
    if (!cutter->file)
        return DONE;
    if (!can_remux(cutter->file, packet) || (cutter->bytes += packet->size) > cutter->limit * (1 - 2.0 / PRUNINGS))
        return close_clip(cutter);
    if (cutter->bytes > cutter->bytes_at_pruning && isfinite(cutter->limit)) {
        remove_event_files(cutter->folder.text, cutter->limit * (1 - 1.0 / PRUNINGS));
        cutter->bytes_at_pruning = cutter->bytes + cutter->limit / PRUNINGS;
    }
    return remux(cutter->file, packet);
}

/* A clip ends where the coding changes, so it must not start before a change that comes before its event. */
static size_t first_packet_of(const clips *cutter, const tripod_event *event) {
    const packet_list *held = &cutter->held;
    size_t first = key_packet_before(held, event->start_s - cutter->run->settings->time_before_event);
    for (const size_t latest = key_packet_before(held, event->start_s);
         first < latest && !can_share_a_file(held->items[first], held->items[latest]);)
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
        const AVPacket *packet = held->items[cutter->written - held->removed];
        if ((double)packet->dts / 1e6 > end_s + 1e-4)
            break;
        TRY(write_packet(cutter, packet));
    }
    return DONE;
}

outcome follow_event(clips *cutter, const tripod_event *ongoing, double time_s) {
    const watch_settings *settings = cutter->run->settings;
    TRY(ongoing ? write_until(cutter, ongoing, time_s) : DONE);
    /* Motion that is not yet long enough to count may have paused, and go on. */
    const double unsure_s = settings->watcher.min_event_length + settings->watcher.time_post_event;
    drop_packets_before(&cutter->held, time_s - unsure_s - settings->time_before_event - 2 / cutter->run->rate);
    return DONE;
}

outcome end_clip(clips *cutter, const tripod_event *event, double end_s, path *name) {
    const outcome result = write_until(cutter, event, end_s);
    if (*cutter->name.text)
        *name = join_path(cutter->run->is_live ? "../clips" : "clips", cutter->name.text);
    return worse(result, close_clip(cutter));
}

outcome close_clips(clips *cutter) {
    free_packets(&cutter->held);
    return close_clip(cutter);
}
