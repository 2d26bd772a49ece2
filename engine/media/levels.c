#include "media/levels.h"

#include <libavutil/common.h>
#include <libavutil/frame.h>
#include <libavutil/intreadwrite.h>
#include <libavutil/pixdesc.h>
#include <math.h>

enum { OCTAVES = 100, LEAST_OCTAVE_OF_COUNTS = 7, FEWEST_BITS = 10 };

static int float_planes(const AVFrame *frame) {
    return frame->format == AV_PIX_FMT_GRAYF32 ? 1 : frame->format == AV_PIX_FMT_GBRPF32 ? 3 : 0;
}

static float *floats_in(const AVFrame *frame, int plane, int64_t y) {
    return (float *)(frame->data[plane] + y * frame->linesize[plane]);
}

/* Floats run from 0 to 1 by custom, but scientific ones hold counts. Then white is a power of two with some room above
 * them. A hundredth may be hot pixels, so it does not count. */
void find_float_levels(levels *found, const AVFrame *frame) {
    if (found->is_known || !float_planes(frame))
        return;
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

static bool holds_counts(const AVPixFmtDescriptor *format) {
    return format->comp->depth == 16 && !(format->flags & AV_PIX_FMT_FLAG_FLOAT) &&
           (format->flags & AV_PIX_FMT_FLAG_RGB || format->nb_components <= 2);
}

/* Ors all colour values together, after shifting them left in place. */
static unsigned shift_counts(AVFrame *frame, const AVPixFmtDescriptor *format, int bits) {
    const bool is_big_endian = format->flags & AV_PIX_FMT_FLAG_BE;
    unsigned used = 0;
    for (int channel = 0; channel < (format->flags & AV_PIX_FMT_FLAG_RGB ? 3 : 1); channel++) {
        const AVComponentDescriptor place = format->comp[channel];
        for (int64_t y = 0; y < frame->height; y++) {
            uint8_t *at = frame->data[place.plane] + y * frame->linesize[place.plane] + place.offset;
            for (int x = 0; x < frame->width; x++, at += place.step) {
                const uint16_t value = (uint16_t)((is_big_endian ? AV_RB16(at) : AV_RL16(at)) << bits);
                used |= value;
                if (bits)
                    AV_WL16(at, is_big_endian ? av_bswap16(value) : value);
            }
        }
    }
    return used;
}

/* Nothing tells a sensor of 12 bits from a dark scene, so the bits in use grow as brighter values come. */
static int normalize_counts(levels *found, AVFrame *frame, const AVPixFmtDescriptor *format) {
    if (found->bits < 16)
        found->bits = FFMAX3(found->bits, FEWEST_BITS, av_log2(shift_counts(frame, format, 0)) + 1);
    const int error = found->bits < 16 ? av_frame_make_writable(frame) : 0;
    if (error >= 0 && found->bits < 16)
        shift_counts(frame, format, 16 - found->bits);
    return error;
}

static int normalize_floats(const levels *found, AVFrame *frame) {
    const int error = av_frame_make_writable(frame);
    for (int plane = 0; error >= 0 && plane < float_planes(frame); plane++)
        for (int y = 0; y < frame->height; y++)
            for (float *value = floats_in(frame, plane, y), *end = value + frame->width; value < end; value++)
                *value = (*value - found->black) / (found->white - found->black);
    return error;
}

int normalize_levels(levels *found, AVFrame *frame) {
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(frame->format);
    if (format && holds_counts(format) && !found->keeps_counts)
        return normalize_counts(found, frame, format);
    find_float_levels(found, frame);
    return found->white != 0 && float_planes(frame) ? normalize_floats(found, frame) : 0;
}
