/* The kernels of flat-field correction: the level of flat - dark, the gain, and applying it. */
#ifndef TP_GAIN_H
#define TP_GAIN_H

#include "core/depth.h"
#include "device/job.h"
#include "simd/lanes.h"

#define GAIN_DEAD (-1.F)
#define GAIN_HOT (-2.F)

enum { LEVEL_BAND = 128, SIGNAL_ROWS = 4 /* For a thread of sum_signals. */ };

/* For 8-bit frames the tables are u16, which halves the bytes to move, and a defect's gain is 0. Their rounding
 * costs at most a quarter of a level, since no gain is above 50. */
enum { FIXED_GAIN_BITS = 10, FIXED_OFFSET_BITS = 8 };

typedef struct gain_job {
    tp_plane flat, dark;
    tp_plane sums; /* Three rows for each band of LEVEL_BAND (see level_add), or a signal_sum for each channel. */
    tp_plane gain, offset; /* The offset is what to subtract: the dark, where that is a number. */
    tp_plane estimate;     /* Four levels, and then the blocks' signal_sums of each channel. */
    tp_plane frame;        /* To add to the flat, if `share` is not 0. */
    int width, height;     /* In values. */
    int channels, has_flat;
    int table_depth, makes_offset, frame_depth;
    int blocks;       /* Of sum_signals. */
    int is_estimated; /* Whether the levels are those of `estimate`, and not `levels`. */
    float share, ratio, unused;
    float levels[4];
} gain_job;

/* Of flat - dark, in one channel. */
typedef struct __attribute__((aligned(16))) signal_sum {
    f64 sum;
    float magnitude; /* The sum without the signs. */
} signal_sum;

/* Whether the rows of the means and the tables are whole vectors of 16 bytes. Only very short ones are not. */
INLINE bool has_padded_rows(const gain_job *job) {
    return (job->flat.stride | job->gain.stride) % 16 == 0 && job->width >= 8;
}

INLINE int channel_of(const gain_job *job, int x) { return job->channels == 3 ? x % 3 : x & (job->channels - 1); }

/* What a table's values are multiplied by. */
INLINE float table_scale(const gain_job *job, int fixed_bits) {
    return job->table_depth == TRIPOD_F32 ? 1.F : (float)(1 << fixed_bits);
}

INLINE bool is_finite(float value) { return fabsf(value) <= 0x1.fffffep127F; }
INLINE real finite_or_zero(real value) { return real_select(real_abs(value) <= 0x1.fffffep127F, value, 0.F); }
INLINE GLOBAL float *floats_at(GLOBAL u8 *start, s64 stride, int y) { return (GLOBAL float *)(start + y * stride); }

/* Knuth's two-sum keeps what rounding loses, so that the level needs no doubles and is the same everywhere. */
INLINE void level_add(float signal, float *sum, float *lost, float *count) {
    const float value = is_finite(signal) ? signal : 0, next = *sum + value, taken = next - *sum;
    *lost += (*sum - (next - taken)) + (value - taken);
    *sum = next;
    *count += is_finite(signal) ? 1.F : 0.F;
}

/* A row and its neighbours. At an edge the other neighbour stands in. */
typedef struct gain_rows {
    GLOBAL const float *flat[3], *dark[3];
} gain_rows;

INLINE int neighbour_of(int at, int step, int size) {
    return at + step >= 0 && at + step < size ? at + step : at - step >= 0 && at - step < size ? at - step : at;
}

INLINE gain_rows find_gain_rows(const gain_job *job, GLOBAL u8 *flat, GLOBAL u8 *dark, int y) {
    gain_rows rows;
    UNROLL
    for (int i = 0; i < 3; i++) {
        rows.flat[i] = floats_at(flat, job->flat.stride, neighbour_of(y, i - 1, job->height));
        rows.dark[i] = floats_at(dark, job->dark.stride, neighbour_of(y, i - 1, job->height));
    }
    return rows;
}

INLINE real gain_between(const gain_rows *rows, s64 left, s64 x, s64 right, real level, float ratio) {
    real signals[9], darks[9];
    UNROLL
    for (int i = 0; i < 9; i++) {
        const s64 at = i % 3 == 0 ? left : i % 3 == 1 ? x : right;
        const real dark = real_load(rows->dark[i / 3] + at);
        signals[i] = finite_or_zero(real_load(rows->flat[i / 3] + at) - dark);
        darks[i] = finite_or_zero(dark);
    }
    const real signal = signals[4], usual = real_median_of_nine(signals), least = 0.02F * level;
    const integer is_hot =
        (usual >= least) & ((signal > usual * ratio) | (darks[4] - real_median_of_nine(darks) > 0.5F * usual));
    const integer is_dead = (signal < least) | (signal * ratio < usual);
    return real_select(is_hot, GAIN_HOT, real_select(is_dead, GAIN_DEAD, level / signal));
}

#ifndef TP_VECTORS
INLINE float gain_at(const gain_job *job, const gain_rows *rows, int x, float level) {
    const int channel = channel_of(job, x);
    if (channel == 3 || !job->has_flat)
        return channel == 3 || is_finite(rows->dark[1][x]) ? 1 : GAIN_DEAD;
    return gain_between(rows, neighbour_of(x, -job->channels, job->width), x,
                        neighbour_of(x, job->channels, job->width), level, job->ratio);
}

INLINE void make_gain(const gain_job *job, const gain_rows *rows, int x, float level, GLOBAL u8 *gain,
                      GLOBAL u8 *offset) {
    tp_store_narrow(gain, x, gain_at(job, rows, x, level) * table_scale(job, FIXED_GAIN_BITS), job->table_depth);
    if (job->makes_offset)
        tp_store_narrow(
            offset, x,
            channel_of(job, x) == 3 ? 0 : finite_or_zero(rows->dark[1][x]) * table_scale(job, FIXED_OFFSET_BITS),
            job->table_depth);
}
#endif

typedef struct correct_job {
    tp_plane src, dst, gain, offset;
    int width, height; /* In values. */
    int channels, depth;
    int is_fixed, has_offset;
} correct_job;

INLINE u32 correct_fixed(u32 value, u32 offset, u32 gain) {
    const u32 scaled = value << FIXED_OFFSET_BITS, signal = scaled > offset ? scaled - offset : 0;
    const u32 level =
        (signal * gain + (1 << (FIXED_GAIN_BITS + FIXED_OFFSET_BITS - 1))) >> (FIXED_GAIN_BITS + FIXED_OFFSET_BITS);
    return TP_MIN(level, 255);
}

/* The first bytes of the job's inputs. */
typedef struct correct_inputs {
    GLOBAL const u8 *src, *gain, *offset;
} correct_inputs;

/* Says whether the value is good. A defect gets a gain of 1. */
INLINE bool correct_alone(const correct_job *job, correct_inputs in, int x, int y, float *result) {
    const int table_depth = job->is_fixed ? TRIPOD_U16 : TRIPOD_F32;
    const float value = tp_load_narrow(in.src + y * job->src.stride, x, job->depth);
    const float gain = tp_load_narrow(in.gain + y * job->gain.stride, x, table_depth);
    const float offset = job->has_offset ? tp_load_narrow(in.offset + y * job->offset.stride, x, table_depth) : 0;
    *result = job->is_fixed ? (float)correct_fixed((u32)value, (u32)offset, gain > 0 ? (u32)gain : 1 << FIXED_GAIN_BITS)
                            : (value - offset) * (gain > 0 ? gain : 1);
    return gain > 0;
}

/* A defect gets the mean of the good values in the 3x3 square around it, or failing that in the 5x5. */
INLINE float correct_value(const correct_job *job, correct_inputs in, int x, int y) {
    for (int reach = 0; reach <= 2; reach++) {
        float sum = -0.F, count = 0, value;
        for (int near_y = TP_MAX(y - reach, 0); near_y <= TP_MIN(y + reach, job->height - 1); near_y++)
            for (int near_x = x - reach * job->channels; near_x <= x + reach * job->channels; near_x += job->channels)
                if (near_x >= 0 && near_x < job->width && correct_alone(job, in, near_x, near_y, &value)) {
                    sum += value;
                    count++;
                }
        if (count > 0)
            return sum / count;
    }
    float value;
    correct_alone(job, in, x, y, &value);
    return value;
}

#ifdef TP_HOST
#include "device/context.h"

INLINE float *float_row(const tp_plane *plane, int y) { return (float *)tp_row(plane, y); }

INLINE correct_inputs inputs_of(const correct_job *job) {
    return (correct_inputs){tp_row(&job->src, 0), tp_row(&job->gain, 0), tp_row(&job->offset, 0)};
}

/* For the values that fill no vector. */
void tp_make_one_gain(const gain_job *job, const gain_rows *rows, int x, int y);

/* The first takes bands as its items, the others rows. */
tp_cpu_kernel TP_CPU_VERSIONS(tp_sum_levels), TP_CPU_VERSIONS(tp_make_gain), TP_CPU_VERSIONS(tp_correct);
extern const tp_gpu_program tp_gain_gpu;
#endif

#endif
