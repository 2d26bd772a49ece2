#include "background/evidence.h"
#include "background/global_change.h"
#include "background/learning.h"

#define STAGE(name) DEFINE_STAGE(SIMD(tp_##name), name)
ADAPTIVE_PIXEL_STAGES(STAGE)
ADAPTIVE_BLOCK_STAGES(STAGE)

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
        corners[i] = plane_at(&v, sample_plane(&v, 0), point.x - job->reach, point.y - job->reach);
        levels[i] = (u8)now[0];
    }
    for (s64 row = begin; row < end; row++)
        for (int first = 0; first < 2 * job->reach; first += V_BYTES) {
            vu16 even = {0}, odd = {0};
            for (int i = 0; i < PROBE_POINTS; i++) {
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

void SIMD(tp_learn_blocks)(const void *arg, s64 begin, s64 end, void *scratch) {
    const adaptive_job job = *(const adaptive_job *)arg;
    const adaptive_view v = view_on_host(&job);
    for (int row = (int)begin; row < end; row++)
        learn_blocks(&v, 0, job.width, row);
}
