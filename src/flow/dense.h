/* Dense flow is a sequence of stages over planes of floats in one buffer. dense.c sets their order.
 *
 *   stages                            definition      SIMD and GPU
 *   padding, gradients, scaling       planes_ref.c    planes.h
 *   Lucas-Kanade, and the error map   windows_ref.c   windows.h
 *   inverse search                    search_ref.c    search.h
 *   variational refinement            refine_ref.c    refine.h
 *
 * The two columns share no arithmetic, only this file. No stage writes a plane that it reads around a pixel. */
#ifndef TP_DENSE_H
#define TP_DENSE_H

#include "device/job.h"

/* Around every plane. It holds leftovers, except in the gradients and in the planes that `pad` made. */
enum { PLANE_MARGIN = 16 };

/* Patch (i, j) has 8x8 pixels from (4 i - 4, 4 j - 4), so four patches cover each pixel. */
enum { PATCH = 8, PATCH_STEP = 4, SEARCH_STEPS = 2 };

/* The methods' constants, for pictures of 0 to 255. Damping is added to the diagonal of a 2x2 system. */
#define LARGEST_VALUE 1e5F      /* Of a pixel or a motion, so that no product overflows. */
#define LONGEST_STEP 2.F        /* In pixels each way, of a window or a patch. */
#define RELATIVE_DAMPING 1e-3F  /* Of a window or a patch, times the trace of its matrix. */
#define WINDOW_DAMPING 0.5F     /* For each of its pixels. */
#define PATCH_DAMPING 160.F     /* For all of its pixels. */
#define DISTINCT_MOTION 0.6F    /* A neighbouring patch's motion is tried only if it differs by this much. */
#define SHORTEST_STEP 0.02F     /* A patch has converged when its step is shorter. */
#define DENSIFY_NOISE 0.5F      /* The squared residual below which a patch suits a pixel little better. */
#define SMOOTHNESS 2.F          /* The weight of the smoothness term. That of gradient constancy is 1. */
#define BRIGHTNESS_WEIGHT 0.25F /* The weight of brightness constancy. */
#define EDGE_WEIGHT 0.05F       /* How much the picture's gradient weakens the smoothness term. */
#define FLOW_EPSILON 1e-4F      /* Under the root of the smoothness term. */
#define RESIDUAL_EPSILON 1e-3F  /* Under the roots of the data terms. */
#define GRADIENT_NOISE 1.F      /* Added to a squared gradient that normalises a data term. */
#define CURVATURE_GAIN 0.75F    /* Makes second differences agree with differences of central ones. */
#define PIXEL_DAMPING 1e-6F     /* Of refinement. */
#define PIXEL_RELATIVE_DAMPING 1e-4F

typedef struct dense_job {
    tp_plane memory;
    s64 planes[12];                              /* Where each of the stage's planes has its (0, 0), in floats. */
    int width, height;                           /* Of the level. */
    int stride;                                  /* In floats. */
    int first, columns, rows;                    /* The stage runs from (first, first). */
    int other_width, other_height, other_stride; /* Of the smaller level, or of the grid of patches. */
    int reach;            /* From a window's centre to its edge, or from a patch to the neighbours that it tries. */
    float source_step[2]; /* The smaller level's pixels for each of this one's, across and down. */
    float scale[2];       /* What u and v are multiplied by. */
    float omega;          /* The factor of over-relaxation. */
} dense_job;

/* X(name, the pixels or patches that the SIMD version takes at once) */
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
    X(densify, LANES)          \
    X(warp, LANES)             \
    X(linearise, LANES)        \
    X(relax, LANES)            \
    X(median, LANES)

#ifdef TP_HOST
#include "device/context.h"

/* The items are rows, counted from job->first. */
#define DECLARE_STAGE(name, step) tp_cpu_kernel TP_CPU_VERSIONS(tp_dense_##name);
DENSE_STAGES(DECLARE_STAGE)
extern const tp_gpu_program tp_dense_gpu;
#endif

#endif
