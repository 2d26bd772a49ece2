/* The adaptive model: its job and its memory. adaptive_ref.c is its definition, and is the file to read first. The
 * tuned stages, which SIMD and the GPUs share, are in
 *
 *   global_change.h  how the camera has moved and the whole picture's light has changed, from a sample of points
 *   lighting.h       the frame in the model's place and colours, and the light on each part of it
 *   evidence.h       how far each pixel is from the predicted scene
 *   decision.h       from that and its surroundings, a mask, which tripod_clean_mask then cleans
 *   outlines.h       whether the mask's outline is an object's or a ghost's
 *   learning.h       which foreground becomes background, and what the background learns
 *   rare_rows.h      how those stages do the work that few blocks need
 *
 * The model stays where the first frame was, and frames are shifted onto it. Colour is held as brightness and two
 * differences, since light, water and leaves mostly vary in the first. */
#ifndef TP_ADAPTIVE_H
#define TP_ADAPTIVE_H

#include "background/adaptive_constants.h"
#include "background/flags.h"
#include "core/random.h"
#include "device/job.h"
#include "device/quads.h"

enum { PROBE_POINTS = 1024, MOST_REACH = 32, LIGHT_POINTS = TP_BLOCK, LIGHT_HYPOTHESES = TP_BLOCK };
enum { GPU_POINTS = 32 /* The probe points that one block takes. */ };

/* What is to become of the model in this frame. */
enum {
    KEEP,
    COVERED,  /* Most of the picture is hidden by something that moves, so nothing is learnt. */
    REBASE,   /* The predicted scene becomes the median, and the gains start again from 1. So it is for the next two. */
    RELIGHT,  /* With a change of the whole picture's light. */
    RECOLOUR, /* The same from gray, with the frame's colours. */
    SKIP,
    RELEARN
};

/* A value v becomes (v * gain + offset) >> 8. */
typedef struct light_change {
    s32 action, gains[3], offsets[3];
} light_change;

typedef struct adaptive_state {
    s32 dx, dy;            /* From the frame to the model. */
    s32 age;               /* Frames since the scene was learnt. */
    s32 mismatched_frames; /* In a row, that were unlike the scene. */
    s32 settled_frames;    /* Those of them, in a row, that were like the frame before. */
    light_change light;
    u32 drift; /* How much brighter the background is than a frame ago, in units of UNIT_GAIN. */
    u32 costs[2 * MOST_REACH][2 * MOST_REACH]; /* Of each shift. */
} adaptive_state;

typedef struct adaptive_job {
    tp_plane model; /* The state, then the maps, then the planes. All rows have its stride. */
    tp_plane frame, mask;
    int width, height, channels;
    int radius, hold_frames;
    int learning_period; /* A row learns once in so many frames. */
    int reach;           /* Of the search for a shift, each way. */
    int is_first, has_flags;
    int parity; /* Of the frame's number. */
    u32 key;
    /* In LINE_BYTES, in which any place in a model fits 32 bits. That halves a GPU's arithmetic. */
    u32 row_lines, map_lines, plane_lines, first_map, first_plane;
} adaptive_job;

/* A map has a word for each block of 4x4 pixels. Those from STRIP_VOTES on have a row for each strip, which is the
 * border between two runs of 16 rows of pixels. A word there sums up a window of 9x8 blocks around it. */
enum {
    MEANS,      /* The frame's three, in a byte each. */
    LIGHT_SUMS, /* If it shows the background: the frame's brightness, and in the high half the median's. */
    EVIDENCE_SUMS,
    TEXTURE_VOTES, /* Edges that the frame has kept, and in the high half those that it has changed. */
    SHADES,        /* Its pixels with evidence that could be shadow, and in the high half those with firm evidence. */
    POOLED,        /* The evidence of 3x3 blocks, and in the high half ONLY_LIGHT and LONG_SHADOW. */
    OUTLINE_VOTES, /* For a ghost, and in the high half for an object. */
    ANCHOR,        /* The means when it last changed, and in the top byte the gain then. */
    STILL_FRAMES,  /* Since then. */
    HELD_FRAMES,   /* In a row, in which it has had foreground. */
    AGE,           /* The frames in which its background has been seen. */
    FORMER,        /* The means of the background that was replaced, and in the top byte for how long they are kept. */
    CLUTTER,       /* The pooled evidence that it reaches without any object. */
    RESTLESSNESS,  /* How often evidence comes and goes there. */
    STRIP_VOTES,
    GAIN,               /* From the median to the frame. This frame's and the last one's take turns, by the parity. */
    SUPPORT = GAIN + 2, /* The votes for an object nearby, passed on through the foreground. Two again. */
    MAPS = SUPPORT + 2
};
enum { ONLY_LIGHT = 1 << 16, LONG_SHADOW = 1 << 17 };
/* A plane has a byte for each pixel, and a picture a plane for each colour. All have margins of zeros, as maps do. */
enum { EVIDENCE, RAW_MASK, CLEAN_MASK, FLAGGED_MASK = RAW_MASK, FIRST_PICTURE = CLEAN_MASK + 1 };
enum {
    CURRENT,
    MEDIAN,    /* Of the background, which it follows slowly. */
    PREDICTED, /* The median in this frame's light. */
    ABOVE,     /* The spreads: how far the background strays from that, each way. */
    BELOW,
    PICTURES
};
enum { LINE_BYTES = 64, MARGIN_ROWS = 8, STATE_BYTES = TP_ROUND_UP(sizeof(adaptive_state), 256) };

typedef struct adaptive_view {
    const adaptive_job *job;
    GLOBAL adaptive_state *state;
    GLOBAL u8 *model, *frame, *mask;
    s64 stride;
    int origin; /* The x that `model` points at. */
    int colors;
    bool is_in_view;         /* Set where the frame is known to show all of the stage's blocks, and is not skipped. */
    int dx, dy, action, age; /* The state's, which the compiler would read again after each store. */
} adaptive_view;

INLINE int block_rows(const adaptive_job *job) { return TP_CEIL_DIV(job->height, 4); }

INLINE int strip_rows(const adaptive_job *job) { return TP_CEIL_DIV(job->height, 16) + 1; }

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
    v.origin = 0;
    v.frame = frame;
    v.mask = mask;
    v.colors = colors_of(job);
    v.is_in_view = false;
    v.dx = v.state->dx;
    v.dy = v.state->dy;
    v.action = v.state->light.action;
    v.age = v.state->age;
    return v;
}

INLINE int plane_of(const adaptive_view *v, int picture) { return FIRST_PICTURE + picture * v->colors; }

/* x is in pixels for both. */
INLINE GLOBAL u8 *map_at(const adaptive_view *v, int map, int x, int row) {
    const adaptive_job *job = v->job;
    return v->model + (x - v->origin) +
           (s64)(job->first_map + (u32)map * job->map_lines + (u32)row * job->row_lines) * LINE_BYTES;
}
INLINE GLOBAL u8 *plane_at(const adaptive_view *v, int plane, int x, int y) {
    return v->model + (x - v->origin) + plane_offset(v->job, plane, y);
}
INLINE quad load_plane(const adaptive_view *v, int plane, int x, int y) { return quad_load(plane_at(v, plane, x, y)); }

/* x need not be a multiple of 4. */
INLINE quad load_shifted(const adaptive_view *v, int plane, int x, int y) {
#ifdef TP_VECTORS
    return load_plane(v, plane, x, y);
#else
    GLOBAL const u32 *words = (GLOBAL const u32 *)plane_at(v, plane, x & ~3, y);
    return (u32)(((u64)words[1] << 32 | words[0]) >> 8 * (x & 3));
#endif
}

INLINE quad load_map(const adaptive_view *v, int map, int x, int row) { return quad_load(map_at(v, map, x, row)); }
INLINE void store_map(const adaptive_view *v, int map, int x, int row, quad words) {
    quad_store(map_at(v, map, x, row), words);
}

/* The stages read more rows at once than a CPU's prefetcher follows, so they ask ahead for those of their next item. */
INLINE void prefetch_pixels(const adaptive_view *v, int first_plane, int planes, int x, int y) {
#ifdef TP_VECTORS
    UNROLL
    for (int plane = first_plane; plane < first_plane + planes; plane++)
        __builtin_prefetch(plane_at(v, plane, x, y), 0, 2);
#endif
}

/* Each step along a row of blocks takes its share of the next row, in the order of memory. Many requests at once would
 * stall it, so it may make a quarter of them with each row of pixels. */
INLINE void prefetch_quarter(const adaptive_view *v, int first_plane, int planes, int x, int row, int quarter) {
    enum { LINES = TP_CEIL_DIV(16 * LANES, LINE_BYTES) };
    UNROLL
    for (int i = quarter * planes * LINES / 4; i < (quarter + 1) * planes * LINES / 4; i++)
        prefetch_pixels(v, first_plane + i % planes, 1, 4 * x + i / planes * LINE_BYTES, 4 * row + 4);
}

INLINE void prefetch_blocks(const adaptive_view *v, int first_plane, int planes, int x, int row) {
    UNROLL
    for (int quarter = 0; quarter < 4; quarter++)
        prefetch_quarter(v, first_plane, planes, x, row, quarter);
}

/* `maps` is a set, with a bit for each. */
INLINE void prefetch_maps(const adaptive_view *v, u32 maps, int x, int row) {
#ifdef TP_VECTORS
    UNROLL
    for (int map = 0; map < STRIP_VOTES; map++)
        if (maps >> map & 1)
            __builtin_prefetch(map_at(v, map, x, row + 1), 0, 2);
#endif
}

/* Gray has no colour, so its differences are 0. */
INLINE void load_colors(const adaptive_view *v, int picture, int x, int y, quad *values) {
    UNROLL
    for (int c = 0; c < 3; c++)
        values[c] = c < v->colors ? load_plane(v, plane_of(v, picture) + c, x, y) : QUAD(128);
}

INLINE void store_colors(const adaptive_view *v, int picture, int x, int y, const quad *values) {
    UNROLL
    for (int c = 0; c < 3; c++)
        if (c < v->colors)
            quad_store(plane_at(v, plane_of(v, picture) + c, x, y), values[c]);
}

/* A number of levels that is right for the usual radius, for the job's. */
INLINE int by_radius(const adaptive_job *job, int levels) { return TP_MIN(job->radius * levels / USUAL_RADIUS, 255); }

/* For black. It grows by a level for each 32 of brightness. */
INLINE int least_radius(const adaptive_job *job) { return TP_MAX(by_radius(job, GRAY_RADIUS) - 128 / 32, 0); }

INLINE int evidence_gain(const adaptive_job *job) {
    return TP_CLAMP(EVIDENCE_GAIN * USUAL_RADIUS / job->radius, 1, 255);
}

INLINE bool is_rebased(int action) { return action >= REBASE && action != SKIP; }

/* Only every so many rows learn in a frame, which saves most of the traffic to memory. */
INLINE int learning_step(const adaptive_view *v) { return v->age < WARM_UP_FRAMES ? 1 : v->job->learning_period; }

INLINE int first_learning_row(const adaptive_view *v, int from) {
    return from + (int)(((v->job->key >> 1 | 1U << 30) - (u32)from) % (u32)learning_step(v));
}

/* One of the places that all of a row's pixels look at for what has swayed to them. `axis` is 0 for x and 1 for y. */
INLINE int sway_offset(const adaptive_job *job, int y, int attempt, int axis) {
    const u32 draw = tp_mix(job->key + 8191 * y + attempt / 3) >> 5 * (2 * (attempt % 3) + axis) & 31;
    return (int)((2 * draw + 1) * (2 * SWAY_REACH + 1) >> 6) - SWAY_REACH;
}

INLINE quad color_distance(const quad *a, const quad *b) {
    return quad_add(quad_absdiff(a[1], b[1]), quad_absdiff(a[2], b[2]));
}

INLINE quad total_distance(const quad *a, const quad *b) {
    return quad_add(quad_absdiff(a[0], b[0]), color_distance(a, b));
}

/* From the sums of a block's three colours. */
INLINE quad pack_means(const quad *sums) { return sums[0] >> 4 | sums[1] >> 4 << 8 | sums[2] >> 4 << 16; }

/* The sum of both spreads of brightness, over a block's first row. */
INLINE quad block_spread(const adaptive_view *v, int x, int row) {
    return quad_sum(load_plane(v, plane_of(v, ABOVE), x, 4 * row)) +
           quad_sum(load_plane(v, plane_of(v, BELOW), x, 4 * row));
}

INLINE void to_model_colors(const quad *channels, int colors, quad *values) {
    values[0] = colors == 1 ? channels[0] : quad_mean(quad_mean(channels[0], channels[2]), channels[1]);
    values[1] = colors == 1 ? QUAD(128) : quad_mean(channels[0], ~channels[1]);
    values[2] = colors == 1 ? QUAD(128) : quad_mean(channels[2], ~channels[1]);
}

/* Which pixels of the model from (x, y) does the frame show? */
INLINE quad row_in_view(const adaptive_view *v, int y) {
    return QUAD_WORDS(-(TP_MAX((u32)(y - v->dy), (u32)y) < (u32)v->job->height));
}

INLINE quad columns_in_view(const adaptive_view *v, int x) {
    const int first = TP_MAX(v->dx, 0) - x, end = v->job->width + TP_MIN(v->dx, 0) - x;
    if (first <= 0 && end >= 4 * LANES)
        return QUAD(255);
    const quad places = (quad)LANE_NUMBERS * 0x04040404U + 0x03020100U;
    return quad_below(places, QUAD(TP_CLAMP(end, 0, 255))) & ~quad_below(places, QUAD(TP_CLAMP(first, 0, 255)));
}

INLINE quad in_view(const adaptive_view *v, int x, int y) { return row_in_view(v, y) & columns_in_view(v, x); }

/* The same for one of the stage's own rows, from its columns_in_view. */
INLINE quad own_in_view(const adaptive_view *v, quad columns, int y) {
    return v->is_in_view ? QUAD(255) : columns & row_in_view(v, y);
}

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

/* Each stage does the blocks from x in one row of blocks or strips. */
#define ADAPTIVE_BLOCK_STAGES(X) X(align_blocks) X(measure_blocks) X(decide_blocks) X(vote_on_outlines) X(learn_blocks)

/* Back from the model's colours, into the job's frame. */
INLINE void draw_pixel(const adaptive_view *v, int x, int y) {
    const adaptive_job *job = v->job;
    const int scene = plane_of(v, PREDICTED);
    GLOBAL u8 *pixel = v->frame + y * job->frame.stride + x * job->channels;
    const int first = v->colors > 1 ? *plane_at(v, scene + 1, x, y) - 128 : 0;
    const int third = v->colors > 1 ? *plane_at(v, scene + 2, x, y) - 128 : 0;
    const int green = *plane_at(v, scene, x, y) - ((first + third + 1) >> 1);
    const int values[] = {green + 2 * first, green, green + 2 * third, 255};
    UNROLL
    for (int c = 0; c < 4; c++)
        if (c < job->channels)
            pixel[c] = (u8)TP_CLAMP(values[c], 0, 255);
}

#ifdef TP_HOST
#include "device/context.h"

#define DECLARE_STAGE(name) tp_cpu_kernel TP_CPU_VERSIONS(tp_##name);
ADAPTIVE_BLOCK_STAGES(DECLARE_STAGE)
DECLARE_STAGE(pool_strips)
/* The items of the first are rows of shifts; the second has one. */
tp_cpu_kernel TP_CPU_VERSIONS(tp_cost_shifts), TP_CPU_VERSIONS(tp_plan_frame);
extern const tp_gpu_program tp_adaptive_gpu;

INLINE adaptive_view view_on_host(const adaptive_job *job) {
    return view_model(job, tp_row(&job->model, 0), tp_row(&job->frame, 0), tp_row(&job->mask, 0));
}
#endif

#endif
