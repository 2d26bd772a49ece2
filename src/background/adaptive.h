/* The adaptive model: its job and its memory. A frame goes through
 *
 *   global_change.h  how the camera has moved, and how the light has changed, from a sample of points
 *   evidence.h       how far each pixel is from its samples, and from that and its surroundings, a mask
 *   clean-up         tripod_clean_mask
 *   learning.h       which foreground is a ghost; new samples and radii for the background
 *
 * The model stays where the first frame was, and frames are shifted onto it. Colour is held as brightness and two
 * differences, since light, water and leaves mostly vary in the first. */
#ifndef TP_ADAPTIVE_H
#define TP_ADAPTIVE_H

#include "core/random.h"
#include "device/job.h"
#include "device/quads.h"

enum { USUAL_RADIUS = 20, CLOSE_RADIUS = 3 };
enum { PROBE_POINTS = 1024, MOST_REACH = 32, LIGHT_POINTS = TP_BLOCK, LIGHT_HYPOTHESES = TP_BLOCK };
enum { GPU_POINTS = 32 /* The probe points that one block takes. */ };

/* What is to become of the model in this frame. */
enum { KEEP, RELIGHT, RECOLOUR /* From gray, with the frame's colours. */, SKIP, RELEARN };

/* A value v becomes (v * gain + offset) >> 8. */
typedef struct light_change {
    s32 action, gains[3], offsets[3];
} light_change;

typedef struct adaptive_state {
    s32 dx, dy;                 /* From the frame to the model. */
    s32 age, mismatched_frames; /* Frames since the scene was learnt, and frames in a row that did not match it. */
    light_change light;
    u32 costs[2 * MOST_REACH][2 * MOST_REACH]; /* Of each shift. */
} adaptive_state;

typedef struct adaptive_job {
    tp_plane model; /* The state, then the maps, then the planes. All rows have its stride. */
    tp_plane frame, mask;
    int width, height, channels;
    int samples, radius, hold_frames;
    int update_chance; /* In 256ths, for a pixel of a row that learns. */
    int reach;         /* Of the search for a shift, each way. */
    int is_first;
    u32 key;
    /* In LINE_BYTES, in which any place in a model fits 32 bits. That halves a GPU's arithmetic. */
    u32 row_lines, map_lines, plane_lines, first_map, first_plane;
} adaptive_job;

/* A map has a word for each block of 4x4 pixels, and a plane a byte for each pixel. Both have margins of zeros. */
enum { SUMS, TEXTURE_VOTES, GHOST_VOTES, GHOST_FRAMES, HELD_FRAMES, HAS_JUMPED, ABSORBED, MAPS };
enum { EVIDENCE, RAW_MASK, CLEAN_MASK, NOISE /* Of brightness, then of colour. */, CURRENT = NOISE + 2 };
enum { JUMPED = 1 /* The bit of evidence that says that the pixel is unlike the last frame's too. */ };
enum { LINE_BYTES = 64, MARGIN_ROWS = 4, STATE_BYTES = TP_ROUND_UP(sizeof(adaptive_state), 256) };

typedef struct adaptive_view {
    const adaptive_job *job;
    GLOBAL adaptive_state *state;
    GLOBAL u8 *model, *frame, *mask;
    s64 stride;
    int colors;
} adaptive_view;

INLINE int block_rows(const adaptive_job *job) { return TP_CEIL_DIV(job->height, 4); }

INLINE int colors_of(const adaptive_job *job) { return job->channels == 1 ? 1 : 3; }

INLINE s64 plane_offset(const adaptive_job *job, int plane, int y) {
    return (s64)(job->first_plane + (u32)plane * job->plane_lines + (u32)y * job->row_lines) * LINE_BYTES;
}

INLINE adaptive_view view_model(const adaptive_job *job, GLOBAL u8 *model, GLOBAL u8 *frame, GLOBAL u8 *mask) {
    adaptive_view v;
    v.job = job;
    v.state = (GLOBAL adaptive_state *)model;
    v.stride = job->model.stride;
    v.model = model;
    v.frame = frame;
    v.mask = mask;
    v.colors = colors_of(job);
    return v;
}

/* The median of the background, which follows it slowly, is sample 0. */
enum { LAST_FRAME = -1 /* Until CURRENT is overwritten. */ };
INLINE int sample_plane(const adaptive_view *v, int sample) { return CURRENT + (1 + sample) * v->colors; }

/* x is in pixels for both. */
INLINE GLOBAL u8 *map_at(const adaptive_view *v, int map, int x, int row) {
    const adaptive_job *job = v->job;
    return v->model + x + (s64)(job->first_map + (u32)map * job->map_lines + (u32)row * job->row_lines) * LINE_BYTES;
}
INLINE GLOBAL u8 *plane_at(const adaptive_view *v, int plane, int x, int y) {
    return v->model + x + plane_offset(v->job, plane, y);
}
INLINE quad load_plane(const adaptive_view *v, int plane, int x, int y) { return quad_load(plane_at(v, plane, x, y)); }

/* Gray has no colour, so its differences are 0. */
INLINE void load_colors(const adaptive_view *v, int plane, int x, int y, quad *values) {
    UNROLL
    for (int c = 0; c < 3; c++)
        values[c] = c < v->colors ? load_plane(v, plane + c, x, y) : QUAD(128);
}

INLINE void store_colors(const adaptive_view *v, int plane, int x, int y, quad where, const quad *values) {
    UNROLL
    for (int c = 0; c < 3; c++)
        if (c < v->colors)
            quad_store(plane_at(v, plane + c, x, y), quad_select(where, values[c], load_plane(v, plane + c, x, y)));
}

/* A number of levels that is right for the usual radius, for the job's. */
INLINE quad by_radius(const adaptive_view *v, int levels) {
    return QUAD(TP_MIN(v->job->radius * levels / USUAL_RADIUS, 255));
}

INLINE quad color_distance(const quad *a, const quad *b) {
    return quad_add(quad_absdiff(a[1], b[1]), quad_absdiff(a[2], b[2]));
}

INLINE void to_model_colors(const quad *channels, int colors, quad *values) {
    values[0] = colors == 1 ? channels[0] : quad_mean(quad_mean(channels[0], channels[2]), channels[1]);
    values[1] = colors == 1 ? QUAD(128) : quad_mean(channels[0], ~channels[1]);
    values[2] = colors == 1 ? QUAD(128) : quad_mean(channels[2], ~channels[1]);
}

/* Which pixels of the model from (x, y) does the frame show? */
INLINE quad row_in_view(const adaptive_view *v, int y) {
    return QUAD_WORDS(-(TP_MAX((u32)(y - v->state->dy), (u32)y) < (u32)v->job->height));
}

INLINE quad columns_in_view(const adaptive_view *v, int x) {
    const int dx = v->state->dx;
    const int first = TP_MAX(dx, 0) - x, end = v->job->width + TP_MIN(dx, 0) - x;
    if (first <= 0 && end >= 4 * LANES)
        return QUAD(255);
    const quad places = (quad)LANE_NUMBERS * 0x04040404U + 0x03020100U;
    return quad_below(places, QUAD(TP_CLAMP(end, 0, 255))) & ~quad_below(places, QUAD(TP_CLAMP(first, 0, 255)));
}

INLINE quad in_view(const adaptive_view *v, int x, int y) { return row_in_view(v, y) & columns_in_view(v, x); }

/* The sum of a map over the blocks up to `reach` away. */
INLINE quad sum_around(const adaptive_view *v, int map, int x, int row, int reach) {
    quad sum = QUAD(0);
    UNROLL
    for (int dy = -reach; dy <= reach; dy++) {
        UNROLL
        for (int dx = -reach; dx <= reach; dx++)
            sum += quad_load(map_at(v, map, x + 4 * dx, row + dy));
    }
    return sum;
}

/* A word of a map of votes has those in favour in its low half, and those against in its high half. */
INLINE quad count_votes(quad in_favour, quad against) { return quad_sum(in_favour) | quad_sum(against) << 16; }

/* Each stage does the pixels, or the blocks, from x in one row. */
#define ADAPTIVE_PIXEL_STAGES(X) X(measure_evidence) X(draw_scene)
#define ADAPTIVE_BLOCK_STAGES(X) X(sum_blocks) X(decide_blocks) X(vote_on_ghosts)

#ifdef TP_HOST
#include "device/context.h"

#define DECLARE_STAGE(name) tp_cpu_kernel TP_CPU_VERSIONS(tp_##name);
ADAPTIVE_PIXEL_STAGES(DECLARE_STAGE)
ADAPTIVE_BLOCK_STAGES(DECLARE_STAGE)
DECLARE_STAGE(learn_blocks)
/* The items of the first are rows of shifts; the second has one. */
tp_cpu_kernel TP_CPU_VERSIONS(tp_cost_shifts), TP_CPU_VERSIONS(tp_plan_frame);
extern const tp_gpu_program tp_adaptive_gpu;

INLINE adaptive_view view_on_host(const adaptive_job *job) {
    return view_model(job, tp_row(&job->model, 0), tp_row(&job->frame, 0), tp_row(&job->mask, 0));
}

#define DEFINE_STAGE(function, name)                                    \
    void function(const void *arg, s64 begin, s64 end, void *scratch) { \
        const adaptive_job job = *(const adaptive_job *)arg;            \
        const adaptive_view v = view_on_host(&job);                     \
        for (int y = (int)begin; y < end; y++)                          \
            for (int x = 0; x < job.width; x += 4 * LANES)              \
                name(&v, x, y);                                         \
    }
#endif

#endif
