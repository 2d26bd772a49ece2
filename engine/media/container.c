#include "media/container.h"

#include <libavutil/avstring.h>
#include <string.h>

static const char url_prefix[] = "file:";

outcome check_writing(container *file, int error) {
    if (error >= 0)
        return DONE;
    file->failed = true;
    return fail(TRIPOD_FAILED, "cannot write %s: %s", file->url + strlen(url_prefix),
                error == AVERROR(EINVAL) ? ffmpeg_cause(error) : av_err2str(error));
}

#if LIBAVFORMAT_VERSION_MAJOR < 59
/* The muxer of pictures writes its file itself, and here would not say that it failed. */
static void close_picture(AVFormatContext *context, AVIOContext *picture) {
    avio_flush(picture);
    ((container *)context->opaque)->picture_error = picture->error;
    avio_close(picture);
}
#endif

outcome open_container(container *file, const char *name, const char *muxer) {
    if (!(file->url = av_asprintf("%s%s", url_prefix, name)))
        return out_of_memory();
    forget_logged_error();
    TRY(check_writing(file, avformat_alloc_output_context2(&file->context, NULL, muxer, file->url)));
    file->context->flags |= AVFMT_FLAG_BITEXACT;
#if LIBAVFORMAT_VERSION_MAJOR < 59
    file->context->opaque = file;
    file->context->io_close = close_picture;
#endif
    return DONE;
}

outcome start_container(container *file, const char *options) {
    if (!(file->context->oformat->flags & AVFMT_NOFILE))
        TRY(check_writing(file, avio_open(&file->context->pb, file->url, AVIO_FLAG_WRITE)));
    AVDictionary *parsed = NULL;
    av_dict_parse_string(&parsed, options, "=", ":", 0);
    const int error = avformat_write_header(file->context, &parsed);
    av_dict_free(&parsed);
    file->started = error >= 0;
    return check_writing(file, error);
}

outcome close_container(container *file) {
    const int ended = file->started ? av_write_trailer(file->context) : 0;
    const int closed = file->context ? avio_closep(&file->context->pb) : 0;
    outcome result = file->failed ? DONE
                                  : check_writing(file, ended < 0    ? ended
                                                        : closed < 0 ? closed
                                                                     : file->picture_error);
    avformat_free_context(file->context);
    av_free(file->url);
    return result;
}
