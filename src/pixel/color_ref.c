#include "pixel/color.h"

void tp_gray_ref(const void *arg, s64 begin, s64 end, void *scratch) {
    const gray_job job = *(const gray_job *)arg;
    for (s64 y = begin; y < end; y++)
        for (s64 x = 0; x < job.width; x++) {
            const u8 *pixel = tp_row(&job.src, y) + x * job.channels;
            tp_row(&job.dst, y)[x] = (u8)gray_value(job.weights, pixel[0], pixel[1], pixel[2]);
        }
}

void tp_luv_ref(const void *arg, s64 begin, s64 end, void *scratch) {
    const luv_job job = *(const luv_job *)arg;
    for (s64 y = begin; y < end; y++)
        for (s64 x = 0; x < job.width; x++) {
            const u8 *pixel = tp_row(&job.src, y) + x * job.channels;
            int luv[3];
            luv_value(pixel[job.red], pixel[1], pixel[2 - job.red], luv);
            for (int c = 0; c < 3; c++)
                tp_row(&job.dst, y)[3 * x + c] = (u8)luv[c];
        }
}

void tp_from_yuv_ref(const void *arg, s64 begin, s64 end, void *scratch) {
    const yuv_job job = *(const yuv_job *)arg;
    for (s64 y = begin; y < end; y++) {
        const u8 *u = tp_row(&job.u, y >> job.shift_y);
        const u8 *v = job.interleaved ? u + 1 : tp_row(&job.v, y >> job.shift_y);
        for (s64 x = 0; x < job.width; x++) {
            const s64 chroma = (x >> job.shift_x) * (job.interleaved ? 2 : 1);
            for (int c = 0; c < 3; c++)
                tp_row(&job.dst, y)[3 * x + c] = (u8)yuv_channel(&job, c, tp_row(&job.y, y)[x], u[chroma], v[chroma]);
        }
    }
}
