/* Keeps a window's weighted gradients, and the sums at the offsets that it has been to. */
#include "flow/points.h"
#include "simd/simd.h"

enum { HALVES = V_BYTES / 2, MOST_ADDITIONS = 64 /* Of two products, in a lane of 32 bits. */ };

typedef struct patch {
    const u8 *start;
    s64 stride;
} patch;

typedef struct workspace {
    const point_job *job;
    int vectors; /* In a row of the window. */
    vs16 *gradients;
    u8 *copies[2];
    s16 weights_across[TP_ROUND_UP(4 * POINT_LONGEST_WINDOW, HALVES)], weights_down[POINT_LONGEST_WINDOW];

    /* Of the level being worked on. */
    int first_row, end_row; /* Of the window, that are in the picture. */
    s64 own[2];             /* The sums of weighted gradient * first. */
    struct {
        int x, y;
        float along[2];
    } known[16]; /* By the low bits of the offset. */
} workspace;

/* The window at (left, top) with a pixel around it: in place, or copied with the picture's edges repeated. */
INLINE patch find_patch(const workspace *work, const point_state *state, bool of_first, int left, int top, int bytes) {
    const point_job *job = work->job;
    const point_level *level = &job->level[state->level];
    const u8 *pixels = level_pixels(job, state, of_first);
    const int pixel = job->channels * bytes, width = job->window_width + 2;
    /* What whole vectors read past a row's end is the next row, and gets no weight. */
    if (left > 0 && left + width - 1 <= level->width && top + work->first_row > 0 &&
        top + work->end_row < level->height &&
        (level->height - top - work->end_row - 1) * level->stride + (level->width - left - 1) * pixel >=
            work->vectors * HALVES * bytes)
        return (patch){pixels + top * level->stride + left * pixel, level->stride};
    const s64 stride = point_row_values(job) * bytes;
    const int before = TP_CLAMP(1 - left, 0, width), inside = TP_CLAMP(level->width + 1 - left, before, width);
    for (int y = work->first_row - 1; y <= work->end_row; y++) {
        const u8 *row = pixels + TP_CLAMP(top + y, 0, level->height - 1) * level->stride,
                 *last = row + (level->width - 1) * pixel;
        u8 *to = work->copies[of_first] + (y + 1) * stride;
        if (inside > before)
            memcpy(to + before * pixel, row + (left - 1 + before) * pixel, (inside - before) * pixel);
        for (int k = 0; k < pixel; k++) {
            for (int x = 0; x < before; x++)
                to[x * pixel + k] = row[k];
            for (int x = inside; x < width; x++)
                to[x * pixel + k] = last[k];
        }
    }
    return (patch){work->copies[of_first] + stride + pixel, stride};
}

INLINE vs16 load_raw(const u8 *from, int bytes) {
    return bytes == 2 ? (vs16)v_load(from) : (vs16)v_load_u8_as_u16(from);
}
/* Lanes that get no weight may hold anything, and must not overflow. */
INLINE vs16 load_12_bits(const u8 *from, int bytes) {
    return bytes == 2 ? load_raw(from, 2) & 4095 : load_raw(from, 1) << 4;
}

INLINE vs64 widen_pairs(vs32 lanes) {
    return (vs64)((vu64)(vs64)((vu64)lanes ^ 0x80000000U) & 0xffffffffU) - 0x80000000 + ((vs64)lanes >> 32);
}

INLINE s64 add_lanes(vs64 lanes) {
    s64 sum = 0;
    UNROLL
    for (int i = 0; i < V_BYTES / 8; i++)
        sum += lanes[i];
    return sum;
}

/* All ones for the values of a vector that are in the picture and the window. */
INLINE vs16 columns_inside(const workspace *work, const point_state *state, int vector) {
    const point_job *job = work->job;
    const vs16 places = (vs16)(v_lane_numbers() * 0x20002 + 0x10000) + (s16)(vector * HALVES);
    const int end = TP_MIN(job->window_width, job->level[state->level].width - state->left);
    return (places >= (s16)(TP_MAX(-state->left, 0) * job->channels)) & (places < (s16)(end * job->channels));
}

INLINE vs16 scharr_of(vs16 outer_sum, vs16 middle) {
    return v_mul_q15(outer_sum, V_SPLAT(vs16, 3 << 11)) + v_mul_q15(middle, V_SPLAT(vs16, 10 << 11));
}

INLINE void start_level(workspace *work, point_state *state, int bytes) {
    const point_job *job = work->job;
    work->first_row = TP_MAX(-state->top, 0);
    work->end_row = TP_MIN(job->window_height, job->level[state->level].height - state->top);
    const patch first = find_patch(work, state, true, state->left, state->top, bytes);
    const int pixel = job->channels * bytes;
    vs16 *kept = work->gradients;
    vs64 totals[5] = {0};
    for (int vector = 0; vector < work->vectors; vector++) {
        const vs16 weights = (vs16)v_load(work->weights_across + vector * HALVES) & columns_inside(work, state, vector);
        for (int top = work->first_row; top < work->end_row; top += MOST_ADDITIONS) {
            const u8 *at = first.start + (top - 1) * first.stride + vector * HALVES * bytes;
            vs16 across[3] = {0}, outer[3] = {0}, middle[3] = {0};
            vs32 sums[5] = {0};
            for (int y = top - 2, end = TP_MIN(top + MOST_ADDITIONS, work->end_row); y < end; y++, at += first.stride) {
                const vs16 left = load_12_bits(at - pixel, bytes), right = load_12_bits(at + pixel, bytes);
                across[2] = right - left, outer[2] = right + left, middle[2] = load_12_bits(at, bytes);
                if (y >= top) {
                    const vs16 gx = scharr_of(across[0] + across[2], across[1]),
                               gy = scharr_of(outer[2] - outer[0], middle[2] - middle[0]);
                    const vs16 weight = v_mul_q15(weights, V_SPLAT(vs16, work->weights_down[y]));
                    const vs16 wx = *kept++ = v_mul_q15(gx, weight), wy = *kept++ = v_mul_q15(gy, weight);
                    sums[0] += v_dot_pairs(wx, gx), sums[1] += v_dot_pairs(wx, gy), sums[2] += v_dot_pairs(wy, gy);
                    sums[3] += v_dot_pairs(wx, middle[1]), sums[4] += v_dot_pairs(wy, middle[1]);
                }
                across[0] = across[1], outer[0] = outer[1], middle[0] = middle[1];
                across[1] = across[2], outer[1] = outer[2], middle[1] = middle[2];
            }
            UNROLL
            for (int i = 0; i < 5; i++)
                totals[i] += widen_pairs(sums[i]);
        }
    }
    work->own[0] = add_lanes(totals[3]);
    work->own[1] = add_lanes(totals[4]);
    for (size_t i = 0; i < TP_COUNT(work->known); i++)
        work->known[i].x = INT32_MIN;
    take_moments(job, state, (float)add_lanes(totals[0]), (float)add_lanes(totals[1]), (float)add_lanes(totals[2]));
}

INLINE void correlate(const workspace *work, patch second, int bytes, float *along) {
    const vs16 *kept = work->gradients;
    vs64 totals[2] = {0};
    for (int vector = 0; vector < work->vectors; vector++)
        for (int top = work->first_row; top < work->end_row; top += MOST_ADDITIONS) {
            const u8 *at = second.start + top * second.stride + vector * HALVES * bytes;
            vs32 sums[2] = {0};
            for (int rows = TP_MIN(MOST_ADDITIONS, work->end_row - top); rows; rows--, at += second.stride) {
                const vs16 values = load_raw(at, bytes);
                sums[0] += v_dot_pairs(*kept++, values);
                sums[1] += v_dot_pairs(*kept++, values);
            }
            totals[0] += widen_pairs(sums[0]);
            totals[1] += widen_pairs(sums[1]);
        }
    for (int i = 0; i < 2; i++)
        along[i] = (float)(add_lanes(totals[i]) * (bytes == 2 ? 1 : 16) - work->own[i]);
}

INLINE void step_within_cell(workspace *work, point_state *state, int bytes) {
    const int cell_x = state->cell_x, cell_y = state->cell_y;
    float along_x[4], along_y[4];
    patch second = {0};
    for (int i = 0; i < 4; i++) {
        const int x = cell_x + i % 2, y = cell_y + i / 2;
        __typeof__(*work->known) *known = &work->known[(y & 3) * 4 + (x & 3)];
        if (known->x != x || known->y != y) {
            if (!second.start)
                second = find_patch(work, state, false, state->left + cell_x, state->top + cell_y, bytes);
            known->x = x;
            known->y = y;
            correlate(
                work,
                (patch){second.start + i / 2 * second.stride + i % 2 * work->job->channels * bytes, second.stride},
                bytes, known->along);
        }
        along_x[i] = known->along[0];
        along_y[i] = known->along[1];
    }
    while (state->stage == AT_STEP && state->cell_x == cell_x && state->cell_y == cell_y)
        take_step(work->job, state, along_x, along_y);
}

INLINE vs16 between(vs16 a, vs16 b, vs16 share) { return a + v_mul_q15(b - a, share); }

INLINE void measure_difference(const workspace *work, point_state *state, int bytes) {
    const patch first = find_patch(work, state, true, state->left, state->top, bytes),
                second = find_patch(work, state, false, state->left + state->cell_x, state->top + state->cell_y, bytes);
    const vs16 share_x = V_SPLAT(vs16, share_of(state->dx, state->cell_x)),
               share_y = V_SPLAT(vs16, share_of(state->dy, state->cell_y));
    const int pixel = work->job->channels * bytes;
    vs64 total = {0};
    for (int vector = 0; vector < work->vectors; vector++) {
        const vs16 counts = columns_inside(work, state, vector) & 1;
        vs16 above = {0};
        vs32 sum = {0};
        for (int y = work->first_row; y <= work->end_row; y++) {
            const u8 *at = second.start + y * second.stride + vector * HALVES * bytes;
            const vs16 below = between(load_12_bits(at, bytes) << 3, load_12_bits(at + pixel, bytes) << 3, share_x);
            const vs16 own = load_12_bits(first.start + (y - 1) * first.stride + vector * HALVES * bytes, bytes) << 3,
                       residual = between(above, below, share_y) - own;
            sum += v_dot_pairs(v_max_s16(residual, -residual), y > work->first_row ? counts : (vs16){0});
            above = below;
        }
        total += widen_pairs(sum);
    }
    take_difference(work->job, state, add_lanes(total));
}

/* A point's windows are far from the last one's, so start on the larger levels early. */
INLINE void prefetch_windows(const point_job *job, s64 i, int bytes) {
    const float *point = (const float *)tp_row(&job->points, 0) + 2 * i;
    for (int level = 0; level <= TP_MIN(job->levels, 1) && is_inside(job, point[0], point[1]); level++) {
        const point_level *in = &job->level[level];
        const int left = ((int)point[0] >> level) - job->window_width / 2 - 1,
                  top = ((int)point[1] >> level) - job->window_height / 2 - 1;
        for (int y = top; y < top + TP_MIN(job->window_height + 2, 24); y++) {
            const s64 at = in->offset + y * in->stride + left * job->channels * bytes;
            for (int x = 0; x <= HALVES; x += HALVES) {
                __builtin_prefetch((const void *)((uintptr_t)tp_row(&job->from, 0) + at + x * bytes));
                __builtin_prefetch((const void *)((uintptr_t)tp_row(&job->to, 0) + at + x * bytes));
            }
        }
    }
}

INLINE void follow_points(workspace *work, s64 begin, s64 end, int bytes) {
    const point_job *job = work->job;
    for (s64 i = begin; i < end; i++) {
        point_state state = load_point(job, i);
        prefetch_windows(job, i, bytes);
        while (state.stage != AT_END)
            if (state.stage == AT_LEVEL)
                start_level(work, &state, bytes);
            else if (state.stage == AT_STEP)
                step_within_cell(work, &state, bytes);
            else
                measure_difference(work, &state, bytes);
        write_point(job, &state, i, tp_row(&job->found, 0), tp_row(&job->status, 0), tp_row(&job->errors, 0));
    }
}

void SIMD(tp_track_points)(const void *arg, s64 begin, s64 end, void *scratch) {
    const point_job *job = arg;
    const size_t quarter = point_scratch_bytes(job) / 4;
    workspace work = {job, TP_CEIL_DIV(job->window_width * job->channels, HALVES), scratch,
                      .copies = {(u8 *)scratch + 2 * quarter, (u8 *)scratch + 3 * quarter}};
    for (int i = 0; i < job->window_width * job->channels; i++)
        work.weights_across[i] = (s16)window_weight(i / job->channels, job->window_width);
    for (int i = 0; i < job->window_height; i++)
        work.weights_down[i] = (s16)window_weight(i, job->window_height);
    if (job->is_deep)
        follow_points(&work, begin, end, 2);
    else
        follow_points(&work, begin, end, 1);
}
