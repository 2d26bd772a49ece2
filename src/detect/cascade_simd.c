/* A lane is a window. A vector goes through the trees, with both children of each, until its live lanes fit a short
 * vector, as those around one object do. The last few go on alone. Rows of sums are resampled just before the first
 * window that needs them, and only as far to each side as a window does. */
#include "detect/cascade.h"
#include "detect/model.h"
#include "simd/simd.h"

enum { MOST_COLUMNS = TILE_COLUMNS + MOST_WINDOW_CELLS, FEWEST_LANES = 3, TREES_AT_ONCE = 4 };

typedef struct tile_scan {
    const cascade_job *job;
    const cascade_tile *tile;
    const cascade_tree *trees;
    int index;
    u8 *resampled;
    /* The taps of the columns, with cells counted from `first_cell`. */
    int columns, first_cell;
    s32 cell[MOST_COLUMNS], beyond[MOST_COLUMNS], fraction[MOST_COLUMNS];
    u64 searched[TILE_ROWS]; /* A bit for each window. */
} tile_scan;

static void prepare_columns(tile_scan *scan) {
    const cascade_tile *tile = scan->tile;
    const int needed = tile->x.count + tile->x.window;
    scan->columns = TP_ROUND_UP(needed, V_WORDS);
    scan->first_cell = tap_at(tile->x.start, tile->x.cells).cell;
    for (int x = 0; x < scan->columns; x++) {
        const cascade_tap tap = tap_at(tile->x.start + TP_MIN(x, needed - 1) * tile->step, tile->x.cells);
        scan->cell[x] = tap.cell - scan->first_cell;
        scan->beyond[x] = tap.beyond;
        scan->fraction[x] = tap.fraction;
    }
}

static void choose_windows(tile_scan *scan) {
    const cascade_job *job = scan->job;
    const cascade_tile *tile = scan->tile;
    int columns[TILE_COLUMNS];
    for (int x = 0; job->mask_width && x < tile->x.count; x++)
        columns[x] = mask_place(job, tile, tile->x, x, job->width, job->mask_width);
    u64 searched = ~(u64)0 >> (64 - tile->x.count);
    for (int y = 0, last_row = -1; y < tile->y.count; y++) {
        const int row = job->mask_width ? mask_place(job, tile, tile->y, y, job->height, job->mask_height) : -1;
        if (row != last_row) {
            u8 under[TILE_COLUMNS];
            for (int x = 0; x < tile->x.count; x++)
                under[x] = tp_row(&job->mask, row)[columns[x]];
            searched = v_load_mask_bits(under, tile->x.count);
        }
        scan->searched[y] = searched;
        last_row = row;
    }
}

/* The columns of a row of sums that the searched windows reach, in whole vectors. */
static void find_reach(const tile_scan *scan, int row, int *first, int *end) {
    u64 windows = 0;
    for (int y = TP_MAX(row - scan->tile->y.window, 0); y <= TP_MIN(row, scan->tile->y.count - 1); y++)
        windows |= scan->searched[y];
    *first = __builtin_ctzll(windows) / V_WORDS * V_WORDS;
    *end = TP_ROUND_UP(64 - __builtin_clzll(windows) + scan->tile->x.window, V_WORDS);
}

INLINE vu32 sums_between(vu32 first, vu32 second, vu32 beyond, vu32 fraction, bool at_edge) {
    const vu32 inside = first + (vu32)((vs32)((second - first) * fraction) >> 8);
    return at_edge ? inside + (second - first) * beyond : inside;
}

INLINE void resample_row(const tile_scan *scan, int row, int sum_bytes, bool at_edge) {
    const cascade_job *job = scan->job;
    const cascade_tap y = tap_at(scan->tile->y.start + row * scan->tile->step, scan->tile->y.cells);
    const s64 stride = job->sums.stride, pitch = job->pitch;
    int first, end;
    find_reach(scan, row, &first, &end);
    const s64 readable = 4 * (scan->tile->x.cells + 1 - scan->first_cell);
    u32 lines[CHANNELS][2 * MOST_COLUMNS + 3 * V_WORDS] __attribute__((aligned(64)));
    for (int c = 0; c < CHANNELS; c++) {
        const u8 *above = tp_row(&job->sums, c * (scan->tile->y.cells + 1) + y.cell) + 4 * scan->first_cell;
        for (s64 x = 4 * scan->cell[first]; x < 4 * (scan->cell[end - 1] + 2); x += V_BYTES) {
            __builtin_prefetch((const void *)((uintptr_t)above + 2 * stride + x));
            __builtin_prefetch((const void *)((uintptr_t)above + 3 * stride + x));
            v_store((u8 *)lines[c] + x, (vu8)sums_between((vu32)v_load_part(above + x, readable - x),
                                                          (vu32)v_load_part(above + stride + x, readable - x),
                                                          V_SPLAT(vu32, y.beyond), V_SPLAT(vu32, y.fraction), at_edge));
        }
    }
    u8 *to = scan->resampled + row * CHANNELS * pitch * sum_bytes;
    for (int x = first; x < end; x += V_WORDS) {
        const int start = scan->cell[x];
        const vs32 at = (vs32)v_load(scan->cell + x) - start;
        const vu32 beyond = (vu32)v_load(scan->beyond + x), fraction = (vu32)v_load(scan->fraction + x);
        UNROLL
        for (int c = 0; c < CHANNELS; c++) {
            const vu32 sums = sums_between(v_pick_words(lines[c] + start, at), v_pick_words(lines[c] + start + 1, at),
                                           beyond, fraction, at_edge);
            if (sum_bytes == 2)
                v_store_s32_as_16(to + (c * pitch + x) * 2, (vs32)sums);
            else
                v_store(to + (c * pitch + x) * 4, (vu8)sums);
        }
    }
}

INLINE vu8 nodes_pass(const cascade_node *node, const u8 *windows, int sum_bytes) {
    const u8 *top = windows + (s64)node->corner * sum_bytes, *bottom = top + (s64)node->down * sum_bytes;
    const s64 across = (s64)node->across * sum_bytes;
    const vu8 a = v_load(top), b = v_load(top + across), c = v_load(bottom), d = v_load(bottom + across);
    if (sum_bytes == 2)
        return (vu8)((vu16)d - (vu16)c - (vu16)b + (vu16)a + SUM_SLACK >= (u16)node->threshold);
    return (vu8)((vu32)d - (vu32)c - (vu32)b + (vu32)a + SUM_SLACK >= node->threshold);
}

INLINE vs32 leaves_of(const cascade_tree *tree, const u8 *windows, int sum_bytes) {
    vu8 sides[2];
    UNROLL
    for (int side = 0; side < 2; side++)
        sides[side] =
            v_select(nodes_pass(&tree->nodes[1 + side], windows, sum_bytes),
                     (vu8)V_SPLAT(vs16, tree->leaves[2 * side + 1]), (vu8)V_SPLAT(vs16, tree->leaves[2 * side]));
    return (vs32)v_select(nodes_pass(tree->nodes, windows, sum_bytes), sides[1], sides[0]);
}

/* The windows of a vector, on their way through the trees. */
typedef struct survivors {
    const u8 *sums;
    u64 alive; /* A bit for the first byte of each lane. */
    int next;  /* Tree. */
    s32 scores[V_BYTES / 2];
} survivors;

enum { SHORT_BYTES = 16 };
typedef u16 short_sums __attribute__((vector_size(SHORT_BYTES), aligned(2), may_alias));
typedef s16 short_leaves __attribute__((vector_size(SHORT_BYTES)));
typedef s32 short_scores __attribute__((vector_size(2 * SHORT_BYTES), aligned(4), may_alias));

INLINE bool fit_short_vector(u64 alive, int sum_bytes) {
    return V_BYTES >= 4 * SHORT_BYTES && sum_bytes == 2 && !(alive >> __builtin_ctzll(alive) >> SHORT_BYTES);
}

INLINE short_leaves short_choice(const cascade_node *node, const u16 *sums, short_leaves passing, short_leaves others) {
    const u16 *top = sums + node->corner, *bottom = top + node->down;
    const short_leaves passes = *(const short_sums *)(bottom + node->across) - *(const short_sums *)bottom -
                                    *(const short_sums *)(top + node->across) + *(const short_sums *)top + SUM_SLACK >=
                                (u16)node->threshold;
    return (passes & passing) | (~passes & others);
}

/* Its loads seldom cross a cache line, which those of a whole vector nearly always do. */
INLINE void scan_short_vector(const tile_scan *scan, survivors *left) {
    const int start = TP_MIN(__builtin_ctzll(left->alive), V_BYTES - SHORT_BYTES);
    const u16 *sums = (const u16 *)(left->sums + start);
    short_scores *stored = (short_scores *)(left->scores + start / 2), scores = *stored;
    while (left->alive & (left->alive - 1) && left->next + TREES_AT_ONCE <= scan->tile->trees) {
        short_scores signs = {0};
        UNROLL
        for (int i = 0; i < TREES_AT_ONCE; i++) {
            const cascade_tree *tree = scan->trees + left->next++;
            short_leaves sides[2];
            UNROLL
            for (int side = 0; side < 2; side++)
                sides[side] = short_choice(&tree->nodes[1 + side], sums, (short_leaves){0} + tree->leaves[2 * side + 1],
                                           (short_leaves){0} + tree->leaves[2 * side]);
            scores += __builtin_convertvector(short_choice(tree->nodes, sums, sides[1], sides[0]), short_scores);
            signs |= scores - (tree->reject + 1);
        }
        const short_leaves rejected = __builtin_convertvector(signs >> 31, short_leaves);
        vu8 padded = {0};
        memcpy(&padded, &rejected, sizeof rejected);
        left->alive &= ~(v_bits(padded) << start);
    }
    *stored = scores;
}

/* With narrow sums, a word's two halves have a score each. */
INLINE void scan_whole_vector(const tile_scan *scan, survivors *left, int sum_bytes) {
    vs32 low = {0}, high = {0};
    while (__builtin_popcountll(left->alive) >= FEWEST_LANES && !fit_short_vector(left->alive, sum_bytes) &&
           left->next + TREES_AT_ONCE <= scan->tile->trees) {
        vs32 low_signs = {0}, high_signs = {0};
        UNROLL
        for (int i = 0; i < TREES_AT_ONCE; i++) {
            const cascade_tree *tree = scan->trees + left->next++;
            const vs32 leaves = leaves_of(tree, left->sums, sum_bytes);
            low += (vs32)((vu32)leaves << 16) >> 16;
            high += leaves >> 16;
            low_signs |= low - (tree->reject + 1);
            high_signs |= high - (tree->reject + 1);
        }
        left->alive &= ~v_bits(v_select((vu8)V_SPLAT(vu32, 0xffff), (vu8)(low_signs >> 31), (vu8)(high_signs >> 31)));
    }
    for (int i = 0; left->alive && i < V_WORDS; i++) {
        left->scores[2 * i] = low[i];
        left->scores[2 * i + 1] = high[i];
    }
}

/* `searched` has a bit for each lane. */
INLINE void scan_windows(const tile_scan *scan, int first_window, u64 searched, int sum_bytes) {
    survivors left;
    left.sums = window_sums(scan->job, scan->resampled, first_window);
    left.alive = v_spread_bits(searched, sum_bytes == 2 ? 0x5555555555555555U : 0x1111111111111111U);
    left.next = 0;
    scan_whole_vector(scan, &left, sum_bytes);
    if (left.alive && fit_short_vector(left.alive, sum_bytes))
        scan_short_vector(scan, &left);
    for (; left.alive; left.alive &= left.alive - 1) {
        const int byte = __builtin_ctzll(left.alive);
        s32 score = left.scores[byte / 2];
        if (survives(scan->trees, left.next, scan->tile->trees, left.sums + byte, sum_bytes, &score))
            tp_add_hit(scan->job, scan->index, first_window + byte / sum_bytes, score);
    }
}

INLINE void scan_tile(const tile_scan *scan, int sum_bytes) {
    const cascade_tile *tile = scan->tile;
    const int lanes = V_BYTES / sum_bytes;
    const bool at_side = scan->beyond[0] || scan->beyond[scan->columns - 1];
    for (int y = 0, next_row = 0; y < tile->y.count; y++) {
        if (!scan->searched[y])
            continue;
        for (next_row = TP_MAX(next_row, y); next_row <= y + tile->y.window; next_row++)
            if (at_side || tap_at(tile->y.start + next_row * tile->step, tile->y.cells).beyond)
                resample_row(scan, next_row, sum_bytes, true);
            else
                resample_row(scan, next_row, sum_bytes, false);
        for (u64 left = scan->searched[y]; left;) {
            const int x = TP_MIN(__builtin_ctzll(left), TILE_COLUMNS - lanes);
            const u64 taken = left >> x & (((u64)1 << lanes) - 1);
            scan_windows(scan, y * TILE_COLUMNS + x, taken, sum_bytes);
            left ^= taken << x;
        }
    }
}

void SIMD(tp_scan_tiles)(const void *arg, s64 begin, s64 end, void *scratch) {
    const cascade_job *job = arg;
    tile_scan scan = {.job = job, .resampled = scratch};
    for (scan.index = job->first_tile + (int)begin; scan.index < job->first_tile + end; scan.index++) {
        scan.tile = (const cascade_tile *)tp_row(&job->tiles, 0) + scan.index;
        scan.trees = (const cascade_tree *)tp_row(&job->trees, 0) + scan.tile->first_tree;
        prepare_columns(&scan);
        choose_windows(&scan);
        if (job->sum_bytes == 2)
            scan_tile(&scan, 2);
        else
            scan_tile(&scan, 4);
    }
}
