/* Checks of the channels, and of the cascade with models drawn at random. */
#include "checks.h"
#include "core/random.h"
#include "detect/detector.h"

static double paint_patches(trial *t, const void *arg, int x, int y, int channel) {
    const u32 key = *(const u32 *)arg;
    const int grain = 1 + (int)(key % 9), patch = (int)tp_random_byte(key + channel, x / grain, y / grain);
    return key % 5 ? patch * 3 / 4 + (int)tp_random_byte(~key, x, y) / 16 : patch % 2 * 255;
}

static tripod_status random_picture(trial *t, size extent, tripod_image *picture) {
    const u32 key = pick(t, 0, 1 << 30);
    *picture = random_image(t, extent, TRIPOD_U8, PICK_OF(t, 1, 3, 3, 4));
    return paint(t, picture, paint_patches, &key);
}

tripod_status check_channels(trial *t) {
    const int kind = pick(t, 0, 1), cell = tripod_channel_cell(kind), order = pick(t, 0, 1);
    size extent = pick_size(t);
    extent = (size){TP_MAX(extent.width, cell), TP_MAX(extent.height, cell)};
    tripod_image picture;
    TP_TRY(random_picture(t, extent, &picture));
    describe(t, "%dx%dx%d, kind %d", extent.width, extent.height, picture.channels, kind);
    const tripod_image sums =
        random_image(t, (size){extent.width / cell + 1, CHANNELS * (extent.height / cell + 1)}, TRIPOD_U32, 1);
    TP_TRY(tripod_channels(t->ctx, &picture, order, kind, &sums));
    return record_image(t, &sums);
}

enum { MOST_RANDOM_TREES = 420 };

static void draw_tree(trial *t, const tp_window *window, float reject, tp_tree *tree) {
    for (tp_test *test = tree->tests; test < tree->tests + 3; test++) {
        test->channel = (u16)pick(t, 0, CHANNELS - 1);
        test->width = (u16)pick(t, 1, (int)window->width);
        test->height = (u16)pick(t, 1, (int)window->height);
        test->left = (u16)pick(t, 0, (int)window->width - test->width);
        test->top = (u16)pick(t, 0, (int)window->height - test->height);
        test->threshold =
            (float)(test->width * test->height * (test->channel < BINS ? pick(t, 0, 30) : pick(t, 60, 140)));
    }
    /* Few values, so that scores tie. */
    for (int i = 0; i < 4; i++)
        tree->leaves[i] = (float)pick(t, -4, 4) / 4;
    tree->reject = reject;
}

static tripod_status search_twice(trial *t, tripod_detector *detector, size extent) {
    for (int i = 0; i < 2; i++) {
        tripod_image picture, mask;
        TP_TRY(random_picture(t, extent, &picture));
        const u32 key = 5 * pick(t, 0, 1000);
        const int mask_width = pick(t, 1, 40);
        mask = random_image(t, (size){mask_width, pick(t, 1, 40)}, TRIPOD_U8, 1);
        TP_TRY(paint(t, &mask, paint_patches, &key));
        tripod_search search;
        tripod_search_defaults(&search, sizeof search);
        search.min_score = -INFINITY;
        search.min_height = PICK_OF(t, 0, 0, 20, 50);
        /* Each height takes a simulated GPU about a second. */
        if (t->longest < 50 || pick(t, 0, 3) == 0)
            search.max_height = TP_MAX(search.min_height, detector->info.object_height) * 5 / 4;
        search.overlap = PICK_OF(t, 0, 30, 65, 65) / 100.0;
        search.mask = pick(t, 0, 1) ? &mask : NULL;
        const tripod_detection *found;
        size_t count;
        TP_TRY(tripod_detect(detector, &picture, TRIPOD_BGR, &search));
        TP_TRY(tripod_detector_results(detector, &found, &count));
        record(t, &count, sizeof count);
        record(t, found, count * sizeof *found);
        extent = (size){extent.height, extent.width};
    }
    return TRIPOD_OK;
}

tripod_status check_cascade(trial *t) {
    tp_tree trees[2][MOST_RANDOM_TREES] = {0};
    tp_model model = {.channels = pick(t, 0, 1)};
    model.count = pick(t, 1, 2);
    const int side = TP_MIN(PICK_OF(t, 3, 5, 8, 12), 2 + t->longest / 12), width = pick(t, 2, side + 1);
    const int count = PICK_OF(t, 1, 7, 33, 65, 100, 129, 200, MOST_RANDOM_TREES);
    const float reject = (float)PICK_OF(t, 0, -1, -2, -4, -8);
    for (u32 i = 0; i < model.count; i++) {
        const tp_window window = {width << i, side << i, 0.7F * (float)(width << i), 0.8F * (float)(side << i), count};
        model.classifiers[i] = (tp_classifier){window, trees[i]};
        for (int k = 0; k < count; k++)
            draw_tree(t, &window, reject * (float)(1 + k / 100.0), &trees[i][k]);
    }
    size extent = pick_size(t);
    /* Long enough for several tiles each way, in turn, but of so few windows that all may pass. */
    extent = (size){2 * side + extent.width % 400, 4 * side + extent.height % 24};
    describe(t, "%dx%d, %u octaves of %d trees on %dx%d cells of kind %u", extent.width, extent.height, model.count,
             count, width, side, model.channels);
    tripod_detector *detector;
    TP_TRY(tp_create_detector(t->ctx, &model, &detector));
    const tripod_status status = search_twice(t, detector, extent);
    tripod_detector_destroy(detector);
    return status;
}
