/* The fast forms. Each mode runs in the narrowest lanes that it can, and empties them before they overflow.
 * One core reads memory faster in several streams than in one, while prefetching by hand only gets in the way. */
#include "reduce/reduce.h"
#include "simd/simd.h"

#include <stdlib.h>

enum { RUNS_AT_ONCE = 3, ROWS_AT_ONCE = 4, PAGE_BYTES = 4096 };

INLINE int lane_bytes(reduce_mode mode) {
    const int growth = mode.op == REDUCE_HIGHEST ? 1 : mode.op == REDUCE_ADD_SQUARES ? 4 : 2;
    return TP_MIN(mode.bytes * growth, 8);
}

INLINE int lane_count(reduce_mode mode) { return V_BYTES / lane_bytes(mode); }

/* Values that a lane can take. */
INLINE s64 lane_capacity(reduce_mode mode) { return mode.op == REDUCE_ADD && mode.bytes == 1 ? 256 : 1 << 16; }

INLINE vu8 splat_lanes(reduce_mode mode, u64 lane) {
    const int bytes = lane_bytes(mode);
    return bytes == 1   ? V_SPLAT(vu8, lane)
           : bytes == 2 ? (vu8)V_SPLAT(vu16, lane)
           : bytes == 4 ? (vu8)V_SPLAT(vu32, lane)
                        : (vu8)V_SPLAT(vu64, lane);
}

INLINE vu8 float_keys(reduce_mode mode, vu8 values, vu8 flip) {
    if (mode.bytes == 4)
        return (values ^ flip ^ (vu8)((vu32)((vs32)values >> 31) | 0x80000000U)) | ~(vu8)V_IS_NUMBER((vf32)values);
    return (values ^ flip ^ (vu8)((vu64)((vs64)values < 0) | top_bit(8))) | ~(vu8)V_IS_NUMBER((vf64)values);
}

/* lane_of for a vector's worth of values. */
INLINE vu8 load_lanes(reduce_mode mode, const u8 *from, vu8 flip) {
    if (mode.real) {
        const vf64 values = mode.bytes == 4 ? v_load_f32_as_f64(from) : (vf64)v_load(from);
        return (vu8)(mode.op == REDUCE_ADD_SQUARES ? values * values : values);
    }
    if (mode.op == REDUCE_HIGHEST)
        return mode.floating ? float_keys(mode, v_load(from), flip) : v_load(from) ^ flip;
    if (mode.op == REDUCE_ADD)
        return flip ^ (mode.bytes == 1   ? (vu8)v_load_u8_as_u16(from)
                       : mode.bytes == 2 ? (vu8)v_load_u16_as_s32(from)
                                         : (vu8)v_load_u32_as_u64(from));
    const vs32 biased = (mode.bytes == 1 ? v_load_u8_as_s32(from) : (vs32)v_load_u16_as_u64(from)) ^ (vs32)flip;
    const vu32 values = (vu32)(biased - (vs32)flip);
    return (vu8)(values * values);
}

INLINE vu8 join_lanes(reduce_mode mode, vu8 a, vu8 b) {
    const int bytes = lane_bytes(mode);
    if (mode.real)
        return (vu8)(mode.op == REDUCE_MULTIPLY ? (vf64)a * (vf64)b : (vf64)a + (vf64)b);
    if (mode.op != REDUCE_HIGHEST)
        return bytes == 2 ? (vu8)((vu16)a + (vu16)b) : bytes == 4 ? (vu8)((vu32)a + (vu32)b) : (vu8)((vu64)a + (vu64)b);
    return bytes == 1   ? v_max_u8(a, b)
           : bytes == 2 ? (vu8)v_max_u16((vu16)a, (vu16)b)
           : bytes == 4 ? (vu8)v_max_u32((vu32)a, (vu32)b)
                        : v_select((vu8)((vu64)a > (vu64)b), a, b);
}

INLINE u64 lane_at(reduce_mode mode, const vu8 *lanes, int i) {
    const int bytes = lane_bytes(mode);
    const u8 *at = (const u8 *)lanes + i * bytes;
    u16 half;
    u32 word;
    u64 whole;
    return bytes == 1   ? *at
           : bytes == 2 ? *(u16 *)memcpy(&half, at, 2)
           : bytes == 4 ? *(u32 *)memcpy(&word, at, 4)
                        : *(u64 *)memcpy(&whole, at, 8);
}

/* Joins neighbours until lanes have 64 bits, and then those. */
INLINE u64 join_across(reduce_mode mode, vu8 lanes) {
    vu64 wide = (vu64)lanes;
    UNROLL
    for (int bits = 8 * lane_bytes(mode); bits < 64; bits *= 2) {
        const u64 low_halves = ~(u64)0 / (((u64)1 << bits) + 1);
        const vu64 low = wide & low_halves, high = wide >> bits & low_halves;
        wide = mode.op == REDUCE_HIGHEST ? (vu64)join_lanes(mode, (vu8)low, (vu8)high) : low + high;
    }
    u64 lane = wide[0];
    UNROLL
    for (int i = 1; i < V_BYTES / 8; i++)
        lane = lane_join(mode, lane, wide[i]);
    return lane;
}

INLINE u64 take_value(reduce_mode mode, u64 lane, const u8 *from, u64 flip) {
    return lane_join(mode, lane, lane_of(mode, tp_load_bits(from, mode.bytes), flip));
}

/* Joins to each result at least a vector's worth of values from its run, and at most what the lanes can take. */
INLINE void reduce_stretches(reduce_mode mode, const u8 *const *runs, int run_count, s64 offset, s64 count, vu8 flip,
                             u64 *results) {
    static const u8 ramp[128] = {[64 ... 127] = 255};
    const int lanes = lane_count(mode), step = lanes * mode.bytes;
    const vu8 nothing = splat_lanes(mode, lane_start(mode));
    const s64 end = offset + count / lanes * step, last = offset + count * mode.bytes - step;
    vu8 sums[RUNS_AT_ONCE][4];
    UNROLL
    for (int i = 0; i < 4 * run_count; i++)
        sums[i / 4][i % 4] = nothing;
    for (; end - offset >= 4 * step; offset += 4 * step) {
        UNROLL
        for (int i = 0; i < 4 * run_count; i++)
            sums[i / 4][i % 4] =
                join_lanes(mode, sums[i / 4][i % 4], load_lanes(mode, runs[i / 4] + offset + i % 4 * step, flip));
    }
    /* The last values come in a vector that overlaps those before them. */
    const vu8 is_new = v_load(ramp + 64 - V_BYTES + count % lanes * lane_bytes(mode));
    UNROLL
    for (int run = 0; run < run_count; run++) {
        vu8 *own = sums[run];
        for (s64 at = offset; at < end; at += step)
            own[0] = join_lanes(mode, own[0], load_lanes(mode, runs[run] + at, flip));
        own[1] = join_lanes(mode, own[1], v_select(is_new, load_lanes(mode, runs[run] + last, flip), nothing));
        const vu8 all = join_lanes(mode, join_lanes(mode, own[0], own[1]), join_lanes(mode, own[2], own[3]));
        results[run] = lane_join(mode, results[run], join_across(mode, all));
    }
}

/* The same split of `count` outputs that are `apart`. */
INLINE void reduce_outputs(const reduce_job *job, reduce_mode mode, s64 first, s64 apart, int count, s64 split) {
    const vu8 flip = splat_lanes(mode, job->rule.flip);
    const s64 longest = lane_capacity(mode) * lane_count(mode);
    const reduce_range range = range_of(&job->layout, split);
    const u8 *runs[RUNS_AT_ONCE];
    u64 results[RUNS_AT_ONCE];
    for (int i = 0; i < count; i++) {
        runs[i] = tp_row(&job->src, 0) + axes_source(&job->axes, first + i * apart);
        results[i] = lane_start(mode);
    }
    for (s64 line = range.first_line; line < range.end_line; line++) {
        const s64 start = line * job->layout.line_step;
        s64 at = range.first_row;
        for (; range.end_row - at >= lane_count(mode); at += longest)
            reduce_stretches(mode, runs, count, start + at * mode.bytes, TP_MIN(range.end_row - at, longest), flip,
                             results);
        for (; at < range.end_row; at++)
            for (int i = 0; i < count; i++)
                results[i] = take_value(mode, results[i], runs[i] + start + at * mode.bytes, job->rule.flip);
    }
    for (int i = 0; i < count; i++)
        reduce_emit_lane(job, mode, tp_row(&job->dst, 0), tp_row(&job->partials, 0), first + i * apart, split,
                         results[i]);
}

INLINE void reduce_runs(const reduce_job *job, reduce_mode mode, s64 begin, s64 end) {
    const s64 apart = job->splits > 1 ? 0 : (end - begin) / RUNS_AT_ONCE;
    for (s64 output = begin; output < begin + apart; output++)
        reduce_outputs(job, mode, output, apart, RUNS_AT_ONCE, 0);
    for (s64 item = begin + RUNS_AT_ONCE * apart; item < end; item++)
        reduce_outputs(job, mode, item / job->splits, 0, 1, item % job->splits);
}

/* A tile's running results. The last vector ends with the tile, so it may repeat columns of the one before. */
typedef struct tile {
    u64 *totals;
    vu8 *lanes;
    int width, vectors;
    s64 taken; /* Rows in the lanes. */
} tile;

INLINE void empty_lanes(reduce_mode mode, tile *at) {
    const int whole = at->width / lane_count(mode) * lane_count(mode),
              repeated = at->vectors * lane_count(mode) - at->width;
    u64 *restrict totals = at->totals;
    const vu8 *restrict lanes = at->lanes;
    for (int i = 0; at->taken && i < whole; i++)
        totals[i] = lane_join(mode, totals[i], lane_at(mode, lanes, i));
    for (int i = whole; at->taken && i < at->width; i++)
        totals[i] = lane_join(mode, totals[i], lane_at(mode, lanes, i + repeated));
    for (int i = 0; i < at->vectors; i++)
        at->lanes[i] = splat_lanes(mode, lane_start(mode));
    at->taken = 0;
}

INLINE vu8 join_rows(reduce_mode mode, vu8 lanes, const u8 *from, s64 apart, int count, vu8 flip) {
    UNROLL
    for (int i = 0; i < count; i++)
        lanes = join_lanes(mode, lanes, load_lanes(mode, from + i * apart, flip));
    return lanes;
}

/* Takes `count` rows that are `apart` bytes from each other. The lanes stay in the cache. */
INLINE void take_rows(reduce_mode mode, tile *at, const u8 *row, s64 apart, int count, vu8 flip) {
    if (at->taken + count > lane_capacity(mode))
        empty_lanes(mode, at);
    at->taken += count;
    const int step = lane_count(mode) * mode.bytes, whole = at->width / lane_count(mode);
    vu8 *lanes = at->lanes;
    for (int i = 0; i < whole; i++)
        lanes[i] = join_rows(mode, lanes[i], row + i * step, apart, count, flip);
    if (whole < at->vectors)
        lanes[whole] = join_rows(mode, lanes[whole], row + at->width * mode.bytes - step, apart, count, flip);
}

INLINE void take_line(const reduce_job *job, reduce_mode mode, tile *at, const u8 *line, reduce_range range) {
    const reduce_layout *layout = &job->layout;
    const vu8 flip = splat_lanes(mode, job->rule.flip);
    const s64 whole_rows = at->vectors ? TP_MIN(range.end_row, layout->length / layout->width) : 0;
    /* Floats must be taken in order, and neighbouring rows count as streams only if they lie in different pages. */
    const bool has_streams = !mode.real || llabs(layout->row_step) >= PAGE_BYTES;
    const s64 steps = has_streams ? TP_MAX(whole_rows - range.first_row, 0) / ROWS_AT_ONCE : 0;
    for (s64 i = 0; i < steps; i++)
        take_rows(mode, at, line + (range.first_row + i * (mode.real ? ROWS_AT_ONCE : 1)) * layout->row_step,
                  (mode.real ? 1 : steps) * layout->row_step, ROWS_AT_ONCE, flip);
    s64 row = range.first_row + steps * ROWS_AT_ONCE;
    for (; row < whole_rows; row++)
        take_rows(mode, at, line + row * layout->row_step, 0, 1, flip);
    for (; row < range.end_row; row++)
        for (s64 i = 0, count = TP_MIN(at->width, layout->length - row * layout->width); i < count; i++)
            at->totals[i] =
                take_value(mode, at->totals[i], line + row * layout->row_step + i * mode.bytes, job->rule.flip);
}

INLINE void reduce_columns(const reduce_job *job, reduce_mode mode, s64 begin, s64 end, u64 *scratch) {
    const reduce_layout *layout = &job->layout;
    for (s64 item = begin; item < end; item++) {
        const s64 left = item % layout->tiles * layout->tile, split = item / layout->tiles % job->splits;
        const s64 first_output = item / layout->tiles / job->splits * layout->inner + left;
        const reduce_range range = range_of(layout, split);
        tile at = {scratch, (vu8 *)(scratch + REDUCE_CPU_TILE),
                   .width = (int)TP_MIN(layout->tile, layout->width - left)};
        at.vectors = at.width < lane_count(mode) ? 0 : TP_CEIL_DIV(at.width, lane_count(mode));
        for (int i = 0; i < at.width; i++)
            at.totals[i] = lane_start(mode);
        empty_lanes(mode, &at);
        const u8 *src = tp_row(&job->src, 0) + axes_source(&job->axes, first_output);
        for (s64 line = range.first_line; line < range.end_line; line++)
            take_line(job, mode, &at, src + line * layout->line_step, range);
        empty_lanes(mode, &at);

        const int results = (int)TP_MIN(at.width, layout->inner);
        for (int i = 0; i < results; i++) {
            u64 lane = at.totals[i];
            for (int k = i + results; k < at.width; k += results)
                lane = lane_join(mode, lane, at.totals[k]);
            reduce_emit_lane(job, mode, tp_row(&job->dst, 0), tp_row(&job->partials, 0), first_output + i, split, lane);
        }
    }
}

#define FAST_KERNEL(name, operation, size, is_floating)                                         \
    static void name(const reduce_job job, s64 begin, s64 end, void *scratch) {                 \
        if (job.layout.inner == 1)                                                              \
            reduce_runs(&job, make_mode(operation, size, is_floating), begin, end);             \
        else                                                                                    \
            reduce_columns(&job, make_mode(operation, size, is_floating), begin, end, scratch); \
    }
REDUCE_FAST_MODES(FAST_KERNEL)

void SIMD(tp_reduce)(const void *arg, s64 begin, s64 end, void *scratch) {
#define LIST_KERNEL(name, op, bytes, floating) name,
    static void (*const kernels[])(reduce_job, s64, s64, void *) = {REDUCE_FAST_MODES(LIST_KERNEL)};
    const reduce_job *job = arg;
    kernels[job->fast_mode](*job, begin, end, scratch);
}
