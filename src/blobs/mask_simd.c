/* A band's bits are one run of 64-bit words, with a blank word between rows, so each step is a flat loop. */
#include "blobs/mask.h"
#include "simd/simd.h"

enum { V_LONGS = V_BYTES / 8 };

INLINE vu64 load_words(const u64 *from) { return (vu64)v_load(from); }

/* The pixels `distance` to the left of each, and to the right. */
INLINE vu64 from_left(const u64 *at, int distance) {
    return load_words(at) << distance | load_words(at - 1) >> (64 - distance);
}
INLINE vu64 from_right(const u64 *at, int distance) {
    return load_words(at) >> distance | load_words(at + 1) << (64 - distance);
}

static void pack_rows(const clean_job *job, int top, int rows, s64 pitch, u64 *bits) {
    const int width = job->width;
    memset(bits, 0, rows * pitch * sizeof *bits);
    for (int y = TP_MAX(top, 0); y < TP_MIN(top + rows, job->height); y++) {
        const u8 *mask = tp_row(&job->mask, y), *keep = job->has_keep ? tp_row(&job->keep, y) : NULL;
        u64 *words = bits + (y - top) * pitch + 1;
        for (int x = 0; x < width; x += 64) {
            v_prefetch_ahead(mask + x, 64);
            const u64 word = v_load_mask_bits(mask + x, width - x);
            *words++ = word && keep ? word & v_load_mask_bits(keep + x, width - x) : word;
        }
    }
}

static void unpack_row(const u64 *words, int width, u8 *out) {
    for (int x = 0; x < width; x += V_BYTES)
        v_store_part(out + x, width - x, v_from_bits(words[x / 64] >> x % 64));
}

static void vote(const u64 *from, u64 *to, s64 begin, s64 end, s64 pitch) {
    for (s64 i = begin; i < end; i += V_LONGS) {
        vu64 ones[3], twos[3];
        UNROLL
        for (int row = 0; row < 3; row++) {
            const u64 *at = from + i + (row - 1) * pitch;
            const vu64 left = from_left(at, 1), middle = load_words(at), right = from_right(at, 1);
            ones[row] = ODD_OF(left, middle, right);
            twos[row] = TWO_OF(left, middle, right);
        }
        v_store(to + i, (vu8)FIVE_OF(ones, twos));
    }
}

/* Dilates `bits` and inverts them. Doing that twice is a closing. */
static void dilate_and_invert(u64 *bits, u64 *temporary, s64 begin, s64 end, s64 pitch, int radius) {
    for (s64 i = begin - radius * pitch; i < end + radius * pitch; i += V_LONGS) {
        vu64 any = load_words(bits + i);
        for (int distance = 1; distance <= radius; distance++)
            any |= from_left(bits + i, distance) | from_right(bits + i, distance);
        v_store(temporary + i, (vu8)any);
    }
    for (s64 i = begin; i < end; i += V_LONGS) {
        vu64 any = {0};
        for (int dy = -radius; dy <= radius; dy++)
            any |= load_words(temporary + i + dy * pitch);
        v_store(bits + i, (vu8)~any);
    }
}

void SIMD(tp_clean_mask)(const void *arg, s64 begin, s64 end, void *scratch) {
    const clean_job job = *(const clean_job *)arg;
    const int reach = clean_reach(job.radius);
    const s64 pitch = TP_CEIL_DIV(job.width, 64) + 1;
    u64 *a = (u64 *)scratch + V_LONGS, *b = a + clean_copy_bytes(&job) / sizeof *a;
    for (int top = (int)begin * CLEAN_BAND; top < end * CLEAN_BAND; top += CLEAN_BAND) {
        const int rows = TP_MIN(CLEAN_BAND, job.height - top), height = rows + 2 * reach;
        /* Each step also makes the blank word after its last row, which holds that row's right margin. */
        pack_rows(&job, top - reach, height, pitch, a);
        a[height * pitch] = 0;
        vote(a, b, pitch, (height - 1) * pitch + 1, pitch);
        for (int margin = 1 + job.radius; job.radius && margin <= reach; margin += job.radius)
            dilate_and_invert(b, a, margin * pitch, (height - margin) * pitch + 1, pitch, job.radius);
        for (int y = 0; y < rows; y++)
            unpack_row(b + (y + reach) * pitch + 1, job.width, tp_row(&job.out, top + y));
    }
}

void SIMD(tp_count_mask)(const void *arg, s64 begin, s64 end, void *scratch) {
    const count_job job = *(const count_job *)arg;
    for (s64 y = begin; y < end; y++)
        for (s64 x = 0; x < job.width; x += V_BYTES) {
            const vu8 mask = v_load_part(tp_row(&job.mask, y) + x, job.width - x);
            if (!v_any((vu8)(mask != 0)))
                continue;
            for (s64 i = x; i < TP_MIN(x + V_BYTES, job.width); i += V_WORDS) {
                u8 *at = tp_row(&job.counts, y) + 4 * i;
                const vu32 counts = (vu32)v_load_part(at, 4 * (job.width - i));
                const vs32 rises = (v_load_u8_as_s32((const u8 *)&mask + (i - x)) != 0) & (counts != UINT32_MAX);
                v_store_part(at, 4 * (job.width - i), (vu8)(counts - (vu32)rises));
            }
        }
}
