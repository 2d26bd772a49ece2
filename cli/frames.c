#include "frames.h"

#include "progress.h"

/* Runs one frame behind the input, to know whether more follow. */
static outcome visit_all(tripod_context *ctx, input *in, device_frame *at, bool quiet, frame_visitor *visit,
                         void *work) {
    progress bar = start_progress(quiet);
    upload uploaded = {0};
    input_frame *next;
    outcome result = DONE;
    at->rate = input_rate(in);
    for (at->more_follow = read_input(in, &next); at->more_follow && result == DONE;) {
        AVFrame *held = av_frame_clone(next->picture);
        show_progress(&bar, ++at->taken, next->share);
        at->number = next->number;
        at->time_s = next->time_s;
        at->more_follow = read_input(in, &next);
        result = held ? upload_picture(ctx, &uploaded, held, &at->picture) : OUT_OF_MEMORY();
        if (result == DONE)
            result = visit(work, at);
        result = worse(result, library(ctx, tripod_wait(ctx)));
        av_frame_free(&held);
    }
    if (result == DONE)
        end_progress(&bar, at->taken, ctx);
    release_upload(ctx, &uploaded);
    return result;
}

static outcome visit_input(tripod_context *ctx, const char *name, input_options reading, bool quiet,
                           frame_visitor *visit, void *work) {
    reading.keeps_sizes = true;
    reading.threads = tripod_context_threads(ctx);
    input *in;
    TRY(open_input(name, &reading, &in));
    const outcome result = visit_all(ctx, in, &(device_frame){.input = name}, quiet, visit, work);
    return worse(result, close_input(in, NULL));
}

outcome visit_frames(tripod_context *ctx, const char *name, input_options reading, bool quiet, frame_visitor *visit,
                     void *work) {
    reading.formats = deep_frame_formats;
    return visit_input(ctx, name, reading, quiet, visit, work);
}

outcome visit_eight_bit_frames(tripod_context *ctx, const char *name, input_options reading, bool quiet,
                               frame_visitor *visit, void *work) {
    reading.formats = frame_formats;
    return visit_input(ctx, name, reading, quiet, visit, work);
}
