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
ADAPTIVE_BLOCK_STAGES(STAGE)
STAGE(pool_strips)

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
        for (s64 row = begin; row < end; row++)
            for (int x = 0; x < 2 * job->reach; x += V_BYTES) {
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
