#include "media/levels.h"

#include <libavutil/frame.h>
#include <libavutil/pixdesc.h>
#include <math.h>

enum { OCTAVES = 100, LEAST_OCTAVE_OF_COUNTS = 7 };

static int float_planes(const AVFrame *frame) {
    return frame->format == AV_PIX_FMT_GRAYF32 ? 1 : frame->format == AV_PIX_FMT_GBRPF32 ? 3 : 0;
}

static float *floats_in(const AVFrame *frame, int plane, int64_t y) {
    return (float *)(frame->data[plane] + y * frame->linesize[plane]);
}

/* Floats run from 0 to 1 by custom, but scientific ones hold counts. Then white is a power of two with some room above
 * them. A hundredth may be hot pixels, so it does not count. */
static void find_float_levels(levels *found, const AVFrame *frame) {
    int64_t sizes[OCTAVES] = {0}, negative[OCTAVES] = {0}, all = 0, above_custom = 0;
    for (int plane = 0; plane < float_planes(frame); plane++)
        for (int y = 0; y < frame->height; y++)
            for (int x = 0; x < frame->width; x++) {
                const double value = floats_in(frame, plane, y)[x];
                if (!isfinite(value) || value == 0)
                    continue;
                /* In octaves above 1/16. */
                const int size = av_clip(ilogb(1.25 * value) + 5, 0, OCTAVES - 1);
                sizes[size]++;
                negative[size] += value < 0;
                above_custom += fabs(value) > 2;
                all++;
            }
    int top = 4;
    if (above_custom > all / 100) {
        top = OCTAVES - 1;
        for (int64_t above = 0; top > LEAST_OCTAVE_OF_COUNTS + 4 && (above += sizes[top]) <= all / 100;)
            top--;
    }
    int64_t far_below_zero = 0;
    for (int size = top - 2; size < OCTAVES; size++)
        far_below_zero += negative[size];
    const bool is_signed = far_below_zero > all / 100;
    found->is_known = all;
    found->white = top > 4 || is_signed ? ldexpf(1, top - 4) : 0;
    found->black = is_signed ? -found->white : 0;
}

static int find_highest(const AVFrame *frame, const AVPixFmtDescriptor *format) {
    uint16_t values[256];
    int highest = 0;
    for (int channel = 0; channel < (format->flags & AV_PIX_FMT_FLAG_RGB ? 3 : 1); channel++)
        for (int y = 0; y < frame->height; y++)
            for (int x = 0; x < frame->width; x += COUNT(values)) {
                const int count = FFMIN((int)COUNT(values), frame->width - x);
                av_read_image_line(values, (const uint8_t **)frame->data, frame->linesize, format, x, y, channel, count,
                                   false);
                for (int i = 0; i < count; i++)
                    highest = FFMAX(highest, values[i]);
            }
    return highest;
}

void find_levels(levels *found, const AVFrame *frame) {
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(frame->format);
    if (found->is_known || !format)
        return;
    if (float_planes(frame))
        find_float_levels(found, frame);
    if (format->comp->depth != 16 || format->flags & AV_PIX_FMT_FLAG_FLOAT || !found->input)
        return;
    /* Nothing tells a sensor of 12 bits from a dark scene, which scaling would overexpose later on. */
    const int highest = find_highest(frame, format);
    found->is_known = highest;
    if (highest && highest < 1 << 14)
        send_warning(found->warnings,
                     "%s: its first picture reaches only %d of 65535, like those of a camera with 10 to 14 bits, so "
                     "it looks dark and much may be missed; scale the values up to 16 bits",
                     found->input, highest);
}

int normalize_floats(const levels *found, AVFrame *frame) {
    if (found->white == 0 || !float_planes(frame))
        return 0;
    const int error = av_frame_make_writable(frame);
    for (int plane = 0; error >= 0 && plane < float_planes(frame); plane++)
        for (int y = 0; y < frame->height; y++)
            for (float *value = floats_in(frame, plane, y), *end = value + frame->width; value < end; value++)
                *value = (*value - found->black) / (found->white - found->black);
    return error;
}
