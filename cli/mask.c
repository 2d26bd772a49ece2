/* tripod mask */
#include "media/input.h"
#include "media/writer.h"
#include "output.h"
#include "progress.h"
#include "upload.h"

#include <libavformat/avformat.h>
#include <string.h>

typedef struct masking {
    const char *output;
    tripod_context *ctx;
    tripod_background *model;
    input *in;
    writer *out;
    upload uploaded;
    tripod_image mask, host_mask;
    int channels;
} masking;

static outcome start_output(masking *work, const AVFrame *first) {
    tripod_context *ctx = work->ctx;
    TRY(reserve_image(ctx, &work->mask, first->width, first->height, TRIPOD_U8, 1));
    TRY(make_folder_for(work->output));
    const writer_params params = {LOSSLESS_VIDEO,   first->width,         first->height,
                                  AV_PIX_FMT_GRAY8, input_rate(work->in), 1};
    return open_writer(work->output, params, &work->out);
}

static outcome mask_frame(masking *work, const input_frame *frame) {
    tripod_context *ctx = work->ctx;
    tripod_image picture;
    TRY(upload_picture(ctx, &work->uploaded, frame->picture, &picture));
    /* A folder may hold both gray and colour images. */
    if (picture.channels != work->channels)
        tripod_background_reset(work->model);
    work->channels = picture.channels;
    TRY(library(ctx, tripod_background_apply(work->model, &picture, &work->mask)));
    TRY(download_image(ctx, &work->mask, &work->host_mask));
    return write_image(work->out, &work->host_mask, AV_PIX_FMT_GRAY8, frame->time_s);
}

static outcome mask_all(masking *work, const common_options *common, input_options *reading,
                        const tripod_background_params *params) {
    /* Decoding and encoding take the time, so a GPU would not repay its start. */
    TRY(open_context(common, "cpu", &work->ctx));
    TRY(library(work->ctx, tripod_background_create(work->ctx, params, &work->model)));
    reading->threads = tripod_context_threads(work->ctx);
    catch_interrupts();
    TRY(open_input(common->operands[0], reading, &work->in));
    progress bar = start_progress(common->quiet);
    int64_t frames = 0;
    for (input_frame *frame; read_input(work->in, &frame);) {
        if (!work->out)
            TRY(start_output(work, frame->picture));
        TRY(mask_frame(work, frame));
        show_progress(&bar, ++frames, frame->share);
    }
    end_progress(&bar, frames, work->ctx);
    return DONE;
}

static const char *read_model(const option *entry, const char *value) {
    *(tripod_background_model *)entry->target = strcmp(value, "vibe") == 0 ? TRIPOD_VIBE : TRIPOD_ADAPTIVE;
    return strcmp(value, "vibe") == 0 || strcmp(value, "adaptive") == 0 ? NULL : "adaptive or vibe";
}

outcome run_mask(int argc, char **argv) {
    masking work = {0};
    tripod_background_params params;
    tripod_background_defaults(&params, sizeof params);
    const option table[] = {
        {"--output", "FILE.mkv", "the video to write", read_text, &work.output, .letter = "-o"},
        {"--model", "NAME", "adaptive (the default), or vibe: plain ViBe in colour, with no clean-up", read_model,
         .target = &params.model},
        {"--samples", "N", "values remembered for each pixel (default 20)", read_int, &params.samples, 2, .high = 64},
        {"--matches", "N", "vibe: samples that a background pixel matches (default 2)", read_int, &params.matches, 1,
         .high = 64},
        {"--radius", "LEVELS", "about the least contrast of an object (default 20)", read_int, &params.radius, 1,
         .high = 255},
        {"--update-interval", "N", "frames between a pixel's updates, on average (default 16)", read_int,
         &params.update_interval, 1, .high = 65536},
        {"--hold-frames", "N", "adaptive: after which what has stopped becomes background (default 3000)", read_int,
         &params.hold_frames, 1, .high = INT32_MAX},
        {0},
    };
    input_options reading;
    const command_line command = {
        "mask INPUT -o OUT.mkv [OPTION...]",
        "Writes a lossless gray frame for each frame of the input: 255 foreground, 0 background.",
        "mask door.mp4 -o door-mask.mkv",
        {table, input_option_table(&reading)}};
    common_options common;
    TRY(parse_options(&command, argc, argv, &common));
    if (common.operand_count != 1)
        return FAIL(WRONG_USAGE, "mask takes one input, but got %d", common.operand_count);
    if (!work.output || !av_match_ext(work.output, "mkv"))
        return FAIL(WRONG_USAGE, "mask needs an output whose name ends in .mkv: -o OUT.mkv");
    TRY(check_output(&common, work.output));
    params.seed = common.seed;

    outcome result = mask_all(&work, &common, &reading, &params);
    tripod_wait(work.ctx);
    if (work.in)
        result = worse(result, close_input(work.in, NULL));
    result = worse(result, close_writer(work.out));
    release_upload(work.ctx, &work.uploaded);
    tripod_image_destroy(work.ctx, &work.mask);
    tripod_image_destroy(work.ctx, &work.host_mask);
    tripod_background_destroy(work.model);
    tripod_context_destroy(work.ctx);
    return result;
}
