/* tripod flatfield calibrate, and estimate */
#include "flatfield/flatfield.h"

typedef struct learning {
    const char *output, *darks;
    tripod_flatfield_params params;
    input_options reading;
    common_options common;

    tripod_context *ctx;
    tripod_flatfield *field;
    tripod_flatfield *footage; /* When estimating, its flat is the mean of the frames. */
    tripod_image probe;
    unevenness found;
} learning;

static outcome add_dark(void *arg, const device_frame *frame) {
    const learning *work = arg;
    TRY(tag_calibration(work->ctx, work->field, frame->decoded));
    return check_call_on(frame->input, work->ctx, tripod_flatfield_add_dark(work->field, &frame->picture));
}

/* A flat that is in the mean comes out more even than it should, so the last one is measured before it goes in. */
static outcome add_flat(void *arg, const device_frame *frame) {
    learning *work = arg;
    TRY(tag_calibration(work->ctx, work->field, frame->decoded));
    if (!frame->more_follow) {
        if (frame->taken == 1)
            TRY(check_call_on(frame->input, work->ctx, tripod_flatfield_add_flat(work->field, &frame->picture)));
        work->found.of = frame->taken == 1 ? "the only flat itself, so its own noise is gone too"
                                           : "the last flat, corrected by the others";
        TRY(measure_unevenness(work->ctx, work->field, frame->input, &frame->picture, &work->found));
        if (frame->taken == 1)
            return DONE;
    }
    return check_call_on(frame->input, work->ctx, tripod_flatfield_add_flat(work->field, &frame->picture));
}

static outcome add_scene(void *arg, const device_frame *frame) {
    const learning *work = arg;
    TRY(tag_calibration(work->ctx, work->field, frame->decoded));
    TRY(check_call_on(frame->input, work->ctx, tripod_flatfield_add_scene(work->field, &frame->picture)));
    return check_call_on(frame->input, work->ctx, tripod_flatfield_add_flat(work->footage, &frame->picture));
}

static outcome estimate_shading(learning *work) {
    tripod_context *ctx = work->ctx;
    const char *name = work->common.operands[0];
    const tripod_flatfield_state *mean;
    TRY(check_call_on(name, ctx, tripod_flatfield_estimate(work->field)));
    TRY(check_call(ctx, tripod_flatfield_describe(work->footage, &mean)));
    TRY(reserve_image(ctx, &work->probe, mean->width, mean->height, TRIPOD_F32, mean->channels));
    TRY(check_call(ctx, tripod_copy(ctx, &mean->flat, &work->probe)));
    work->found.of = "the mean of the frames";
    return measure_unevenness(ctx, work->field, name, &work->probe, &work->found);
}

/* What was read still makes a calibration. */
static bool goes_on(const failure *result) {
    const tripod_exit_code code = code_of(result);
    return code == TRIPOD_DONE || code == TRIPOD_PARTLY_READ || code == TRIPOD_INTERRUPTED;
}

static outcome learn(learning *work, bool estimates) {
    const bool quiet = work->common.quiet;
    TRY(open_context(&work->common, "cpu", &work->ctx));
    tripod_context *ctx = work->ctx;
    TRY(check_call(ctx, tripod_flatfield_create(ctx, &work->params, &work->field)));
    TRY(check_call(ctx, tripod_flatfield_create(ctx, NULL, &work->footage)));
    catch_interrupts();
    outcome result = work->darks ? visit_frames(ctx, work->darks, whole_input(), quiet, add_dark, work) : DONE;
    if (!goes_on(result) || code_of(result) == TRIPOD_INTERRUPTED)
        return result;
    result = worse(result, visit_frames(ctx, work->common.operands[0], work->reading, quiet,
                                        estimates ? add_scene : add_flat, work));
    if (!goes_on(result) || (!estimates && !work->found.of))
        return result;
    outcome finished = estimates ? estimate_shading(work) : DONE;
    if (finished == DONE)
        finished = finish_calibration(ctx, work->field, work->output, work->found, quiet);
    return worse(result, finished);
}

static outcome run_learning(command_line command, int argc, char **argv, bool estimates) {
    learning work = {.reading = whole_input()};
    tripod_flatfield_defaults(&work.params, sizeof work.params);
    const option table[] = {
        {"--output", "CAL", "the calibration to write; CAL.png gets a picture of its gain", &text_option, &work.output,
         .letter = "-o"},
        {"--dark", "DARKS", "frames taken with no light, all of which are read", &text_option, .target = &work.darks},
        {"--defect-ratio", "R", "a pixel this many times off its neighbours is defective (default 3)", &number_option,
         &work.params.defect_ratio, 1.1, .high = 1e6},
        {0},
    };
    const option_table reading_table = input_option_table(&work.reading);
    command.tables[0] = table;
    command.tables[1] = reading_table.entries;
    TRY(parse_options(&command, argc, argv, &work.common));
    if (work.common.operand_count != 1 || !work.output)
        return fail(TRIPOD_WRONG_USAGE, "%s takes one input, which may be a folder, and -o CAL", argv[0]);
    char *inputs[] = {work.common.operands[0], (char *)work.darks};
    work.common.operands = inputs;
    work.common.operand_count += work.darks != NULL;
    TRY(check_calibration_outputs(&work.common, work.output));

    outcome result = learn(&work, estimates);
    tripod_image_destroy(work.ctx, &work.probe);
    tripod_flatfield_destroy(work.footage);
    tripod_flatfield_destroy(work.field);
    tripod_context_destroy(work.ctx);
    return result;
}

outcome run_calibrate(int argc, char **argv) {
    const command_line command = {.usage = "flatfield calibrate FLATS [--dark DARKS] -o CAL [OPTION...]",
                                  .about =
                                      "Averages frames of an evenly lit surface, and of darkness, into a calibration.",
                                  .example = "flatfield calibrate flats.tif --dark darks.tif -o camera.cal"};
    return run_learning(command, argc, argv, false);
}

outcome run_estimate(int argc, char **argv) {
    const command_line command = {
        .usage = "flatfield estimate INPUT [--dark DARKS] -o CAL [OPTION...]",
        .about = "Without flats: finds the smooth shading that frames of varied scenes have in common.",
        .example = "flatfield estimate tiles.tif -o microscope.cal"};
    return run_learning(command, argc, argv, true);
}
