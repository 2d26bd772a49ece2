/* What is worked out before any pixel is seen: the trees for each scale, and the tiles for a size of picture. */
#include "detect/detector.h"

#include <stdlib.h>
#include <string.h>

enum { ONE = 1 << PLACE_BITS, MOST_SCORE = 1 << 30 };

/* Tripod's models are trained on the scales from their own upwards. OpenCV's know one, so it is put in the middle. */
s32 tp_scale_step(tripod_channel_kind kind, int scale) {
    static const s32 steps[] = {2896, 3158, 3444, 3756, 4096, 4467, 4871, 5312, 5793, 6317, 6889, 7512};
    return steps[scale + (kind == TRIPOD_CHANNELS_OPENCV ? 0 : SCALES / 2)];
}

static double area_gain(s32 step) { return (double)step * step / ONE / ONE; }

/* The largest sum that a feature can have, with room for rounding. */
static double largest_sum(const tp_test *test, s32 step) {
    return 255 * area_gain(step) * (test->width + 0.01) * (test->height + 0.01) + 2 * SUM_SLACK;
}

static void choose_layout(tripod_detector *detector, const tp_model *model) {
    cascade_job *job = &detector->job;
    double sum = 0;
    float leaf = 1e-6F;
    for (const tp_classifier *each = model->classifiers; each < model->classifiers + model->count; each++) {
        job->pitch = TP_MAX(job->pitch, TP_ROUND_UP(TILE_COLUMNS + (int)each->window.width, 16));
        job->tile_rows = TP_MAX(job->tile_rows, TILE_ROWS + (int)each->window.height);
        for (const tp_tree *tree = each->trees; tree < each->trees + each->window.trees; tree++)
            for (int i = 0; i < 4; i++) {
                sum = fmax(sum, largest_sum(&tree->tests[i % 3], tp_scale_step(model->channels, SCALES - 1)));
                leaf = fmaxf(leaf, fabsf(tree->leaves[i]));
            }
    }
    job->sum_bytes = sum < UINT16_MAX ? 2 : 4;
    job->per_pitch = 1.F / (float)job->pitch;
    int exponent;
    frexpf(leaf, &exponent);
    detector->score_unit = ldexpf(1, exponent - 14);
}

static cascade_tree compile_tree(const tripod_detector *detector, const tp_tree *tree, s32 step) {
    const int pitch = detector->job.pitch;
    cascade_tree made = {0};
    for (int i = 0; i < 3; i++) {
        const tp_test *test = &tree->tests[i];
        const double threshold = ceil(test->threshold * area_gain(step)) + SUM_SLACK;
        made.nodes[i] =
            (cascade_node){(test->top * CHANNELS + test->channel) * pitch + test->left, test->width,
                           test->height * CHANNELS * pitch, (u32)TP_CLAMP(threshold, 0, largest_sum(test, step) + 1)};
    }
    for (int i = 0; i < 4; i++)
        made.leaves[i] = (s16)rintf(tree->leaves[i] / detector->score_unit);
    made.reject = (s32)TP_CLAMP(rintf(tree->reject / detector->score_unit), -MOST_SCORE, MOST_SCORE);
    return made;
}

tripod_status tp_compile_model(tripod_detector *detector, const tp_model *model) {
    tripod_context *ctx = detector->ctx;
    choose_layout(detector, model);
    detector->classifiers = (int)model->count;
    detector->zero = model->zero;
    int total = 0;
    for (u32 i = 0; i < model->count; i++) {
        detector->windows[i] = model->classifiers[i].window;
        detector->first_trees[i] = SCALES * total;
        total += (int)detector->windows[i].trees;
    }
    const tp_window *window = detector->windows;
    const int cell = detector->job.cell = tripod_channel_cell(model->channels);
    const float pixels = (float)(cell * tp_scale_step(model->channels, 0)) / ONE;
    detector->info = (tripod_model_info){model->channels,
                                         (int)window->width * cell,
                                         (int)window->height * cell,
                                         (int)rintf(window->object_width * pixels),
                                         (int)rintf(window->object_height * pixels),
                                         total};
    const size_t bytes = sizeof(cascade_tree) * SCALES * total;
    tp_buffer staged = {0};
    TP_TRY(tp_reserve(ctx, &staged, TP_ON_HOST, bytes));
    cascade_tree *next = staged.memory;
    for (const tp_classifier *each = model->classifiers; each < model->classifiers + model->count; each++)
        for (int scale = 0; scale < SCALES; scale++)
            for (u32 i = 0; i < each->window.trees; i++)
                *next++ = compile_tree(detector, &each->trees[i], tp_scale_step(model->channels, scale));
    const tripod_status status = tp_upload(ctx, staged.memory, &detector->trees, bytes);
    tp_release(ctx, &staged);
    return status;
}

/* All windows along a side of `pixels`. Objects may stick out by `slack` windows at each end. */
static tile_axis whole_axis(int pixels, int cell, u32 window, float object, s32 step, int slack) {
    tile_axis axis = {.window = (s32)window, .object = (s32)rintf(object * (float)step), .cells = pixels / cell};
    axis.inset = (axis.window * step - axis.object) / 2;
    axis.start = -axis.inset - slack * step;
    const s32 room = pixels * ONE / cell - axis.object;
    /* An object may be up to one scale larger than the picture, so that one which fills it is found. */
    axis.count = axis.cells < 1 || room < -axis.object / 11 ? 0 : TP_CEIL_DIV(TP_MAX(room, 0), step) + 1 + 2 * slack;
    return axis;
}

/* All windows of the nth height as one tile. It has none past the last height that fits. */
static cascade_tile whole_level(const tripod_detector *detector, tp_extent extent, int level) {
    const int classifier = TP_MIN(level / SCALES, detector->classifiers - 1), scale = level % SCALES;
    const tp_window *window = &detector->windows[classifier];
    cascade_tile tile = {.step = tp_scale_step(detector->info.channels, scale),
                         .octave = level / SCALES - classifier,
                         .first_tree = detector->first_trees[classifier] + scale * (s32)window->trees,
                         .trees = (s32)window->trees};
    const int cell = detector->job.cell << tile.octave;
    tile.x =
        whole_axis(extent.width, cell, window->width, window->object_width, tile.step, (int)window->object_width / 4);
    tile.y = whole_axis(extent.height, cell, window->height, window->object_height, tile.step, 0);
    return tile;
}

/* Counts the tiles, and stores them unless `tiles` is NULL. */
static int list_tiles(const tripod_detector *detector, tp_extent extent, cascade_tile *tiles) {
    int count = 0;
    if (extent.width < detector->info.window_width || extent.height < detector->info.window_height)
        return 0;
    for (int level = 0;; level++) {
        const cascade_tile all = whole_level(detector, extent, level);
        if (!all.x.count || !all.y.count || all.octave >= extent.octaves)
            return count;
        const s32 height = place_in_picture(&detector->job, &all, all.y.object);
        if (height < extent.min_height << BOX_BITS)
            continue;
        if (height > extent.max_height << BOX_BITS && count)
            return count;
        for (int y = 0; y < all.y.count; y += TILE_ROWS)
            for (int x = 0; x < all.x.count; x += TILE_COLUMNS, count++) {
                cascade_tile tile = all;
                tile.x.start += x * all.step;
                tile.y.start += y * all.step;
                tile.x.count = TP_MIN(all.x.count - x, TILE_COLUMNS);
                tile.y.count = TP_MIN(all.y.count - y, TILE_ROWS);
                if (tiles)
                    tiles[count] = tile;
            }
    }
}

tripod_status tp_plan_tiles(tripod_detector *detector, tp_extent extent) {
    if (memcmp(&extent, &detector->extent, sizeof extent) == 0)
        return TRIPOD_OK;
    tripod_context *ctx = detector->ctx;
    /* The last upload may still be reading the list. */
    TP_TRY(tripod_wait(ctx));
    detector->extent = (tp_extent){0};
    detector->tile_count = list_tiles(detector, extent, NULL);
    const size_t bytes = detector->tile_count * sizeof(cascade_tile);
    TP_TRY(tp_reserve(ctx, &detector->host_tiles, TP_ON_HOST, bytes));
    list_tiles(detector, extent, detector->host_tiles.memory);
    if (bytes)
        TP_TRY(tp_upload(ctx, detector->host_tiles.memory, &detector->tiles, bytes));
    detector->extent = extent;
    return TRIPOD_OK;
}
