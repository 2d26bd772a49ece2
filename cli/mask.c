/* tripod mask */
#include "base/files.h"
#include "media/pictures.h"
#include "media/prefetch.h"
#include "media/upload.h"
#include "options.h"
#include "output_names.h"
#include "progress.h"

#include <string.h>

typedef struct masking {
    tripod_context *ctx;
    tripod_background *model;
    input *in;
    picture_file out;
    upload uploaded;
    tripod_image mask, host_mask;
    int channels;
} masking;

static outcome mask_frame(masking *work, const input_frame *frame) {
    tripod_context *ctx = work->ctx;
    tripod_image picture;
    TRY(upload_picture(ctx, &work->uploaded, frame, &picture));
    TRY(reserve_image(ctx, &work->mask, picture.width, picture.height, TRIPOD_U8, 1));
    /* A folder may hold both gray and colour images. */
    if (picture.channels != work->channels)
        tripod_background_reset(work->model);
    work->channels = picture.channels;
    TRY(check_call(ctx, tripod_background_apply(work->model, &picture, &work->mask)));
    TRY(download_image(ctx, &work->mask, &work->host_mask));
    work->out.rate = frame->rate;
    work->out.pixel_aspect = pixel_aspect_of(frame);
    return write_picture(&work->out, &work->host_mask, frame->time_s, true);
}

static outcome mask_all(masking *work, const common_options *common, input_options *reading,
                        const tripod_background_params *params) {
    /* Decoding and encoding take the time, so a GPU would not repay its start. */
    TRY(open_context(common, "cpu", &work->ctx));
    TRY(check_call(work->ctx, tripod_background_create(work->ctx, params, &work->model)));
    reading->threads = tripod_context_threads(work->ctx);
    catch_interrupts();
    TRY(open_input((const char *const *)common->operands, 1, reading, &work->in));
    if (!has_next_frame(work->in))
        return DONE;
    progress bar = start_progress(common->quiet);
    int64_t frames = 0;
    for (input_frame *frame; read_input(work->in, &frame);) {
        TRY(mask_frame(work, frame));
        show_progress(&bar, ++frames, frame->share);
    }
    end_progress(&bar, frames, tripod_context_device(work->ctx));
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
        {"--output", "FILE.mkv", "the video to write", &text_option, &work.out.name, .letter = "-o"},
        {"--model", "NAME", "adaptive (the default), or vibe: plain ViBe in colour, with no clean-up",
         &(option_type){.from_text = read_model}, .target = &params.model},
        {"--samples", "N", "vibe: values remembered for each pixel (default 20)", &int_option, &params.samples, 2,
         .high = 64},
        {"--matches", "N", "vibe: samples that a background pixel matches (default 2)", &int_option, &params.matches, 1,
         .high = 64},
        {"--radius", "LEVELS", "about the least contrast of an object (default 20)", &int_option, &params.radius, 1,
         .high = 255},
        {"--update-interval", "N", "higher learns the background more slowly (default 16)", &int_option,
         &params.update_interval, 1, .high = 65536},
        {"--hold-frames", "N", "adaptive: after which what has stopped becomes background (default 3000)", &int_option,
         &params.hold_frames, 1, .high = INT32_MAX},
        {0},
    };
    input_options reading = whole_input();
    const option_table reading_table = input_option_table(&reading);
    const command_line command = {
        "mask INPUT -o OUT.mkv [OPTION...]",
        "Writes a lossless gray frame for each frame of the input: 255 foreground, 0 background.",
        "mask door.mp4 -o door-mask.mkv",
        {table, reading_table.entries}};
    common_options common = {0};
    TRY(parse_options(&command, argc, argv, &common));
    if (common.operand_count != 1)
        return fail(TRIPOD_WRONG_USAGE, "mask takes one input, but got %d", common.operand_count);
    if (!work.out.name || !has_extension(work.out.name, "mkv"))
        return fail(TRIPOD_WRONG_USAGE, "mask needs an output whose name ends in .mkv: -o OUT.mkv");
    TRY(check_outputs(&common, &work.out.name, 1));
    params.seed = common.seed;

    outcome result = mask_all(&work, &common, &reading, &params);
    tripod_wait(work.ctx);
    result = worse(result, close_input(work.in, NULL));
    result = worse(result, close_pictures(&work.out));
    release_upload(work.ctx, &work.uploaded);
    tripod_image_destroy(work.ctx, &work.mask);
    tripod_image_destroy(work.ctx, &work.host_mask);
    tripod_background_destroy(work.model);
    tripod_context_destroy(work.ctx);
    return result;
}
