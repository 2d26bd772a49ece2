#include "media/pictures.h"

#include "base/files.h"
#include "media/writer.h"

#include <errno.h>
#include <libavutil/common.h>
#include <libavutil/mem.h>
#include <string.h>
#include <tiffio.h>

outcome check_picture_name(const char *name) {
    if (has_extension(name, "tif,tiff,png,jpg,jpeg,mkv,mp4"))
        return DONE;
    return fail(TRIPOD_WRONG_USAGE, "the output is %s, but its name must end in .tif, .png, .jpg, .mkv or .mp4", name);
}

static outcome cannot_write_tiff(const picture_file *file) {
    return fail(TRIPOD_FAILED, "cannot write %s: %s", file->name,
                errno ? strerror(errno) : "a TIFF holds at most 4 GB");
}

static bool write_tiff_page(TIFF *tiff, const tripod_image *picture, double pixel_aspect) {
    const size_t bytes = tripod_depth_size(picture->depth), values = picture->width * picture->channels;
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, (uint32_t)picture->width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, (uint32_t)picture->height);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, picture->channels);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, (int)(8 * bytes));
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, picture->depth == TRIPOD_F32 ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, picture->channels == 1 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, 64);
    if (pixel_aspect > 0 && pixel_aspect != 1) {
        TIFFSetField(tiff, TIFFTAG_RESOLUTIONUNIT, RESUNIT_NONE);
        TIFFSetField(tiff, TIFFTAG_XRESOLUTION, 1.0);
        TIFFSetField(tiff, TIFFTAG_YRESOLUTION, pixel_aspect);
    }
    uint8_t *row = av_malloc(values * bytes);
    bool good = row != NULL;
    for (int64_t y = 0; good && y < picture->height; y++) {
        const uint8_t *from = (const uint8_t *)picture->memory + picture->offset + y * picture->stride;
        memcpy(row, from, values * bytes);
        for (size_t i = 0; picture->channels == 3 && i < values; i += 3) {
            memcpy(row + i * bytes, from + (i + 2) * bytes, bytes);
            memcpy(row + (i + 2) * bytes, from + i * bytes, bytes);
        }
        good = TIFFWriteScanline(tiff, row, y, 0) >= 0;
    }
    av_free(row);
    return good && TIFFWriteDirectory(tiff);
}

static outcome open_video_or_png(picture_file *file, const tripod_image *picture, bool more_follow) {
    /* By depth and colour. */
    static const enum AVPixelFormat png[] = {AV_PIX_FMT_GRAY8, AV_PIX_FMT_RGB24, AV_PIX_FMT_GRAY16BE,
                                             AV_PIX_FMT_RGB48BE};
    static const enum AVPixelFormat ffv1[] = {AV_PIX_FMT_GRAY8, AV_PIX_FMT_0RGB32, AV_PIX_FMT_GRAY16,
                                              AV_PIX_FMT_GBRP16};
    const int which = 2 * (picture->depth == TRIPOD_U16) + (picture->channels == 3);
    const int width = (int)picture->width, height = (int)picture->height;
    writer_params params = {LOSSLESS_VIDEO, width, height, ffv1[which], file->rate, .threads = 1};
    if (has_extension(file->name, "png"))
        params = (writer_params){PNG_PICTURE, width, height, png[which], 1, .threads = 1};
    if (has_extension(file->name, "jpg,jpeg"))
        params = (writer_params){JPEG_PICTURE, width, height, AV_PIX_FMT_YUVJ420P, 1, .threads = 1};
    if (has_extension(file->name, "mp4"))
        params = (writer_params){PLAYABLE_VIDEO,     FFALIGN(width, 2), FFALIGN(height, 2),
                                 AV_PIX_FMT_YUV420P, file->rate,        .threads = 2};
    if (picture->depth == TRIPOD_F32 ||
        ((params.kind == PLAYABLE_VIDEO || params.kind == JPEG_PICTURE) && picture->depth != TRIPOD_U8))
        return fail(TRIPOD_WRONG_USAGE, "%s cannot hold %s values; write a .tif", file->name,
                    picture->depth == TRIPOD_F32 ? "floating-point" : "16-bit");
    if ((params.kind == PNG_PICTURE || params.kind == JPEG_PICTURE) && more_follow)
        return fail(TRIPOD_WRONG_USAGE,
                    "%s can hold one frame, but there are more; write a .tif or .mkv, or give --frames 1", file->name);
    params.pixel_aspect = file->pixel_aspect;
    TRY(make_folder_for(file->name));
    return open_writer(file->name, params, &file->video);
}

outcome write_picture(picture_file *file, const tripod_image *picture, double time_s, bool more_follow) {
    if (!has_extension(file->name, "tif,tiff")) {
        if (!file->count++) {
            file->first = *picture;
            TRY(open_video_or_png(file, picture, more_follow));
        }
        if (picture->depth != file->first.depth)
            return fail(TRIPOD_WRONG_USAGE, "the frames change their depth, which %s cannot; write a .tif", file->name);
        return write_image(file->video, picture, format_of(picture), time_s);
    }
    if (!file->count++) {
        TRY(make_folder_for(file->name));
        file->tiff = TIFFOpen(file->name, "w");
    }
    errno = file->tiff ? 0 : errno;
    return file->tiff && write_tiff_page(file->tiff, picture, file->pixel_aspect) ? DONE : cannot_write_tiff(file);
}

outcome close_pictures(picture_file *file) {
    if (file->tiff)
        TIFFClose(file->tiff);
    return close_writer(file->video);
}

outcome save_picture(const char *name, const tripod_image *picture) {
    picture_file file = {.name = name, .rate = 1};
    outcome result = write_picture(&file, picture, 0, false);
    return worse(result, close_pictures(&file));
}
