#include "base/append_file.h"

#include <fcntl.h>
#include <libavutil/common.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void visit_rows(const char *name, void (*visit)(void *work, const char *row), void *work) {
    FILE *file = fopen(name, "re");
    if (!file)
        return;
    char *row = NULL;
    size_t room = 0;
    bool is_first = true;
    for (ssize_t length; (length = getline(&row, &room, file)) > 0 && row[length - 1] == '\n'; is_first = false) {
        row[length - 1] = 0;
        /* A header starts with a name. */
        if (!is_first || (*row >= '0' && *row <= '9'))
            visit(work, row);
    }
    free(row);
    fclose(file);
}

/* Up to the last line feed, or -1. */
static off_t size_of_whole_rows(int descriptor) {
    char piece[4096];
    off_t end = lseek(descriptor, 0, SEEK_END);
    while (end > 0) {
        const off_t start = FFMAX(end - (off_t)sizeof piece, 0);
        if (pread(descriptor, piece, end - start, start) != end - start)
            return -1;
        const char *last = memrchr(piece, '\n', end - start);
        if (last)
            return start + (last + 1 - piece);
        end = start;
    }
    return end;
}

static outcome write_waiting(append_file *file) {
    if (!av_bprint_is_complete(&file->waiting))
        return out_of_memory();
    for (size_t done = 0; done < file->waiting.len;) {
        const ssize_t written = write(file->descriptor, file->waiting.str + done, file->waiting.len - done);
        if (written < 0) {
            outcome result = cannot_write(file->name.text);
            return worse(result, ftruncate(file->descriptor, file->size) == 0 ? DONE : cannot_write(file->name.text));
        }
        done += written;
    }
    file->size += file->waiting.len;
    return DONE;
}

outcome flush_append_file(append_file *file) {
    outcome result = write_waiting(file);
    av_bprint_clear(&file->waiting);
    return result;
}

outcome open_append_file(append_file *file, const char *name, const char *header, bool keeps_rows) {
    *file =
        (append_file){.name = as_path(name), .descriptor = open(name, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666)};
    if (file->descriptor < 0)
        return cannot_write(name);
    av_bprint_init(&file->waiting, 0, AV_BPRINT_SIZE_UNLIMITED);
    file->size = keeps_rows ? size_of_whole_rows(file->descriptor) : 0;
    if (file->size < 0 || ftruncate(file->descriptor, file->size) != 0)
        return cannot_write(name);
    av_bprintf(&file->waiting, "%s", file->size ? "" : header);
    return flush_append_file(file);
}

outcome close_append_file(append_file *file) {
    if (!file->waiting.str)
        return DONE;
    av_bprint_finalize(&file->waiting, NULL);
    file->waiting.str = NULL;
    return close(file->descriptor) == 0 ? DONE : cannot_write(file->name.text);
}
