#include "flow/corners.h"

INLINE vs32 load_pixels(const u8 *from, int left) {
    v_tail tail;
    return v_load_u8_as_s32(v_readable(from, left, V_WORDS, &tail));
}

/* `rows` holds xx, xy and yy for: this row, the sum of it and the one before, and the sum of the last three. */
INLINE void add_products(const u8 *const *gray, int x, int left, float *rows, s64 length) {
    const vs32 falling = load_pixels(gray[2] + x + 1, left) - load_pixels(gray[0] + x - 1, left);
    const vs32 rising = load_pixels(gray[0] + x + 1, left) - load_pixels(gray[2] + x - 1, left);
    const vs32 across = load_pixels(gray[1] + x + 1, left) - load_pixels(gray[1] + x - 1, left);
    const vs32 down = load_pixels(gray[2] + x, left) - load_pixels(gray[0] + x, left);
    const real gx = real_of(falling + rising + across + across), gy = real_of(falling - rising + down + down);
    const real products[] = {gx * gx, gx * gy, gy * gy};
    UNROLL
    for (int i = 0; i < 3; i++) {
        float *one = rows + 3 * (x - 1) + i * V_WORDS, *two = one + 3 * length;
        real_store(rows + (6 + i) * length + x - 1, products[i] + real_load(two));
        real_store(two, products[i] + real_load(one));
        real_store(one, products[i]);
    }
}

/* Returns the strongest so far, by lanes. */
INLINE real write_strengths(const corner_job *job, int y, const float *sums, s64 length, float *out, real strongest) {
    const int end = job->width - CORNER_MARGIN;
    for (int x = CORNER_MARGIN; x < end; x += V_WORDS) {
        real moments[3];
        UNROLL
        for (int i = 0; i < 3; i++) {
            const float *at = sums + i * length + x - CORNER_MARGIN;
            moments[i] = real_load(at) + real_load(at + 1) + real_load(at + 2);
        }
        const real strength =
            real_select(LANE_NUMBERS < end - x, corner_strength(moments[0], moments[1], moments[2]), 0.F);
        real_store(out + x, strength);
        strongest = real_max(
            strongest, job->has_mask ? real_select(load_pixels(tp_row(&job->mask, y) + x, end - x) != 0, strength, 0.F)
                                     : strength);
    }
    out[0] = out[1] = out[end] = out[end + 1] = 0;
    return strongest;
}

INLINE void add_row_products(const corner_job *job, int y, float *sums, s64 length) {
    const u8 *gray[] = {tp_row(&job->gray, y - 1), tp_row(&job->gray, y), tp_row(&job->gray, y + 1)};
    int x = 1;
    for (; x + V_WORDS < job->width; x += V_WORDS) {
        __builtin_prefetch((const void *)((uintptr_t)gray[2] + 2 * job->gray.stride + x));
        add_products(gray, x, V_WORDS, sums, length);
    }
    if (x + 1 < job->width)
        add_products(gray, x, job->width - 1 - x, sums, length);
}

INLINE void find_row_peaks(const corner_job *job, int y, void *scratch, float least) {
    const float *above = scratch_row(job, scratch, (y + 2) % 3), *row = scratch_row(job, scratch, y % 3),
                *below = scratch_row(job, scratch, (y + 1) % 3);
    u64 *keys = scratch_row(job, scratch, CORNER_KEYS);
    int count = 0;
    for (int x = 0; x < job->width; x += V_WORDS) {
        const integer strong = (real_load(row + x) > least) & (LANE_NUMBERS < job->width - x);
        if (!v_any((vu8)strong))
            continue;
        for (u64 bits = v_bits((vu8)(strong & is_peak(above + x, row + x, below + x))) & 0x1111111111111111U; bits;
             bits &= bits - 1) {
            const int at = x + __builtin_ctzll(bits) / 4;
            if (is_allowed(job, at, y))
                keys[count++] = corner_key(row[at], at, y);
        }
    }
    note_peaks(job, keys, count);
}

void SIMD(tp_find_peaks)(const void *arg, s64 begin, s64 end, void *scratch) {
    const corner_job job = *(const corner_job *)arg;
    const s64 length = job.strengths.stride / 4;
    const int first = CORNER_MARGIN + (int)begin;
    float *sums = scratch_row(&job, scratch, CORNER_SUMS);
    real strongest = {0};
    for (int y = first - 1, summed = TP_MAX(y - 1, 1); y <= CORNER_MARGIN + end; y++) {
        float *out = scratch_row(&job, scratch, y % 3), highest = 0;
        if (y < CORNER_MARGIN || y >= job.height - CORNER_MARGIN) {
            memset(out, 0, job.strengths.stride);
        } else {
            while (summed <= y + 1)
                add_row_products(&job, summed++, sums, length);
            strongest = write_strengths(&job, y, sums + 6 * length, length, out, strongest);
        }
        for (int i = 0; i < V_WORDS; i++)
            highest = TP_MAX(highest, strongest[i]);
        const float least = note_strongest(&job, highest);
        if (y > first)
            find_row_peaks(&job, y - 1, scratch, least);
    }
}
