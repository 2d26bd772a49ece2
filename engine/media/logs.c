#include "media/logs.h"

#include <libavutil/error.h>
#include <libavutil/log.h>
#include <stdio.h>
#include <string.h>
#include <tiffio.h>
#include <tripod/engine.h>

static _Thread_local char first_error[256];

static void keep_error(const char *module, const char *format, va_list args) {
    if (*first_error)
        return;
    vsnprintf(first_error, sizeof first_error, format, args);
    size_t length = strcspn(first_error, "\n");
    while (length && strchr(". ", first_error[length - 1]))
        length--;
    first_error[length] = 0;
}

static void keep_ffmpeg_error(void *source, int level, const char *format, va_list args) {
    if (level <= AV_LOG_ERROR)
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
