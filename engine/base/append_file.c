#include "base/append_file.h"

#include <fcntl.h>
#include <libavutil/common.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_KEPT_BYTES = 1 << 20 };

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
static off_t size_of_whole_rows(int descriptor, int row_bytes) {
    char piece[4096];
    off_t end = lseek(descriptor, 0, SEEK_END);
    if (row_bytes && end > 0)
        return end - end % row_bytes;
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

void use_append_file(append_file *file, const char *name, const char *header) {
    file->name = as_path(name);
    file->header = header;
    if (!file->waiting.str)
        av_bprint_init(&file->waiting, 0, AV_BPRINT_SIZE_UNLIMITED);
}

typedef struct widening {
    replacement file;
    const char *new_columns;
} widening;

static void widen_row(void *arg, const char *row) {
    const widening *work = arg;
    fputs(row, work->file.draft);
    for (const char *at = work->new_columns; (at = strchr(at, ',')); at++)
        fputc(',', work->file.draft);
    fputc('\n', work->file.draft);
}

outcome add_new_columns(const append_file *file) {
    char header[1024] = "";
    FILE *old = fopen(file->name.text, "re");
    const size_t length = old && fgets(header, sizeof header, old) ? strcspn(header, "\n") : 0;
    if (old)
        fclose(old);
    if (!length || strncmp(header, file->header, length) != 0 || file->header[length] != ',')
        return DONE;
    widening work = {.new_columns = file->header + length};
    TRY(start_replacing(file->name.text, &work.file));
    fputs(file->header, work.file.draft);
    visit_rows(file->name.text, widen_row, &work);
    return finish_replacing(&work.file);
}

/* A file that was deleted, perhaps to make room, is made anew. */
static outcome ensure_open(append_file *file, off_t *size) {
    struct stat facts;
    if (file->is_open && fstat(file->descriptor, &facts) == 0 && facts.st_nlink) {
        *size = facts.st_size;
        return DONE;
    }
    TRY(close_append_file(file));
    TRY(make_folder_for(file->name.text));
    file->descriptor = open(file->name.text, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    file->is_open = file->descriptor >= 0;
    const bool is_whole = file->is_open && (*size = size_of_whole_rows(file->descriptor, file->row_bytes)) >= 0 &&
                          ftruncate(file->descriptor, *size) == 0;
    return is_whole ? DONE : cannot_write(file->name.text);
}

static bool write_all(int descriptor, const char *bytes, size_t size) {
    for (ssize_t written; size; bytes += written, size -= written)
        if ((written = write(descriptor, bytes, size)) < 0)
            return false;
    return true;
}

static outcome write_waiting(append_file *file) {
    if (!av_bprint_is_complete(&file->waiting))
        return out_of_memory();
    off_t size = 0;
    TRY(ensure_open(file, &size));
    if (write_all(file->descriptor, file->header, size ? 0 : strlen(file->header)) &&
        write_all(file->descriptor, file->waiting.str, file->waiting.len))
        return DONE;
    outcome result = cannot_write(file->name.text);
    /* If the last row cannot be taken back now, opening the file again does that. */
    return ftruncate(file->descriptor, size) == 0 ? result : worse(result, close_append_file(file));
}

outcome flush_append_file(append_file *file) {
    outcome result = write_waiting(file);
    const bool has_room = av_bprint_is_complete(&file->waiting) && file->waiting.len <= MOST_KEPT_BYTES;
    file->waiting.len = file->kept = result == DONE ? 0 : has_room ? file->waiting.len : file->kept;
    return result;
}

outcome close_append_file(append_file *file) {
    const bool was_open = file->is_open;
    file->is_open = false;
    return !was_open || close(file->descriptor) == 0 ? DONE : cannot_write(file->name.text);
}

void free_append_file(append_file *file) {
    free_outcome(close_append_file(file), NULL);
    if (file->waiting.str)
        av_bprint_finalize(&file->waiting, NULL);
}
