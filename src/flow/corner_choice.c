/* Takes the peaks strongest first, unless one is too near a corner that was taken before. This is serial work, and is
 * laid out to have few branches that a processor cannot predict. */
#include "flow/corners.h"

#include <tripod/flow.h>

enum { DIGIT_BITS = 10, DIGITS = 1 << DIGIT_BITS, BATCH = 32, USUAL_PEAKS = 8192 };

/* A bit for each pixel, in strips of 32 columns, so that the rows around a pixel share a cache line. Each strip ends
 * with spare rows, so that four can always be taken at once. */
typedef struct bitmap {
    u32 *words;
    s64 strips, rows;
} bitmap;

enum { SPARE_ROWS = 3 };
typedef u32 four_rows __attribute__((vector_size(16), aligned(4), may_alias));

typedef struct choice {
    bitmap too_near; /* It has a spare strip at each side. */
    bitmap disc;     /* What is too near its centre. */
    int reach_x, reach_y;
    tripod_point *taken;
    size_t count, most;
    int strongest;
    u64 rank_scale;
} choice;

static void draw_disc(const choice *of, double distance) {
    for (int dy = 0, half = of->reach_x; dy <= of->reach_y; dy++) {
        while (half >= 0 && (double)half * half + (double)dy * dy >= distance * distance)
            half--;
        for (s64 strip = 0; strip < of->disc.strips; strip++) {
            const s64 first = TP_CLAMP(of->reach_x - half - 32 * strip, 0, 32),
                      end = TP_CLAMP(of->reach_x + half + 1 - 32 * strip, first, 32);
            u32 *centre = of->disc.words + strip * of->disc.rows + of->reach_y;
            centre[-dy] = centre[dy] = (u32)(((u64)1 << end) - ((u64)1 << first));
        }
    }
}

INLINE void stamp_disc(const choice *of, int x, int y) {
    const s64 top = TP_MAX(y - of->reach_y, 0),
              rows = TP_MIN(y + of->reach_y + 1, of->too_near.rows - SPARE_ROWS) - top;
    const int left = x - of->reach_x + 32, first = left >> 5, shift = left & 31;
    for (s64 strip = TP_MAX(-first, 0); strip < TP_MIN(of->disc.strips, of->too_near.strips - 1 - first); strip++) {
        const u32 *from = of->disc.words + strip * of->disc.rows + top - (y - of->reach_y);
        u32 *to = of->too_near.words + (first + strip) * of->too_near.rows + top, *to_next = to + of->too_near.rows;
        for (s64 i = 0; i < rows; i += 4) {
            const four_rows bits = *(const four_rows *)(from + i);
            *(four_rows *)(to + i) |= bits << shift;
            *(four_rows *)(to_next + i) |= bits >> 1 >> (31 - shift);
        }
    }
}

INLINE int key_x(u64 key) { return (u16)~key; }
INLINE int key_y(u64 key) { return (u16) ~(key >> 16); }

INLINE bool has_room(const choice *of, u64 key) {
    return !(of->too_near.words[(key_x(key) / 32 + 1) * of->too_near.rows + key_y(key)] >> key_x(key) % 32 & 1);
}

INLINE void take_if_free(choice *of, u64 key) {
    if (!has_room(of, key))
        return;
    of->taken[of->count++] = (tripod_point){(float)key_x(key), (float)key_y(key)};
    stamp_disc(of, key_x(key), key_y(key));
}

static void sift_down(u64 *heap, size_t count, size_t at) {
    const u64 key = heap[at];
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && heap[child + 1] > heap[child];
        if (heap[child] < key)
            break;
        heap[at] = heap[child];
    }
    heap[at] = key;
}

/* This and take_batch give the new count. */
static size_t take_strongest(choice of, u64 *heap, size_t left) {
    for (size_t i = left / 2; i--;)
        sift_down(heap, left, i);
    while (left && of.count < of.most) {
        take_if_free(&of, *heap);
        *heap = heap[--left];
        sift_down(heap, left, 0);
    }
    return of.count;
}

/* Two digits of how far a peak is below the strongest. Few peaks share a rank. */
INLINE u32 rank_of(const choice *of, u64 key) {
    return (u32)((u32)(of->strongest - (int)(key >> 32)) * of->rank_scale >> 32);
}

/* A radix sort, which leaves the result in `keys`. */
static void sort_by_rank(const choice of, u64 *keys, u64 *spare, size_t count) {
    u32 starts[2][DIGITS] = {0};
    for (size_t i = 0; i < count; i++) {
        const u32 rank = rank_of(&of, keys[i]);
        starts[0][rank % DIGITS]++;
        starts[1][rank / DIGITS]++;
    }
    for (u32 digit = 0, sums[2] = {0}; digit < DIGITS; digit++)
        for (int i = 0; i < 2; i++) {
            const u32 size = starts[i][digit];
            starts[i][digit] = sums[i];
            sums[i] += size;
        }
    for (size_t i = 0; i < count; i++)
        spare[starts[0][rank_of(&of, keys[i]) % DIGITS]++] = keys[i];
    for (size_t i = 0; i < count; i++)
        keys[starts[1][rank_of(&of, spare[i]) / DIGITS]++] = spare[i];
}

/* Where the keys end that have the rank of the one before `end`. */
INLINE size_t end_of_rank(const choice *of, const u64 *keys, size_t end, size_t count) {
    while (end < count && rank_of(of, keys[end]) == rank_of(of, keys[end - 1]))
        end++;
    return end;
}

/* About half of the peaks have no room. Dropping those first leaves a branch that nearly always goes one way. */
static size_t take_batch(choice of, const u64 *keys, size_t count, u64 *spare) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        spare[kept] = keys[i];
        kept += has_room(&of, keys[i]);
    }
    for (size_t first = 0, end; first < kept && of.count < of.most; first = end) {
        end = end_of_rank(&of, spare, first + 1, kept);
        if (end == first + 1)
            take_if_free(&of, spare[first]);
        else
            of.count = take_strongest(of, spare + first, end - first);
    }
    return of.count;
}

/* The CPU lists peaks before it knows the strongest. */
static size_t keep_stronger(u64 *keys, size_t count, int least) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const u64 key = keys[i];
        keys[kept] = key;
        kept += (int)(key >> 32) > least;
    }
    return kept;
}

/* Lays out the scratch memory, with room to sort so many peaks. */
static tripod_status prepare(tripod_context *ctx, choice *of, double min_distance, size_t peaks) {
    const size_t words = of->too_near.strips * of->too_near.rows,
                 bytes = (words + of->disc.strips * of->disc.rows) * sizeof(u32);
    TP_TRY(tp_reserve(ctx, &ctx->thread_scratch, TP_ON_HOST, peaks * sizeof(u64) + bytes));
    of->too_near.words = memset((u64 *)ctx->thread_scratch.memory + peaks, 0, bytes);
    of->disc.words = of->too_near.words + words;
    draw_disc(of, min_distance);
    return TRIPOD_OK;
}

tripod_status tp_choose_corners(tripod_context *ctx, const corner_job *job, double min_distance, size_t most,
                                size_t *count) {
    const double reach = fmax(ceil(min_distance) - 1, 0);
    choice of = {.too_near = {NULL, TP_CEIL_DIV(job->width, 32) + 2, job->height + SPARE_ROWS},
                 .reach_x = (int)fmin(reach, job->width),
                 .reach_y = (int)fmin(reach, job->height),
                 .most = most};
    of.disc = (bitmap){NULL, TP_CEIL_DIV(2 * of.reach_x + 1, 32), 2 * of.reach_y + 1 + SPARE_ROWS};
    /* A GPU is still finding the peaks. */
    TP_TRY(prepare(ctx, &of, min_distance, USUAL_PEAKS));
    TP_TRY(tp_fetch_list(ctx, job->peaks, sizeof(u64), TP_MIN(most_peaks(job), USUAL_PEAKS)));

    tp_list_header *list = ctx->results.memory;
    u64 *keys = (u64 *)(list + 1);
    of.taken = ctx->results.memory;
    of.strongest = list->own[CORNER_STRONGEST];
    const int least = (int)tp_float_bits(fabsf(job->quality) * tp_bits_float(of.strongest));
    of.rank_scale = ((u64)DIGITS * DIGITS << 32) / (u32)(of.strongest - least + 1);
    const size_t peaks = tp_on_gpu(ctx) ? (size_t)list->count : keep_stronger(keys, list->count, least);
    if (peaks > USUAL_PEAKS)
        TP_TRY(prepare(ctx, &of, min_distance, (size_t)2 << (63 - __builtin_clzll(peaks))));
    u64 *spare = ctx->thread_scratch.memory;
    sort_by_rank(of, keys, spare, peaks);
    /* The corners overwrite the header, and then keys that are done with. */
    for (size_t first = 0, end; first < peaks && of.count < most; first = end) {
        end = end_of_rank(&of, keys, TP_MIN(first + BATCH, peaks), peaks);
        of.count = take_batch(of, keys + first, end - first, spare);
    }
    *count = of.count;
    return TRIPOD_OK;
}
