#include "detect/cascade.h"

void tp_add_hit(const cascade_job *job, int tile, int window, s32 score) {
    const cascade_tile *at = (const cascade_tile *)tp_row(&job->tiles, 0) + tile;
    const cascade_tree *trees = (const cascade_tree *)tp_row(&job->trees, 0) + at->first_tree;
    const s32 slot = __atomic_fetch_add(&((cascade_counts *)tp_row(&job->kept, 0))->hits, 1, __ATOMIC_RELAXED);
    if (slot < job->capacity)
        ((cascade_hit *)tp_row(&job->hits, 0))[slot] = make_hit(job, at, trees, tile, window, score);
}

void tp_scan_tiles_ref(const void *arg, s64 begin, s64 end, void *scratch) {
    const cascade_job *job = arg;
    for (int index = job->first_tile + (int)begin; index < job->first_tile + end; index++) {
        const cascade_tile *tile = (const cascade_tile *)tp_row(&job->tiles, 0) + index;
        const cascade_tree *trees = (const cascade_tree *)tp_row(&job->trees, 0) + tile->first_tree;
        for (int window = 0, next_row = 0; window < tile->y.count * TILE_COLUMNS; window++) {
            if (!is_searched(job, tile, tp_row(&job->mask, 0), window))
                continue;
            const int y = window / TILE_COLUMNS;
            for (next_row = TP_MAX(next_row, y); next_row <= y + tile->y.window; next_row++)
                for (int column = 0; column < tile->x.count + tile->x.window; column++)
                    resample_at(job, tile, tp_row(&job->sums, 0), scratch, column, next_row);
            s32 score = 0;
            if (survives(trees, 0, tile->trees, window_sums(job, scratch, window), job->sum_bytes, &score))
                tp_add_hit(job, index, window, score);
        }
    }
}
