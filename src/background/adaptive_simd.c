#include "background/decision.h"
#include "background/evidence.h"
#include "background/global_change.h"
#include "background/learning.h"
#include "background/lighting.h"
#include "background/outlines.h"

/* Compiled for each number of colours. */
#define EACH_ROW(name, work)                                                   \
    void SIMD(tp_##name)(const void *arg, s64 begin, s64 end, void *scratch) { \
        const adaptive_job job = *(const adaptive_job *)arg;                   \
        adaptive_view v = view_on_host(&job);                                  \
        for (int row = (int)begin; row < end; row++)                           \
            if (v.colors == 3) {                                               \
                v.colors = 3;                                                  \
                work;                                                          \
            } else {                                                           \
                v.colors = 1;                                                  \
                work;                                                          \
            }                                                                  \
    }
#define STAGE(name) EACH_ROW(name, for (int x = 0; x < job.width; x += V_BYTES) name(&v, x, row))
STAGE(decide_blocks)
STAGE(vote_on_outlines)

/* Where the vectors of a row of blocks end that are wholly in view, in a frame with no action. They start with `x`. */
INLINE int end_of_usual(const adaptive_view *v, int x, int row) {
    const bool is_usual =
        v->action == KEEP && x >= v->dx && 4 * row >= v->dy && 4 * row + 4 <= v->job->height + TP_MIN(v->dy, 0);
    return is_usual ? v->job->width + TP_MIN(v->dx, 0) - V_BYTES + 1 : 0;
}

/* A stage with a second copy, in which the compiler knows that case. */
#define STAGE_WITH_USUAL(name)                                                   \
    INLINE void name##_in_row(const adaptive_view *v, int row) {                 \
        adaptive_view usual = *v;                                                \
        usual.action = KEEP;                                                     \
        usual.is_in_view = true;                                                 \
        for (int x = 0; x < v->job->width; x += V_BYTES) {                       \
            for (const int end = end_of_usual(v, x, row); x < end; x += V_BYTES) \
                name(&usual, x, row);                                            \
            if (x < v->job->width)                                               \
                name(v, x, row);                                                 \
        }                                                                        \
    }                                                                            \
    EACH_ROW(name, name##_in_row(&v, row))
STAGE_WITH_USUAL(align_blocks)
STAGE_WITH_USUAL(measure_blocks)

/* pool_strips, with each column summed only once. */
INLINE void pool_row(const adaptive_view *v, int strip, u8 *scratch) {
    enum { SIDE = 16 };
    u8 *light = scratch + SIDE, *votes = light + v->stride + V_BYTES;
    for (int x = -SIDE; x < TP_ROUND_UP(v->job->width, V_BYTES) + SIDE; x += V_BYTES) {
        quad_store(light + x, sum_down_strip(v, LIGHT_SUMS, x, strip));
        quad_store(votes + x, sum_down_strip(v, OUTLINE_VOTES, x, strip));
    }
    for (int x = 0; x < v->job->width; x += V_BYTES) {
        UNROLL
        for (int row = 4 * strip + 3; row < 4 * strip + 7; row++)
            prefetch_maps(v, 1 << LIGHT_SUMS | 1 << OUTLINE_VOTES, x, row);
        quad light_sums[9], vote_sums[9];
        UNROLL
        for (int i = 0; i < 9; i++) {
            light_sums[i] = quad_load(light + x + 4 * i - SIDE);
            vote_sums[i] = quad_load(votes + x + 4 * i - SIDE);
        }
        pool_columns(v, x, strip, light_sums, vote_sums);
    }
}
EACH_ROW(pool_strips, pool_row(&v, row, scratch))

/* learn_blocks, with a loop for each step. Each then works out its many addresses once for the row. */
INLINE void learn_row(const adaptive_view *v, int row, u8 *scratch) {
    const adaptive_job *job = v->job;
    const int step = learning_step(v), end = TP_MIN(4 * row + 4, job->height);
    u8 *absorbed = scratch, *learns = scratch + v->stride;
    for (int x = 0; x < job->width; x += V_BYTES) {
        prefetch_blocks(v, job->has_flags ? FLAGGED_MASK : CLEAN_MASK, 1, x, row);
        write_masks(v, x, row);
    }
    if (learns_nothing(v))
        return;
    for (int x = 0; x < job->width; x += V_BYTES) {
        prefetch_maps(v, 1 << POOLED | 1 << STILL_FRAMES | 1 << AGE | 1 << FORMER | 1 << CLUTTER | 1 << RESTLESSNESS, x,
                      row);
        prefetch_maps(v, 1 << HELD_FRAMES, x, row + 1);
        quad may_learn;
        quad_store(absorbed + x, judge_blocks(v, x, row, &may_learn));
        quad_store(learns + x, may_learn);
    }
    for (int y = first_learning_row(v, 4 * row); y < end; y += step)
        for (int x = 0; x < job->width; x += V_BYTES) {
            prefetch_pixels(v, EVIDENCE, 1, x, y + step);
            prefetch_pixels(v, FIRST_PICTURE, PICTURES * v->colors, x, y + step);
            learn_pixels(v, x, y, ~quad_load(absorbed + x) & in_view(v, x, y), quad_load(learns + x));
        }
    for (int x = 0; x < job->width; x += V_BYTES)
        if (quad_any(quad_load(absorbed + x)))
            ON_ROWS(absorb_pixels, v, x, row, quad_load(absorbed + x))
}
EACH_ROW(learn_blocks, learn_row(&v, row, scratch))

enum { GROUP = 8 };
_Static_assert(GROUP *SHIFT_CAP <= UINT8_MAX && PROBE_POINTS * SHIFT_CAP <= UINT16_MAX, "costs fit their lanes");

/* A lane is a shift along the row. Points come from the top down, so their surroundings stay in the cache. */
void SIMD(tp_cost_shifts)(const void *arg, s64 begin, s64 end, void *scratch) {
    const adaptive_job *job = arg;
    const adaptive_view v = view_on_host(job);
    vu16 costs[2 * MOST_REACH][2 * MOST_REACH / V_BYTES][2] = {0};
    u8 levels[PROBE_POINTS];
    for (int i = 0; i < PROBE_POINTS; i++) {
        int now[3];
        frame_colors(&v, draw_point(job, i), now);
        levels[i] = (u8)now[0];
    }
    for (int first = 0; first < PROBE_POINTS; first += GROUP) {
        const u8 *corners[GROUP];
        for (int i = 0; i < GROUP; i++) {
            const probe_point point = draw_point(job, first + i);
            corners[i] = plane_at(&v, plane_of(&v, PREDICTED), point.x - job->reach, point.y - job->reach);
        }
        /* Of the rows that the next group will add. */
        uintptr_t ahead = (uintptr_t)plane_at(&v, plane_of(&v, PREDICTED), 0,
                                              draw_point(job, first + GROUP - 1).y - job->reach + (int)end);
        for (s64 row = begin; row < end; row++)
            for (int x = 0; x < 2 * job->reach; x += V_BYTES) {
                v_prefetch(ahead, 4 * V_BYTES);
                ahead += 4 * V_BYTES;
                vu8 sum = {0};
                UNROLL
                for (int i = 0; i < GROUP; i++)
                    sum +=
                        v_min_u8(v_absdiff_u8(v_load(corners[i] + row * v.stride + x), V_SPLAT(vu8, levels[first + i])),
                                 V_SPLAT(vu8, SHIFT_CAP));
                costs[row][x / V_BYTES][0] += v_even(sum);
                costs[row][x / V_BYTES][1] += v_odd(sum);
            }
    }
    for (s64 row = begin; row < end; row++)
        for (int x = 0; x < 2 * job->reach; x++)
            v.state->costs[row][x] = costs[row][x / V_BYTES][x % 2][x % V_BYTES / 2];
}

void SIMD(tp_plan_frame)(const void *job, s64 begin, s64 end, void *scratch) { plan_on_host(job); }
