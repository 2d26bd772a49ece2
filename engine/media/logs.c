#include "media/logs.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/avstring.h>
#include <libavutil/error.h>
#include <libavutil/log.h>
#include <stdio.h>
#include <string.h>
#include <tiffio.h>
#include <tripod/engine.h>

static _Thread_local char first_error[256];
static _Thread_local bool has_break;

static void keep_error(const char *module, const char *format, va_list args) {
    if (*first_error)
        return;
    vsnprintf(first_error, sizeof first_error, format, args);
    size_t length = strcspn(first_error, "\n");
    while (length && strchr(". ", first_error[length - 1]))
        length--;
    first_error[length] = 0;
}

/* It does what FFmpeg's own does. It tells the watched decoders from any others in the process, and their threads
 * inherit it. */
static int execute_watched(AVCodecContext *decoder, int (*work)(AVCodecContext *, void *), void *arguments,
                           int *results, int count, int size) {
    return avcodec_default_execute(decoder, work, arguments, results, count, size);
}

void watch_decoder(AVCodecContext *decoder, atomic_bool *has_complained) {
    decoder->execute = execute_watched;
    decoder->opaque = has_complained;
}

/* Cameras put much into SEI that FFmpeg does not understand, and the H.264 decoder logs much else that is harmless. */
static bool tells_of_damage(const AVCodecContext *decoder, const char *format) {
    return decoder->codec_id == AV_CODEC_ID_H264 ? av_strstart(format, "error while decoding MB", NULL)
                                                 : !strstr(format, "SEI");
}

static void keep_ffmpeg_error(void *source, int level, const char *format, va_list args) {
    has_break |= level == AV_LOG_DEBUG && av_strstart(format, "Continuity check failed", NULL);
    if (level > AV_LOG_ERROR)
        return;
    const AVClass *kind = source ? *(const AVClass **)source : NULL;
    const AVCodecContext *decoder = kind == avcodec_get_class() ? source : NULL;
    has_break |= kind == avformat_get_class();
    if (decoder && decoder->execute == execute_watched && tells_of_damage(decoder, format))
        *(atomic_bool *)decoder->opaque = true;
    keep_error(NULL, format, args);
}

void tripod_engine_capture_logs(void) {
    av_log_set_callback(keep_ffmpeg_error);
    TIFFSetWarningHandler(NULL);
    TIFFSetErrorHandler(keep_error);
}

void forget_logged_error(void) { *first_error = 0; }

const char *logged_error(void) { return first_error; }

const char *ffmpeg_cause(int code) {
    if (!*first_error)
        av_strerror(code, first_error, sizeof first_error);
    return first_error;
}

bool take_logged_break(void) {
    const bool had_break = has_break;
    has_break = false;
    return had_break;
}
