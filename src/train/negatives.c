#include "core/random.h"
#include "train/trainer.h"

#include <string.h>

enum { RANDOM_WINDOWS = 100, FEWEST_MINED = 20 /* From each picture that has them. */ };

/* Reservoir sampling: every window of a pass has the same chance to stay. `fetched` has the octaves that are on the
 * host. */
static tripod_status add_to_reservoir(tripod_trainer *trainer, int tile_index, int window, tripod_image *fetched) {
    const u32 seen = (u32)trainer->candidates++;
    const u32 slot = seen < NEGATIVES_A_ROUND
                         ? seen
                         : tp_random_below(tp_random(trainer->params.seed, seen, 100 + trainer->state.round), seen + 1);
    if (slot >= NEGATIVES_A_ROUND)
        return TRIPOD_OK;
    const cascade_tile *tile = tp_tiles(trainer->detector) + tile_index;
    if (!fetched[tile->octave].memory)
        TP_TRY(tp_fetch_sums(trainer, tile->octave, &fetched[tile->octave]));
    tp_store_sample(&trainer->samples, trainer->samples.count + (int)slot, &fetched[tile->octave],
                    tile->x.start + window % TILE_COLUMNS * tile->step,
                    tile->y.start + window / TILE_COLUMNS * tile->step, tile->step);
    return TRIPOD_OK;
}

tripod_status tp_mine_negative(tripod_trainer *trainer, const tripod_image *picture) {
    tripod_detector *detector = trainer->detector;
    const u32 key = tp_random(trainer->params.seed, trainer->pictures, 200 + trainer->state.round);
    tripod_image varied, fetched[MOST_OCTAVES] = {0};
    /* Positives are scaled, so these are too, or sharpness would tell them apart. */
    const double scale = 1 - 0x1p-32 * 0.2 * tp_mix(key + 30);
    TP_TRY(tp_augment(trainer->ctx, &trainer->variants, picture, key, key & 1,
                      (s64)ceil(scale * (double)picture->width), (s64)ceil(scale * (double)picture->height), &varied));
    tripod_search search;
    tripod_search_defaults(&search, sizeof search);
    search.min_score = -INFINITY;
    const tripod_detection *found;
    size_t count;
    TP_TRY(tripod_detect(detector, &varied, TRIPOD_BGR, &search));
    TP_TRY(tripod_detector_results(detector, &found, &count));
    for (u32 i = 0; !trainer->state.round && detector->tile_count && i < RANDOM_WINDOWS; i++) {
        const u32 index = tp_random_below(tp_mix(key + 100 + 3 * i), detector->tile_count);
        const cascade_tile *tile = tp_tiles(detector) + index;
        const u32 x = tp_random_below(tp_mix(key + 101 + 3 * i), tile->x.count);
        const u32 y = tp_random_below(tp_mix(key + 102 + 3 * i), tile->y.count);
        TP_TRY(add_to_reservoir(trainer, (int)index, (int)(y * TILE_COLUMNS + x), fetched));
    }
    const size_t most = TP_MAX(FEWEST_MINED, 2 * NEGATIVES_A_ROUND / (trainer->pictures_before + 1));
    for (size_t i = 0; i < TP_MIN(count, most); i++)
        TP_TRY(add_to_reservoir(trainer, tp_kept_hits(detector)[i].hit.tile, tp_kept_hits(detector)[i].hit.window,
                                fetched));
    return TRIPOD_OK;
}

tripod_status tp_score_negative(tripod_trainer *trainer, const tripod_image *picture) {
    const tripod_detection *found;
    size_t count;
    TP_TRY(tp_search_host_picture(trainer, picture, &found, &count));
    trainer->held_out_pictures++;
    float *scores = trainer->false_scores;
    for (size_t i = 0; i < count; i++) {
        int at = 0;
        while (at < trainer->false_count && scores[at] >= found[i].score)
            at++;
        if (at == SCORES_KEPT)
            break;
        trainer->false_count += trainer->false_count < SCORES_KEPT;
        memmove(scores + at + 1, scores + at, (trainer->false_count - 1 - at) * sizeof *scores);
        scores[at] = found[i].score;
    }
    return TRIPOD_OK;
}
