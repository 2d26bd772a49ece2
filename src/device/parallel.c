/* Shares a CPU kernel's items among the context's threads. */
#include "device/context.h"

#include <stdatomic.h>

typedef struct shared_work {
    tp_cpu_kernel *kernel;
    const void *job;
    s64 count, chunk;
    u8 *scratch;
    size_t scratch_bytes;
    _Atomic s64 next;
} shared_work;

static void take_chunks(void *arg, int thread) {
    shared_work *work = arg;
    void *scratch = work->scratch_bytes ? work->scratch + thread * work->scratch_bytes : NULL;
    s64 begin;
    while ((begin = atomic_fetch_add_explicit(&work->next, work->chunk, memory_order_relaxed)) < work->count)
        work->kernel(work->job, begin, TP_MIN(begin + work->chunk, work->count), scratch);
}

tripod_status tp_parallel(tripod_context *ctx, tp_cpu_kernel *kernel, const void *job, s64 count, s64 item_bytes,
                          size_t scratch_bytes) {
    const s64 worthwhile = TP_MIN(count, count * item_bytes / ctx->bytes_per_thread);
    const int threads = (int)TP_CLAMP(worthwhile, 1, ctx->threads);
    scratch_bytes = TP_ROUND_UP(scratch_bytes, 64);
    TP_TRY(tp_reserve(ctx, &ctx->thread_scratch, TP_ON_HOST, threads * scratch_bytes));
    /* Several chunks a thread even out late wake-ups and busy parts of the picture. */
    const s64 chunk = threads == 1 ? count : TP_CEIL_DIV(count, (s64)threads * 8);
    shared_work work = {kernel, job, count, chunk, ctx->thread_scratch.memory, scratch_bytes, 0};
    tp_pool_run(&ctx->pool, threads, take_chunks, &work);
    return TRIPOD_OK;
}
