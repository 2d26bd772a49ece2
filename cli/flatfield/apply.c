/* tripod flatfield apply */
#include "flatfield/flatfield.h"
#include "media/pictures.h"

typedef struct correcting {
    tripod_context *ctx;
    correction flatfield;
    tripod_image host;
    picture_file out;
} correcting;

static outcome write_corrected(void *arg, const device_frame *frame) {
    correcting *work = arg;
    TRY(correct_frame(&work->flatfield, frame->decoded, &frame->picture));
    TRY(download_image(work->ctx, &work->flatfield.corrected, &work->host));
    work->out.rate = frame->rate;
    work->out.pixel_aspect = frame->pixel_aspect;
    return write_picture(&work->out, &work->host, frame->time_s, frame->more_follow);
}

outcome run_apply(int argc, char **argv) {
    correcting work = {0};
    input_options reading = whole_input();
    const option_table reading_table = input_option_table(&reading);
    const option table[] = {{"--output", "FILE", "a .tif, .png or .mkv, all lossless, or an .mp4 or .jpg", &text_option,
                             &work.out.name, .letter = "-o"},
                            {0}};
    const command_line command = {"flatfield apply CAL INPUT -o OUT [OPTION...]",
                                  "Corrects each frame with a calibration, and keeps its depth.",
                                  "flatfield apply camera.cal slides.tif -o even.tif",
                                  {table, reading_table.entries}};
    common_options common = {0};
    TRY(parse_options(&command, argc, argv, &common));
    if (common.operand_count != 2 || !work.out.name)
        return fail(TRIPOD_WRONG_USAGE,
                    "flatfield apply takes a calibration, an input and an output: CAL INPUT -o OUT");
    TRY(check_picture_name(work.out.name));
    TRY(check_outputs(&common, &work.out.name, 1));
    TRY(open_context(&common, "cpu", &work.ctx));
    catch_interrupts();
    outcome result = open_correction(work.ctx, common.operands[0], common.operands[1], to_terminal, &work.flatfield);
    if (result == DONE)
        result = visit_frames(work.ctx, common.operands[1], reading, common.quiet, write_corrected, &work);
    result = worse(result, close_pictures(&work.out));
    tripod_image_destroy(work.ctx, &work.host);
    close_correction(&work.flatfield);
    tripod_context_destroy(work.ctx);
    return result;
}
