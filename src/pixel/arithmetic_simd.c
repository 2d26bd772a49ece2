#include "pixel/arithmetic.h"
#include "simd/depth.h"

INLINE void scale_group(const arithmetic_job *job, arithmetic_piece piece, s64 first, s64 end, int from, int to) {
    vf32 values[4];
    v_load_group(piece.a, first, end, from, values);
    UNROLL
    for (int k = 0; k < 4; k++)
        values[k] = ARITHMETIC(ARITHMETIC_SCALE, values[k], values[k], job->scale, job->offset);
    v_store_group(piece.dst, first, end, to, values);
}

/* Returns where the whole groups end. */
INLINE s64 scale_groups(const arithmetic_job *job, arithmetic_piece piece, int from, int to) {
    s64 i = piece.first;
    for (; i + V_BYTES <= piece.end; i += V_BYTES)
        scale_group(job, piece, i, i + V_BYTES, from, to);
    return i;
}

INLINE void scale_from(const arithmetic_job *job, arithmetic_piece *piece, int from) {
    TP_FOR_NARROW_DEPTH(job->dst_depth, piece->first = scale_groups(job, *piece, from, DEPTH));
}

/* Scaling has a loop for each pair of depths. For the rest, one loop chooses them as it goes. */
void SIMD(tp_narrow_arithmetic)(const void *arg, s64 begin, s64 end, void *scratch) {
    const arithmetic_job job = *(const arithmetic_job *)arg;
    for (s64 item = begin; item < end; item++) {
        arithmetic_piece piece = find_piece(&job, item);
        if (job.formula == ARITHMETIC_SCALE)
            TP_FOR_NARROW_DEPTH(job.a_depth, scale_from(&job, &piece, DEPTH));
        for (s64 i = piece.first; i < piece.end; i += V_BYTES) {
            vf32 a[4], b[4];
            TP_FOR_NARROW_DEPTH(job.a_depth, v_load_group(piece.a, i, piece.end, DEPTH, a));
            TP_FOR_NARROW_DEPTH(job.b_depth, v_load_group(piece.b, i, piece.end, DEPTH, b));
            UNROLL
            for (int k = 0; k < 4; k++)
                a[k] = ARITHMETIC(job.formula, a[k], b[k], job.scale, job.offset);
            TP_FOR_NARROW_DEPTH(job.dst_depth, v_store_group(piece.dst, i, piece.end, DEPTH, a));
        }
    }
}

/* Loads V_WORDS values as two vectors. */
INLINE void load_doubles(const u8 *row, s64 first, int depth, vf64 *values) {
    const u8 *from = row + first * tp_depth_bytes(depth);
    if (depth == TRIPOD_F64) {
        memcpy(values, from, 2 * sizeof *values);
        return;
    }
    const vs32 words = v_load_integers(from, depth);
    half_s32 halves[2];
    memcpy(halves, &words, sizeof halves);
    UNROLL
    for (int i = 0; i < 2; i++)
        values[i] = depth == TRIPOD_F32 ? v_load_f32_as_f64(&halves[i]) : __builtin_convertvector(halves[i], vf64);
}

INLINE void store_doubles(u8 *row, s64 first, int depth, const vf64 *values) {
    u8 *to = row + first * tp_depth_bytes(depth);
    const vf64 lowest = V_SPLAT(vf64, -(double)tp_sign_bit(depth));
    const vf64 highest = V_SPLAT(vf64, tp_all_bits(tp_depth_bytes(depth)) ^ tp_sign_bit(depth));
    half_s32 halves[2] = {0};
    UNROLL
    for (int i = 0; i < 2; i++) {
        const vu8 value = (vu8)values[i], is_number = (vu8)V_IS_NUMBER(values[i]);
        if (depth == TRIPOD_F64) {
            v_store(to + i * V_BYTES, v_select(is_number, value, (vu8)V_SPLAT(vu64, TP_WIDE_NAN_BITS)));
        } else if (depth == TRIPOD_F32) {
            halves[i] = (half_s32) __builtin_convertvector(values[i], half_f32);
        } else {
            const vu8 raised = v_select((vu8)(values[i] < lowest), (vu8)lowest, value & is_number);
            const vf64 clamped = (vf64)v_select((vu8)(values[i] > highest), (vu8)highest, raised);
            /* This sum has no bits for a fraction, so it rounds. */
            halves[i] = __builtin_convertvector(clamped + 0x1.8p52 - 0x1.8p52, half_s32);
        }
    }
    const vs32 words = (vs32)v_load(halves);
    if (depth != TRIPOD_F64)
        v_store_integers(to, depth == TRIPOD_F32 ? v_narrow_bits((vf32)words, TRIPOD_F32) : words, depth);
}

/* The depths that only sums have, and the ends of rows, go one value at a time. */
void SIMD(tp_wide_arithmetic)(const void *arg, s64 begin, s64 end, void *scratch) {
    const arithmetic_job job = *(const arithmetic_job *)arg;
    const bool has_vectors = job.a_depth <= TRIPOD_F64 && job.b_depth <= TRIPOD_F64 && job.dst_depth <= TRIPOD_F64;
    for (s64 item = begin; item < end; item++) {
        const arithmetic_piece piece = find_piece(&job, item);
        s64 i = piece.first;
        for (; has_vectors && i + V_WORDS <= piece.end; i += V_WORDS) {
            vf64 a[2], b[2] = {0};
            load_doubles(piece.a, i, job.a_depth, a);
            if (job.formula != ARITHMETIC_SCALE)
                load_doubles(piece.b, i, job.b_depth, b);
            UNROLL
            for (int k = 0; k < 2; k++)
                a[k] = ARITHMETIC(job.formula, a[k], b[k], tp_bits_f64(job.wide_scale), tp_bits_f64(job.wide_offset));
            store_doubles(piece.dst, i, job.dst_depth, a);
        }
        for (; i < piece.end; i++)
            compute_wide_value(&job, piece.a, piece.b, piece.dst, i);
    }
}
