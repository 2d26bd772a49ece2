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

_Static_assert(PROBE_POINTS *SHIFT_CAP <= UINT16_MAX, "a cost fits a lane");

/* A lane is a shift along the row. */
void SIMD(tp_cost_shifts)(const void *arg, s64 begin, s64 end, void *scratch) {
    const adaptive_job *job = arg;
    const adaptive_view v = view_on_host(job);
    const u8 *corners[PROBE_POINTS];
    u8 levels[PROBE_POINTS];
    for (int i = 0; i < PROBE_POINTS; i++) {
        const probe_point point = draw_point(job, i);
        int now[3];
        frame_colors(&v, point, now);
        corners[i] = plane_at(&v, plane_of(&v, PREDICTED), point.x - job->reach, point.y - job->reach);
        levels[i] = (u8)now[0];
    }
    for (s64 row = begin; row < end; row++)
        for (int first = 0; first < 2 * job->reach; first += V_BYTES) {
            vu16 even = {0}, odd = {0};
            for (int i = 0; i < PROBE_POINTS; i++) {
                __builtin_prefetch(corners[(i + 32) % PROBE_POINTS] + row * v.stride + first);
                __builtin_prefetch(corners[(i + 32) % PROBE_POINTS] + row * v.stride + first + V_BYTES - 1);
                const vu8 apart = v_absdiff_u8(v_load(corners[i] + row * v.stride + first), V_SPLAT(vu8, levels[i]));
                const vu8 capped = v_min_u8(apart, V_SPLAT(vu8, SHIFT_CAP));
                even += v_even(capped);
                odd += v_odd(capped);
            }
            for (int lane = 0; lane < V_BYTES; lane++)
                v.state->costs[row][first + lane] = lane % 2 ? odd[lane / 2] : even[lane / 2];
        }
}

void SIMD(tp_plan_frame)(const void *job, s64 begin, s64 end, void *scratch) { plan_on_host(job); }
