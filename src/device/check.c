/* Checks of a public call's arguments against its context. */
#include "device/context.h"

#include <inttypes.h>

static const char *place_name(tripod_device_kind kind) {
    return kind == TRIPOD_CPU ? "host" : kind == TRIPOD_CUDA ? "CUDA" : kind == TRIPOD_OPENCL ? "OpenCL" : "unknown";
}

tripod_status tp_check_memory(tripod_context *ctx, const char *name, tripod_device_kind device, void *memory,
                              size_t offset, s64 first, s64 end) {
    if (device != ctx->device.info.kind)
        return TP_REFUSE(ctx, "%s is in %s memory, but the context runs on %s", name, place_name(device),
                         ctx->device.info.name);
    if (!ctx->device.backend->measure)
        return TRIPOD_OK;
    size_t size;
    TP_TRY(ctx->device.backend->measure(&ctx->device, memory, &size));
    if (offset > size || (s64)offset + first < 0 || (s64)offset + end > (s64)size)
        return TP_REFUSE(ctx, "%s reaches outside its buffer of %zu bytes", name, size);
    return TRIPOD_OK;
}

tripod_status tp_check_image(tripod_context *ctx, const char *name, const tripod_image *image, unsigned depths,
                             unsigned channels) {
    if (!ctx)
        return TRIPOD_BAD_ARGUMENT;
    TP_TRY(tp_check_view(&ctx->device.message, name, image, depths, channels));
    const s64 last_row = (image->height - 1) * image->stride;
    return tp_check_memory(ctx, name, image->device, image->memory, image->offset, TP_MIN(last_row, 0),
                           TP_MAX(last_row, 0) + tp_row_bytes(image));
}

static bool is_on_host(const tripod_image *image) { return image && image->device == TRIPOD_CPU; }

tripod_status tp_check_image_or_host(tripod_context *ctx, const char *name, const tripod_image *image, unsigned depths,
                                     unsigned channels) {
    if (ctx && is_on_host(image))
        return tp_check_view(&ctx->device.message, name, image, depths, channels);
    return tp_check_image(ctx, name, image, depths, channels);
}

tripod_status tp_check_size(tripod_context *ctx, const char *name, const tripod_image *image, s64 width, s64 height) {
    if (image->width == width && image->height == height)
        return TRIPOD_OK;
    return TP_REFUSE(ctx, "%s is %" PRId64 "x%" PRId64 ", but must be %" PRId64 "x%" PRId64, name, image->width,
                     image->height, width, height);
}

tripod_status tp_check_matching(tripod_context *ctx, const char *name, const tripod_image *image,
                                const tripod_image *like, tripod_depth depth, int channels) {
    TP_TRY(tp_check_image(ctx, name, image, TP_BIT(depth), TP_BIT(channels)));
    return tp_check_size(ctx, name, image, like->width, like->height);
}

tripod_status tp_check_sides(tripod_context *ctx, const char *name, const tripod_image *image, s64 longest) {
    if (image->width <= longest && image->height <= longest)
        return TRIPOD_OK;
    return TP_REFUSE(ctx, "%s is %" PRId64 "x%" PRId64 ", and the limit is %" PRId64 " pixels a side", name,
                     image->width, image->height, longest);
}

tripod_status tp_check_not_in_place(tripod_context *ctx, const tripod_image *input, const tripod_image *output) {
    const bool same = input->device == TRIPOD_OPENCL
                          ? input->memory == output->memory && input->offset == output->offset
                          : tp_host_row(input, 0) == tp_host_row(output, 0);
    return same ? TP_REFUSE(ctx, "the output is also an input, and this call cannot work in place") : TRIPOD_OK;
}

tripod_status tp_check_features(tripod_context *ctx, unsigned needed) {
    const unsigned missing = needed & ~ctx->device.features;
    if (!missing)
        return TRIPOD_OK;
    return TP_ERROR(ctx, TRIPOD_UNSUPPORTED, "%s lacks %s, which this call needs", ctx->device.info.name,
                    missing & TP_HAS_F64         ? "double precision"
                    : missing & TP_HAS_DENORMALS ? "single-precision denormals"
                                                 : "correctly rounded division");
}
