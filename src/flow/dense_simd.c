#include "flow/refine.h"
#include "flow/search.h"
#include "flow/windows.h"

#define VECTOR_STAGE(name, step)                                                     \
    void SIMD(tp_dense_##name)(const void *arg, s64 begin, s64 end, void *scratch) { \
        const dense_job job = *(const dense_job *)arg;                               \
        for (int y = job.first + (int)begin; y < job.first + end; y++)               \
            for (int x = job.first; x < job.first + job.columns; x += step)          \
                stage_##name((pixel){&job, (float *)tp_row(&job.memory, 0), x, y});  \
    }
DENSE_STAGES(VECTOR_STAGE)
