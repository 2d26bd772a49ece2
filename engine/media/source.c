#include "media/source.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

bool note_trouble(source *from, const char *format, ...) {
    va_list args;
    va_start(args, format);
    /* A reader that is told to stop sees an early end, which is no fault of the input's. */
    if (!*from->trouble && !must_stop(from->stop))
        vsnprintf(from->trouble, sizeof from->trouble, format, args);
    va_end(args);
    return false;
}

bool check_picture_size(source *from, int64_t width, int64_t height) {
    return (width <= TRIPOD_MAX_SIDE && height <= TRIPOD_MAX_SIDE) ||
           note_trouble(from, "the picture is %" PRId64 "x%" PRId64 ", and the limit is %d pixels a side", width,
                        height, TRIPOD_MAX_SIDE);
}

bool open_source(source *from, const char *name) {
    if (strcmp(name, "-") == 0 || is_camera(name))
        return open_video(from, name);
    struct stat facts;
    if (stat(name, &facts) != 0)
        return note_trouble(from, "%s", strerror(errno));
    if (S_ISDIR(facts.st_mode))
        return open_folder(from, name);
    if (!S_ISREG(facts.st_mode))
        return open_video(from, name);

    FILE *file = fopen(name, "rbe");
    if (!file)
        return note_trouble(from, "%s", strerror(errno));
    char start[4] = {0};
    const size_t length = fread(start, 1, sizeof start, file);
    fclose(file);
    if (!length)
        return note_trouble(from, "the file is empty");
    /* FFmpeg reads only the first page of a TIFF. */
    static const char tiff_marks[][4] = {{'I', 'I', 42, 0}, {'I', 'I', 43, 0}, {'M', 'M', 0, 42}, {'M', 'M', 0, 43}};
    for (size_t i = 0; i < COUNT(tiff_marks); i++)
        if (memcmp(start, tiff_marks[i], sizeof start) == 0)
            return open_tiff(from, name);
    return open_video(from, name);
}

void close_source(source *from) {
    if (from->close)
        from->close(from);
    from->close = NULL;
}
