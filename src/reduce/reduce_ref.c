#include "reduce/reduce.h"

void tp_reduce_ref(const void *arg, s64 begin, s64 end, void *scratch) {
    const reduce_job job = *(const reduce_job *)arg;
    for (s64 item = begin; item < end; item++) {
        const s64 output = item % job.axes.outputs, split = item / job.axes.outputs;
        reduce_emit(&job, job.rule.mode, tp_row(&job.dst, 0), tp_row(&job.partials, 0), output, split,
                    reduce_values(&job, tp_row(&job.src, 0), output, split, 0, 1));
    }
}

void tp_reduce_join(const void *arg, s64 begin, s64 end, void *scratch) {
    const reduce_job job = *(const reduce_job *)arg;
    for (s64 output = begin; output < end; output++)
        reduce_store(&job, job.rule.mode, tp_row(&job.dst, 0), output,
                     reduce_partials(&job, tp_row(&job.partials, 0), output, 0, 1));
}
