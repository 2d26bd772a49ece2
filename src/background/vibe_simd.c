/* A row takes three passes: the two planes that are updated anyway, then the other planes for the vectors
 * that are still undecided, then the update. */
#include "background/vibe.h"
#include "simd/simd.h"

#define FOR_CHANNELS(function, job, ...)                 \
    do {                                                 \
        switch ((job)->channels) {                       \
        case 1: function(*(job), __VA_ARGS__, 1); break; \
        case 3: function(*(job), __VA_ARGS__, 3); break; \
        default: function(*(job), __VA_ARGS__, 4);       \
        }                                                \
    } while (0)

/* A picture row's colours and counts, laid out like the model's rows, in the thread's scratch memory. */
typedef struct row_state {
    u8 *colors;
    u8 *missing; /* Matches that each pixel still needs. */
    u16 *undecided;
} row_state;

INLINE void load_colors(const u8 *from, s64 stride, int colors, vu8 *planes) {
    UNROLL
    for (int c = 0; c < colors; c++)
        planes[c] = v_load(from + c * stride);
}

INLINE void store_colors(u8 *to, s64 stride, int colors, const vu8 *planes) {
    UNROLL
    for (int c = 0; c < colors; c++)
        v_store(to + c * stride, planes[c]);
}

/* 1 where the sample matches, else 0. */
INLINE vu8 match(const vu8 *pixels, const u8 *samples, s64 stride, int radius, int colors) {
    vu8 differences[3], sum = {0};
    UNROLL
    for (int c = 0; c < colors; c++) {
        differences[c] = v_absdiff_u8(pixels[c], v_load(samples + c * stride));
        sum = c ? v_add_saturated_u8(sum, differences[c]) : differences[c];
    }
    vu8 limit = V_SPLAT(vu8, colors * radius);
    if (colors == 3 && __builtin_expect(radius > 255 / 3, 0)) {
        /* The limit outgrows a byte, so weigh what lies over the radius against what lies under it. Only a
         * side with two terms can saturate, and it then outweighs the other, which has one. */
        sum = limit = (vu8){0};
        UNROLL
        for (int c = 0; c < 3; c++) {
            sum = v_add_saturated_u8(sum, v_sub_saturated_u8(differences[c], V_SPLAT(vu8, radius)));
            limit = v_add_saturated_u8(limit, v_sub_saturated_u8(V_SPLAT(vu8, radius), differences[c]));
        }
    }
    return v_min_u8(v_sub_saturated_u8(limit, sum), V_SPLAT(vu8, 1));
}

/* Returns how many vectors are still undecided. */
INLINE int match_first_planes(const vibe_job *job, row_state row, int y, int channels) {
    const int colors = vibe_colors(channels);
    const s64 stride = job->model.stride;
    const u8 *frame = tp_row(&job->frame, y);
    const u8 *own = vibe_samples(job, job->own, y), *shared = vibe_samples(job, job->shared, y);
    int undecided = 0;
    for (int x = 0; x < job->width; x += V_BYTES) {
        vu8 pixels[3];
        v_load_pixels(frame + x * channels, job->width - x, channels, pixels);
        store_colors(row.colors + x, stride, colors, pixels);
        const vu8 found = match(pixels, own + x, stride, job->radius, colors) +
                          match(pixels, shared + x, stride, job->radius, colors);
        const vu8 missing = v_sub_saturated_u8(V_SPLAT(vu8, job->matches), found);
        v_store(row.missing + x, missing);
        row.undecided[undecided] = (u16)x;
        undecided += v_any_bit(missing);
    }
    return undecided;
}

/* Going through all vectors for a few planes at a time, without branches, lets their cache misses overlap. */
INLINE void match_other_planes(const vibe_job *job, row_state row, int undecided, int y, int colors) {
    const s64 stride = job->model.stride;
    const int others = job->samples - 2, at_once = 3 / colors;
    for (int other = 0; undecided && other < others; other += at_once) {
        const u8 *samples[3];
        vu8 counts[3];
        UNROLL
        for (int k = 0; k < at_once; k++) {
            samples[k] = vibe_samples(job, vibe_other_plane(job, TP_MIN(other + k, others - 1)), y);
            counts[k] = V_SPLAT(vu8, !k || other + k < others ? 255 : 0);
        }
        int still = 0;
        for (int i = 0; i < undecided; i++) {
            const int x = row.undecided[i];
            vu8 pixels[3], missing = v_load(row.missing + x);
            load_colors(row.colors + x, stride, colors, pixels);
            UNROLL
            for (int k = 0; k < at_once; k++) {
                /* What is undecided here will mostly be so a row further down. */
                UNROLL
                for (int c = 0; c < colors; c++)
                    __builtin_prefetch(samples[k] + (colors + c) * stride + x);
                missing =
                    v_sub_saturated_u8(missing, counts[k] & match(pixels, samples[k] + x, stride, job->radius, colors));
            }
            v_store(row.missing + x, missing);
            row.undecided[still] = (u16)x;
            still += v_any_bit(missing);
        }
        undecided = still;
    }
}

INLINE void update_row(const vibe_job *job, row_state row, int y, int channels) {
    const int colors = vibe_colors(channels), to_y = vibe_target_row(job, y);
    const s64 stride = job->model.stride;
    u8 *mask = tp_row(&job->mask, y), *own = vibe_samples(job, job->own, y);
    const u8 *shared = vibe_samples(job, job->shared, to_y);
    u8 *spare = vibe_samples(job, job->spare, to_y);
    const vu8 highest_update = V_SPLAT(vu8, job->update_chance - 1);
    const vu8 may_update_own = V_SPLAT(vu8, job->update_chance ? 255 : 0),
              may_update_neighbour = to_y == y + job->dy ? may_update_own : (vu8){0};
    const uintptr_t next_frame = (uintptr_t)tp_row(&job->frame, y) + job->frame.stride;

    for (int x = 0; x < job->width; x += V_BYTES) {
        const vu8 background = (vu8)(v_load(row.missing + x) == 0);
        v_store_part(mask + x, job->width - x, ~background);
        const vu8 updates_own =
            background & may_update_own & (vu8)(v_random_bytes(job->own_key, x, y) <= highest_update);
        const vu8 updates_neighbour =
            background & may_update_neighbour & (vu8)(v_random_bytes(job->neighbour_key, x, y) <= highest_update);
        UNROLL
        for (int c = 0; c < colors; c++) {
            const s64 at = c * stride + x;
            const vu8 pixels = v_load(row.colors + at);
            v_store(own + at, v_select(updates_own, pixels, v_load(own + at)));
            v_store(spare + at + job->dx, v_select(updates_neighbour, pixels, v_load(shared + at + job->dx)));
            /* This pass is arithmetic, so it has the time to fetch the next row's first pass. */
            __builtin_prefetch(own + at + colors * stride);
            __builtin_prefetch(shared + at + (job->dy < 0 ? 2 : 1) * colors * stride);
            __builtin_prefetch((const void *)(next_frame + x * channels + c * V_BYTES));
        }
    }
    /* The shift left one column unwritten. What it pushed out of the row fell into the padding. */
    const int bare = job->dx > 0 ? 0 : job->width - 1;
    for (int c = 0; job->dx && c < colors; c++)
        spare[c * stride + bare] = shared[c * stride + bare];
}

INLINE void step_rows(const vibe_job job, s64 begin, s64 end, u8 *scratch, int channels) {
    const row_state row = {scratch, scratch + 3 * job.model.stride, (u16 *)(scratch + 4 * job.model.stride)};
    for (int y = (int)begin; y < end; y++) {
        const int undecided = match_first_planes(&job, row, y, channels);
        match_other_planes(&job, row, undecided, y, vibe_colors(channels));
        update_row(&job, row, y, channels);
    }
}

void SIMD(tp_vibe_step)(const void *arg, s64 begin, s64 end, void *scratch) {
    FOR_CHANNELS(step_rows, (const vibe_job *)arg, begin, end, scratch);
}

/* Splits a frame's row into its colours, with each end repeated once. */
INLINE void split_row(const vibe_job *job, int y, u8 *to, int channels) {
    const int colors = vibe_colors(channels);
    for (int x = 0; x < job->width; x += V_BYTES) {
        vu8 pixels[3];
        v_load_pixels(tp_row(&job->frame, y) + x * channels, job->width - x, channels, pixels);
        store_colors(to + x, job->model.stride, colors, pixels);
    }
    for (int c = 0; c < colors; c++, to += job->model.stride) {
        to[-1] = to[0];
        to[job->width] = to[job->width - 1];
    }
}

INLINE void seed_rows(const vibe_job job, s64 begin, s64 end, u8 *scratch, int channels) {
    const int colors = vibe_colors(channels);
    const s64 stride = job.model.stride;
    u8 *near = scratch + VIBE_PADDING;
    for (int y = (int)begin; y < end; y++) {
        memset(tp_row(&job.mask, y), 0, job.width);
        for (int i = 0; i < 3; i++)
            split_row(&job, TP_CLAMP(y + i - 1, 0, job.height - 1), near + 3 * i * stride, channels);
        for (int sample = 0; sample < job.samples; sample++)
            for (int x = 0; x < job.width; x += V_BYTES) {
                const vu8 random = v_random_bytes(vibe_seed_key(&job, sample), x, y);
                vu8 chosen[3] = {0};
                UNROLL
                for (int place = 0; place < 9; place++) {
                    const vu8 reached = (vu8)(random >= (u8)vibe_first_byte_of_place(place));
                    UNROLL
                    for (int c = 0; c < colors; c++)
                        chosen[c] = v_select(reached, v_load(near + (place / 3 * 3 + c) * stride + x + place % 3 - 1),
                                             chosen[c]);
                }
                store_colors(vibe_samples(&job, sample, y) + x, stride, colors, chosen);
            }
    }
}

void SIMD(tp_vibe_seed)(const void *arg, s64 begin, s64 end, void *scratch) {
    FOR_CHANNELS(seed_rows, (const vibe_job *)arg, begin, end, scratch);
}

INLINE vu16 divide_sums(vu16 sums, int samples) {
    const vu32 pairs = (vu32)(sums + (u16)(samples / 2));
    const u32 reciprocal = vibe_reciprocal(samples);
    return (vu16)((pairs & 0xffff) * reciprocal >> 20 | (pairs >> 16) * reciprocal >> 20 << 16);
}

INLINE void picture_rows(const vibe_job job, s64 begin, s64 end, int channels) {
    for (int y = (int)begin; y < end; y++)
        for (int x = 0; x < job.width; x += V_BYTES) {
            vu8 means[3];
            for (int c = 0; c < vibe_colors(channels); c++) {
                vu16 even = {0}, odd = {0};
                for (int i = 0; i < job.samples; i++) {
                    const vu8 samples = v_load(vibe_samples(&job, i + (i >= job.spare), y) + c * job.model.stride + x);
                    even += v_even(samples);
                    odd += v_odd(samples);
                }
                means[c] = v_join(divide_sums(even, job.samples), divide_sums(odd, job.samples));
            }
            v_store_pixels(tp_row(&job.frame, y) + x * channels, job.width - x, channels, means);
        }
}

void SIMD(tp_vibe_picture)(const void *arg, s64 begin, s64 end, void *scratch) {
    FOR_CHANNELS(picture_rows, (const vibe_job *)arg, begin, end);
}
