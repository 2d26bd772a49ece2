/* Devices, contexts and their memory. */
#ifndef TRIPOD_DEVICE_H
#define TRIPOD_DEVICE_H

#include <tripod/core.h>

typedef struct tripod_device_info {
    tripod_device_kind kind;
    int available;         /* If 0, `description` says why not. */
    int is_gpu;            /* 0 for the CPU, also where OpenCL drives it. */
    char name[32];         /* What tripod_context_params.device takes: "cpu", "cuda:0", "opencl:1". */
    char description[512]; /* The hardware, or the reason. */
    uint64_t memory_bytes; /* Of a CUDA device, and else 0. */
} tripod_device_info;

/* Calls `visit` for each device, and once for each kind that has none. `info` lasts for that call.
 * Safe on any thread. Starts the GPU drivers, which can take a quarter of a second. */
TRIPOD_API void tripod_list_devices(void (*visit)(const tripod_device_info *info, void *user), void *user);

/* A device, with the threads or the stream that drive it. One thread at a time may use a context and
 * the handles made from it; separate contexts may run at once. A CPU context works after fork too.
 *
 * Calls on a CPU context finish before they return. Calls on a GPU context are queued on its stream, in
 * order, unless they say that they wait: the memory they name must stay valid until tripod_wait. A call that
 * fails may not have waited. After TRIPOD_OUT_OF_MEMORY, destroy its handle; the context can go on.
 * Images must be on the context's device, unless a call says otherwise. */
typedef struct tripod_context tripod_context;

typedef struct tripod_context_params {
    size_t struct_size; /* Set by tripod_context_defaults; do not change it. */
    /* "cpu" (the default), "cuda[:N]", "opencl[:N]", or "auto": the first GPU that has all that the kernels need
     * and runs a trial kernel, or else the CPU. "opencl" without a number prefers a GPU. */
    const char *device;
    /* The highest instruction set to use: "scalar", "avx2", "avx512" or "neon". NULL, the default,
     * means the environment's TRIPOD_CPU, or else no limit. */
    const char *cpu_level;
    /* Your own CUstream (cudaStreamLegacy for the default stream) or in-order cl_command_queue, which
     * must outlive the context. A queue also decides the OpenCL device. NULL makes a private one. */
    void *stream;
    int threads; /* CPU threads, up to 1024. 0, the default, means TRIPOD_THREADS, or else one a core. */
    /* NULL, the default, or a context on the same CUDA device, which then loads each kernel once for all that name it.
     * That lets many cameras start sooner. It must outlive them, and not be used meanwhile. Other devices ignore it. */
    tripod_context *kernels_from;
} tripod_context_params;

/* Fills *params with the defaults. Pass sizeof *params as size. */
TRIPOD_API tripod_status tripod_context_defaults(tripod_context_params *params, size_t size);

/* You own *out. `params` may be NULL, for the defaults. On failure *out is NULL, and `why`, unless it
 * is NULL, holds the cause. CUDA contexts use the device's primary context, as the runtime API does. */
TRIPOD_API tripod_status tripod_context_create(const tripod_context_params *params, tripod_context **out,
                                               tripod_message *why);

/* Waits for queued work, then frees the context. Destroy its handles and images first. NULL is allowed. */
TRIPOD_API void tripod_context_destroy(tripod_context *ctx);

/* The cause of the latest failure on this context or its handles. */
TRIPOD_API const char *tripod_context_message(const tripod_context *ctx);

/* The device that was opened. It lasts as long as the context. */
TRIPOD_API const tripod_device_info *tripod_context_device(const tripod_context *ctx);

/* The CPU threads that the context may use. */
TRIPOD_API int tripod_context_threads(const tripod_context *ctx);

/* The context's CUstream or cl_command_queue, to queue your own work in order with it. NULL on the CPU. */
TRIPOD_API void *tripod_context_stream(const tripod_context *ctx);

/* On CUDA, queues later calls on another of your streams, in order after the context's earlier work. The stream
 * that it leaves need last only until this returns. */
TRIPOD_API tripod_status tripod_context_set_stream(tripod_context *ctx, void *stream);

/* Waits until all queued work is done, and reports a failure in it. */
TRIPOD_API tripod_status tripod_wait(tripod_context *ctx);

/* Times the work queued between the two calls, with events on CUDA. Stopping waits for that work. */
TRIPOD_API tripod_status tripod_stopwatch_start(tripod_context *ctx);
TRIPOD_API tripod_status tripod_stopwatch_stop(tripod_context *ctx, double *seconds);

/* Allocates an image on the context's device, with aligned rows and undefined pixels. */
TRIPOD_API tripod_status tripod_image_create(tripod_context *ctx, int64_t width, int64_t height, tripod_depth depth,
                                             int channels, tripod_image *out);

/* The same in host memory that is pinned for the context's device, which copies several times faster. */
TRIPOD_API tripod_status tripod_image_create_pinned(tripod_context *ctx, int64_t width, int64_t height,
                                                    tripod_depth depth, int channels, tripod_image *out);

/* Frees an image that this context created, once queued work is done with it, and zeroes *image.
 * A zeroed image is allowed. */
TRIPOD_API void tripod_image_destroy(tripod_context *ctx, tripod_image *image);

/* Copies pixels between images of one size, depth and channel count that do not overlap. Each may be
 * on the host or on the context's device. */
TRIPOD_API tripod_status tripod_copy(tripod_context *ctx, const tripod_image *src, const tripod_image *dst);

#endif
