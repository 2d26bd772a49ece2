/* Long work that only some rows of a few blocks need. */
#ifndef TP_RARE_ROWS_H
#define TP_RARE_ROWS_H

#include "background/adaptive.h"

/* A condition for each of a block's rows fits one word, as bit i of each byte. */
INLINE quad as_row_bit(quad condition, int i) { return condition & QUAD(1 << i); }
INLINE quad row_bit(quad bits, int i) { return quad_nonzero(as_row_bit(bits, i)); }

/* ADD_OVER_ROWS adds work(v, x, y, condition) to `total`, for each row that has such a bit. The work must give 0 where
 * the condition does not hold. */
#ifndef TP_PTX
#define ADD_OVER_ROWS(total, work, v, x, row, bits)                 \
    NO_UNROLL                                                       \
    for (int i = 0; i < 4; i++) {                                   \
        if (quad_any(as_row_bit(bits, i)))                          \
            (total) += work(v, x, 4 * (row) + i, row_bit(bits, i)); \
    }
#else
/* The whole kernel would wait for the few threads that have such rows, so their warp's other lanes take a row each. All
 * of the warp must come here. */
typedef struct shared_rows {
    u32 warp, owners; /* Sets of lanes. */
    int lane, first;  /* Lane 0 has the `first` of the owners' rows. */
} shared_rows;

INLINE u32 from_lane(const shared_rows *s, u32 value, int lane) {
    __asm__ volatile("shfl.sync.idx.b32 %0, %0, %1, 31, %2;" : "+r"(value) : "r"(lane), "r"(s->warp));
    return value;
}

INLINE shared_rows share_rows(const adaptive_view *v, u32 bits) {
    const int lane = THREAD_IN_BLOCK % 32;
    const int lanes = TP_CEIL_DIV(v->job->width, 4) * block_rows(v->job) - ((int)THREAD_INDEX - lane);
    shared_rows s = {lanes < 32 ? (1U << lanes) - 1 : ~0U, 0, lane, 0};
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; bar.warp.sync %2; vote.sync.ballot.b32 %0, p, %2; }"
                     : "=r"(s.owners)
                     : "r"(bits), "r"(s.warp)
                     : "memory");
    return s;
}

/* Of this lane's row, or ~0. */
INLINE u32 find_owner(const shared_rows *s) {
    u32 owner;
    __asm__("fns.b32 %0, %1, 0, %2;" : "=r"(owner) : "r"(s->owners), "r"((s->first + s->lane) / 4 + 1));
    return owner;
}

INLINE u32 collect_rows(const shared_rows *s, u32 result) {
    const int first_own = 4 * popcount(s->owners & ((1U << s->lane) - 1)) - s->first;
    u32 total = 0;
    UNROLL
    for (int i = 0; i < 4; i++) {
        const u32 other = from_lane(s, result, first_own + i);
        total += (s->owners >> s->lane & 1) && (u32)(first_own + i) < (u32)popcount(s->warp) ? other : 0;
    }
    return total;
}

#define ADD_OVER_ROWS(total, work, v, x, row, bits)                                                            \
    for (shared_rows s = share_rows(v, bits); s.first < 4 * popcount(s.owners); s.first += popcount(s.warp)) { \
        const int owner = (int)find_owner(&s), i = (s.first + s.lane) % 4;                                     \
        const int its_x = (int)from_lane(&s, x, owner), its_y = 4 * (int)from_lane(&s, row, owner) + i;        \
        const quad condition = row_bit(from_lane(&s, bits, owner), i);                                         \
        (total) += collect_rows(&s, owner >= 0 && condition ? work(v, its_x, its_y, condition) : 0);           \
    }
#endif

/* The same for work that has nothing to add. */
#define ON_ROWS(work, v, x, row, bits)                               \
    {                                                                \
        quad nothing = QUAD(0);                                      \
        ADD_OVER_ROWS(nothing, work, v, x, row, bits)(void) nothing; \
    }

#endif
