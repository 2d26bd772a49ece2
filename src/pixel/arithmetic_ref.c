#include "pixel/arithmetic.h"

void tp_narrow_arithmetic_ref(const void *arg, s64 begin, s64 end, void *scratch) {
    const arithmetic_job job = *(const arithmetic_job *)arg;
    for (s64 item = begin; item < end; item++) {
        const arithmetic_piece piece = find_piece(&job, item);
        for (s64 i = piece.first; i < piece.end; i++) {
            const float a = tp_load_narrow(piece.a, i, job.a_depth), b = tp_load_narrow(piece.b, i, job.b_depth);
            tp_store_narrow(piece.dst, i, ARITHMETIC(job.formula, a, b, job.scale, job.offset), job.dst_depth);
        }
    }
}

void tp_wide_arithmetic_ref(const void *arg, s64 begin, s64 end, void *scratch) {
    const arithmetic_job job = *(const arithmetic_job *)arg;
    for (s64 item = begin; item < end; item++) {
        const arithmetic_piece piece = find_piece(&job, item);
        for (s64 i = piece.first; i < piece.end; i++)
            compute_wide_value(&job, piece.a, piece.b, piece.dst, i);
    }
}
