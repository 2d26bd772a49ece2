#include "detect/channels.h"

void tp_cells_ref(const void *arg, s64 begin, s64 end, void *scratch) {
    const cells_job job = *(const cells_job *)arg;
    for (int y = (int)begin; y < end; y++)
        for (int x = 0; x < job.width / job.cell; x++)
            if (job.cell == OPENCV_CELL)
                make_cell(&job, tp_row(&job.src, 0), tp_row(&job.dst, 0), x, y, OPENCV_CELL);
            else
                make_cell(&job, tp_row(&job.src, 0), tp_row(&job.dst, 0), x, y, TRIPOD_CELL);
}
