/* Chooses a reduction's form by its shape, and cuts it up for the device. The cuts never depend on the number of
 * CPU threads, so neither does a floating-point result. */
#include "reduce/reduce.h"

enum {
    CPU_SPLIT_BYTES = 2 << 20,
    CPU_VECTOR_VALUES = 64, /* A multiple of any vector's lanes. */
    GPU_VECTOR_BYTES = 16,
    SMALL_BYTES = 40 << 20, /* Up to here a GPU gains more from saving the second launch than from wide tiles. */
    LONGEST_SPLIT = 1 << 16 /* Rows for one GPU thread, whose lanes may have only 32 bits. */
};

static int bits_to_reach(s64 count, int most) {
    int bits = 0;
    while (bits < most && (s64)1 << bits < count)
        bits++;
    return bits;
}

static int team_bits_for(s64 loads) { return bits_to_reach(TP_CEIL_DIV(loads, REDUCE_LOADS), 8); }

/* Blocks that keep a GPU busy to the end, if each has a share of the memory to read. */
static s64 enough_blocks(const tripod_context *ctx) { return 16 * (s64)ctx->device.compute_units; }

/* Cuts the layout into splits of about `rows` rows, whole lines where they fit. */
static void split_layout(reduce_job *job, s64 rows) {
    reduce_layout *layout = &job->layout;
    layout->split_rows = TP_MIN(rows, layout->rows);
    layout->split_lines = TP_MAX(rows / layout->rows, 1);
    layout->row_splits = TP_CEIL_DIV(layout->rows, layout->split_rows);
    job->splits = layout->row_splits * TP_CEIL_DIV(layout->lines, layout->split_lines);
}

/* Rows for each of `groups` groups of threads, which take `step` rows at a time, so that there are `wanted`. */
static s64 rows_for_gpu(const reduce_layout *layout, s64 groups, s64 wanted, s64 step) {
    const s64 rows = layout->lines * layout->rows, splits = TP_MAX(wanted / groups, 1);
    return TP_MIN(TP_ROUND_UP(TP_CEIL_DIV(rows, splits), step), LONGEST_SPLIT);
}

static s64 plan_runs(const tripod_context *ctx, reduce_job *job) {
    reduce_layout *layout = &job->layout;
    const int bytes = job->rule.mode.bytes;
    layout->length = layout->rows;
    layout->inner = 1;
    layout->width = tp_on_gpu(ctx) ? GPU_VECTOR_BYTES / bytes : 1;
    layout->rows = TP_CEIL_DIV(layout->length, layout->width);
    layout->row_step = layout->width * bytes;
    if (!tp_on_gpu(ctx)) {
        split_layout(job, CPU_SPLIT_BYTES / 4 / bytes);
        return job->axes.outputs * job->splits;
    }
    /* With results to spare, small teams save on joining. A warp still reads whole cache lines. */
    const bool has_spare = job->axes.outputs * 32 >= enough_blocks(ctx) * 2 * TP_BLOCK;
    job->team_bits = TP_MIN(team_bits_for(layout->lines * layout->rows), has_spare ? 5 : 8);
    layout->deep = 1 << TP_MIN(team_bits_for(layout->rows), job->team_bits);
    const s64 wanted = enough_blocks(ctx) * TP_BLOCK >> job->team_bits, step = REDUCE_LOADS << job->team_bits;
    /* A second launch costs as much as a few more loads. */
    split_layout(job, layout->lines * layout->rows <= 2 * step ? 2 * step
                                                               : rows_for_gpu(layout, job->axes.outputs, wanted, step));
    return job->axes.outputs * job->splits << job->team_bits;
}

/* Makes wide rows of narrow ones that follow each other, if a multiple of `unit` values up to `most` will do. */
static void widen_rows(reduce_layout *layout, int bytes, s64 unit, s64 most) {
    const s64 width = layout->inner * unit / TP_MIN(layout->inner & -layout->inner, unit);
    if (layout->row_step != layout->inner * bytes || width > most || layout->length < width)
        return;
    layout->width = width;
    layout->row_step = width * bytes;
    layout->rows = TP_CEIL_DIV(layout->length, width);
}

/* How many threads of a block stand side by side. Narrow tiles make more blocks, and so need fewer splits. */
static int threads_across(const tripod_context *ctx, const reduce_job *job, s64 vectors, bool is_small) {
    const reduce_layout *layout = &job->layout;
    const s64 groups = job->axes.outputs / layout->inner;
    const s64 wanted = is_small ? ctx->device.compute_units * 3 / 4 : enough_blocks(ctx);
    int across = (int)TP_MIN(vectors, TP_BLOCK);
    while (layout->width == layout->inner && across > (is_small ? 2 : 32) &&
           TP_BLOCK / across * REDUCE_LOADS < layout->rows && groups * TP_CEIL_DIV(vectors, across) < wanted)
        across = 1 << (bits_to_reach(across, 8) - 1);
    return across;
}

static s64 plan_columns(const tripod_context *ctx, reduce_job *job) {
    reduce_layout *layout = &job->layout;
    const int bytes = job->rule.mode.bytes, lanes = GPU_VECTOR_BYTES / bytes;
    layout->width = layout->inner = job->axes.items[0].size;
    layout->length = layout->rows * layout->width;
    const s64 groups = job->axes.outputs / layout->inner;
    if (!tp_on_gpu(ctx)) {
        widen_rows(layout, bytes, CPU_VECTOR_VALUES, layout->inner < CPU_VECTOR_VALUES ? REDUCE_CPU_TILE : 0);
        layout->tiles = TP_CEIL_DIV(layout->width, REDUCE_CPU_TILE);
        layout->tile = (int)TP_ROUND_UP(TP_CEIL_DIV(layout->width, layout->tiles), CPU_VECTOR_VALUES);
        layout->tiles = TP_CEIL_DIV(layout->width, layout->tile);
        split_layout(job, TP_MAX(CPU_SPLIT_BYTES / (layout->tile * bytes), 1024));
        return groups * layout->tiles * job->splits;
    }
    widen_rows(layout, bytes, lanes, TP_BLOCK * lanes / 2);
    const s64 vectors = TP_CEIL_DIV(layout->width, lanes);
    const bool is_small = job->axes.outputs * job->axes.count * bytes <= SMALL_BYTES;
    const int across = threads_across(ctx, job, vectors, is_small);
    layout->tile = across * lanes;
    layout->tiles = TP_CEIL_DIV(vectors, across);
    layout->deep = TP_BLOCK / across;
    /* Two of these blocks fit a multiprocessor. With bytes, more of them cost more to join than they gain. */
    const s64 wanted = is_small ? ctx->device.compute_units * 3 / 4 : enough_blocks(ctx) / (bytes == 1 ? 8 : 2);
    split_layout(job, rows_for_gpu(layout, groups * layout->tiles, wanted, REDUCE_LOADS * layout->deep));
    return groups * layout->tiles * job->splits * TP_BLOCK;
}

static s64 plan_general(const tripod_context *ctx, reduce_job *job) {
    const reduce_axes *axes = &job->axes;
    job->split_values = CPU_SPLIT_BYTES / 16;
    if (tp_on_gpu(ctx)) {
        /* Neighbouring threads should read neighbouring memory. */
        const bool outputs_are_closer =
            axes->kept && axes->items[0].size >= 32 &&
            (axes->kept == axes->rank || axes->items[0].src_step < axes->items[axes->kept].src_step);
        job->team_bits = outputs_are_closer ? 0 : team_bits_for(axes->count);
        const s64 splits = TP_MAX((enough_blocks(ctx) * TP_BLOCK >> job->team_bits) / axes->outputs, 1);
        job->split_values = TP_MAX(TP_CEIL_DIV(axes->count, splits), 4 * REDUCE_LOADS << job->team_bits);
    }
    job->splits = TP_CEIL_DIV(axes->count, job->split_values);
    return axes->outputs * job->splits << job->team_bits;
}

static reduce_form choose_form(const tripod_context *ctx, const reduce_job *job) {
    const reduce_axes *axes = &job->axes;
    const int reduced = axes->rank - axes->kept, bytes = job->rule.mode.bytes;
    if (reduced < 1 || reduced > 2)
        return REDUCE_GENERAL;
    if (axes->items[axes->kept].src_step == bytes)
        return REDUCE_RUNS;
    const bool fills_a_tile = axes->items[0].size * axes->count >= (tp_on_gpu(ctx) ? TP_BLOCK : CPU_VECTOR_VALUES);
    return axes->kept && axes->items[0].src_step == bytes && fills_a_tile ? REDUCE_COLUMNS : REDUCE_GENERAL;
}

reduce_form tp_plan_reduction(const tripod_context *ctx, reduce_job *job, bool has_fast_kernels, s64 *work) {
    const reduce_form form = has_fast_kernels ? choose_form(ctx, job) : REDUCE_GENERAL;
    if (form == REDUCE_GENERAL) {
        *work = plan_general(ctx, job);
        return form;
    }
    const reduce_axis *reduced = job->axes.items + job->axes.kept;
    const bool has_lines = job->axes.rank - job->axes.kept == 2;
    job->layout = (reduce_layout){has_lines ? reduced[1].size : 1, has_lines ? reduced[1].src_step : 0, reduced->size,
                                  .row_step = reduced->src_step};
    *work = form == REDUCE_RUNS ? plan_runs(ctx, job) : plan_columns(ctx, job);
    return form;
}

s64 tp_plan_joining(const tripod_context *ctx, reduce_job *job) {
    job->team_bits = tp_on_gpu(ctx) ? bits_to_reach(TP_CEIL_DIV(job->splits, 4), 8) : 0;
    return job->axes.outputs << job->team_bits;
}
