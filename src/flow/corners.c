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

/* The corners taken so far, chained by square cells that are at least twice the least distance wide. */
typedef struct corner_grid {
    tripod_point *taken;
    int *heads, *next; /* Places in `taken`, from 1. */
    int count, reach, cell_bits, across;
    double distance;
} corner_grid;

/* The grid starts `reach` before the picture, so that what is near a pixel lies in these four cells. */
static bool has_room(const corner_grid *grid, int x, int y) {
    const int *heads = &grid->heads[(y >> grid->cell_bits) * grid->across + (x >> grid->cell_bits)];
    for (int cell = 0; cell < 4; cell++)
        for (int i = heads[cell / 2 * grid->across + cell % 2]; i; i = grid->next[i - 1]) {
            const double dx = (double)grid->taken[i - 1].x - x, dy = (double)grid->taken[i - 1].y - y;
            if (dx * dx + dy * dy < grid->distance * grid->distance)
                return false;
        }
    return true;
}

static void take_strongest(u64 *heap, size_t left, corner_grid *grid, int most) {
    for (size_t i = left / 2; i--;)
        sift_down(heap, left, i);
    while (left && grid->count < most) {
        const int x = (u16) ~*heap, y = (u16) ~(*heap >> 16);
        *heap = heap[--left];
        sift_down(heap, left, 0);
        if (!has_room(grid, x, y))
            continue;
        const int row = (y + grid->reach) >> grid->cell_bits, column = (x + grid->reach) >> grid->cell_bits;
        int *head = &grid->heads[row * grid->across + column];
        grid->taken[grid->count] = (tripod_point){(float)x, (float)y};
        grid->next[grid->count] = *head;
        *head = ++grid->count;
    }
}

/* Peaks are dealt into bands of strength, 256 to an octave, which leaves each band's heap little to sort. */
enum { BANDS = 2048, BAND_SHIFT = 15 };

static int band_of(u64 key, int strongest) {
    return TP_CLAMP((strongest - (int)(key >> 32)) >> BAND_SHIFT, 0, BANDS - 1);
}

static void take_by_bands(const u64 *keys, size_t count, int strongest, u64 *dealt, corner_grid *grid, int most) {
    int ends[BANDS + 1] = {0};
    for (size_t i = 0; i < count; i++)
        ends[band_of(keys[i], strongest) + 1]++;
    for (int band = 1; band < BANDS; band++)
        ends[band] += ends[band - 1];
    for (size_t i = 0; i < count; i++)
        dealt[ends[band_of(keys[i], strongest)]++] = keys[i];
    for (int band = 0, start = 0; band < BANDS && grid->count < most; start = ends[band++])
        take_strongest(dealt + start, ends[band] - start, grid, most);
}

static tripod_status choose_corners(tripod_context *ctx, const corner_job *job, const tripod_corner_params *params,
                                    size_t *count) {
    corner_list list;
    TP_TRY(tp_download(ctx, job->peaks, &list, sizeof list));
    TP_TRY(tripod_wait(ctx));
    if (!list.count)
        return TRIPOD_OK;
    corner_grid grid = {.reach = (int)ceil(TP_MIN(params->min_distance, TRIPOD_MAX_SIDE)),
                        .cell_bits = 4,
                        .distance = params->min_distance};
    while (1 << grid.cell_bits < 2 * grid.reach)
        grid.cell_bits++;
    grid.across = (job->width >> grid.cell_bits) + 2;
    const size_t peaks = list.count, cell_bytes = sizeof(int) * grid.across * ((job->height >> grid.cell_bits) + 2);
    const size_t bytes = peaks * (sizeof(tripod_point) + 2 * sizeof(u64) + sizeof(int)) + cell_bytes;
    if (bytes > ctx->results.size)
        TP_TRY(tp_reserve(ctx, &ctx->results, TP_PINNED, 2 * bytes));
    grid.taken = ctx->results.memory;
    u64 *keys = (u64 *)(grid.taken + peaks), *dealt = keys + peaks;
    grid.next = (int *)(dealt + peaks);
    grid.heads = memset(grid.next + peaks, 0, cell_bytes);
    TP_TRY(tp_download(ctx, tp_plane_in(&ctx->scratch, sizeof list, 0), keys, peaks * sizeof *keys));
    TP_TRY(tripod_wait(ctx));
    size_t strong = 0;
    for (size_t i = 0; i < peaks; i++) {
        keys[strong] = keys[i];
        strong += tp_bits_float((u32)(keys[i] >> 32)) > job->quality * tp_bits_float(list.strongest);
    }
    take_by_bands(keys, strong, list.strongest, dealt, &grid, params->count ? (int)params->count : list.count);
    *count = grid.count;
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
