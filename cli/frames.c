#include "frames.h"

#include "media/prefetch.h"
#include "progress.h"

static outcome visit_all(tripod_context *ctx, input *in, device_frame *at, bool quiet, frame_visitor *visit,
                         void *work) {
    if (!has_next_frame(in))
        return DONE;
    progress bar = start_progress(quiet);
    upload uploaded = {0};
    outcome result = DONE;
    for (input_frame *next; result == DONE && read_input(in, &next);) {
        show_progress(&bar, ++at->taken, next->share);
        at->decoded = next;
        at->pixel_aspect = pixel_aspect_of(next);
        at->number = next->number;
        at->time_s = next->time_s;
        at->rate = next->rate;
        at->more_follow = has_next_frame(in);
        result = upload_picture(ctx, &uploaded, next, &at->picture);
        if (result == DONE)
            result = visit(work, at);
        result = worse(result, check_call(ctx, tripod_wait(ctx)));
    }
    if (result == DONE)
        end_progress(&bar, at->taken, tripod_context_device(ctx));
    release_upload(ctx, &uploaded);
    return result;
}

static outcome visit_input(tripod_context *ctx, const char *name, input_options reading, bool quiet,
                           frame_visitor *visit, void *work) {
    reading.keeps_sizes = true;
    reading.threads = tripod_context_threads(ctx);
    input *in;
    TRY(open_input(&name, 1, &reading, &in));
    outcome result = visit_all(ctx, in, &(device_frame){.input = name}, quiet, visit, work);
    return worse(result, close_input(in, NULL));
}

outcome visit_frames(tripod_context *ctx, const char *name, input_options reading, bool quiet, frame_visitor *visit,
                     void *work) {
    reading.formats = DEEP_FORMATS;
    return visit_input(ctx, name, reading, quiet, visit, work);
}

outcome visit_eight_bit_frames(tripod_context *ctx, const char *name, input_options reading, bool quiet,
                               frame_visitor *visit, void *work) {
    reading.formats = EIGHT_BIT_FORMATS;
    return visit_input(ctx, name, reading, quiet, visit, work);
}
