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
INLINE real write_strengths(const corner_job *job, int y, const float *sums, s64 length, real strongest) {
    float *out = (float *)tp_row(&job->strengths, y);
    const int end = job->width - CORNER_MARGIN;
    for (int x = CORNER_MARGIN; x < end; x += V_WORDS) {
        real moments[3];
        UNROLL
        for (int i = 0; i < 3; i++) {
            const float *at = sums + i * length + x - CORNER_MARGIN;
            moments[i] = real_load(at) + real_load(at + 1) + real_load(at + 2);
        }
        const real strength =
            real_choose(LANE_NUMBERS < end - x, corner_strength(moments[0], moments[1], moments[2]), 0.F);
        real_store(out + x, strength);
        strongest = real_max(
            strongest, job->has_mask ? real_choose(load_pixels(tp_row(&job->mask, y) + x, end - x) != 0, strength, 0.F)
                                     : strength);
    }
    out[0] = out[1] = out[end] = out[end + 1] = 0;
    return strongest;
}

void SIMD(tp_corner_strengths)(const void *arg, s64 begin, s64 end, void *scratch) {
    const corner_job job = *(const corner_job *)arg;
    const s64 length = job.strengths.stride / 4;
    const int first = (int)TP_MAX(begin, CORNER_MARGIN), last = (int)TP_MIN(end, job.height - CORNER_MARGIN) - 1;
    for (s64 y = begin; y < end; y++)
        if (y < first || y > last)
            memset(tp_row(&job.strengths, y), 0, job.strengths.stride);
    real strongest = {0};
    for (int y = first - 1; first <= last && y <= last + 1; y++) {
        const u8 *gray[] = {tp_row(&job.gray, y - 1), tp_row(&job.gray, y), tp_row(&job.gray, y + 1)};
        int x = 1;
        for (; x + V_WORDS < job.width; x += V_WORDS)
            add_products(gray, x, V_WORDS, scratch, length);
        if (x + 1 < job.width)
            add_products(gray, x, job.width - 1 - x, scratch, length);
        if (y > first)
            strongest = write_strengths(&job, y - 1, (float *)scratch + 6 * length, length, strongest);
    }
    for (int i = 0; i < V_WORDS; i++)
        note_strongest(&job, strongest[i]);
}

void SIMD(tp_corner_peaks)(const void *arg, s64 begin, s64 end, void *scratch) {
    const corner_job job = *(const corner_job *)arg;
    const float least = job.quality * tp_bits_float(list_of(&job)->strongest);
    for (int y = (int)TP_MAX(begin, CORNER_MARGIN); y < TP_MIN(end, job.height - CORNER_MARGIN); y++)
        for (int x = 0; x < job.width; x += V_WORDS) {
            const float *at = (const float *)tp_row(&job.strengths, y) + x;
            const whole strong = (real_load(at) > least) & (LANE_NUMBERS < job.width - x);
            if (!v_any((vu8)strong))
                continue;
            for (u64 bits = v_bits((vu8)(strong & is_peak(at, job.strengths.stride / 4))) & 0x1111111111111111U; bits;
                 bits &= bits - 1) {
                const int lane = __builtin_ctzll(bits) / 4;
                if (is_allowed(&job, x + lane, y))
                    note_peak(&job, at[lane], x + lane, y);
            }
        }
}
