/* The rounds of training. */
#include "train/trainer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { FEWEST_TREES = 32, LONGEST_POSITIVE = 256 /* Pixels of the object. Larger ones are stored smaller. */ };

static const tripod_trainer_params default_params = {.struct_size = sizeof default_params, .trees = 2048, .rounds = 4};

tripod_status tripod_trainer_defaults(tripod_trainer_params *params, size_t size) {
    return tp_give_defaults(params, size, &default_params);
}

static tripod_status set_up(tripod_trainer *trainer, const tripod_trainer_params *given) {
    tripod_context *ctx = trainer->ctx;
    tripod_trainer_params *params = &trainer->params;
    *params = default_params;
    TP_TRY(tp_take_params(&ctx->device.message, params, given));
    TP_TRY(TP_CHECK_RANGE(ctx, "object_width", params->object_width, 0, TRIPOD_MAX_SIDE));
    TP_TRY(TP_CHECK_RANGE(ctx, "object_height", params->object_height, 0, TRIPOD_MAX_SIDE));
    TP_TRY(TP_CHECK_RANGE(ctx, "trees", params->trees, 1, MOST_TREES));
    TP_TRY(TP_CHECK_RANGE(ctx, "rounds", params->rounds, 1, 16));
    trainer->model = (tp_model){TRIPOD_CHANNELS_TRIPOD, 1, 0, {{.trees = calloc(params->trees, sizeof(tp_tree))}}};
    trainer->positives = calloc(MOST_POSITIVES, sizeof *trainer->positives);
    return trainer->positives && trainer->model.classifiers->trees
               ? TRIPOD_OK
               : TP_ERROR(ctx, TRIPOD_OUT_OF_MEMORY, "no memory for a trainer");
}

tripod_status tripod_trainer_create(tripod_context *ctx, const tripod_trainer_params *params, tripod_trainer **out) {
    TP_TRY(TP_CLEAR_OUT(ctx, out));
    tripod_trainer *trainer = calloc(1, sizeof *trainer);
    if (!trainer)
        return TP_ERROR(ctx, TRIPOD_OUT_OF_MEMORY, "no memory for a trainer");
    trainer->ctx = ctx;
    const tripod_status status = set_up(trainer, params);
    if (status == TRIPOD_OK)
        *out = trainer;
    else
        tripod_trainer_destroy(trainer);
    return status;
}

void tripod_trainer_destroy(tripod_trainer *trainer) {
    if (!trainer)
        return;
    tripod_context *ctx = trainer->ctx;
    /* After a failure, a positive may still be on its way from the device. */
    tp_release(ctx, &trainer->variants.scaled);
    for (int i = 0; i < trainer->positive_count; i++)
        free(trainer->positives[i].memory);
    for (int i = 0; i < MOST_OCTAVES; i++)
        tp_release(ctx, &trainer->host_sums[i]);
    tp_release(ctx, &trainer->file);
    tp_release(ctx, &trainer->samples.sums);
    tp_release_variants(ctx, &trainer->variants);
    tripod_detector_destroy(trainer->detector);
    tp_free_model(&trainer->model);
    free(trainer->positives);
    free(trainer);
}

tripod_status tp_fetch_sums(tripod_trainer *trainer, int octave, tripod_image *sums) {
    const tripod_image *made = &trainer->detector->octaves.sums[octave];
    TP_TRY(tp_reserve_view(trainer->ctx, &trainer->host_sums[octave], TP_PINNED, made->width, made->height, TRIPOD_U32,
                           1, sums));
    TP_TRY(tripod_copy(trainer->ctx, made, sums));
    return tripod_wait(trainer->ctx);
}

static tripod_status upload(tripod_trainer *trainer, const tripod_image *picture, tripod_image *uploaded) {
    TP_TRY(tp_reserve_view(trainer->ctx, &trainer->variants.device, TP_ON_DEVICE, picture->width, picture->height,
                           TRIPOD_U8, picture->channels, uploaded));
    return tripod_copy(trainer->ctx, picture, uploaded);
}

tripod_status tp_search_host_picture(tripod_trainer *trainer, const tripod_image *picture,
                                     const tripod_detection **found, size_t *count) {
    tripod_image uploaded;
    tripod_search search;
    tripod_search_defaults(&search, sizeof search);
    search.min_score = -INFINITY;
    TP_TRY(upload(trainer, picture, &uploaded));
    TP_TRY(tripod_detect(trainer->detector, &uploaded, TRIPOD_BGR, &search));
    return tripod_detector_results(trainer->detector, found, count);
}

static tripod_status check_picture(tripod_trainer *trainer, const tripod_image *picture) {
    if (!trainer)
        return TRIPOD_BAD_ARGUMENT;
    tripod_context *ctx = trainer->ctx;
    TP_TRY(
        tp_check_view(&ctx->device.message, "picture", picture, TP_BIT(TRIPOD_U8), TP_BIT(1) | TP_BIT(3) | TP_BIT(4)));
    TP_TRY(tp_check_sides(ctx, "picture", picture, TRIPOD_MAX_SIDE));
    if (picture->device != TRIPOD_CPU || trainer->state.model)
        return TP_REFUSE(ctx, "%s", trainer->state.model ? "the model is done" : "the picture must be in host memory");
    return TRIPOD_OK;
}

static tripod_status store_positive(tripod_trainer *trainer, const tripod_image *picture) {
    tripod_context *ctx = trainer->ctx;
    const double scale = fmin(1, LONGEST_POSITIVE / (trainer->object_share * (double)picture->height));
    tripod_image uploaded, scaled;
    TP_TRY(upload(trainer, picture, &uploaded));
    TP_TRY(tp_reserve_view(ctx, &trainer->variants.scaled, TP_ON_DEVICE, lround(scale * (double)picture->width),
                           lround(scale * (double)picture->height), TRIPOD_U8, picture->channels, &scaled));
    TP_TRY(tripod_resize(ctx, &uploaded, TRIPOD_AREA, &scaled));
    void *pixels = malloc(tp_row_bytes(&scaled) * scaled.height);
    if (!pixels)
        return TP_ERROR(ctx, TRIPOD_OUT_OF_MEMORY, "no memory for a positive");
    tripod_image *stored = &trainer->positives[trainer->positive_count++];
    *stored = tripod_image_wrap(pixels, scaled.width, scaled.height, TRIPOD_U8, scaled.channels);
    TP_TRY(tripod_copy(ctx, &scaled, stored));
    return tripod_wait(ctx);
}

tripod_status tripod_trainer_add_positive(tripod_trainer *trainer, const tripod_image *picture) {
    TP_TRY(check_picture(trainer, picture));
    tripod_context *ctx = trainer->ctx;
    if (trainer->detector)
        return TP_REFUSE(ctx, "all positives must come before the negatives");
    if (trainer->positive_count == MOST_POSITIVES)
        return TP_REFUSE(ctx, "there are more positives than the limit of %d", MOST_POSITIVES);
    const tripod_image *first = trainer->positive_count ? trainer->positives : picture;
    const double stretch = (double)(picture->width * first->height) / (double)(picture->height * first->width);
    if (stretch < 0.75 || stretch > 1 / 0.75)
        return TP_REFUSE(ctx,
                         "a positive of %" PRId64 "x%" PRId64
                         " has another shape than the first, whose width is %.2f of its height",
                         picture->width, picture->height, (double)first->width / (double)first->height);
    if (!trainer->positive_count)
        TP_TRY(tp_choose_window(trainer, picture));
    return store_positive(trainer, picture);
}

static tripod_status use_trees(tripod_trainer *trainer, int count) {
    trainer->model.classifiers->window = trainer->samples.window;
    trainer->model.classifiers->window.trees = count;
    tripod_detector *next;
    TP_TRY(tp_create_detector(trainer->ctx, &trainer->model, &next));
    tripod_detector_destroy(trainer->detector);
    trainer->detector = next;
    return TRIPOD_OK;
}

static tripod_status end_positives(tripod_trainer *trainer) {
    if (trainer->samples.sums.memory)
        return TRIPOD_OK;
    if (trainer->positive_count < FEWEST_POSITIVES)
        return TP_REFUSE(trainer->ctx, "training needs at least %d positives, but has %d", FEWEST_POSITIVES,
                         trainer->positive_count);
    /* One tree that rejects all: the first round needs only the windows of a search. */
    trainer->model.classifiers->trees[0].reject = 1;
    TP_TRY(use_trees(trainer, 1));
    return tp_sample_positives(trainer);
}

tripod_status tripod_trainer_add_negative(tripod_trainer *trainer, const tripod_image *picture) {
    TP_TRY(check_picture(trainer, picture));
    TP_TRY(end_positives(trainer));
    const bool scores = trainer->state.round == trainer->params.rounds;
    /* With too few negatives to hold any out, those that it learnt from must do. */
    if (scores && (tp_is_held_out(trainer->pictures) || trainer->pictures_before < HELD_OUT_ONE_IN))
        TP_TRY(tp_score_negative(trainer, picture));
    if (!scores && !tp_is_held_out(trainer->pictures))
        TP_TRY(tp_mine_negative(trainer, picture));
    trainer->pictures++;
    return TRIPOD_OK;
}

static tripod_status learn_round(tripod_trainer *trainer) {
    tripod_training *state = &trainer->state;
    tp_samples *samples = &trainer->samples;
    samples->count += (int)TP_MIN(trainer->candidates, NEGATIVES_A_ROUND);
    trainer->candidates = 0;
    if (samples->count == samples->first_negative)
        return TP_REFUSE(trainer->ctx, "no negative is as large as the window of %dx%d pixels",
                         trainer->detector->info.window_width, trainer->detector->info.window_height);
    const int all = trainer->params.trees, rounds_left = trainer->params.rounds - 1 - state->round;
    const int count = TP_MAX(all >> TP_MIN(2 * rounds_left, 16), TP_MIN(all, FEWEST_TREES));
    tp_tree *trees = trainer->model.classifiers->trees;
    TP_TRY(tp_boost(trainer->ctx, samples, &trainer->params, state->round, trees, count));
    TP_TRY(tp_calibrate(trainer->ctx, samples, trees, count));
    state->trees = count;
    state->positives = samples->first_negative - samples->first_positive;
    state->negatives = samples->count - samples->first_negative;
    return use_trees(trainer, count);
}

/* A score of 0 is just above the false box that would be more than one in ten pictures. */
static tripod_status finish(tripod_trainer *trainer) {
    tripod_training *state = &trainer->state;
    const int allowed = (int)TP_MIN(trainer->held_out_pictures / 10, SCORES_KEPT - 1);
    const float least = trainer->model.classifiers->trees[state->trees - 1].reject;
    const float zero = allowed < trainer->false_count ? trainer->false_scores[allowed] + 1e-3F : least;
    TP_TRY(tp_measure_recall(trainer, zero, &state->recall));
    int false_boxes = 0;
    while (false_boxes < trainer->false_count && trainer->false_scores[false_boxes] >= zero)
        false_boxes++;
    state->false_per_picture = false_boxes / (double)TP_MAX(trainer->held_out_pictures, 1);
    trainer->model.zero = zero;
    TP_TRY(tp_reserve(trainer->ctx, &trainer->file, TP_ON_HOST, tp_model_file_size(&trainer->model)));
    tp_write_model(&trainer->model, trainer->file.memory);
    state->model = trainer->file.memory;
    state->model_size = trainer->file.size;
    return TRIPOD_OK;
}

tripod_status tripod_trainer_learn(tripod_trainer *trainer, const tripod_training **state) {
    tripod_context *ctx = trainer ? trainer->ctx : NULL;
    TP_TRY(TP_CLEAR_OUT(ctx, state));
    TP_TRY(end_positives(trainer));
    if (!trainer->pictures)
        return TP_REFUSE(ctx, "%s", trainer->state.model ? "the model is done" : "this pass has had no negatives");
    TP_TRY(trainer->state.round < trainer->params.rounds ? learn_round(trainer) : finish(trainer));
    trainer->state.round++;
    trainer->pictures_before = trainer->pictures;
    trainer->pictures = 0;
    *state = &trainer->state;
    return TRIPOD_OK;
}
