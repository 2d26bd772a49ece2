/* A job is a struct that describes one piece of work to every version of a kernel, on the CPU and on
 * the GPU. It starts with its planes, so that a back end can find the memory in it. */
#ifndef TP_JOB_H
#define TP_JOB_H

#include "core/portable.h"

typedef struct tp_plane {
    u64 memory; /* An address, or a cl_mem. */
    s64 offset, stride;
} tp_plane;

enum {
    TP_BLOCK = 256,     /* Threads in every GPU block. */
    TP_MOST_PLANES = 8, /* In one job. */
    /* A batch kernel takes many jobs in its arguments, which have 4 KB on CUDA and 1 KB on OpenCL. */
    TP_BATCH_JOB_BYTES = 128,
    TP_BATCH_PLANES = 4,
    TP_CUDA_BATCH = 32,
    TP_OPENCL_BATCH = 6,
};

#ifdef TP_HOST
INLINE u8 *tp_row(const tp_plane *plane, s64 y) {
    return (u8 *)(uintptr_t)plane->memory + plane->offset + y * plane->stride;
}
#endif

#endif
