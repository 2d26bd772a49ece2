/* tripod train */
#include "base/files.h"
#include "frames.h"
#include "options.h"
#include "output_names.h"
#include "progress.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

typedef struct training {
    const char *positives, *negatives, *output;
    int tile[2];
    common_options common;
    tripod_trainer_params params;
    tripod_context *ctx;
    tripod_trainer *trainer;
    tripod_image host;
    progress bar;
} training;

static bool is_blank(const tripod_image *picture) {
    int low = 255, high = 0;
    /* JPEG spills a neighbour's edge into a blank tile. */
    for (int64_t y = picture->height / 4; y <= picture->height * 3 / 4; y++)
        for (int64_t x = picture->width / 4 * picture->channels; x <= picture->width * 3 / 4 * picture->channels; x++) {
            const int value = ((const uint8_t *)picture->memory + picture->offset + y * picture->stride)[x];
            low = MIN(low, value);
            high = MAX(high, value);
        }
    return high - low < 4;
}

static outcome on_picture(training *work, const device_frame *frame, tripod_status status) {
    char name[PATH_MAX + 32];
    snprintf(name, sizeof name, "%s, picture %" PRId64, frame->input, frame->number);
    return check_call_on(name, work->ctx, status);
}

static outcome add_positives(void *arg, const device_frame *frame) {
    training *work = arg;
    const tripod_image *sheet = &work->host;
    TRY(download_image(work->ctx, &frame->picture, &work->host));
    if (!*work->tile)
        return on_picture(work, frame, tripod_trainer_add_positive(work->trainer, sheet));
    const int64_t width = work->tile[0], height = work->tile[1], across = sheet->width / width;
    if (sheet->width % width || sheet->height % height)
        return fail(TRIPOD_WRONG_USAGE,
                    "%s, picture %" PRId64 ": its %" PRId64 "x%" PRId64 " pixels are not whole tiles of %dx%d",
                    frame->input, frame->number, sheet->width, sheet->height, work->tile[0], work->tile[1]);
    for (int64_t i = 0; i < across * (sheet->height / height); i++) {
        const tripod_image tile = tripod_image_crop(sheet, i % across * width, i / across * height, width, height);
        if (!is_blank(&tile))
            TRY(on_picture(work, frame, tripod_trainer_add_positive(work->trainer, &tile)));
    }
    return DONE;
}

static outcome add_negative(void *arg, const device_frame *frame) {
    training *work = arg;
    TRY(download_image(work->ctx, &frame->picture, &work->host));
    return check_call(work->ctx, tripod_trainer_add_negative(work->trainer, &work->host));
}

static int show_trees(void *arg, int done, int all) {
    training *work = arg;
    show_progress(&work->bar, done, (double)done / all);
    return interrupted();
}

/* Goes on after pictures that cannot be read, says so, and notes them in *partly. */
static outcome read_all(training *work, const char *name, frame_visitor *visit, tripod_exit_code *partly) {
    outcome result = visit_eight_bit_frames(work->ctx, name, whole_input(), work->common.quiet, visit, work);
    if (code_of(result) != TRIPOD_PARTLY_READ)
        return result;
    print_message(result->text);
    *partly = free_outcome(result, NULL);
    return DONE;
}

static outcome train(training *work) {
    /* Boosting, which takes most of the time, is on the CPU in any case. */
    TRY(open_context(&work->common, "cpu", &work->ctx));
    TRY(check_call(work->ctx, tripod_trainer_create(work->ctx, &work->params, &work->trainer)));
    TRY(make_folder_for(work->output));
    catch_interrupts();
    tripod_exit_code partly = TRIPOD_DONE;
    TRY(read_all(work, work->positives, add_positives, &partly));
    const tripod_training *state;
    do {
        TRY(read_all(work, work->negatives, add_negative, &partly));
        work->bar = start_progress(work->common.quiet);
        work->bar.unit = "tree";
        TRY(check_call(work->ctx, tripod_trainer_learn(work->trainer, &state)));
        if (!work->common.quiet && !state->model)
            send_warning(to_terminal,
                         "round %d of %d: %d trees, from %" PRId64 " positive and %" PRId64 " negative windows",
                         state->round, work->params.rounds, state->trees, state->positives, state->negatives);
    } while (!state->model);
    TRY(write_whole_file(work->output, state->model, state->model_size));
    if (!work->common.quiet)
        printf("%d trees, in %s\nOf the pictures held aside, it finds %.1f%% of the positives, with %.2f false boxes a "
               "negative.\n",
               state->trees, work->output, 100 * state->recall, state->false_per_picture);
    return end_silently(partly);
}

outcome run_train(int argc, char **argv) {
    training work = {0};
    int object[2] = {0};
    tripod_trainer_params *params = &work.params;
    tripod_trainer_defaults(params, sizeof *params);
    const option table[] = {
        {"--positives", "DIR", "pictures of one object each, framed alike", &text_option, .target = &work.positives},
        {"--negatives", "DIR", "pictures, or a video, without the object", &text_option, .target = &work.negatives},
        {"--output", "MODEL", "the file to write", &text_option, &work.output, .letter = "-o"},
        {"--object", "WxH", "its size in the middle of the first positive (default: all of it)", &size_option,
         .target = object},
        {"--tile", "WxH", "the positives are sheets of tiles of this size", &size_option, .target = work.tile},
        {"--trees", "N", "more are surer, and slower to train (default 2048)", &int_option, &params->trees, 1,
         .high = 16384},
        {"--rounds", "N", "each adds the negatives that fooled the last (default 4)", &int_option, &params->rounds, 1,
         .high = 16},
        {0},
    };
    const command_line command = {
        "train --positives DIR --negatives DIR -o MODEL [OPTION...]",
        "Trains a model for 'tripod detect --model', and scores it on a tenth of the pictures.",
        "train --positives cars --negatives roads --object 96x48 -o car.model",
        {table}};
    TRY(parse_options(&command, argc, argv, &work.common));
    if (work.common.operand_count || !work.positives || !work.negatives || !work.output)
        return fail(TRIPOD_WRONG_USAGE,
                    "train takes --positives DIR, --negatives DIR and -o MODEL; see 'tripod train --help'");
    if (strcmp(work.negatives, "-") == 0)
        return fail(TRIPOD_WRONG_USAGE, "the negatives are read once a round, so they cannot come from standard input");
    work.common.operands = (char *[]){(char *)work.positives, (char *)work.negatives};
    work.common.operand_count = 2;
    TRY(check_outputs(&work.common, &work.output, 1));
    params->seed = work.common.seed;
    params->object_width = object[0];
    params->object_height = object[1];
    params->progress = show_trees;
    params->user = &work;
    outcome result = train(&work);
    tripod_image_destroy(work.ctx, &work.host);
    tripod_trainer_destroy(work.trainer);
    tripod_context_destroy(work.ctx);
    return result;
}
