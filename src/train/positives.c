#include "core/random.h"
#include "train/trainer.h"

#include <inttypes.h>

enum { LONGEST_OBJECT = 24 /* Cells. */, USUAL_SAMPLES = 14000, MOST_VARIANTS = 32 };

static u32 window_side(double object, double picture) {
    return (u32)fmax(ceil(object), fmin(ceil(object + 4 + object / 6 - 1e-3), floor(picture)));
}

tripod_status tp_choose_window(tripod_trainer *trainer, const tripod_image *first) {
    const tripod_trainer_params *params = &trainer->params;
    const s64 width = params->object_width ? params->object_width : first->width;
    const s64 height = params->object_height ? params->object_height : first->height;
    if (width > first->width || height > first->height)
        return TP_REFUSE(trainer->ctx,
                         "an object of %" PRId64 "x%" PRId64 " does not fit a positive of %" PRId64 "x%" PRId64, width,
                         height, first->width, first->height);
    const s64 longer = TP_MAX(width, height), shorter = TP_MIN(width, height);
    if (shorter < 8 || longer > 6 * shorter)
        return TP_REFUSE(trainer->ctx,
                         "the object is %" PRId64 "x%" PRId64
                         ", but needs sides of at least 8 pixels, and within 6 times each other",
                         width, height);
    /* The largest scale in an octave should need no more pixels than the positives have. */
    const double cells =
        TP_CLAMP((double)longer / (2 * TRIPOD_CELL), LONGEST_OBJECT / 2.0, LONGEST_OBJECT) / (double)longer;
    trainer->object_share = (double)height / (double)first->height;
    trainer->samples.window = (tp_window){window_side(cells * (double)width, cells * (double)first->width),
                                          window_side(cells * (double)height, cells * (double)first->height),
                                          (float)(cells * (double)width), (float)(cells * (double)height), 1};
    return TRIPOD_OK;
}

/* From -1 to 1. */
static double jitter(u32 key, u32 purpose) { return 0x1p-31 * tp_mix(key + purpose) - 1; }

/* A variant is as far off in place and in scale as the nearest window of a search can be. */
static tripod_status sample_variant(tripod_trainer *trainer, int index, int variant, int slot) {
    tripod_context *ctx = trainer->ctx;
    const tripod_image *positive = &trainer->positives[index];
    const tp_window *window = &trainer->samples.window;
    const u32 key = tp_random(trainer->params.seed, index, variant);
    const s32 step = tp_scale_step(TRIPOD_CHANNELS_TRIPOD, (int)tp_random_below(tp_mix(key + 20), SCALES));
    const double object =
        TRIPOD_CELL * window->object_height * ldexp(step, -PLACE_BITS) * (1 + 0.045 * jitter(key, 21));
    const double scale = object / (trainer->object_share * (double)positive->height);
    const s64 width = lround((double)positive->width * scale * (1 + 0.05 * jitter(key, 22)));
    const s64 height = lround((double)positive->height * scale);
    tripod_image picture, sums;
    TP_TRY(tp_augment(ctx, &trainer->variants, positive, key, variant % 2, width, height, &picture));
    TP_TRY(tp_build_octaves(ctx, &trainer->detector->octaves, &picture, TRIPOD_BGR, TRIPOD_CHANNELS_TRIPOD, 0, 1));
    TP_TRY(tp_fetch_sums(trainer, 0, &sums));
    const double x = ldexp((double)width / TRIPOD_CELL, PLACE_BITS) - (window->width + jitter(key, 23)) * step;
    const double y = ldexp((double)height / TRIPOD_CELL, PLACE_BITS) - (window->height + jitter(key, 24)) * step;
    tp_store_sample(&trainer->samples, slot, &sums, (s32)lround(x / 2), (s32)lround(y / 2), step);
    return TRIPOD_OK;
}

tripod_status tp_sample_positives(tripod_trainer *trainer) {
    tp_samples *samples = &trainer->samples;
    const int count = trainer->positive_count, variants = 2 * TP_CLAMP(USUAL_SAMPLES / 2 / count, 1, MOST_VARIANTS / 2);
    samples->first_positive = count / HELD_OUT_ONE_IN * variants;
    samples->first_negative = samples->count = count * variants;
    TP_TRY(tp_reserve_samples(trainer->ctx, samples, samples->count + trainer->params.rounds * NEGATIVES_A_ROUND));
    int next[] = {samples->first_positive, 0};
    for (int i = 0; i < count * variants; i++)
        TP_TRY(sample_variant(trainer, i / variants, i % variants, next[tp_is_held_out(i / variants)]++));
    return TRIPOD_OK;
}

static bool is_the_object(const tripod_trainer *trainer, const tripod_image *positive, tripod_detection box) {
    const tp_window *window = &trainer->samples.window;
    const double height = trainer->object_share * (double)positive->height;
    const double width = height * window->object_width / window->object_height;
    const double left = ((double)positive->width - width) / 2, top = ((double)positive->height - height) / 2;
    const double shared = fmax(fmin(left + width, box.left + box.width) - fmax(left, box.left), 0) *
                          fmax(fmin(top + height, box.top + box.height) - fmax(top, box.top), 0);
    return 3 * shared >= width * height + box.width * box.height;
}

tripod_status tp_measure_recall(tripod_trainer *trainer, double min_score, double *recall) {
    int found = 0, tried = 0;
    for (int i = HELD_OUT_ONE_IN - 1; i < trainer->positive_count; i += HELD_OUT_ONE_IN, tried++) {
        const tripod_detection *boxes;
        size_t count;
        TP_TRY(tp_search_host_picture(trainer, &trainer->positives[i], &boxes, &count));
        bool any = false;
        for (size_t k = 0; k < count; k++)
            any |= boxes[k].score >= min_score && is_the_object(trainer, &trainer->positives[i], boxes[k]);
        found += any;
    }
    *recall = (double)found / tried;
    return TRIPOD_OK;
}
