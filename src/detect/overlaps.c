#include "detect/overlaps.h"

#include <stdlib.h>

static int compare_hits(const void *first, const void *second) {
    const cascade_hit *a = first, *b = second;
    return is_better(*b, *a) - is_better(*a, *b);
}

static void suppress_on_cpu(const cascade_job *job) {
    cascade_counts *counts = (cascade_counts *)tp_row(&job->kept, 0);
    cascade_hit *hits = (cascade_hit *)tp_row(&job->hits, 0);
    kept_hit *kept = (kept_hit *)(counts + 1);
    counts->kept = 0;
    if (counts->hits > job->capacity)
        return;
    qsort(hits, counts->hits, sizeof *hits, compare_hits);
    for (const cascade_hit *hit = hits; hit < hits + counts->hits; hit++) {
        kept_hit *owner = kept;
        while (owner < kept + counts->kept && !suppresses(owner->hit, *hit, job->overlap))
            owner++;
        if (owner == kept + counts->kept) {
            kept[counts->kept++] = keep_hit(*hit);
            continue;
        }
        const s32 weight = vote_weight(owner->hit, *hit);
        owner->weight += weight;
        for (int i = 0; i < 4; i++)
            owner->shift_sums[i] += weight * (hit->sides[i] - owner->hit.sides[i]);
    }
}

tripod_status tp_suppress_overlaps(tripod_context *ctx, const cascade_job *job) {
    static const tp_gpu_kernel sort = TP_GPU_KERNEL(overlaps, sort_hits, cascade_job, 8),
                               suppress = TP_GPU_KERNEL(overlaps, suppress_hits, cascade_job, 8);
    if (!tp_on_gpu(ctx)) {
        suppress_on_cpu(job);
        return TRIPOD_OK;
    }
    TP_TRY(tp_launch(ctx, &sort, (s64)job->capacity * SORT_TEAM, job));
    return tp_launch(ctx, &suppress, TP_BLOCK, job);
}
