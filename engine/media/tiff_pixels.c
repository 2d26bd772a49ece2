#include "media/tiff_pixels.h"

#include <libavutil/common.h>
#include <libavutil/imgutils.h>
#include <libavutil/intfloat.h>
#include <libavutil/intreadwrite.h>
#include <libavutil/mem.h>
#include <math.h>
#include <string.h>

int short_tag(TIFF *file, uint32_t tag) {
    uint16_t value = 0;
    TIFFGetFieldDefaulted(file, tag, &value);
    return value;
}

tiff_samples describe_samples(TIFF *file) {
    const int count = short_tag(file, TIFFTAG_SAMPLESPERPIXEL), kind = short_tag(file, TIFFTAG_SAMPLEFORMAT);
    uint16_t photometric = UINT16_MAX;
    TIFFGetField(file, TIFFTAG_PHOTOMETRIC, &photometric);
    return (tiff_samples){photometric, count, short_tag(file, TIFFTAG_BITSPERSAMPLE),
                          kind == SAMPLEFORMAT_VOID ? SAMPLEFORMAT_UINT : kind,
                          count > 1 && short_tag(file, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE};
}

static int channels_of(const tiff_samples *samples) { return samples->photometric == PHOTOMETRIC_RGB ? 3 : 1; }

static bool becomes_float(const tiff_samples *samples) {
    return samples->kind != SAMPLEFORMAT_UINT || samples->bits > 16;
}

/* NONE unless the samples are gray or RGB, and of a type that is read here. */
static enum AVPixelFormat format_for(const tiff_samples *samples) {
    static const enum AVPixelFormat formats[][2] = {{AV_PIX_FMT_GRAY8, AV_PIX_FMT_RGB24},
                                                    {AV_PIX_FMT_GRAY16, AV_PIX_FMT_RGB48},
                                                    {AV_PIX_FMT_GRAYF32, AV_PIX_FMT_GBRPF32}};
    const int bits = samples->bits;
    const bool is_integer = samples->kind == SAMPLEFORMAT_UINT || samples->kind == SAMPLEFORMAT_INT;
    const bool has_known_type = bits == 16 || bits == 32 || bits == 64
                                    ? is_integer || samples->kind == SAMPLEFORMAT_IEEEFP
                                    : is_integer && bits > 0 && bits < 16;
    if (!has_known_type || samples->photometric > PHOTOMETRIC_RGB || samples->per_pixel < channels_of(samples))
        return AV_PIX_FMT_NONE;
    return formats[becomes_float(samples) ? 2 : bits > 8][channels_of(samples) == 3];
}

/* libtiff has put whole words into the host's byte order. Others are packed, with the highest bit first. */
static uint64_t bits_at(const uint8_t *row, int64_t index, int bits) {
    switch (bits) {
    case 8: return row[index];
    case 16: return AV_RN16(row + 2 * index);
    case 32: return AV_RN32(row + 4 * index);
    case 64: return AV_RN64(row + 8 * index);
    default: break;
    }
    const int64_t first = index * bits, last = first + bits - 1;
    uint32_t window = 0;
    for (int64_t byte = first / 8; byte <= last / 8; byte++)
        window = window << 8 | row[byte];
    return window >> (7 - last % 8) & ((1U << bits) - 1);
}

static float half_to_float(uint64_t half) {
    const int exponent = (int)(half >> 10 & 31), fraction = (int)(half & 1023);
    const float size = exponent == 31 ? (fraction ? NAN : INFINITY)
                                      : ldexpf((float)(fraction + (exponent ? 1024 : 0)), FFMAX(exponent, 1) - 25);
    return half >> 15 ? -size : size;
}

static float as_float(uint64_t raw, const tiff_samples *samples) {
    const int bits = samples->bits;
    if (samples->kind == SAMPLEFORMAT_UINT)
        return (float)raw;
    if (samples->kind == SAMPLEFORMAT_INT)
        return (float)((int64_t)(raw << (64 - bits)) >> (64 - bits));
    return bits == 16 ? half_to_float(raw) : bits == 32 ? av_int2float(raw) : (float)av_int2double(raw);
}

/* Puts one channel of `count` pixels at (x, y). Its samples are every `step`th of the row, from `first`. */
static void place_channel(AVFrame *frame, const tiff_samples *samples, int channel, int64_t x, int64_t y,
                          const uint8_t *row, int first, int step, int64_t count) {
    const AVComponentDescriptor *place = &av_pix_fmt_desc_get(frame->format)->comp[channel];
    uint8_t *to = frame->data[place->plane] + y * frame->linesize[place->plane] + x * place->step + place->offset;
    const bool is_inverted = samples->photometric == PHOTOMETRIC_MINISWHITE;
    const bool is_real = samples->kind == SAMPLEFORMAT_IEEEFP;
    const uint64_t most = UINT64_MAX >> (64 - samples->bits), flipped = is_inverted && !is_real ? most : 0;
    for (int64_t i = 0; i < count; i++, to += place->step) {
        const uint64_t raw = bits_at(row, first + i * step, samples->bits) ^ flipped;
        if (becomes_float(samples)) {
            const float value = is_inverted && is_real ? 1 - as_float(raw, samples) : as_float(raw, samples);
            memcpy(to, &value, sizeof value);
        } else if (samples->bits > 8) {
            AV_WN16(to, samples->bits == 16 ? raw : (raw * UINT16_MAX + most / 2) / most);
        } else {
            *to = samples->bits == 8 ? raw : (raw * UINT8_MAX + most / 2) / most;
        }
    }
}

static void place_row(AVFrame *frame, const tiff_samples *samples, int plane, int64_t x, int64_t y, const uint8_t *row,
                      int64_t count) {
    const int channels = channels_of(samples), pixel_bytes = channels * samples->bits / 8;
    if (samples->is_planar)
        place_channel(frame, samples, plane, x, y, row, 0, 1, count);
    else if (samples->per_pixel == channels && samples->photometric != PHOTOMETRIC_MINISWHITE &&
             samples->bits % 8 == 0 && !becomes_float(samples))
        memcpy(frame->data[0] + y * frame->linesize[0] + x * pixel_bytes, row, count * pixel_bytes);
    else
        for (int channel = 0; channel < channels; channel++)
            place_channel(frame, samples, channel, x, y, row, channel, samples->per_pixel, count);
}

/* A strip is read as a tile that is as wide as the page. */
static int read_samples(TIFF *file, const tiff_samples *samples, AVFrame *frame) {
    const bool is_tiled = TIFFIsTiled(file);
    uint32_t width = frame->width, height = 0;
    TIFFGetField(file, TIFFTAG_TILEWIDTH, &width);
    TIFFGetFieldDefaulted(file, is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, &height);
    const int64_t stride = ((int64_t)width * (samples->is_planar ? 1 : samples->per_pixel) * samples->bits + 7) / 8;
    const int64_t size = is_tiled ? TIFFTileSize(file) : TIFFStripSize(file);
    if (!stride || !height || size <= 0 || (!is_tiled && width != (uint32_t)frame->width))
        return AVERROR_INVALIDDATA;
    uint8_t *tile = av_mallocz(size);
    int error = tile ? 0 : AVERROR(ENOMEM);
    for (int plane = 0; plane < (samples->is_planar ? channels_of(samples) : 1); plane++)
        for (int64_t y = 0; !error && y < frame->height; y += height)
            for (int64_t x = 0; !error && x < frame->width; x += width) {
                const int64_t rows = FFMIN(height, frame->height - y);
                const int64_t got = is_tiled ? TIFFReadTile(file, tile, x, y, 0, plane)
                                             : TIFFReadEncodedStrip(file, TIFFComputeStrip(file, y, plane), tile, size);
                error = got / stride < rows ? AVERROR_INVALIDDATA : 0;
                for (int64_t row = 0; !error && row < rows; row++)
                    place_row(frame, samples, plane, x, y + row, tile + row * stride, FFMIN(width, frame->width - x));
            }
    av_free(tile);
    return error;
}

/* Palettes, YCbCr, CMYK and Lab. libtiff fills only rows without padding, and cannot transpose, so it is asked for the
 * page's own orientation. */
static int read_as_rgba(TIFF *file, AVFrame *frame) {
    const int row_bytes = 4 * frame->width;
    uint32_t *raster = av_calloc(frame->height, row_bytes);
    if (!raster)
        return AVERROR(ENOMEM);
    const bool is_read = TIFFReadRGBAImageOriented(file, frame->width, frame->height, raster,
                                                   short_tag(file, TIFFTAG_ORIENTATION), true);
    av_image_copy_plane(frame->data[0], frame->linesize[0], (uint8_t *)raster, row_bytes, row_bytes, frame->height);
    av_free(raster);
    return is_read ? 0 : AVERROR_INVALIDDATA;
}

int read_tiff_pixels(TIFF *file, AVFrame *frame) {
    const tiff_samples samples = describe_samples(file);
    const enum AVPixelFormat format = format_for(&samples);
    frame->format = format == AV_PIX_FMT_NONE ? AV_PIX_FMT_RGBA : format;
    const int error = av_frame_get_buffer(frame, 0);
    return error < 0                   ? error
           : format == AV_PIX_FMT_NONE ? read_as_rgba(file, frame)
                                       : read_samples(file, &samples, frame);
}
