#include "flatfield/gain.h"
#include "simd/depth.h"

void SIMD(tp_sum_levels)(const void *arg, s64 begin, s64 end, void *scratch) {
    const gain_job job = *(const gain_job *)arg;
    for (int band = (int)begin; band < end; band++) {
        float *parts[3];
        for (int i = 0; i < 3; i++)
            parts[i] = memset(float_row(&job.sums, 3 * band + i), 0, job.width * sizeof(float));
        for (int y = band * LEVEL_BAND; y < TP_MIN((band + 1) * LEVEL_BAND, job.height); y++) {
            const float *flat = float_row(&job.flat, y), *dark = float_row(&job.dark, y);
            VECTORIZE
            for (s64 x = 0; x < job.width; x++)
                level_add(flat[x] - dark[x], &parts[0][x], &parts[1][x], &parts[2][x]);
        }
    }
}

INLINE void store_in_table(const gain_job *job, u8 *row, s64 x, real values, int fixed_bits) {
    if (job->table_depth == TRIPOD_F32)
        real_store((float *)row + x, values);
    else
        v_store_narrow(row + 2 * x, LANES, values * table_scale(job, fixed_bits), TRIPOD_U16);
}

/* `levels` has room for a row. */
void SIMD(tp_make_gain)(const void *arg, s64 begin, s64 end, void *scratch) {
    const gain_job job = *(const gain_job *)arg;
    float *levels = scratch;
    for (int x = 0; x < job.width; x++)
        levels[x] = job.levels[x % job.channels];
    const int step = job.channels,
              inner_end = step + (job.has_flat ? TP_MAX(job.width - 2 * step, 0) / LANES * LANES : 0);
    for (int y = (int)begin; y < end; y++) {
        const gain_rows rows = find_gain_rows(&job, tp_row(&job.flat, 0), tp_row(&job.dark, 0), y);
        u8 *gain = tp_row(&job.gain, y), *offset = tp_row(&job.offset, y);
        for (s64 x = step; x < inner_end; x += LANES) {
            store_in_table(&job, gain, x, gain_between(&rows, x - step, x, x + step, real_load(levels + x), job.ratio),
                           FIXED_GAIN_BITS);
            if (job.makes_offset)
                store_in_table(&job, offset, x, finite_or_zero(real_load(rows.dark[1] + x)), FIXED_OFFSET_BITS);
        }
        for (int x = 0; x < job.width; x = x + 1 == step ? inner_end : x + 1)
            tp_make_one_gain(&job, &rows, x, y);
        for (int x = 3; job.channels == 4 && x < job.width; x += 4)
            tp_make_one_gain(&job, &rows, x, y);
    }
}

static void fill_defects(const correct_job *job, int first, int y) {
    for (int x = first; x < TP_MIN(first + V_BYTES, job->width); x++)
        if (job->is_fixed ? !((const u16 *)tp_row(&job->gain, y))[x] : !(float_row(&job->gain, y)[x] > 0))
            tp_store_narrow(tp_row(&job->dst, y), x, correct_value(job, inputs_of(job), x, y), job->depth);
}

INLINE void correct_fixed_row(const correct_job *job, int y, bool has_offset) {
    const u8 *src = tp_row(&job->src, y), *gain = tp_row(&job->gain, y), *offset = tp_row(&job->offset, y);
    u8 *dst = tp_row(&job->dst, y);
    for (int x = 0, width = job->width; x < width; x += V_BYTES) {
        v_tail tails[3];
        v_prefetch_ahead(src + x, V_BYTES);
        v_prefetch_ahead(gain + 2 * x, 2 * V_BYTES);
        v_prefetch_ahead(offset + 2 * x, has_offset ? 2 * V_BYTES : 0);
        const u8 *values = v_readable(src + x, width - x, V_BYTES, &tails[0]);
        const u8 *gains = v_readable(gain + 2 * x, 2 * (width - x), 2 * V_BYTES, &tails[1]);
        const u8 *offsets = v_readable(offset + 2 * x, 2 * (width - x), 2 * V_BYTES, &tails[2]);
        vs16 levels[2], defects = {0};
        UNROLL
        for (int i = 0; i < 2; i++) {
            const vu16 factor = (vu16)v_load(gains + i * V_BYTES), scaled = v_load_u8_as_u16(values + i * V_BYTES / 2)
                                                                            << FIXED_OFFSET_BITS;
            const vu16 signal = has_offset ? v_sub_saturated_u16(scaled, (vu16)v_load(offsets + i * V_BYTES)) : scaled;
            enum { LEFT = FIXED_GAIN_BITS + FIXED_OFFSET_BITS - 16 };
            levels[i] = (vs16)((v_mul_high_u16(signal, factor) + (1 << (LEFT - 1))) >> LEFT);
            defects |= factor == 0;
        }
        v_store_part(dst + x, width - x, v_pack_u8(levels[0], levels[1]));
        if (v_any((vu8)defects))
            fill_defects(job, x, y);
    }
}

INLINE void correct_row(const correct_job *job, int y, int depth) {
    const u8 *src = tp_row(&job->src, y), *gain = tp_row(&job->gain, y), *offset = tp_row(&job->offset, y);
    u8 *dst = tp_row(&job->dst, y);
    for (int x = 0, width = job->width, has_offset = job->has_offset; x < width; x += V_BYTES) {
        vf32 values[4], gains[4], offsets[4] = {0};
        vs32 good = ~(vs32){0};
        v_load_group(src, x, width, depth, values);
        v_load_group(gain, x, width, TRIPOD_F32, gains);
        if (has_offset)
            v_load_group(offset, x, width, TRIPOD_F32, offsets);
        UNROLL
        for (int i = 0; i < 4; i++) {
            values[i] = (values[i] - offsets[i]) * gains[i];
            good &= gains[i] > 0;
        }
        v_store_group(dst, x, width, depth, values);
        if (v_any((vu8)~good))
            fill_defects(job, x, y);
    }
}

void SIMD(tp_correct)(const void *arg, s64 begin, s64 end, void *scratch) {
    const correct_job *job = arg;
    for (int y = (int)begin; y < end; y++)
        if (job->is_fixed && job->has_offset)
            correct_fixed_row(job, y, true);
        else if (job->is_fixed)
            correct_fixed_row(job, y, false);
        else
            TP_FOR_NARROW_DEPTH(job->depth, correct_row(job, y, DEPTH));
}
