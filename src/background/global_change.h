/* Estimates camera shake and changes of light, from probe points that are drawn anew for each frame. Differences are
 * capped, so objects count for little. */
#ifndef TP_GLOBAL_CHANGE_H
#define TP_GLOBAL_CHANGE_H

#include "background/adaptive.h"

enum {
    SHIFT_CAP = 24,
    UNFIT_COST = PROBE_POINTS * SHIFT_CAP * 5 / 8,
    LIGHT_CAP = 32,
    /* Frames unlike the scene are skipped this often, as for a flash. It is learnt anew once as many have stood still.
     */
    MOST_SKIPPED_FRAMES = 3,
    MOST_COVERED_FRAMES = 100,
    SETTLED_CHANGE = 8,
};

typedef struct probe_point {
    int x, y;
} probe_point;

/* In the frame, and so far from its edges that any shift stays in the model. They run from top to bottom. */
INLINE probe_point draw_point(const adaptive_job *job, int index) {
    const u32 random = tp_mix(job->key + index), down = ((u32)index << 16 | random >> 16) / PROBE_POINTS;
    const probe_point point = {job->reach + (int)((random & 0xffff) * (u32)(job->width - 2 * job->reach) >> 16),
                               job->reach + (int)(down * (u32)(job->height - 2 * job->reach) >> 16)};
    return point;
}

INLINE void frame_colors(const adaptive_view *v, probe_point point, int *values) {
    GLOBAL const u8 *pixel = v->frame + point.y * v->job->frame.stride + point.x * v->job->channels;
    const int step = v->colors > 1, first = pixel[0], green = pixel[step], third = pixel[2 * step];
    values[0] = (((first + third + 1) >> 1) + green + 1) >> 1;
    values[1] = (first + 256 - green) >> 1;
    values[2] = (third + 256 - green) >> 1;
}

/* The least of these is the best shift. No shift is preferred, by so much that a small object cannot outweigh it. Where
 * none fits, as when the light has changed, the last one stays. */
INLINE u32 shift_rank(const adaptive_view *v, int column, int row) {
    const int reach = v->job->reach;
    const u32 cost = v->state->costs[row][column];
    const u32 biased = column == reach && row == reach ? cost - cost / 16 : cost + PROBE_POINTS / 2;
    const bool is_last = column == reach + v->dx && row == reach + v->dy;
    const u32 rank = (is_last ? TP_MIN(biased, (u32)UNFIT_COST) : biased) << 12 | row << 6 | column;
    return rank | (TP_MAX(column, row) < 2 * reach ? 0 : ~0U);
}

INLINE probe_point shift_of(const adaptive_job *job, u32 rank) {
    const probe_point shift = {job->reach ? (int)(rank & 63) - job->reach : 0,
                               job->reach ? (int)(rank >> 6 & 63) - job->reach : 0};
    return shift;
}

typedef struct light_sample {
    s32 before[3][LIGHT_POINTS], now[3][LIGHT_POINTS];
    s32 last[LIGHT_POINTS];  /* The last frame's brightness. */
    s32 slack[LIGHT_POINTS]; /* The error that the point's own spread explains. */
} light_sample;

/* Sums over the points. */
typedef struct light_totals {
    u32 unchanged_cost;
    u32 change;      /* From the last frame. */
    u32 now, before; /* The brightness of those that show the background. */
} light_totals;

INLINE s32 distance_of(s32 a, s32 b) { return a > b ? a - b : b - a; }

INLINE void sample_light(const adaptive_view *v, probe_point shift, int index, LOCAL light_sample *sample) {
    const probe_point point = draw_point(v->job, index * (PROBE_POINTS / LIGHT_POINTS) + index % 4);
    int now[3];
    frame_colors(v, point, now);
    UNROLL
    for (int c = 0; c < 3; c++) {
        sample->now[c][index] = now[c];
        sample->before[c][index] =
            c < v->colors ? *plane_at(v, plane_of(v, PREDICTED) + c, point.x + shift.x, point.y + shift.y) : 128;
    }
    const int x = point.x + shift.x, y = point.y + shift.y;
    s32 slack = 0;
    UNROLL
    for (int c = 0; c < 3; c++)
        if (c < v->colors)
            slack +=
                (*plane_at(v, plane_of(v, ABOVE) + c, x, y) + *plane_at(v, plane_of(v, BELOW) + c, x, y)) * (c ? 2 : 1);
    sample->slack[index] = slack >> 2;
    sample->last[index] = *plane_at(v, plane_of(v, CURRENT), x, y);
}

INLINE s32 relit(s32 value, s32 gain, s32 offset) { return TP_CLAMP((value * gain + offset) >> 8, 0, 255); }

INLINE light_change no_change(void) {
    const light_change change = {KEEP, {256, 256, 256}, {0, 128, 128}};
    return change;
}

/* Hypothesis 0 is no change. The others fit one or two points, in the ways that lamps and cameras change a picture. */
INLINE light_change light_hypothesis(LOCAL const light_sample *sample, int index) {
    enum { ADDED, MULTIPLIED, STRETCHED, ONLY_BRIGHTNESS, TO_GRAY, FROM_GRAY, KINDS };
    const int kind = index % KINDS, other = (index + 97) % LIGHT_POINTS;
    const s32 before = sample->before[0][index], now = sample->now[0][index];
    const s32 run = before - (kind == MULTIPLIED ? 0 : sample->before[0][other]);
    const s32 rise = now - (kind == MULTIPLIED ? 0 : sample->now[0][other]);
    /* More light does not flatten a picture, though that would fit one that is mostly too bright to measure. */
    const s32 least_gain = now > before ? 160 : 48;
    /* Not in a branch, on which PoCL 6.0's compiler aborts. */
    const s32 slope = 256 * rise / (run + !run), gain = kind == ADDED || !run ? 256 : TP_CLAMP(slope, least_gain, 2048);
    light_change change;
    change.action = !index ? KEEP : kind == FROM_GRAY ? RECOLOUR : RELIGHT;
    change.gains[0] = gain;
    change.offsets[0] = index ? 256 * now - gain * before + 128 : 0;
    for (int c = 1; c < 3; c++) {
        change.gains[c] = kind == TO_GRAY ? 0 : kind == ONLY_BRIGHTNESS || kind == FROM_GRAY ? 256 : gain;
        /* Every other one keeps gray as it is, and the rest follow a change of white. */
        const bool tints = index / KINDS % 2;
        change.offsets[c] = 128 + (tints ? 256 * sample->now[c][index] - change.gains[c] * sample->before[c][index]
                                         : 128 * (256 - change.gains[c]));
    }
    return change;
}

/* Over points first..end-1. New colours cost nothing where there were none before. */
INLINE u32 light_cost(LOCAL const light_sample *sample, light_change change, int first, int end) {
    u32 cost = 0;
    for (int i = first; i < end; i++) {
        s32 errors[3];
        UNROLL
        for (int c = 0; c < 3; c++)
            errors[c] =
                c && change.action == RECOLOUR
                    ? 2 * distance_of(sample->before[c][i], 128)
                    : distance_of(relit(sample->before[c][i], change.gains[c], change.offsets[c]), sample->now[c][i]);
        cost += (u32)TP_CLAMP(errors[0] + 2 * (errors[1] + errors[2]) - sample->slack[i], 0, LIGHT_CAP);
    }
    return cost;
}

INLINE light_totals point_totals(LOCAL const light_sample *sample, int index) {
    const s32 now = sample->now[0][index], before = sample->before[0][index], last = sample->last[index];
    const bool is_background = 8 * distance_of(now, before) < before + LIGHT_OFFSET;
    const light_totals totals = {light_cost(sample, no_change(), index, index + 1),
                                 (u32)TP_MIN(distance_of(now, last), LIGHT_CAP), is_background ? (u32)now : 0,
                                 is_background ? (u32)before : 0};
    return totals;
}

INLINE bool may_be_relit(u32 unchanged_cost) { return unchanged_cost > 5 * LIGHT_POINTS; }

/* The least of these is the best hypothesis. */
INLINE u32 light_rank(LOCAL const light_sample *sample, int index) {
    const light_change change = light_hypothesis(sample, index);
    return (light_cost(sample, change, 0, LIGHT_POINTS) + (change.action == RECOLOUR ? 2 * LIGHT_POINTS : 0)) << 8 |
           index;
}

/* A blank scene, as of a camera that is starting up, can be lit to any one colour, but not to a picture. */
INLINE bool was_blank(LOCAL const light_sample *sample) {
    s32 before = 0, now = 0;
    for (int i = 0; i < LIGHT_POINTS / 2; i++) {
        before += distance_of(sample->before[0][i], sample->before[0][i + LIGHT_POINTS / 2]);
        now += distance_of(sample->now[0][i], sample->now[0][i + LIGHT_POINTS / 2]);
    }
    return before < 2 * LIGHT_POINTS && now > 2 * before + 4 * LIGHT_POINTS;
}

INLINE void choose_action(const adaptive_view *v, LOCAL const light_sample *sample, probe_point shift,
                          light_totals totals, u32 best_rank) {
    GLOBAL adaptive_state *state = v->state;
    const u32 best_cost = best_rank >> 8, unchanged_cost = totals.unchanged_cost;
    const bool is_relit = best_cost + 3 * LIGHT_POINTS < unchanged_cost && 3 * best_cost < 2 * unchanged_cost;
    const bool is_mismatched =
        (is_relit ? best_cost : unchanged_cost) > LIGHT_POINTS * LIGHT_CAP * 2 / 3 || (is_relit && was_blank(sample));
    light_change change = is_relit ? light_hypothesis(sample, best_rank & 255) : no_change();
    const int mismatched_frames = is_mismatched ? state->mismatched_frames + 1 : 0;
    state->settled_frames =
        is_mismatched && totals.change < SETTLED_CHANGE * LIGHT_POINTS ? state->settled_frames + 1 : 0;
    if (v->job->is_first || state->settled_frames >= MOST_SKIPPED_FRAMES || mismatched_frames > MOST_COVERED_FRAMES)
        change.action = RELEARN;
    else if (is_mismatched)
        change.action = mismatched_frames > MOST_SKIPPED_FRAMES ? COVERED : SKIP;
    if (change.action == KEEP && v->age % REBASE_FRAMES == REBASE_FRAMES - 1)
        change.action = REBASE;
    const bool relearns = change.action == RELEARN;
    state->light = change;
    const u32 now = totals.now + UNIT_GAIN, before = totals.before + UNIT_GAIN;
    state->drift = change.action > REBASE ? UNIT_GAIN : (UNIT_GAIN * now + before / 2) / before;
    state->mismatched_frames = relearns ? 0 : mismatched_frames;
    state->age = relearns ? 0 : TP_MIN(v->age + 1, 1 << 30);
    state->dx = relearns ? 0 : shift.x;
    state->dy = relearns ? 0 : shift.y;
}

#ifdef TP_HOST
INLINE void plan_on_host(const adaptive_job *job) {
    const adaptive_view v = view_on_host(job);
    u32 best = UINT32_MAX;
    for (int row = 0; row < 2 * job->reach; row++)
        for (int column = 0; column < 2 * job->reach; column++)
            best = TP_MIN(best, shift_rank(&v, column, row));
    const probe_point shift = shift_of(job, best);
    light_sample sample;
    light_totals totals = {0};
    for (int i = 0; i < LIGHT_POINTS; i++)
        sample_light(&v, shift, i, &sample);
    for (int i = 0; i < LIGHT_POINTS; i++) {
        const light_totals point = point_totals(&sample, i);
        totals = (light_totals){totals.unchanged_cost + point.unchanged_cost, totals.change + point.change,
                                totals.now + point.now, totals.before + point.before};
    }
    const u32 unchanged = totals.unchanged_cost;
    best = unchanged << 8;
    for (int i = 1; i < LIGHT_HYPOTHESES && may_be_relit(unchanged); i++) {
        const u32 rank = light_rank(&sample, i);
        best = TP_MIN(best, rank);
    }
    choose_action(&v, &sample, shift, totals, best);
}
#endif

#endif
