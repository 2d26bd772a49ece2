#include "blobs/label.h"

#include "device/fetch.h"

#include <stdlib.h>
#include <string.h>
#include <tripod/blobs.h>

_Static_assert(sizeof(label_box) == sizeof(tripod_blob), "a box becomes a blob in place");

/* Most frames have fewer blobs than this, so they come back with their count in one copy. */
enum { USUAL_BLOBS = 200 };

static tripod_status make_room_for_box(tripod_context *ctx, size_t kept) {
    if ((kept + 1) * sizeof(label_box) <= ctx->results.size)
        return TRIPOD_OK;
    tp_buffer larger = {0};
    const tripod_status status = tp_reserve(ctx, &larger, TP_PINNED, 2 * TP_MAX(kept, USUAL_BLOBS) * sizeof(label_box));
    if (status == TRIPOD_OK && kept)
        memcpy(larger.memory, ctx->results.memory, kept * sizeof(label_box));
    tp_release(ctx, &ctx->results);
    ctx->results = larger;
    return status;
}

tripod_status tp_label_add(label_list *list, label_box box) {
    if (box.area < list->min_area)
        return TRIPOD_OK;
    TP_TRY(make_room_for_box(list->ctx, list->count));
    ((label_box *)list->ctx->results.memory)[list->count++] = box;
    return TRIPOD_OK;
}

static tripod_status label_on_gpu(label_list *list, const tripod_image *mask) {
    static const tp_gpu_kernel steps[] = {
        TP_GPU_KERNEL(label, label_tiles, label_job, 6), TP_GPU_KERNEL(label, label_join, label_job, 6),
        TP_GPU_KERNEL(label, label_gather, label_job, 6), TP_GPU_KERNEL(label, label_list_roots, label_job, 6)};
    tripod_context *ctx = list->ctx;
    const s64 across = TP_CEIL_DIV(mask->width, 32), words = across * mask->height, runs = 16 * words;
    const s64 tiles = TP_CEIL_DIV(across, LABEL_TILE_WORDS) * TP_CEIL_DIV(mask->height, LABEL_TILE_ROWS);
    /* No two blobs share a 2x2 cell. */
    const s64 most = TP_MIN(TP_CEIL_DIV(mask->width, 2) * TP_CEIL_DIV(mask->height, 2),
                            mask->width * mask->height / TP_MAX(list->min_area, 1));
    const s64 boxes = runs * (s64)sizeof(int), found = boxes + runs * (s64)sizeof(label_box);
    const s64 bits = found + (s64)TP_ROUND_UP(sizeof(tp_list_header) + most * sizeof(label_box), 16);
    const s64 parts = bits + words * (s64)sizeof(u32);
    TP_TRY(tp_reserve(ctx, &ctx->scratch, TP_ON_DEVICE, parts + words * sizeof(u32)));

    const label_job job = {.mask = tp_plane_of(mask),
                           .bits = tp_plane_in(&ctx->scratch, bits, 0),
                           .parts = tp_plane_in(&ctx->scratch, parts, 0),
                           .parents = tp_plane_in(&ctx->scratch, 0, 0),
                           .boxes = tp_plane_in(&ctx->scratch, boxes, 0),
                           .found = tp_plane_in(&ctx->scratch, found, 0),
                           .width = (int)mask->width,
                           .height = (int)mask->height,
                           .min_area = list->min_area};
    for (size_t i = 0; i < TP_COUNT(steps); i++)
        TP_TRY(tp_launch(ctx, &steps[i], tiles * TP_BLOCK, &job));
    TP_TRY(tp_fetch_list(ctx, job.found, sizeof(label_box), TP_MIN(most, USUAL_BLOBS)));
    tp_list_header *header = ctx->results.memory;
    list->count = header->count;
    memmove(header, header + 1, list->count * sizeof(label_box));
    return TRIPOD_OK;
}

static int compare_blobs(const void *first, const void *second) {
    const tripod_blob *a = first, *b = second;
    const int differences[] = {a->top - b->top, a->left - b->left, a->width - b->width, a->height - b->height};
    for (size_t i = 0; i < TP_COUNT(differences); i++)
        if (differences[i])
            return differences[i];
    return a->area - b->area;
}

tripod_status tripod_find_blobs(tripod_context *ctx, const tripod_image *mask, int min_area, const tripod_blob **blobs,
                                size_t *count) {
    TP_TRY(tp_check_image(ctx, "mask", mask, TP_BIT(TRIPOD_U8), TP_BIT(1)));
    TP_TRY(tp_check_sides(ctx, "mask", mask, TRIPOD_MAX_SIDE));
    TP_TRY(TP_CHECK_RANGE(ctx, "min_area", min_area, 0, INT32_MAX));
    if (!blobs || !count)
        return TP_REFUSE(ctx, "%s is NULL", blobs ? "count" : "blobs");
    *blobs = NULL;
    *count = 0;

    label_list list = {ctx, 0, min_area};
    TP_TRY(tp_on_gpu(ctx) ? label_on_gpu(&list, mask) : TP_PICK(ctx, tp_label)(&list, mask));
    tripod_blob *results = ctx->results.memory;
    for (size_t i = 0; i < list.count; i++) {
        label_box box;
        memcpy(&box, &results[i], sizeof box);
        results[i] = (tripod_blob){box.left, box.top, box.right - box.left + 1, box.bottom - box.top + 1, box.area};
    }
    if (list.count)
        qsort(results, list.count, sizeof *results, compare_blobs);
    *blobs = results;
    *count = list.count;
    return TRIPOD_OK;
}
