/* Reductions take one of three forms, by which values lie side by side in memory:
 *
 *   runs      those of one result
 *   columns   those of neighbouring results
 *   general   none, or the mode has no fast kernel. This is the definition: reduce_ref.c.
 *
 * Where there are too few results to keep a device busy, each one's values are cut into splits, and a second
 * pass joins the splits' totals. */
#ifndef TP_REDUCE_H
#define TP_REDUCE_H

#include "reduce/axes.h"
#include "reduce/total.h"

enum { REDUCE_LOADS = 8 }; /* That a GPU thread has under way at once. */

/* The fast forms see `lines` lines of `length` values, in rows of `width`; a line's last row may be short. Column c
 * of a row belongs to result c % inner. So narrow columns that follow each other make one wide row. */
typedef struct reduce_layout {
    s64 lines, line_step;
    s64 rows, row_step;
    s64 length, width, inner;
    s64 split_lines, split_rows; /* What a split takes. */
    s64 row_splits;
    s64 tiles;
    int tile; /* Columns that a thread, or a block, takes. */
    int deep; /* On a GPU, threads that share the rows of a line. */
} reduce_layout;

typedef struct reduce_job {
    tp_plane src, dst;
    tp_plane partials; /* The totals of each split in turn. */
    reduce_rule rule;
    s64 splits;
    s64 split_values;     /* In the general form. */
    int team_bits;        /* On a GPU, 2^team_bits threads make one total. */
    int fast_mode;        /* Its place in REDUCE_FAST_MODES. */
    s64 direct_step;      /* If not 0, the bytes between results, which lane_result can make at once. */
    s64 runs_are_vectors; /* On a GPU: each is 16 bytes of integers, and they have a direct step. */
    reduce_layout layout;
    reduce_axes axes;
} reduce_job;

/* A split's part of the layout. */
typedef struct reduce_range {
    s64 first_line, end_line, first_row, end_row;
} reduce_range;

INLINE reduce_range range_of(const reduce_layout *layout, s64 split) {
    const s64 line_split = split ? tp_divide(split, layout->row_splits) : 0;
    reduce_range range;
    range.first_line = line_split * layout->split_lines;
    range.end_line = TP_MIN(range.first_line + layout->split_lines, layout->lines);
    range.first_row = (split - line_split * layout->row_splits) * layout->split_rows;
    range.end_row = TP_MIN(range.first_row + layout->split_rows, layout->rows);
    return range;
}

INLINE void reduce_store(const reduce_job *job, reduce_mode mode, GLOBAL u8 *dst, s64 output, reduce_total total) {
    tp_store_bits(dst + axes_target(&job->axes, output), total_result(&job->rule, mode, total, job->axes.count),
                  job->rule.dst_bytes);
}

INLINE void reduce_emit(const reduce_job *job, reduce_mode mode, GLOBAL u8 *dst, GLOBAL u8 *partials, s64 output,
                        s64 split, reduce_total total) {
    if (job->splits > 1)
        ((GLOBAL reduce_total *)partials)[split * job->axes.outputs + output] = total;
    else
        reduce_store(job, mode, dst, output, total);
}

/* Needs a direct step. */
INLINE void reduce_store_lane(const reduce_job *job, reduce_mode mode, GLOBAL u8 *dst, s64 output, u64 lane) {
    tp_store_bits(dst + output * job->direct_step, lane_result(&job->rule, mode, lane, job->axes.count),
                  job->rule.dst_bytes);
}

INLINE void reduce_emit_lane(const reduce_job *job, reduce_mode mode, GLOBAL u8 *dst, GLOBAL u8 *partials, s64 output,
                             s64 split, u64 lane) {
    if (job->direct_step)
        reduce_store_lane(job, mode, dst, output, lane);
    else
        reduce_emit(job, mode, dst, partials, output, split, make_total(lane, 0));
}

/* The total of every `step`th value of a split, from its `first`. */
INLINE reduce_total reduce_values(const reduce_job *job, GLOBAL const u8 *src, s64 output, s64 split, int first,
                                  int step) {
    const s64 begin = split * job->split_values, end = TP_MIN(begin + job->split_values, job->axes.count);
    reduce_total total = make_total(lane_start(job->rule.mode), 0);
    src += axes_source(&job->axes, output);
    for (s64 n = begin + first; n < end; n += step) {
        const u64 bits = tp_load_bits(src + axes_value(&job->axes, n), job->rule.mode.bytes);
        total = total_join(job->rule.mode, total, total_of(&job->rule, bits));
    }
    return total;
}

/* The same over an output's splits. Four loads at a time keep a GPU from waiting for each. */
INLINE reduce_total reduce_partials(const reduce_job *job, GLOBAL const u8 *partials, s64 output, int first, int step) {
    const reduce_total nothing = make_total(lane_start(job->rule.mode), 0);
    reduce_total total = nothing, loaded[4];
    for (s64 split = first; split < job->splits; split += 4 * step) {
        UNROLL
        for (int i = 0; i < 4; i++)
            loaded[i] = split + i * step < job->splits
                            ? ((GLOBAL const reduce_total *)partials)[(split + i * step) * job->axes.outputs + output]
                            : nothing;
        UNROLL
        for (int i = 0; i < 4; i++)
            total = total_join(job->rule.mode, total, loaded[i]);
    }
    return total;
}

#ifdef TP_HOST
#include "device/context.h"

typedef enum reduce_form { REDUCE_RUNS, REDUCE_COLUMNS, REDUCE_GENERAL } reduce_form;

enum {
    REDUCE_CPU_TILE = 4096,
    REDUCE_CPU_SCRATCH = 2 * sizeof(u64) * REDUCE_CPU_TILE + 64,
};

/* Chooses the form, and fills in the layout and the splits. Gives the CPU's items, or the GPU's threads. */
reduce_form tp_plan_reduction(const tripod_context *ctx, reduce_job *job, bool has_fast_kernels, s64 *work);
/* The same for the second pass. */
s64 tp_plan_joining(const tripod_context *ctx, reduce_job *job);

/* Scalar C has only the general form. */
tp_cpu_kernel TP_CPU_VERSIONS(tp_reduce), tp_reduce_join;
extern const tp_gpu_program tp_reduce_gpu;
#endif

#endif
