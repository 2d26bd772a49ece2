/* The pages of a TIFF, through libtiff. */
#include "media/source.h"

#include <stdio.h>
#include <string.h>
#include <tiffio.h>

typedef struct pages {
    TIFF *file;
    bool started;
} pages;

static uint16_t short_tag(TIFF *file, uint32_t tag) {
    uint16_t value = 0;
    TIFFGetFieldDefaulted(file, tag, &value);
    return value;
}

/* The format that holds the page's samples as they are stored, if there is one. */
static enum AVPixelFormat stored_format(TIFF *file) {
    static const struct {
        int photometric, samples, bits, kind;
        enum AVPixelFormat format;
    } known[] = {{PHOTOMETRIC_MINISBLACK, 1, 8, SAMPLEFORMAT_UINT, AV_PIX_FMT_GRAY8},
                 {PHOTOMETRIC_MINISBLACK, 1, 16, SAMPLEFORMAT_UINT, AV_PIX_FMT_GRAY16},
                 {PHOTOMETRIC_MINISBLACK, 1, 32, SAMPLEFORMAT_IEEEFP, AV_PIX_FMT_GRAYF32},
                 {PHOTOMETRIC_RGB, 3, 8, SAMPLEFORMAT_UINT, AV_PIX_FMT_RGB24},
                 {PHOTOMETRIC_RGB, 3, 16, SAMPLEFORMAT_UINT, AV_PIX_FMT_RGB48},
                 {PHOTOMETRIC_RGB, 3, 32, SAMPLEFORMAT_IEEEFP, AV_PIX_FMT_GBRPF32}};
    for (size_t i = 0; i < COUNT(known); i++)
        if (short_tag(file, TIFFTAG_PHOTOMETRIC) == known[i].photometric &&
            short_tag(file, TIFFTAG_SAMPLESPERPIXEL) == known[i].samples &&
            short_tag(file, TIFFTAG_BITSPERSAMPLE) == known[i].bits &&
            short_tag(file, TIFFTAG_SAMPLEFORMAT) == known[i].kind &&
            (known[i].samples == 1 || short_tag(file, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG))
            return known[i].format;
    return AV_PIX_FMT_NONE;
}

/* Puts `count` stored pixels at (x, y). */
static void place_pixels(AVFrame *frame, int64_t x, int64_t y, const uint8_t *pixels, int64_t count,
                         int64_t pixel_bytes) {
    static const int plane_of_channel[] = {2, 0, 1};
    if (frame->format != AV_PIX_FMT_GBRPF32) {
        memcpy(frame->data[0] + y * frame->linesize[0] + x * pixel_bytes, pixels, count * pixel_bytes);
        return;
    }
    for (int64_t i = 0; i < 3 * count; i++) {
        const int plane = plane_of_channel[i % 3];
        memcpy(frame->data[plane] + y * frame->linesize[plane] + (x + i / 3) * sizeof(float),
               pixels + i * sizeof(float), sizeof(float));
    }
}

/* A page without tiles is read as if each row were one. */
static bool read_as_stored(TIFF *file, AVFrame *frame) {
    const bool tiled = TIFFIsTiled(file);
    uint32_t width = frame->width, height = 1;
    TIFFGetField(file, TIFFTAG_TILEWIDTH, &width);
    TIFFGetField(file, TIFFTAG_TILELENGTH, &height);
    const int64_t pixel_bytes = short_tag(file, TIFFTAG_SAMPLESPERPIXEL) * short_tag(file, TIFFTAG_BITSPERSAMPLE) / 8;
    const int64_t size = tiled ? TIFFTileSize(file) : TIFFScanlineSize(file);
    uint8_t *tile = width && height && size / pixel_bytes / width >= height ? av_malloc(size) : NULL;
    bool good = tile != NULL;
    for (int64_t y = 0; good && y < frame->height; y += height)
        for (int64_t x = 0; good && x < frame->width; x += width) {
            good = (tiled ? TIFFReadTile(file, tile, x, y, 0, 0) : TIFFReadScanline(file, tile, y, 0)) >= 0;
            for (int64_t row = 0; good && row < FFMIN(height, frame->height - y); row++)
                place_pixels(frame, x, y + row, tile + row * width * pixel_bytes, FFMIN(width, frame->width - x),
                             pixel_bytes);
        }
    av_free(tile);
    return good;
}

/* Palettes, alpha, YCbCr and the like, which libtiff turns into 8-bit colour. */
static bool read_as_rgba(TIFF *file, AVFrame *frame) {
    return TIFFReadRGBAImageOriented(file, frame->linesize[0] / 4, frame->height, (uint32_t *)frame->data[0],
                                     ORIENTATION_TOPLEFT, true);
}

static bool read_page(source *from, TIFF *file, AVFrame *frame) {
    uint32_t width = 0, height = 0;
    TIFFGetField(file, TIFFTAG_IMAGEWIDTH, &width);
    TIFFGetField(file, TIFFTAG_IMAGELENGTH, &height);
    if (!check_picture_size(from, width, height))
        return false;
    const enum AVPixelFormat stored = stored_format(file);
    frame->format = stored == AV_PIX_FMT_NONE ? AV_PIX_FMT_RGBA : stored;
    frame->width = (int)width;
    frame->height = (int)height;
    frame->pts = AV_NOPTS_VALUE;
    const int error = av_frame_get_buffer(frame, 0);
    if (error < 0)
        return note_trouble(from, "%s", av_err2str(error));
    if (stored == AV_PIX_FMT_NONE ? read_as_rgba(file, frame) : read_as_stored(file, frame))
        return true;
    av_frame_unref(frame);
    return note_trouble(from, "page %u cannot be read (%s)", TIFFCurrentDirectory(file) + 1U, logged_error());
}

static bool read_tiff(source *from, AVFrame *frame) {
    pages *in = from->state;
    for (;;) {
        forget_logged_error();
        if (in->started && !TIFFReadDirectory(in->file))
            return *logged_error() ? note_trouble(from, "it is cut short (%s)", logged_error()) : false;
        in->started = true;
        uint32_t kind = 0;
        TIFFGetField(in->file, TIFFTAG_SUBFILETYPE, &kind);
        if (kind & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK))
            continue;
        if (read_page(from, in->file, frame))
            return true;
        from->lost++;
    }
}

static void close_tiff(source *from) {
    pages *in = from->state;
    if (in->file)
        TIFFClose(in->file);
    av_free(in);
}

bool open_tiff(source *from, const char *name) {
    pages *in = from->state = av_mallocz(sizeof *in);
    if (!in)
        return note_trouble(from, "out of memory");
    from->read = read_tiff;
    from->close = close_tiff;
    forget_logged_error();
    /* Unmapped, so that a long stack does not count as our memory. */
    in->file = TIFFOpen(name, "rm");
    if (!in->file)
        return note_trouble(from, "not a TIFF that can be read (%s)", logged_error());
    from->length = TIFFNumberOfDirectories(in->file);
    return true;
}
