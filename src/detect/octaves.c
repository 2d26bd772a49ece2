#include "detect/detector.h"

tripod_status tp_build_octaves(tripod_context *ctx, tp_octaves *octaves, const tripod_image *picture,
                               tripod_color order, tripod_channel_kind kind, int first, int end) {
    const int cell = tripod_channel_cell(kind);
    tripod_image current = *picture;
    for (int i = 0; i < end; i++) {
        if (i) {
            const tripod_image even = tripod_image_crop(&current, 0, 0, current.width & ~1, current.height & ~1);
            TP_TRY(tp_reserve_view(ctx, &octaves->halves[i % 2], TP_ON_DEVICE, even.width / 2, even.height / 2,
                                   TRIPOD_U8, even.channels, &current));
            TP_TRY(tripod_resize(ctx, &even, TRIPOD_AREA, &current));
        }
        if (i < first)
            continue;
        TP_TRY(tp_reserve_view(ctx, &octaves->memory[i], TP_ON_DEVICE, current.width / cell + 1,
                               CHANNELS * (current.height / cell + 1), TRIPOD_U32, 1, &octaves->sums[i]));
        TP_TRY(tripod_channels(ctx, &current, order, kind, &octaves->sums[i]));
    }
    return TRIPOD_OK;
}

void tp_release_octaves(tripod_context *ctx, tp_octaves *octaves) {
    for (size_t i = 0; i < TP_COUNT(octaves->halves); i++)
        tp_release(ctx, &octaves->halves[i]);
    for (size_t i = 0; i < MOST_OCTAVES; i++)
        tp_release(ctx, &octaves->memory[i]);
}
