/* Shares a CPU kernel's items among the context's threads. */
#include "device/context.h"

#include <stdatomic.h>

enum { MOST_SHARES = 64 };

typedef struct shared_work {
    tp_cpu_kernel *kernel;
    const void *job;
    s64 count, chunk;
    u8 *scratch;
    size_t scratch_bytes;
    int shares;
    struct {
        _Alignas(64) _Atomic s64 next;
    } share[MOST_SHARES];
} shared_work;

static s64 share_start(const shared_work *work, int share) { return work->count * share / work->shares; }

/* A thread starts on the same part of the picture in each stage, which its cache may still hold. Then it helps others.
 */
static void take_chunks(void *arg, int thread) {
    shared_work *work = arg;
    void *scratch = work->scratch_bytes ? work->scratch + thread * work->scratch_bytes : NULL;
    for (int i = 0; i < work->shares; i++) {
        const int share = (thread + i) % work->shares;
        const s64 end = share_start(work, share + 1);
        for (s64 begin;
             (begin = atomic_fetch_add_explicit(&work->share[share].next, work->chunk, memory_order_relaxed)) < end;)
            work->kernel(work->job, begin, TP_MIN(begin + work->chunk, end), scratch);
    }
}

tripod_status tp_parallel(tripod_context *ctx, tp_cpu_kernel *kernel, const void *job, s64 count, s64 item_bytes,
                          size_t scratch_bytes) {
    const s64 worthwhile = TP_MIN(count, count * item_bytes / ctx->bytes_per_thread);
    const int threads = (int)TP_CLAMP(worthwhile, 1, ctx->threads);
    scratch_bytes = TP_ROUND_UP(scratch_bytes, 64);
    TP_TRY(tp_reserve(ctx, &ctx->thread_scratch, TP_ON_HOST, threads * scratch_bytes));
    if (threads == 1 && count) {
        kernel(job, 0, count, scratch_bytes ? ctx->thread_scratch.memory : NULL);
        return TRIPOD_OK;
    }
    /* Several chunks a thread even out late wake-ups and busy parts of the picture. */
    shared_work work = {kernel,
                        job,
                        count,
                        TP_CEIL_DIV(count, (s64)threads * 8),
                        ctx->thread_scratch.memory,
                        scratch_bytes,
                        .shares = TP_MIN(threads, MOST_SHARES)};
    for (int i = 0; i < work.shares; i++)
        atomic_init(&work.share[i].next, share_start(&work, i));
    tp_pool_run(&ctx->pool, threads, take_chunks, &work);
    return TRIPOD_OK;
}
