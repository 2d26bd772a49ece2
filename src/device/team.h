/* For .gpu files: passing values between the threads of a block. A team is a power of two of consecutive threads.
 * Within 32 of them NVIDIA's GPUs shuffle registers; otherwise values go through the `board`. Every thread of the
 * block must make each call. */
#ifndef TP_TEAM_H
#define TP_TEAM_H

#include "device/dialect.h"

typedef struct team_board {
    u64 values[TP_BLOCK];
} team_board;

INLINE u64 board_read(LOCAL team_board *board, u64 mine, int thread) {
    board->values[THREAD_IN_BLOCK] = mine;
    block_barrier();
    const u64 theirs = board->values[thread];
    block_barrier();
    return theirs;
}

/* The value of one of the 32 threads in this one's warp. */
INLINE u32 warp_read(LOCAL team_board *board, u32 mine, int lane) {
#ifdef TP_PTX
    u32 theirs;
    __asm__ volatile("shfl.sync.idx.b32 %0, %1, %2, 31, -1;" : "=r"(theirs) : "r"(mine), "r"(lane));
    return theirs;
#else
    return (u32)board_read(board, mine, (THREAD_IN_BLOCK & ~31) + (lane & 31));
#endif
}

/* The value of the thread whose number differs from this one's in `bit`. */
INLINE u64 team_exchange(LOCAL team_board *board, u64 mine, int bit) {
    const int partner = THREAD_IN_BLOCK ^ bit;
#ifdef TP_PTX
    if (bit < 32)
        return (u64)warp_read(board, (u32)(mine >> 32), partner) << 32 | warp_read(board, (u32)mine, partner);
#endif
    return board_read(board, mine, partner);
}

/* The sum over this thread and those before it in its warp. */
INLINE u32 warp_running_sum(LOCAL team_board *board, u32 sum) {
    const int lane = THREAD_IN_BLOCK & 31;
    UNROLL
    for (int distance = 1; distance < 32; distance *= 2) {
        const u32 before = warp_read(board, sum, lane - distance);
        sum += lane >= distance ? before : 0;
    }
    return sum;
}

#endif
