/* Brings a few results from the device, for a call that waits for them. */
#ifndef TP_FETCH_H
#define TP_FETCH_H

#include "device/job.h"

typedef struct fetch_job {
    tp_plane from, to;
    s64 vectors; /* Of 16 bytes. */
} fetch_job;

/* What comes before the items of a list that kernels append to. */
typedef struct tp_list_header {
    int count;
    int own[3]; /* For the list's maker. */
} tp_list_header;

#ifdef TP_HOST
#include "device/context.h"

/* What a kernel only stores, and never reads. It stores straight into `host` where it can. */
typedef struct tp_results {
    tp_buffer device, host;
} tp_results;

/* Gives the plane for the kernel. */
tripod_status tp_reserve_results(tripod_context *ctx, tp_results *results, size_t bytes, tp_plane *plane);
/* After the kernel, asks for the first bytes. They are in `host` after the wait, which need not cover what is queued
 * between the two calls. */
tripod_status tp_request_results(tripod_context *ctx, const tp_results *results, size_t bytes);
tripod_status tp_wait_for_results(tripod_context *ctx);

/* Copies a list with its header to the context's results. That takes one wait if it has no more than `expected` items,
 * for which it must have room. It is aligned to 16 bytes, and so is the end of its room. */
tripod_status tp_fetch_list(tripod_context *ctx, tp_plane list, size_t item_bytes, size_t expected);

extern const tp_gpu_program tp_fetch_gpu;
#endif

#endif
