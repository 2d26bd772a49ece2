#include "background/evidence.h"
#include "background/global_change.h"
#include "background/learning.h"

#define STAGE(name) DEFINE_STAGE(tp_##name##_ref, name)
ADAPTIVE_PIXEL_STAGES(STAGE)
ADAPTIVE_BLOCK_STAGES(STAGE)

void tp_cost_shifts_ref(const void *arg, s64 begin, s64 end, void *scratch) {
    const adaptive_job *job = arg;
    const adaptive_view v = view_on_host(job);
    for (int row = (int)begin; row < end; row++)
        for (int i = 0; i < PROBE_POINTS; i++) {
            const probe_point point = draw_point(job, i);
            const u8 *median = plane_at(&v, sample_plane(&v, 0), point.x - job->reach, point.y + row - job->reach);
            int now[3];
            frame_colors(&v, point, now);
            for (int column = 0; column < 2 * job->reach; column++)
                v.state->costs[row][column] =
                    (i ? v.state->costs[row][column] : 0) + TP_MIN(distance_of(median[column], now[0]), SHIFT_CAP);
        }
}

void tp_plan_frame_ref(const void *job, s64 begin, s64 end, void *scratch) { plan_on_host(job); }

void tp_learn_blocks_ref(const void *arg, s64 begin, s64 end, void *scratch) {
    const adaptive_job job = *(const adaptive_job *)arg;
    const adaptive_view v = view_on_host(&job);
    for (int row = (int)begin; row < end; row++)
        learn_blocks(&v, 0, job.width, row);
}
