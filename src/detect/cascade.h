/* The search over one picture's windows.
 *
 * Each octave of the picture has its own channels. The eight scales within one read the integrals between their
 * cells, which rescales every feature at once, and to a fraction of a cell. A tile is some windows of one scale. Its
 * resampled sums have the same layout at any scale, so a feature is four fixed offsets from its window. */
#ifndef TP_CASCADE_H
#define TP_CASCADE_H

#include "detect/channels.h"

enum {
    TILE_COLUMNS = 64, /* Windows. */
    TILE_ROWS = 128,
    PLACE_BITS = 12, /* Fraction bits of a place among an octave's cells. */
    BOX_BITS = 2,    /* And of one among the picture's pixels. */
    SUM_SLACK = 4,   /* Rounding leaves a sum less than this too low, which must not wrap. */
};

typedef struct cascade_node {
    s32 corner, across, down; /* In sums. */
    u32 threshold;
} cascade_node;

/* The root, its child for sums below the threshold, and the other child. */
typedef struct __attribute__((aligned(16))) cascade_tree {
    cascade_node nodes[3];
    s16 leaves[4];
    s32 reject; /* A window ends here unless its score is above this. */
} cascade_tree;

/* A tile along one direction. */
typedef struct tile_axis {
    s32 start;         /* The place of its first window's edge. */
    s32 count;         /* Windows. */
    s32 window;        /* The length of one, in sums. */
    s32 inset, object; /* Where the object starts in it, and its length, as places. */
    s32 cells;         /* In the octave. */
} tile_axis;

typedef struct cascade_tile {
    tile_axis x, y;
    s32 step; /* From one window, or sum, to the next. */
    s32 octave;
    s32 first_tree, trees;
} cascade_tile;

/* A window that is alive. Its box is filled in when it has passed every tree. */
typedef struct cascade_hit {
    s32 score, tile, window; /* A tile's windows count along its rows of TILE_COLUMNS. */
    s32 sides[4];            /* Left, top, right and bottom. */
    s32 margin;              /* Over the last rejection threshold. */
} cascade_hit;

typedef struct cascade_counts {
    s32 queued[2], hits, kept;
    s32 unused[4]; /* It takes the room of a hit. */
} cascade_counts;

typedef struct cascade_job {
    tp_plane tiles, trees, mask;
    tp_plane hits;      /* Unordered. */
    tp_plane kept;      /* The counts, then the hits that stay, best first. */
    tp_plane sums;      /* Of the tiles' octave. */
    tp_plane resampled; /* GPU: a row for each tile of a batch, which starts with the range of rows to search. */
    tp_plane queue;     /* GPU: a row of the windows that passed each of the first two stages. */
    int width, height;  /* Of the picture. */
    int mask_width, mask_height; /* 0 without a mask. */
    int cell;
    int pitch, sum_bytes; /* A row of a tile has `pitch` sums for each channel in turn. They wrap. */
    float per_pitch;
    int tile_rows; /* The most rows of sums in a tile. */
    int batch_start, first_tile, tile_count;
    int capacity; /* Of `hits`. Those past it are only counted. */
    int overlap;  /* In 1024ths. */
} cascade_job;

/* A place as a cell, whole cells beyond it, and 256ths of one. Past the picture's edge, the last cell repeats. */
typedef struct cascade_tap {
    s32 cell, beyond, fraction;
} cascade_tap;

INLINE cascade_tap tap_at(s32 place, s32 cells) {
    cascade_tap tap;
    tap.cell = TP_CLAMP(place >> PLACE_BITS, 0, cells - 1);
    tap.beyond = (place >> PLACE_BITS) - tap.cell;
    tap.fraction = place >> (PLACE_BITS - 8) & 255;
    return tap;
}

INLINE u32 sum_between(u32 first, u32 second, cascade_tap tap) {
    return first + (second - first) * (u32)tap.beyond + (u32)((s32)((second - first) * (u32)tap.fraction) >> 8);
}

INLINE u32 resampled_sum(GLOBAL const u8 *plane, s64 stride, cascade_tap x, cascade_tap y) {
    GLOBAL const u32 *above = (GLOBAL const u32 *)(plane + y.cell * stride) + x.cell;
    GLOBAL const u32 *below = (GLOBAL const u32 *)((GLOBAL const u8 *)above + stride);
    return sum_between(sum_between(above[0], below[0], y), sum_between(above[1], below[1], y), x);
}

/* Makes one column of one row of a tile's sums. */
INLINE void resample_at(const cascade_job *job, const cascade_tile *tile, GLOBAL const u8 *sums, GLOBAL u8 *resampled,
                        int column, int row) {
    const cascade_tap x = tap_at(tile->x.start + column * tile->step, tile->x.cells);
    const cascade_tap y = tap_at(tile->y.start + row * tile->step, tile->y.cells);
    u32 values[CHANNELS];
    UNROLL
    for (int c = 0; c < CHANNELS; c++)
        values[c] = resampled_sum(sums + c * (tile->y.cells + 1) * job->sums.stride, job->sums.stride, x, y);
    UNROLL
    for (int c = 0; c < CHANNELS; c++) {
        const int at = (row * CHANNELS + c) * job->pitch + column;
        if (job->sum_bytes == 2)
            ((GLOBAL u16 *)resampled)[at] = (u16)values[c];
        else
            ((GLOBAL u32 *)resampled)[at] = values[c];
    }
}

INLINE GLOBAL const u8 *window_sums(const cascade_job *job, GLOBAL const u8 *resampled, int window) {
    return resampled + (window / TILE_COLUMNS * CHANNELS * job->pitch + window % TILE_COLUMNS) * job->sum_bytes;
}

#define NARROW_NODE_PASSES(node, top, bottom) \
    ((u16)(bottom[node.across] - bottom[0] - top[node.across] + top[0] + SUM_SLACK) >= node.threshold)

INLINE int node_passes(cascade_node node, GLOBAL const u8 *window, int sum_bytes) {
    if (sum_bytes == 2) {
        GLOBAL const u16 *top = (GLOBAL const u16 *)window + node.corner, *bottom = top + node.down;
        return NARROW_NODE_PASSES(node, top, bottom);
    }
    GLOBAL const u32 *top = (GLOBAL const u32 *)window + node.corner, *bottom = top + node.down;
    return bottom[node.across] - bottom[0] - top[node.across] + top[0] + SUM_SLACK >= node.threshold;
}

INLINE s32 leaf_of(GLOBAL const cascade_tree *tree, GLOBAL const u8 *window, int sum_bytes) {
    const int side = node_passes(tree->nodes[0], window, sum_bytes);
    return tree->leaves[2 * side + node_passes(tree->nodes[1 + side], window, sum_bytes)];
}

/* Adds trees first..end-1 to the score, unless one rejects the window. */
INLINE bool survives(GLOBAL const cascade_tree *trees, int first, int end, GLOBAL const u8 *window, int sum_bytes,
                     s32 *score) {
    for (int i = first; i < end; i++) {
        *score += leaf_of(trees + i, window, sum_bytes);
        if (*score <= trees[i].reject)
            return false;
    }
    return true;
}

INLINE s32 place_in_picture(const cascade_job *job, const cascade_tile *tile, s32 place) {
    return (place * (job->cell << tile->octave) + (1 << (PLACE_BITS - BOX_BITS - 1))) >> (PLACE_BITS - BOX_BITS);
}

INLINE s32 object_start(const cascade_job *job, const cascade_tile *tile, tile_axis axis, int at) {
    return place_in_picture(job, tile, axis.start + at * tile->step + axis.inset);
}

/* The mask's column or row under the centres of the objects at `at`. */
INLINE int mask_place(const cascade_job *job, const cascade_tile *tile, tile_axis axis, int at, int side,
                      int mask_side) {
    const s32 centre = place_in_picture(job, tile, axis.start + at * tile->step + axis.inset + axis.object / 2);
    return (int)((u32)(2 * TP_CLAMP(centre >> BOX_BITS, 0, side - 1) + 1) * (u32)mask_side / (2U * side));
}

INLINE bool is_searched(const cascade_job *job, const cascade_tile *tile, GLOBAL const u8 *mask, int window) {
    const int x = window % TILE_COLUMNS, y = window / TILE_COLUMNS;
    return x < tile->x.count && y < tile->y.count &&
           (!job->mask_width ||
            mask[mask_place(job, tile, tile->y, y, job->height, job->mask_height) * job->mask.stride +
                 mask_place(job, tile, tile->x, x, job->width, job->mask_width)]);
}

/* A box that sticks out sideways is cut. One that sticks out below moves up, and so keeps its height. */
INLINE cascade_hit make_hit(const cascade_job *job, const cascade_tile *tile, GLOBAL const cascade_tree *trees,
                            int tile_index, int window, s32 score) {
    const s32 left = object_start(job, tile, tile->x, window % TILE_COLUMNS);
    const s32 right = left + place_in_picture(job, tile, tile->x.object);
    const s32 height = place_in_picture(job, tile, tile->y.object);
    const s32 bottom =
        TP_MIN(object_start(job, tile, tile->y, window / TILE_COLUMNS) + height, job->height << BOX_BITS);
    const cascade_hit hit = {
        score,
        tile_index,
        window,
        {TP_MAX(left, 0), TP_MAX(bottom - height, 0), TP_MIN(right, job->width << BOX_BITS), bottom},
        score - trees[tile->trees - 1].reject};
    return hit;
}

/* How a GPU shares out the work. */
enum {
    TILE_HEADER = 128, /* Bytes before a tile's sums. */
    TILE_BLOCKS = TILE_COLUMNS * TILE_ROWS / TP_BLOCK,
};

typedef struct queued_window {
    s32 score, window; /* Counted from the batch's first tile. */
} queued_window;

#ifdef TP_HOST
#include "device/context.h"

INLINE s64 tile_bytes(const cascade_job *job) { return (s64)job->tile_rows * CHANNELS * job->pitch * job->sum_bytes; }

/* Safe on any thread. */
void tp_add_hit(const cascade_job *job, int tile, int window, s32 score);

/* The items are tiles, from job->first_tile. The scratch holds one. */
tp_cpu_kernel TP_CPU_VERSIONS(tp_scan_tiles);
extern const tp_gpu_program tp_cascade_gpu;
#endif

#endif
