/* Brings the frame into the model, and measures the light on each part of it. */
#ifndef TP_LIGHTING_H
#define TP_LIGHTING_H

#include "background/adaptive.h"

/* The frame's pixels from (x, y), some of which may lie outside it and are then of no meaning. */
INLINE void load_frame_row(const adaptive_view *v, int x, int y, quad *channels) {
    const adaptive_job *job = v->job;
    GLOBAL const u8 *row = v->frame + TP_CLAMP(y, 0, job->height - 1) * job->frame.stride;
#ifdef TP_VECTORS
    u8 copy[4 * V_BYTES];
    const u8 *from = row + (v->is_in_view ? x : TP_MAX(x, 0)) * job->channels;
    const int count = v->is_in_view ? V_BYTES : TP_CLAMP(job->width - x, 0, V_BYTES);
    if (!v->is_in_view && (x < 0 || !count)) {
        memset(copy, 0, sizeof copy);
        if (count + x > 0 && count)
            memcpy(copy - x * job->channels, from, (size_t)(count + x) * job->channels);
        from = copy;
    }
    vu8 planes[3] = {0};
    v_prefetch((uintptr_t)from + 4 * job->frame.stride, 3 * V_BYTES);
    v_load_pixels(from, count, v->colors == 1 ? 1 : job->channels == 3 ? 3 : 4, planes);
    for (int c = 0; c < 3; c++)
        channels[c] = (quad)planes[c];
#else
    channels[0] = channels[1] = channels[2] = 0;
    UNROLL
    for (int i = 0; i < 4; i++) {
        GLOBAL const u8 *pixel = row + TP_CLAMP(x + i, 0, job->width - 1) * job->channels;
        UNROLL
        for (int c = 0; c < 3; c++)
            channels[c] |= c < v->colors ? (u32)pixel[c] << 8 * i : 0;
    }
#endif
}

/* Four such rows. A GPU tests once for whole words, so that it waits once for all of them. */
INLINE void load_frame(const adaptive_view *v, int x, int y, quad channels[4][3]) {
#ifndef TP_HOST
    const adaptive_job *job = v->job;
    GLOBAL const u8 *column = v->frame + x * job->channels;
    if (x >= 0 && x + 4 <= job->width && job->channels != 4 && (((size_t)column | job->frame.stride) & 3) == 0) {
        UNROLL
        for (int i = 0; i < 4; i++) {
            GLOBAL const u32 *words =
                (GLOBAL const u32 *)(column + TP_CLAMP(y + i, 0, job->height - 1) * job->frame.stride);
            if (v->colors == 1)
                channels[i][0] = channels[i][1] = channels[i][2] = words[0];
            else
                split_three_words(words[0], words[1], words[2], channels[i]);
        }
        return;
    }
#endif
    UNROLL
    for (int i = 0; i < 4; i++)
        load_frame_row(v, x, y + i, channels[i]);
}

INLINE quad relight(quad values, s32 gain, s32 offset) {
    quad result = QUAD(0);
    UNROLL
    for (int shift = 0; shift < 32; shift += 8) {
        const integer level = ((integer)(values >> shift & 255) * gain + offset) >> 8;
        result |= (((quad)level & quad_where(level > 0)) | quad_where(level > 255)) << 24 >> (24 - shift);
    }
    return result;
}

INLINE void relight_scene(const adaptive_view *v, int x, int y, const quad *channels, const quad *current,
                          quad *scene) {
    const light_change change = v->state->light;
    const quad seen = in_view(v, x, y), recolours = change.action == RECOLOUR ? seen : QUAD(0), unlit = scene[0];
    const quad brightest = quad_max(channels[0], v->colors > 1 ? quad_max(channels[1], channels[2]) : QUAD(0));
    const quad was_brightest = quad_add(scene[0], quad_sub(quad_max(scene[1], scene[2]), QUAD(128)));
    const quad is_clipped = quad_below(QUAD(CLIPPED), quad_max(brightest, was_brightest));
    UNROLL
    for (int c = 0; c < 3; c++)
        if (c < v->colors)
            scene[c] =
                quad_select(c ? recolours : QUAD(0), current[c], relight(scene[c], change.gains[c], change.offsets[c]));
    const quad error = total_distance(current, scene);
    const quad most = quad_select(is_clipped, QUAD(3 * RELIT_ERROR),
                                  quad_add(QUAD(RELIT_ERROR), quad_shift_down(quad_absdiff(unlit, scene[0]), 1)));
    const quad renews =
        seen & ~load_plane(v, CLEAN_MASK, x, y) & quad_below(QUAD(LEAST_RELIT_ERROR), error) & quad_below(error, most);
    UNROLL
    for (int c = 0; c < 3; c++)
        scene[c] = quad_select(renews, current[c], scene[c]);
}

INLINE void align_blocks(const adaptive_view *v, int x, int row) {
    const int action = v->action;
    quad sums[3] = {0}, scene_sums[3] = {0}, unlit = QUAD(0), channels[4][3], scenes[4][3], medians[4];
    prefetch_maps(v, 1 << MEANS | 1 << LIGHT_SUMS | 1 << HELD_FRAMES, x, row);
    /* All loads come first, since a GPU would keep each behind the stores before it. */
    UNROLL
    for (int i = 0; i < 4; i++) {
        load_colors(v, PREDICTED, x, 4 * row + i, scenes[i]);
        medians[i] = load_plane(v, plane_of(v, MEDIAN), x, 4 * row + i);
    }
    const quad held = load_map(v, HELD_FRAMES, x, row);
    load_frame(v, x - v->dx, 4 * row - v->dy, channels);
    const quad columns = columns_in_view(v, x);
    UNROLL
    for (int i = 0; i < 4; i++) {
        const int y = 4 * row + i;
        const quad seen = own_in_view(v, columns, y);
        quad current[3], *scene = scenes[i];
        prefetch_quarter(v, plane_of(v, CURRENT), v->colors + 1, x, row, i);
        prefetch_quarter(v, plane_of(v, PREDICTED), v->colors, x, row, i);
        to_model_colors(channels[i], v->colors, current);
        if (action == RELIGHT || action == RECOLOUR)
            relight_scene(v, x, y, channels[i], current, scene);
        UNROLL
        for (int c = 0; c < 3; c++) {
            current[c] = quad_select(seen, current[c], scene[c]);
            scene[c] = action == RELEARN ? current[c] : scene[c];
            sums[c] += quad_sum(current[c] & seen);
            scene_sums[c] += quad_sum(scene[c] & seen);
        }
        if (is_rebased(action))
            store_colors(v, MEDIAN, x, y, scene);
        unlit += quad_sum((is_rebased(action) ? scene[0] : medians[i]) & seen);
        store_colors(v, CURRENT, x, y, current);
    }
    const quad apart = words_absdiff(sums[0], scene_sums[0]) + words_absdiff(sums[1], scene_sums[1]) +
                       words_absdiff(sums[2], scene_sums[2]);
    const quad tolerance =
        quad_select(quad_where(held != 0), QUAD_WORDS(HELD_LIGHT_TOLERANCE), QUAD_WORDS(LIGHT_TOLERANCE));
    const quad is_background = quad_where(apart < (scene_sums[0] + 16U * LIGHT_OFFSET) * tolerance >> 7);
    store_map(v, LIGHT_SUMS, x, row, is_background & (sums[0] | unlit << 16));
    store_map(v, MEANS, x, row, pack_means(sums));
}

/* The sum of a map over the eight rows around a strip. */
INLINE quad sum_down_strip(const adaptive_view *v, int map, int x, int strip) {
    quad sum = QUAD(0);
    UNROLL
    for (int row = 4 * strip - 4; row < 4 * strip + 4; row++)
        sum += load_map(v, map, x, row);
    return sum;
}

/* From those of LIGHT_SUMS and OUTLINE_VOTES in the nine columns around x. */
INLINE void pool_columns(const adaptive_view *v, int x, int strip, const quad *light_sums, const quad *vote_sums) {
    const adaptive_job *job = v->job;
    quad light = QUAD(0), unlit = QUAD(0), votes = QUAD(0);
    UNROLL
    for (int i = 0; i < 9; i++) {
        const u32 weight = (u32)TP_MIN(1 + i, 9 - i);
        light += (light_sums[i] & 0xffff) * weight;
        unlit += (light_sums[i] >> 16) * weight;
        votes += vote_sums[i];
    }
    const quad own = load_map(v, GAIN + !job->parity, x, strip);
    quad around = QUAD(0), support = QUAD(0);
    UNROLL
    for (int i = 0; i < 4; i++) {
        const int dx = i == 0 ? -16 : i == 1 ? 16 : 0, dy = i == 2 ? -1 : i == 3 ? 1 : 0;
        const quad gain = load_map(v, GAIN + !job->parity, x + dx, strip + dy);
        around += quad_select(quad_where(gain != 0), gain, own);
        support = words_max(support, load_map(v, SUPPORT + !job->parity, x + dx, strip + dy));
    }
    around = (is_rebased(v->action) ? QUAD_WORDS(4 * UNIT_GAIN) : around) * v->state->drift / (u32)UNIT_GAIN;
    const quad weight = unlit + 4U * GAIN_PRIOR;
    const quad gain = (light * (u32)UNIT_GAIN + around * (u32)GAIN_PRIOR + weight / 2) / weight;
    const quad is_inside = quad_where((quad)LANE_NUMBERS * 4 + (u32)x < (u32)job->width);
    const quad is_held =
        quad_where((load_map(v, HELD_FRAMES, x, 4 * strip - 1) | load_map(v, HELD_FRAMES, x, 4 * strip)) != 0);
    store_map(v, GAIN + job->parity, x, strip,
              is_inside & words_min(words_max(gain, QUAD_WORDS(LEAST_GAIN)), QUAD_WORDS(MOST_GAIN)));
    store_map(v, SUPPORT + job->parity, x, strip,
              is_held & words_max(support * (u32)SUPPORT_SHARE >> 4, words_sub(votes >> 16, votes & 0xffff)));
    store_map(v, STRIP_VOTES, x, strip, votes);
}

/* A CPU sums each column only once: see adaptive_simd.c. */
INLINE void pool_strips(const adaptive_view *v, int x, int strip) {
    quad light_sums[9], vote_sums[9];
    UNROLL
    for (int i = 0; i < 9; i++) {
        light_sums[i] = sum_down_strip(v, LIGHT_SUMS, x + 4 * (i - 4), strip);
        vote_sums[i] = sum_down_strip(v, OUTLINE_VOTES, x + 4 * (i - 4), strip);
    }
    pool_columns(v, x, strip, light_sums, vote_sums);
}

/* In 128ths. */
INLINE quad gain_at(const adaptive_view *v, int x, int row) {
    const u32 lower = 2 * (row % 4) + 1;
    const int map = GAIN + v->job->parity;
    return (load_map(v, map, x, row / 4) * (8 - lower) + load_map(v, map, x, row / 4 + 1) * lower + 32) >> 6;
}

/* Colours move away from 128. Below it, complements turn the sum into a difference. */
INLINE void apply_gain(const adaptive_view *v, const quad *values, quad gain, quad *lit) {
    lit[0] = quad_times(values[0], gain, 64, 7);
    UNROLL
    for (int c = 1; c < 3; c++) {
        const quad is_below = quad_below(values[c], QUAD(128));
        const quad size = quad_times(quad_absdiff(values[c], QUAD(128)), gain, 64, 7);
        lit[c] = c < v->colors ? quad_add(size, QUAD(128) ^ is_below) ^ is_below : QUAD(128);
    }
}

#endif
