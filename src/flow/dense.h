/* Every stage of dense flow. */
#ifndef TP_DENSE_H
#define TP_DENSE_H

#include "flow/refine.h"
#include "flow/search.h"
#include "flow/windows.h"

/* X(name, the pixels or patches that it takes at once) */
#define DENSE_STAGES(X)        \
    X(pad, LANES)              \
    X(gradients, LANES)        \
    X(rescale, LANES)          \
    X(split, LANES)            \
    X(join, LANES)             \
    X(equations, LANES)        \
    X(sum_equations, LANES)    \
    X(solve_windows, LANES)    \
    X(differences, LANES)      \
    X(sum_differences, LANES)  \
    X(mean_differences, LANES) \
    X(seed_patches, 1)         \
    X(search, 1)               \
    X(spread_patches, LANES)   \
    X(warp, LANES)             \
    X(linearise, LANES)        \
    X(relax, LANES)            \
    X(median, LANES)

#ifdef TP_HOST
#include "device/context.h"

/* The items are rows. */
#define DENSE_CPU_STAGE(function, name, step)                                       \
    void function(const void *arg, s64 begin, s64 end, void *scratch) {             \
        const dense_job job = *(const dense_job *)arg;                              \
        for (int y = job.first + (int)begin; y < job.first + end; y++)              \
            for (int x = job.first; x < job.first + job.columns; x += step)         \
                stage_##name((pixel){&job, (float *)tp_row(&job.memory, 0), x, y}); \
    }

#define DECLARE_STAGE(name, step) tp_cpu_kernel TP_CPU_VERSIONS(tp_dense_##name);
DENSE_STAGES(DECLARE_STAGE)
extern const tp_gpu_program tp_dense_gpu;
#endif

#endif
