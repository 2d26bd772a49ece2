#include "report/rows.h"

#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

off_t visit_rows(const char *name, row_visitor *visit, void *work) {
    FILE *file = fopen(name, "re");
    char *row = NULL;
    size_t room = 0;
    off_t size = 0;
    for (ssize_t length; file && (length = getline(&row, &room, file)) > 0 && row[length - 1] == '\n'; size += length) {
        row[length - 1] = 0;
        /* Only tracks.txt has no header. */
        if (size || (*row >= '0' && *row <= '9'))
            visit(work, row);
    }
    free(row);
    if (file)
        fclose(file);
    return size;
}

static outcome write_waiting(row_file *rows) {
    if (!av_bprint_is_complete(&rows->waiting))
        return OUT_OF_MEMORY();
    for (size_t done = 0; done < rows->waiting.len;) {
        const ssize_t written = write(rows->descriptor, rows->waiting.str + done, rows->waiting.len - done);
        if (written < 0) {
            const outcome result = cannot_write(rows->name.text);
            av_bprint_clear(&rows->waiting);
            return ftruncate(rows->descriptor, rows->size) == 0 ? result : cannot_write(rows->name.text);
        }
        done += written;
    }
    rows->size += rows->waiting.len;
    return DONE;
}

outcome open_rows(row_file *rows, const char *name, const char *header, bool appends, row_visitor *visit, void *work) {
    *rows = (row_file){.name = join_path("", name), .visit = visit, .work = work};
    rows->size = appends ? visit_rows(name, visit, work) : 0;
    rows->descriptor = open(name, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (rows->descriptor < 0)
        return cannot_write(name);
    av_bprint_init(&rows->waiting, 0, AV_BPRINT_SIZE_UNLIMITED);
    if (ftruncate(rows->descriptor, rows->size) != 0)
        return cannot_write(name);
    av_bprintf(&rows->waiting, "%s", rows->size ? "" : header);
    const outcome result = write_waiting(rows);
    av_bprint_clear(&rows->waiting);
    return result;
}

outcome flush_rows(row_file *rows) {
    TRY(write_waiting(rows));
    for (char *row = rows->waiting.str, *end; rows->waiting.len && (end = strchr(row, '\n')); row = end + 1) {
        *end = 0;
        rows->visit(rows->work, row);
    }
    av_bprint_clear(&rows->waiting);
    return DONE;
}

outcome close_rows(row_file *rows) {
    if (!rows->waiting.str)
        return DONE;
    av_bprint_finalize(&rows->waiting, NULL);
    rows->waiting.str = NULL;
    return close(rows->descriptor) == 0 ? DONE : cannot_write(rows->name.text);
}

csv_text as_csv(const char *text) {
    csv_text field;
    char *at = field.text;
    const bool quotes = strpbrk(text, ",;\""), looks_like_formula = strspn(text + strspn(text, " "), "=+-@'");
    at = stpcpy(stpcpy(at, quotes ? "\"" : ""), looks_like_formula ? "'" : "");
    for (; *text && at < field.text + sizeof field.text - 4; text++) {
        if (*text == '"')
            *at++ = '"';
        *at++ = (char)((unsigned char)*text < ' ' ? ' ' : *text);
    }
    stpcpy(at, quotes ? "\"" : "");
    return field;
}

const char *read_numbers(const char *row, int count, double *numbers) {
    for (int i = 0; i < count; i++) {
        char *end;
        numbers[i] = fmin(fmax(strtod(row, &end), -1e9), 1e15);
        row = end + (*end == ',');
    }
    return row;
}
