#include "train/variants.h"

#include "core/random.h"
#include "pixel/color.h"

static const double most_fading = 0.4, gray_share = 0.2, blurred_share = 0.2;

static double share_of(u32 key, u32 purpose) { return 0x1p-32 * tp_mix(key + purpose); }

static void recolour(const tripod_image *picture, u32 key, bool mirrors, const tripod_image *out) {
    static const int weights[] = {GRAY_BLUE, GRAY_GREEN, GRAY_RED};
    const double contrast = 1 - most_fading * share_of(key, 1) * share_of(key, 2);
    const int gain = (int)(256 * contrast), black = (int)(255 * (1 - contrast) * share_of(key, 3));
    const bool is_gray = share_of(key, 4) < gray_share;
    const int step = picture->channels > 1;
    for (s64 y = 0; y < picture->height; y++)
        for (s64 x = 0; x < picture->width; x++) {
            const u8 *from = tp_host_row(picture, y) + (mirrors ? picture->width - 1 - x : x) * picture->channels;
            const int gray = (int)gray_value(weights, from[0], from[step], from[2 * step]);
            for (int c = 0; c < 3; c++)
                tp_host_row(out, y)[3 * x + c] = (u8)(black + ((is_gray ? gray : from[c * step]) * gain >> 8));
        }
}

static tripod_status scale(tripod_context *ctx, tp_buffer *memory, s64 width, s64 height, tripod_image *picture) {
    const tripod_image from = *picture;
    if (from.width == width && from.height == height)
        return TRIPOD_OK;
    TP_TRY(tp_reserve_view(ctx, memory, TP_ON_DEVICE, width, height, TRIPOD_U8, 3, picture));
    return tripod_resize(ctx, &from, width < from.width ? TRIPOD_AREA : TRIPOD_BILINEAR, picture);
}

tripod_status tp_augment(tripod_context *ctx, tp_variants *memory, const tripod_image *picture, u32 key, bool mirrors,
                         s64 width, s64 height, tripod_image *out) {
    tripod_image host;
    TP_TRY(tripod_wait(ctx));
    TP_TRY(tp_reserve_view(ctx, &memory->host, TP_PINNED, picture->width, picture->height, TRIPOD_U8, 3, &host));
    TP_TRY(tp_reserve_view(ctx, &memory->device, TP_ON_DEVICE, picture->width, picture->height, TRIPOD_U8, 3, out));
    recolour(picture, key, mirrors, &host);
    TP_TRY(tripod_copy(ctx, &host, out));
    if (share_of(key, 5) < blurred_share) {
        const double sharpness = 0.6 + 0.3 * share_of(key, 6);
        TP_TRY(scale(ctx, &memory->small, (s64)ceil((double)width * sharpness), (s64)ceil((double)height * sharpness),
                     out));
    }
    return scale(ctx, &memory->scaled, width, height, out);
}

void tp_release_variants(tripod_context *ctx, tp_variants *memory) {
    tp_release(ctx, &memory->host);
    tp_release(ctx, &memory->device);
    tp_release(ctx, &memory->small);
    tp_release(ctx, &memory->scaled);
}
