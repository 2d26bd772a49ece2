#include "blobs/label.h"

#include <stdlib.h>
#include <string.h>
#include <tripod/blobs.h>

_Static_assert(sizeof(label_box) == sizeof(tripod_blob), "a box becomes a blob in place");

/* Most frames have fewer blobs than this, so they come back with their count in one copy. */
enum { FIRST_DOWNLOAD = 200 };

static tripod_status reserve_results(tripod_context *ctx, size_t kept, size_t needed) {
    if (needed * sizeof(label_box) <= ctx->results.size)
        return TRIPOD_OK;
    tp_buffer larger = {0};
    const tripod_status status =
        tp_reserve(ctx, &larger, TP_PINNED, 2 * TP_MAX(needed, FIRST_DOWNLOAD) * sizeof(label_box));
    if (status == TRIPOD_OK && kept)
        memcpy(larger.memory, ctx->results.memory, kept * sizeof(label_box));
    tp_release(ctx, &ctx->results);
    ctx->results = larger;
    return status;
}

tripod_status tp_label_add(label_list *list, label_box box) {
    if (box.area < list->min_area)
        return TRIPOD_OK;
    TP_TRY(reserve_results(list->ctx, list->count, list->count + 1));
    ((label_box *)list->ctx->results.memory)[list->count++] = box;
    return TRIPOD_OK;
}

static tripod_status download_boxes(tripod_context *ctx, tp_plane from, size_t count) {
    TP_TRY(reserve_results(ctx, 0, count));
    TP_TRY(tp_download(ctx, from, ctx->results.memory, count * sizeof(label_box)));
    return tripod_wait(ctx);
}

static tripod_status label_on_gpu(label_list *list, const tripod_image *mask) {
    static const tp_gpu_kernel steps[] = {
        TP_GPU_KERNEL(label, label_runs, label_job, 5), TP_GPU_KERNEL(label, label_join, label_job, 5),
        TP_GPU_KERNEL(label, label_gather, label_job, 5), TP_GPU_KERNEL(label, label_list_roots, label_job, 5)};
    tripod_context *ctx = list->ctx;
    const s64 words = TP_CEIL_DIV(mask->width, 32) * mask->height, nodes = 16 * words;
    /* No two blobs share a 2x2 cell. */
    const s64 most = TP_MIN(TP_CEIL_DIV(mask->width, 2) * TP_CEIL_DIV(mask->height, 2),
                            mask->width * mask->height / TP_MAX(list->min_area, 1));
    const s64 parents = words * (s64)sizeof(u32), boxes = parents + nodes * (s64)sizeof(int);
    const s64 found = boxes + nodes * (s64)sizeof(label_box);
    TP_TRY(tp_reserve(ctx, &ctx->scratch, TP_ON_DEVICE, found + (1 + most) * sizeof(label_box)));

    const label_job job = {.mask = tp_plane_of(mask),
                           .bits = tp_plane_in(&ctx->scratch, 0, 0),
                           .parents = tp_plane_in(&ctx->scratch, parents, 0),
                           .boxes = tp_plane_in(&ctx->scratch, boxes, 0),
                           .found = tp_plane_in(&ctx->scratch, found, 0),
                           .width = (int)mask->width,
                           .height = (int)mask->height,
                           .min_area = list->min_area};
    for (size_t i = 0; i < TP_COUNT(steps); i++)
        TP_TRY(tp_launch(ctx, &steps[i], words, &job));
    TP_TRY(download_boxes(ctx, job.found, 1 + TP_MIN(most, FIRST_DOWNLOAD)));
    list->count = ((const label_box *)ctx->results.memory)->area;
    if (list->count > FIRST_DOWNLOAD)
        TP_TRY(download_boxes(ctx, job.found, 1 + list->count));
    label_box *results = ctx->results.memory;
    memmove(results, results + 1, list->count * sizeof *results);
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
