#include "media/former_reading.h"

#include "media/tiff_pixels.h"

#include <string.h>

static bool was_read_as_stored(const tiff_samples *samples) {
    const bool is_plain = samples->photometric == PHOTOMETRIC_MINISBLACK
                              ? samples->per_pixel == 1
                              : samples->photometric == PHOTOMETRIC_RGB && samples->per_pixel == 3;
    return is_plain && !samples->is_planar && samples->kind == SAMPLEFORMAT_UINT && samples->bits >= 8;
}

static bool is_packed_gray(const tiff_samples *samples) {
    return samples->photometric < PHOTOMETRIC_RGB && !samples->is_planar;
}

static bool was_sheared(TIFF *file, const tiff_samples *samples, orientation turn, int width) {
    uint32_t rows = 0, tile_width = 0;
    TIFFGetFieldDefaulted(file, TIFFTAG_ROWSPERSTRIP, &rows);
    TIFFGetField(file, TIFFTAG_TILEWIDTH, &tile_width);
    /* libtiff itself slips in a partial tile of gray pixels that have several bytes. */
    if (tile_width && width % tile_width && is_packed_gray(samples) && samples->per_pixel * samples->bits > 8)
        return true;
    /* It was given the width of FFmpeg's rows, which are padded to 8 pixels. */
    return width % 8 && (turn.flipped_x || tile_width || rows > 1);
}

bool attach_former_reading(TIFF *file, orientation turn, AVFrame *frame) {
    const tiff_samples samples = describe_samples(file);
    former_reading then = {.turn = turn};
    if (16 % samples.bits == 0 && samples.kind != SAMPLEFORMAT_IEEEFP && !was_read_as_stored(&samples))
        then = (former_reading){turn,
                                .as_rgba = true,
                                .is_signed = samples.kind == SAMPLEFORMAT_INT,
                                .drops_byte = samples.bits == 16 && is_packed_gray(&samples),
                                .was_sheared = was_sheared(file, &samples, turn, frame->width),
                                .bits = samples.bits};
    frame->opaque_ref = av_buffer_alloc(sizeof then);
    if (frame->opaque_ref)
        memcpy(frame->opaque_ref->data, &then, sizeof then);
    return frame->opaque_ref;
}

former_reading former_reading_of(const AVFrame *frame) {
    former_reading then = {0};
    if (frame->opaque_ref && (size_t)frame->opaque_ref->size == sizeof then)
        memcpy(&then, frame->opaque_ref->data, sizeof then);
    return then;
}
