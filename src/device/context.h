/* What algorithms use to check their arguments, get memory and run their kernels. */
#ifndef TP_CONTEXT_H
#define TP_CONTEXT_H

#include "core/cpu_level.h"
#include "core/image.h"
#include "core/pool.h"
#include "device/backend.h"

#include <pthread.h>

typedef enum tp_place { TP_ON_DEVICE, TP_PINNED, TP_ON_HOST } tp_place;

/* Memory that only grows, so that a steady run of frames allocates nothing. It starts zeroed. */
typedef struct tp_buffer {
    void *memory;
    size_t size;
    tp_place place;
} tp_buffer;

typedef struct tp_loaded_kernel tp_loaded_kernel;

struct tripod_context {
    tp_device device;
    int cpu_level, threads;
    s64 bytes_per_thread; /* Less work than this is not worth waking a thread for. */
    tp_pool *pool;
    tp_loaded_kernel *kernels;
    tripod_context *lender;  /* Of its built-in kernels, or NULL. */
    pthread_mutex_t lending; /* For its own, where it is one. */
    double stopwatch_s;
    bool has_lost_work;       /* Seen while freeing memory, which cannot fail. The next wait reports it. */
    tp_buffer scratch;        /* On the device, for the length of one call. */
    tp_buffer between;        /* The same, for what passes between calls that another one is made of. */
    tp_buffer thread_scratch; /* Shared out by tp_parallel. */
    tp_buffer results;        /* Pinned: lists that a call hands back. */
};

#define TP_ERROR(ctx, status, ...) TP_FAIL(&(ctx)->device.message, status, __VA_ARGS__)
#define TP_REFUSE(ctx, ...) TP_ERROR(ctx, TRIPOD_BAD_ARGUMENT, __VA_ARGS__)
#define TP_CHECK_RANGE(ctx, name, value, low, high) tp_check_range(&(ctx)->device.message, name, value, low, high)

INLINE bool tp_on_gpu(const tripod_context *ctx) { return ctx->device.info.kind != TRIPOD_CPU; }

/* Checks (check.c). `ctx` may be NULL in tp_check_image, so a public call can start with it. */

/* How a create call starts: checks `ctx` and `out`, and sets *out to NULL. */
#define TP_CLEAR_OUT(ctx, out)                                              \
    (!(out) ? ((ctx) ? TP_REFUSE(ctx, "out is NULL") : TRIPOD_BAD_ARGUMENT) \
            : (*(out) = NULL, (ctx) ? TRIPOD_OK : TRIPOD_BAD_ARGUMENT))

/* An image on the context's device, with one of the given depths and channel counts. */
tripod_status tp_check_image(tripod_context *ctx, const char *name, const tripod_image *image, unsigned depths,
                             unsigned channels);
/* The same, where the host's memory will do too. */
tripod_status tp_check_image_or_host(tripod_context *ctx, const char *name, const tripod_image *image, unsigned depths,
                                     unsigned channels);
/* That the memory is the context's and, where its size is known, holds bytes first..end-1 from `offset`. */
tripod_status tp_check_memory(tripod_context *ctx, const char *name, tripod_device_kind device, void *memory,
                              size_t offset, s64 first, s64 end);
tripod_status tp_check_size(tripod_context *ctx, const char *name, const tripod_image *image, s64 width, s64 height);
/* An image with the size of `like`, and exactly this depth and channel count. */
tripod_status tp_check_matching(tripod_context *ctx, const char *name, const tripod_image *image,
                                const tripod_image *like, tripod_depth depth, int channels);
tripod_status tp_check_sides(tripod_context *ctx, const char *name, const tripod_image *image, s64 longest);
tripod_status tp_check_not_in_place(tripod_context *ctx, const tripod_image *input, const tripod_image *output);
/* What a kernel needs that reads or writes this set of depths. */
INLINE unsigned tp_features_for(unsigned depths, bool in_double_precision) {
    return (depths & TP_BIT(TRIPOD_F32) ? TP_HAS_DENORMALS : 0) | (in_double_precision ? TP_HAS_F64 : 0);
}
tripod_status tp_check_features(tripod_context *ctx, unsigned needed);

/* Memory (memory.c). */

/* Makes the buffer hold at least `size` bytes. Growing loses what it held. */
tripod_status tp_reserve(tripod_context *ctx, tp_buffer *buffer, tp_place place, size_t size);
void tp_release(tripod_context *ctx, tp_buffer *buffer);
/* Makes *image, zeroed or from an earlier call, an image of this shape. A new one is all zeros. */
tripod_status tp_reserve_image(tripod_context *ctx, tripod_image *image, tp_place place, s64 width, s64 height,
                               tripod_depth depth, int channels);
/* Makes *view an image in the buffer, with undefined pixels. Unlike an image, a buffer serves any smaller shape. */
tripod_status tp_reserve_view(tripod_context *ctx, tp_buffer *buffer, tp_place place, s64 width, s64 height,
                              tripod_depth depth, int channels, tripod_image *view);
/* Queues a copy of plain bytes from the host to a buffer, which it reserves on the device. */
tripod_status tp_upload(tripod_context *ctx, const void *from, tp_buffer *to, size_t bytes);
/* Queues a copy of plain bytes from the device to the host. */
tripod_status tp_download(tripod_context *ctx, tp_plane from, void *to, size_t bytes);

INLINE tp_plane tp_plane_of(const tripod_image *image) {
    return (tp_plane){(uintptr_t)image->memory, (s64)image->offset, image->stride};
}
INLINE tp_plane tp_plane_in(const tp_buffer *buffer, s64 offset, s64 stride) {
    return (tp_plane){(uintptr_t)buffer->memory, offset, stride};
}

/* Running on the CPU (parallel.c). */

/* Does items begin..end-1 of a job, usually rows. `scratch` is this thread's, aligned to 64 bytes. */
typedef void tp_cpu_kernel(const void *job, s64 begin, s64 end, void *scratch);

/* The version of a function for the context's instruction set. Declare them with TP_CPU_VERSIONS. */
#define TP_PICK(ctx, name) ((__typeof__(name##_ref) *const[]){TP_CPU_VERSIONS(name)}[(ctx)->cpu_level])

/* Shares `count` items, each of which touches about `item_bytes`, among the threads. */
tripod_status tp_parallel(tripod_context *ctx, tp_cpu_kernel *kernel, const void *job, s64 count, s64 item_bytes,
                          size_t scratch_bytes);

/* Running on a GPU (launch.c). */

/* Describes KERNEL(name, job_type) in file.gpu. Needs `extern const tp_gpu_program tp_<file>_gpu`. */
#define TP_GPU_KERNEL(file, name, job_type, planes) \
    { &tp_##file##_gpu, #name, sizeof(job_type), planes, false }
#define TP_GPU_BATCH_KERNEL(file, name, job_type, planes) \
    { &tp_##file##_gpu, #name, sizeof(job_type), planes, true }

/* Queues at least `threads` threads, in whole blocks, for each of `count` jobs. `kernel` is kept. */
tripod_status tp_launch_batch(tripod_context *ctx, const tp_gpu_kernel *kernel, s64 threads, const void *jobs,
                              size_t count);
INLINE tripod_status tp_launch(tripod_context *ctx, const tp_gpu_kernel *kernel, s64 threads, const void *job) {
    return tp_launch_batch(ctx, kernel, threads, job, 1);
}
/* Around work that has the same launches frame after frame. It must be turned off before a public call returns. */
INLINE tripod_status tp_gather_launches(tripod_context *ctx, bool gathers) {
    return ctx->device.backend->gather ? ctx->device.backend->gather(&ctx->device, gathers) : TRIPOD_OK;
}
/* Launching does this too. */
tripod_status tp_load_kernel(tripod_context *ctx, const tp_gpu_kernel *kernel);
/* Those of one program, or all for NULL. None may be queued. */
void tp_unload_kernels(tripod_context *ctx, const tp_gpu_program *program);

/* The threads of a kernel that gives each one a span of 16 pixels in a row. */
INLINE s64 tp_span_threads(s64 width, s64 height) { return TP_CEIL_DIV(width, 16) * height; }

#endif
