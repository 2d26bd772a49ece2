#include "media/prefetch.h"

#include "base/clock.h"
#include "base/dates.h"
#include "base/queue.h"
#include "media/clip_stream.h"
#include "media/folder_listing.h"
#include "media/gpu_frames.h"
#include "media/shrinker.h"
#include "media/timeline.h"

#include <libavutil/avstring.h>
#include <libavutil/common.h>
#include <math.h>
#include <stdlib.h>

enum { FRAMES_AHEAD = 4, LIVE_FRAMES_AHEAD = 8, MOST_BYTES_AHEAD = 256 << 20, MOST_FRAMES_BEHIND = 200 };
static const double most_patience_s = 5;

typedef struct queued_frame {
    queue_item item;
    input_frame frame;
} queued_frame;

struct input {
    stop_flag closing;
    thread decoding;
    queue frames;
    folder_listing files;
    atomic_int small_width, small_height; /* The first is set last. */

    /* The thread's, until it has ended. */
    timeline reading;
    input_options for_clips;
    clip_stream *clips;
    shrinker shrinking;
    int dropped;
    double patience_s, last_time_s;
    outcome failure;

    /* The reader's. */
    queued_frame *current, *next;
    bool has_started, is_in_step;
};

static void free_frame(queued_frame *queued) {
    if (!queued)
        return;
    av_frame_free(&queued->frame.picture);
    av_frame_free(&queued->frame.small);
    free_packets(&queued->frame.packets);
    free(queued);
}

/* Even a small frame counts for a share of the queue, since each adds delay, and a GPU's decoder has few to lend. */
static size_t counted_bytes(const input *in, const input_frame *frame) {
    /* Many threads give their frames in bursts, after each key frame. */
    const int most = frame->is_live ? LIVE_FRAMES_AHEAD
                     : frame->picture && frame->picture->hw_frames_ctx
                         ? FRAMES_AHEAD
                         : FFMAX(FRAMES_AHEAD, 2 * in->reading.options.threads);
    const size_t bytes = frame->picture ? bytes_of_frame(frame->picture) : 0;
    return FFMAX(bytes, (size_t)MOST_BYTES_AHEAD / most);
}

/* Each live frame may wait for half of its time, so that a backlog is worked off at twice the camera's rate. What is
 * not used is saved up for bursts: the frames that came during the probing, a segment, or those after a hiccup. */
static bool offer_live_frame(input *in, queued_frame *queued) {
    const input_frame *frame = &queued->frame;
    const double period = fmax(1 / frame->rate, frame->time_s - in->last_time_s), started_s = seconds_now();
    const double most_s = fmax(fmin(most_patience_s, MOST_FRAMES_BEHIND * period), period / 2);
    const bool has_caught_up = !wait_for_item(&in->frames, 0);
    in->patience_s = has_caught_up ? most_s : fmin(in->patience_s + period / 2, most_s);
    in->last_time_s = frame->time_s;
    const bool is_taken = offer_item(&in->frames, &queued->item, in->patience_s);
    in->patience_s = fmax(in->patience_s - (seconds_now() - started_s), 0);
    return is_taken;
}

static bool gather_packets(input *in, input_frame *frame) {
    const bool has_memory = !in->clips || !frame->picture || take_clip_packets(in->clips, frame, &in->reading.packets);
    frame->packets = in->reading.packets;
    return has_memory;
}

/* Takes the frame's picture over. A dropped frame's packets go with the next. */
static outcome pass_on(input *in, input_frame frame) {
    queued_frame *queued = gather_packets(in, &frame) ? malloc(sizeof *queued) : NULL;
    if (!queued) {
        av_frame_free(&frame.picture);
        return out_of_memory();
    }
    frame.dropped = in->dropped;
    if (frame.picture && in->small_width)
        frame.small = shrink_frame(&in->shrinking, frame.picture, in->small_width, in->small_height);
    *queued = (queued_frame){{.bytes = counted_bytes(in, &frame)}, frame};
    if (frame.is_live && frame.picture ? offer_live_frame(in, queued)
                                       : offer_item(&in->frames, &queued->item, INFINITY)) {
        in->reading.packets = (packet_list){0};
        in->dropped = 0;
    } else {
        queued->frame.packets = (packet_list){0};
        free_frame(queued);
        in->dropped++;
    }
    return DONE;
}

static void pass_gap_on(void *arg, const char *cause) {
    input *in = arg;
    input_frame gap = {0};
    av_strlcpy(gap.gap_cause, cause, sizeof gap.gap_cause);
    in->failure = worse(in->failure, pass_on(in, gap));
}

static outcome explain_no_frame(const timeline *in) {
    if (must_stop(in->options.stop))
        return fail(TRIPOD_INTERRUPTED, "interrupted");
    if (in->seen && !*in->trouble)
        return fail(TRIPOD_WRONG_USAGE, "%s has no frame from --start on; the last one seen is at %.3f s", *in->names,
                    in->time_s);
    return fail(TRIPOD_UNREADABLE, "cannot read %s: %s", *in->names, *in->trouble ? in->trouble : "it holds no frames");
}

static outcome read_first(input *in) {
    timeline *reading = &in->reading;
    const input_options *options = &reading->options;
    /* A camera's two streams are connected to at once, though only the first frame shows that it is one. */
    if (options->clips_from && reading->is_live && is_camera(options->clips_from))
        TRY(open_clip_stream(&in->for_clips, true, &in->clips));
    input_frame frame;
    if (!read_timeline(reading, &frame))
        return explain_no_frame(reading);
    outcome result = DONE;
    if (options->clips_from && !(in->clips && frame.is_live)) {
        close_clip_stream(in->clips);
        result = open_clip_stream(&in->for_clips, frame.is_live, &in->clips);
    }
    if (options->keeps_packets && !reading->packets.count && !reading->arriving.waiting.count)
        result = fail(TRIPOD_WRONG_USAGE, "--clips cuts a video without encoding it again, and %s is not one",
                      *reading->names);
    if (result != DONE) {
        av_frame_free(&frame.picture);
        return result;
    }
    if (options->fps > 0 && reading->from.has_times)
        send_warning(options->warnings, "%s has times of its own, so --fps does not apply to it", *reading->names);
    return pass_on(in, frame);
}

static outcome read_rest(input *in) {
    for (input_frame frame; read_timeline(&in->reading, &frame);)
        TRY(pass_on(in, frame));
    return in->dropped && in->reading.options.reports_gaps ? pass_on(in, (input_frame){0}) : DONE;
}

static void end_reading(input *in, outcome result) {
    in->failure = worse(in->failure, result);
    end_queue(&in->frames);
}

static void decode(void *arg) {
    input *in = arg;
    outcome result = in->reading.taken ? DONE : read_first(in);
    end_reading(in, result == DONE ? read_rest(in) : result);
}

/* Only the first frame shows whether the input is live, and so needs a thread after all. */
static void read_in_step(input *in) {
    input_frame frame;
    const bool is_first = !in->has_started, goes_on = is_first || read_timeline(&in->reading, &frame);
    outcome result = is_first ? read_first(in) : goes_on ? pass_on(in, frame) : DONE;
    in->is_in_step = goes_on && result == DONE && !in->reading.is_live;
    if (result == DONE && in->reading.is_live && (result = start_thread(&in->decoding, decode, in)) == DONE)
        return;
    if (!in->is_in_step)
        end_reading(in, result);
}

static outcome check_dated_names(const folder_listing *files, warning_handler warnings) {
    for (int i = 0; i < files->count; i++) {
        const date start = date_in_name(files->names[i]);
        if (isnan(start.unix_time))
            return fail(
                TRIPOD_WRONG_USAGE,
                "--recorded-at name needs a date and time in the file's name, as in 20260314_081500.mp4, and %s "
                "has none",
                files->names[i]);
        warn_of_repeated_time(warnings, files->names[i], start);
    }
    return DONE;
}

outcome open_input(const char *const *names, int count, const input_options *options, input **out) {
    *out = NULL;
    TRY(check_input_options(options));
    input *in = calloc(1, sizeof *in);
    if (!in)
        return out_of_memory();
    in->closing.parent = options->stop;
    outcome listed = expand_folders(names, count, options->warnings, &in->files);
    if (listed == DONE && options->takes_time_from_name)
        listed = check_dated_names(&in->files, options->warnings);
    if (listed != DONE) {
        free_listing(&in->files);
        free(in);
        return listed;
    }
    start_timeline(&in->reading, (const char *const *)in->files.names, in->files.count, options);
    in->reading.options.stop = &in->closing;
    in->for_clips = in->reading.options;
    if (options->clips_from)
        in->reading.options.keeps_packets = in->reading.options.keeps_sound = false;
    in->reading.on_gap = options->reports_gaps ? pass_gap_on : NULL;
    in->reading.user = in;
    start_queue(&in->frames, MOST_BYTES_AHEAD);
    in->is_in_step = options->reads_in_step;
    outcome started = in->is_in_step ? DONE : start_thread(&in->decoding, decode, in);
    if (started != DONE)
        return worse(started, close_input(in, NULL));
    *out = in;
    return DONE;
}

/* The first frame is always given, so that even an instant Ctrl-C leaves whole results. */
static bool is_stopped(const input *in) { return in->has_started && must_stop(&in->closing); }

bool wait_for_input(input *in, double seconds) {
    return in->next || is_stopped(in) || wait_for_item(&in->frames, seconds);
}

bool has_next_frame(input *in) {
    if (in->is_in_step && !in->next && !is_stopped(in))
        read_in_step(in);
    if (!in->next && !is_stopped(in))
        in->next = (queued_frame *)take_item(&in->frames, INFINITY);
    in->has_started = true;
    return in->next;
}

bool read_input(input *in, input_frame **frame) {
    free_frame(in->current);
    in->current = has_next_frame(in) ? in->next : NULL;
    in->next = NULL;
    *frame = in->current ? &in->current->frame : NULL;
    return in->current;
}

void shrink_ahead(input *in, int width, int height) {
    in->small_height = height;
    in->small_width = width;
}

bool glimpse_input(input *in, input_frame **frame) {
    free_frame(in->current);
    in->current = in->is_in_step && !in->next ? calloc(1, sizeof *in->current) : NULL;
    *frame = in->current && glimpse_timeline(&in->reading, &in->current->frame) ? &in->current->frame : NULL;
    return *frame;
}

void leap_input(input *in) {
    leap_timeline(&in->reading, &in->current->frame);
    if (!gather_packets(in, &in->current->frame))
        in->failure = worse(in->failure, out_of_memory());
    in->reading.packets = (packet_list){0};
}

static outcome judge_reading(const timeline *reading, bool was_stopped) {
    if (was_stopped)
        return fail(TRIPOD_INTERRUPTED, "interrupted; the results cover the part of %s that was read", *reading->names);
    if (!*reading->trouble)
        return DONE;
    return fail(TRIPOD_PARTLY_READ,
                "%s was only partly read: near %.1f s, %s; the results cover the frames up to %.1f s",
                reading->troubled_name ? reading->troubled_name : *reading->names, reading->trouble_s, reading->trouble,
                reading->time_s);
}

outcome close_input(input *in, double *decode_s) {
    if (!in)
        return DONE;
    const bool was_stopped = must_stop(&in->closing);
    in->closing.is_set = true;
    end_queue(&in->frames);
    join_thread(&in->decoding);
    if (decode_s)
        *decode_s = in->reading.decode_s;
    outcome result = in->failure ? in->failure : judge_reading(&in->reading, was_stopped);
    free_frame(in->current);
    free_frame(in->next);
    for (queue_item *left; (left = take_item(&in->frames, 0));)
        free_frame((queued_frame *)left);
    destroy_queue(&in->frames);
    close_clip_stream(in->clips);
    close_shrinker(&in->shrinking);
    close_timeline(&in->reading);
    free_listing(&in->files);
    free(in);
    return result;
}
