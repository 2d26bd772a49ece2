/* The device finds the peaks. The host then takes them strongest first, which is serial work. */
#include "flow/corners.h"

#include <string.h>
#include <tripod/flow.h>

static const tripod_corner_params default_params = {
    .struct_size = sizeof default_params, .quality = 0.01, .min_distance = 7, .count = 1000};

tripod_status tripod_corner_defaults(tripod_corner_params *params, size_t size) {
    return tp_give_defaults(params, size, &default_params);
}

/* Leaves the list in the scratch memory. */
static tripod_status find_peaks(tripod_context *ctx, corner_job *job) {
    static const tp_gpu_kernel strengths = TP_GPU_KERNEL(corners, corner_strengths, corner_job, 4),
                               peaks = TP_GPU_KERNEL(corners, corner_peaks, corner_job, 4);
    const s64 stride = TP_ROUND_UP(4 * (s64)job->width, 64) + 128;
    const s64 list_bytes = TP_ROUND_UP((s64)sizeof(u64) * (1 + (job->width / 2 + 1) * (job->height / 2 + 1)), 64);
    TP_TRY(tp_reserve(ctx, &ctx->scratch, TP_ON_DEVICE, list_bytes + (tp_on_gpu(ctx) ? stride * job->height : 0)));
    TP_TRY(ctx->device.backend->zero(&ctx->device, ctx->scratch.memory, sizeof(corner_list)));
    job->peaks = tp_plane_in(&ctx->scratch, 0, 0);
    job->strengths = tp_plane_in(&ctx->scratch, list_bytes, stride);
    if (tp_on_gpu(ctx)) {
        TP_TRY(tp_launch(ctx, &strengths, (s64)job->width * job->height, job));
        return tp_launch(ctx, &peaks, (s64)job->width * job->height, job);
    }
    return tp_parallel(ctx, TP_PICK(ctx, tp_find_peaks), job, job->height - 2 * CORNER_MARGIN, 4 * stride,
                       64 + CORNER_ROWS * stride);
}

static void sift_down(u64 *heap, size_t count, size_t at) {
    const u64 key = heap[at];
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && heap[child + 1] > heap[child];
        if (heap[child] < key)
            break;
        heap[at] = heap[child];
    }
    heap[at] = key;
}

/* The corners taken so far, chained by cells that are at least the least distance wide. */
typedef struct corner_grid {
    tripod_point *taken;
    int *heads, *next; /* Places in `taken`, from 1. */
    int cell, across, down;
    double distance;
} corner_grid;

static bool has_room(const corner_grid *grid, int x, int y) {
    for (int row = TP_MAX(y / grid->cell - 1, 0); row <= TP_MIN(y / grid->cell + 1, grid->down - 1); row++)
        for (int column = TP_MAX(x / grid->cell - 1, 0); column <= TP_MIN(x / grid->cell + 1, grid->across - 1);
             column++)
            for (int i = grid->heads[row * grid->across + column]; i; i = grid->next[i - 1]) {
                const double dx = (double)grid->taken[i - 1].x - x, dy = (double)grid->taken[i - 1].y - y;
                if (dx * dx + dy * dy < grid->distance * grid->distance)
                    return false;
            }
    return true;
}

static size_t take_strongest(u64 *heap, size_t left, const corner_grid *grid, size_t most) {
    for (size_t i = left / 2; i--;)
        sift_down(heap, left, i);
    size_t count = 0;
    while (left && count < most) {
        const int x = (u16) ~*heap, y = (u16) ~(*heap >> 16);
        *heap = heap[--left];
        sift_down(heap, left, 0);
        if (!has_room(grid, x, y))
            continue;
        int *head = &grid->heads[y / grid->cell * grid->across + x / grid->cell];
        grid->taken[count] = (tripod_point){(float)x, (float)y};
        grid->next[count] = *head;
        *head = (int)++count;
    }
    return count;
}

static tripod_status choose_corners(tripod_context *ctx, const corner_job *job, const tripod_corner_params *params,
                                    size_t *count) {
    corner_list list;
    TP_TRY(tp_download(ctx, job->peaks, &list, sizeof list));
    TP_TRY(tripod_wait(ctx));
    if (!list.count)
        return TRIPOD_OK;
    corner_grid grid = {.cell = (int)ceil(TP_CLAMP(params->min_distance, 16, TRIPOD_MAX_SIDE)),
                        .distance = params->min_distance};
    grid.across = TP_CEIL_DIV(job->width, grid.cell);
    grid.down = TP_CEIL_DIV(job->height, grid.cell);
    const size_t peaks = list.count, cell_bytes = sizeof(int) * grid.across * grid.down;
    const size_t bytes = peaks * (sizeof(tripod_point) + sizeof(u64) + sizeof(int)) + cell_bytes;
    if (bytes > ctx->results.size)
        TP_TRY(tp_reserve(ctx, &ctx->results, TP_PINNED, 2 * bytes));
    grid.taken = ctx->results.memory;
    u64 *heap = (u64 *)(grid.taken + peaks);
    grid.next = (int *)(heap + peaks);
    grid.heads = memset(grid.next + peaks, 0, cell_bytes);
    TP_TRY(tp_download(ctx, tp_plane_in(&ctx->scratch, sizeof list, 0), heap, peaks * sizeof *heap));
    TP_TRY(tripod_wait(ctx));
    size_t strong = 0;
    for (size_t i = 0; i < peaks; i++) {
        heap[strong] = heap[i];
        strong += tp_bits_float((u32)(heap[i] >> 32)) > job->quality * tp_bits_float(list.strongest);
    }
    *count = take_strongest(heap, strong, &grid, params->count ? (size_t)params->count : peaks);
    return TRIPOD_OK;
}

tripod_status tripod_find_corners(tripod_context *ctx, const tripod_image *gray, const tripod_image *mask,
                                  const tripod_corner_params *given, const tripod_point **corners, size_t *count) {
    TP_TRY(tp_check_image(ctx, "the picture", gray, TP_BIT(TRIPOD_U8), TP_BIT(1)));
    TP_TRY(tp_check_sides(ctx, "the picture", gray, TRIPOD_MAX_SIDE));
    if (mask)
        TP_TRY(tp_check_matching(ctx, "the mask", mask, gray, TRIPOD_U8, 1));
    tripod_corner_params params = default_params;
    TP_TRY(tp_take_params(&ctx->device.message, &params, given));
    TP_TRY(TP_CHECK_RANGE(ctx, "quality", params.quality, 0, 1));
    TP_TRY(TP_CHECK_RANGE(ctx, "min_distance", params.min_distance, 0, INFINITY));
    TP_TRY(TP_CHECK_RANGE(ctx, "count", params.count, 0, INT32_MAX));
    TP_TRY(tp_check_features(ctx, TP_HAS_EXACT_DIVISION));
    if (!corners || !count)
        return TP_REFUSE(ctx, "%s is NULL", corners ? "count" : "corners");
    *corners = NULL;
    *count = 0;
    if (TP_MIN(gray->width, gray->height) <= 2 * CORNER_MARGIN)
        return TRIPOD_OK;

    corner_job job = {.gray = tp_plane_of(gray),
                      .mask = tp_plane_of(mask ? mask : gray),
                      .width = (int)gray->width,
                      .height = (int)gray->height,
                      .has_mask = mask != NULL,
                      .quality = (float)params.quality};
    TP_TRY(find_peaks(ctx, &job));
    TP_TRY(choose_corners(ctx, &job, &params, count));
    *corners = ctx->results.memory;
    return TRIPOD_OK;
}
