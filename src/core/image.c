#include "core/image.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    size_t size;
} depth_facts[] = {{"u8", 1},  {"s8", 1},  {"u16", 2}, {"s16", 2}, {"s32", 4},
                   {"f32", 4}, {"f64", 8}, {"u32", 4}, {"s64", 8}, {"u64", 8}};

size_t tripod_depth_size(tripod_depth depth) {
    return (size_t)depth < TP_COUNT(depth_facts) ? depth_facts[depth].size : 0;
}

const char *tp_depth_name(tripod_depth depth) { return tripod_depth_size(depth) ? depth_facts[depth].name : "unknown"; }

tripod_image tripod_image_wrap(void *pixels, int64_t width, int64_t height, tripod_depth depth, int channels) {
    tripod_image image = {.depth = depth, .channels = channels, .memory = pixels, .width = width, .height = height};
    image.stride = (s64)((u64)width * (u64)tp_pixel_bytes(&image));
    return image;
}

tripod_image tripod_image_crop(const tripod_image *image, int64_t left, int64_t top, int64_t width, int64_t height) {
    if (!image || left < 0 || top < 0 || width < 0 || height < 0 || width > image->width - left ||
        height > image->height - top)
        return (tripod_image){0};
    tripod_image part = *image;
    const s64 shift = top * image->stride + left * tp_pixel_bytes(image);
    if (shift < 0 && image->device != TRIPOD_OPENCL)
        part.memory = (u8 *)part.memory + shift;
    else
        part.offset += (size_t)shift;
    part.width = width;
    part.height = height;
    return part;
}

/* Spells a set as "a, b or c". */
static const char *spell_set(char *text, size_t size, unsigned set, bool of_depths) {
    size_t length = 0;
    for (unsigned rest = set; rest; rest &= rest - 1) {
        const int member = __builtin_ctz(rest);
        const char *separator = rest == set ? "" : rest & (rest - 1) ? ", " : " or ";
        const char digit[] = {(char)('0' + member), 0};
        length += snprintf(text + length, size - length, "%s%s", separator, of_depths ? tp_depth_name(member) : digit);
    }
    return text;
}

tripod_status tp_check_format(tripod_message *message, const char *name, const tripod_image *image, unsigned depths,
                              unsigned channels) {
    char allowed[64];
    if (!image)
        return TP_FAIL(message, TRIPOD_BAD_ARGUMENT, "%s is NULL", name);
    if (image->width < 1 || image->height < 1)
        return TP_FAIL(message, TRIPOD_BAD_ARGUMENT, "%s is empty: %" PRId64 "x%" PRId64, name, image->width,
                       image->height);
    if (!tripod_depth_size(image->depth) || !(depths & TP_BIT(image->depth)))
        return TP_FAIL(message, TRIPOD_BAD_ARGUMENT, "%s has depth %s, but must be %s", name,
                       tp_depth_name(image->depth), spell_set(allowed, sizeof allowed, depths, true));
    if (image->channels < 1 || image->channels > 4 || !(channels & TP_BIT(image->channels)))
        return TP_FAIL(message, TRIPOD_BAD_ARGUMENT, "%s has %d channels, but must have %s", name, image->channels,
                       spell_set(allowed, sizeof allowed, channels, false));
    if ((double)image->width * (double)image->height * (double)tp_pixel_bytes(image) > (double)TP_MOST_BYTES)
        return TP_FAIL(message, TRIPOD_BAD_ARGUMENT, "%s is larger than any memory: %" PRId64 "x%" PRId64, name,
                       image->width, image->height);
    return TRIPOD_OK;
}

tripod_status tp_check_view(tripod_message *message, const char *name, const tripod_image *image, unsigned depths,
                            unsigned channels) {
    TP_TRY(tp_check_format(message, name, image, depths, channels));
    if (!image->memory)
        return TP_FAIL(message, TRIPOD_BAD_ARGUMENT, "%s has no memory", name);
    const double step = fabs((double)image->stride);
    if (image->height > 1 &&
        (step < (double)tp_row_bytes(image) || step * (double)image->height > (double)TP_MOST_BYTES))
        return TP_FAIL(message, TRIPOD_BAD_ARGUMENT, "%s has a stride of %" PRId64 " bytes for rows of %" PRId64, name,
                       image->stride, tp_row_bytes(image));
    const u64 start = image->offset + (image->device == TRIPOD_OPENCL ? 0 : (uintptr_t)image->memory);
    if ((start | (u64)image->stride) % tripod_depth_size(image->depth))
        return TP_FAIL(message, TRIPOD_BAD_ARGUMENT, "%s is not aligned to its %s values", name,
                       tp_depth_name(image->depth));
    return TRIPOD_OK;
}
