/* For .gpu files: passing values between the threads of a block. A team is a power of two of consecutive threads.
 * Within 32 of them NVIDIA's GPUs shuffle registers; otherwise values go through the `exchange`. Every thread of the
 * block must make each call. */
#ifndef TP_TEAM_H
#define TP_TEAM_H

#include "device/dialect.h"

typedef struct exchange_buffer {
    u64 values[TP_BLOCK];
} exchange_buffer;

INLINE u64 exchange_read(LOCAL exchange_buffer *exchange, u64 mine, int thread) {
    exchange->values[THREAD_IN_BLOCK] = mine;
    block_barrier();
    const u64 theirs = exchange->values[thread];
    block_barrier();
    return theirs;
}

/* The value of one of the 32 threads in this one's warp. */
INLINE u32 warp_read(LOCAL exchange_buffer *exchange, u32 mine, int lane) {
#ifdef TP_PTX
    u32 theirs;
    __asm__ volatile("shfl.sync.idx.b32 %0, %1, %2, 31, -1;" : "=r"(theirs) : "r"(mine), "r"(lane));
    return theirs;
#else
    return (u32)exchange_read(exchange, mine, (THREAD_IN_BLOCK & ~31) + (lane & 31));
#endif
}

/* The value of the thread whose number differs from this one's in `bit`. */
INLINE u64 team_exchange(LOCAL exchange_buffer *exchange, u64 mine, int bit) {
    const int partner = THREAD_IN_BLOCK ^ bit;
#ifdef TP_PTX
    if (bit < 32)
        return (u64)warp_read(exchange, (u32)(mine >> 32), partner) << 32 | warp_read(exchange, (u32)mine, partner);
#endif
    return exchange_read(exchange, mine, partner);
}

/* For warps that work on their own. Only NVIDIA's can be relied on to do so; elsewhere a block keeps in step, and so
 * goes round a loop until all of its warps are done. */
#ifdef TP_PTX
#define WARPS_ARE_INDEPENDENT true
#define warp_barrier() __asm__ volatile("bar.warp.sync -1;" ::: "memory")
INLINE bool warp_must_go_on(LOCAL exchange_buffer *exchange, bool has_work) { return has_work; }
#else
#define WARPS_ARE_INDEPENDENT false
#define warp_barrier() block_barrier()
INLINE bool warp_must_go_on(LOCAL exchange_buffer *exchange, bool has_work) {
    exchange->values[THREAD_IN_BLOCK] = has_work;
    block_barrier();
    for (int i = 0; i < TP_BLOCK; i += 32)
        has_work |= exchange->values[i] != 0;
    block_barrier();
    return has_work;
}
#endif

INLINE bool warp_any(LOCAL exchange_buffer *exchange, bool holds) {
    u32 any = 0;
#ifdef TP_PTX
    __asm__ volatile("{.reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1;}"
                     : "=r"(any)
                     : "r"((u32)holds));
#else
    exchange->values[THREAD_IN_BLOCK] = holds;
    block_barrier();
    for (int i = 0; i < 32; i++)
        any |= (u32)exchange->values[(THREAD_IN_BLOCK & ~31) + i];
    block_barrier();
#endif
    return any != 0;
}

/* The sum over this thread and those before it in its warp. */
INLINE u32 warp_running_sum(LOCAL exchange_buffer *exchange, u32 sum) {
    const int lane = THREAD_IN_BLOCK & 31;
    UNROLL
    for (int distance = 1; distance < 32; distance *= 2) {
        const u32 before = warp_read(exchange, sum, lane - distance);
        sum += lane >= distance ? before : 0;
    }
    return sum;
}

#endif
