#include "detect/channels.h"

#include <inttypes.h>
#include <tripod/integral.h>

_Static_assert(CHANNELS == TRIPOD_CHANNEL_COUNT, "the header says how many there are");

int tripod_channel_cell(tripod_channel_kind kind) {
    return kind == TRIPOD_CHANNELS_TRIPOD ? TRIPOD_CELL : kind == TRIPOD_CHANNELS_OPENCV ? OPENCV_CELL : 0;
}

tripod_status tp_check_picture(tripod_context *ctx, const tripod_image *picture, tripod_color order) {
    TP_TRY(tp_check_image(ctx, "picture", picture, TP_BIT(TRIPOD_U8), TP_BIT(1) | TP_BIT(3) | TP_BIT(4)));
    TP_TRY(tp_check_sides(ctx, "picture", picture, TRIPOD_MAX_SIDE));
    TP_TRY(TP_CHECK_RANGE(ctx, "order", order, TRIPOD_BGR, TRIPOD_RGB));
    return tp_check_features(ctx, TP_HAS_EXACT_DIVISION);
}

tripod_status tp_check_sums(tripod_context *ctx, const tripod_image *sums, int cell, s64 width, s64 height) {
    if (width < cell || height < cell)
        return TP_REFUSE(ctx, "a picture of %" PRId64 "x%" PRId64 " is smaller than a cell of %dx%d", width, height,
                         cell, cell);
    TP_TRY(tp_check_image(ctx, "sums", sums, TP_BIT(TRIPOD_U32), TP_BIT(1)));
    return tp_check_size(ctx, "sums", sums, width / cell + 1, CHANNELS * (height / cell + 1));
}

tripod_status tripod_channels(tripod_context *ctx, const tripod_image *picture, tripod_color order,
                              tripod_channel_kind kind, const tripod_image *sums) {
    static const tp_gpu_kernel kernels[] = {TP_GPU_KERNEL(channels, tripod_cells, cells_job, 2),
                                            TP_GPU_KERNEL(channels, opencv_cells, cells_job, 2)};
    TP_TRY(tp_check_picture(ctx, picture, order));
    TP_TRY(TP_CHECK_RANGE(ctx, "kind", kind, TRIPOD_CHANNELS_TRIPOD, TRIPOD_CHANNELS_OPENCV));
    const int cell = tripod_channel_cell(kind);
    TP_TRY(tp_check_sums(ctx, sums, cell, picture->width, picture->height));

    const s64 columns = picture->width / cell, rows = picture->height / cell;
    tripod_image cells;
    TP_TRY(tp_reserve_view(ctx, &ctx->between, TP_ON_DEVICE, columns, CHANNELS * rows, TRIPOD_U8, 1, &cells));
    const cells_job job = {tp_plane_of(picture),
                           tp_plane_of(&cells),
                           (int)picture->width,
                           (int)picture->height,
                           picture->channels,
                           order == TRIPOD_BGR ? 2 : 0,
                           cell};
    TP_TRY(tp_on_gpu(ctx) ? tp_launch(ctx, &kernels[kind], columns * rows, &job)
                          : tp_parallel(ctx, TP_PICK(ctx, tp_cells), &job, rows, picture->width * cell * 32,
                                        cells_row_pitch(&job) * CELLS_ROWS_HELD * 4));
    return tripod_integral(ctx, &cells, CHANNELS, sums);
}
