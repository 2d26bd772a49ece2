#include "checks.h"
#include "core/random.h"

typedef struct pattern {
    u32 key;
    int kind, grain, density;
} pattern;

static double paint_mask(trial *t, const void *arg, int x, int y, int channel) {
    const pattern *shape = arg;
    const u32 noise = tp_random_byte(shape->key, x, y);
    bool set;
    switch (shape->kind) {
    case 0: set = (x + y) % 2; break;                                   /* Joined only by corners. */
    case 1: set = x % 2 == 0 && y % 2 == 0; break;                      /* The most blobs there can be. */
    case 2: set = x % 2 == 0 || y % 50 == (x % 4 == 1 ? 0 : 49); break; /* A snake. */
    default:
        set = ((int)tp_random_byte(~shape->key, x / shape->grain, y / shape->grain) < shape->density) ^ (noise < 4);
    }
    return set ? (u8)TP_MAX(noise, 1) : 0;
}

static tripod_status random_mask(trial *t, size extent, tripod_image *mask) {
    pattern shape = {.key = pick(t, 0, 1 << 30)};
    shape.kind = pick(t, 0, 11);
    shape.grain = PICK_OF(t, 1, 1, 2, 3, 7, 40);
    shape.density = PICK_OF(t, 0, 10, 60, 104, 128, 200, 256);
    describe(t, "%dx%d, pattern %d, grain %d, density %d", extent.width, extent.height, shape.kind, shape.grain,
             shape.density);
    *mask = random_image(t, extent, TRIPOD_U8, 1);
    return paint(t, mask, paint_mask, &shape);
}

tripod_status check_clean_mask(trial *t) {
    size extent = pick_size(t);
    const int radius = PICK_OF(t, 0, 1, 2, 2, 3, 7, 15), has_keep = pick(t, 0, 1);
    if (radius > 3)
        extent.height = 1 + extent.height % 70;
    tripod_image mask, keep;
    TP_TRY(random_mask(t, extent, &keep));
    TP_TRY(random_mask(t, extent, &mask));
    const tripod_image out = random_image(t, extent, TRIPOD_U8, 1);
    TP_TRY(tripod_clean_mask(t->ctx, &mask, has_keep ? &keep : NULL, radius, &out));
    return record_image(t, &out);
}

static double paint_nearly_full(trial *t, const void *arg, int x, int y, int channel) { return x % 12 ? 255 : 254; }

tripod_status check_count_mask(trial *t) {
    const size extent = pick_size(t);
    tripod_image mask;
    TP_TRY(random_mask(t, extent, &mask));
    const tripod_image counts = random_image(t, extent, TRIPOD_U32, 1);
    tripod_image bytes = counts;
    bytes.depth = TRIPOD_U8;
    bytes.width *= 4;
    if (pick(t, 0, 3) == 0)
        TP_TRY(paint(t, &bytes, paint_nearly_full, NULL));
    TP_TRY(tripod_count_mask(t->ctx, &mask, &counts));
    return record_image(t, &counts);
}

tripod_status check_blobs(trial *t) {
    tripod_image mask;
    TP_TRY(random_mask(t, pick_size(t), &mask));
    const tripod_blob *blobs;
    size_t count;
    TP_TRY(tripod_find_blobs(t->ctx, &mask, PICK_OF(t, 0, 1, 2, 30), &blobs, &count));
    record(t, &count, sizeof count);
    record(t, blobs, count * sizeof *blobs);
    return TRIPOD_OK;
}
