#include "detectors/detections_file.h"

#include "base/csv_reader.h"

#include <math.h>
#include <stdlib.h>

enum { FRAME, ID, LEFT, TOP, WIDTH, HEIGHT, SCORE, COLUMNS };

static outcome take_row(void *arg, table_row *row) {
    static const char *const names[] = {"the frame", "the id", "left", "top", "the width", "the height", "the score"};
    detections *all = arg;
    /* A title and a header are passed over, but not a whole file of something else. */
    if (!row->has_started && !starts_with_number(row) && ++all->columns <= 4)
        return DONE;
    all->columns = row->has_started ? all->columns : row->count;
    row->has_started = true;
    if (row->count < SCORE ||
        (row->count != all->columns && (row->count < COLUMNS || all->columns < COLUMNS || row->count > 10)))
        return fail(TRIPOD_UNREADABLE,
                    "%s, line %ld: there %s %d field%s, but a row is frame,id,left,top,width,height,score", row->name,
                    row->line, row->count == 1 ? "is" : "are", row->count, row->count == 1 ? "" : "s");
    float values[COLUMNS] = {[SCORE] = 1};
    for (int i = 0; i < COLUMNS && i < row->count; i++) {
        TRY(i == ID ? DONE : read_field(row, i, names[i], &values[i]));
        const char *fault = !(fabsf(values[i]) < 1e9F) ? "must be a number below 1e9"
                            : i == FRAME && (values[i] < 1 || values[i] != floorf(values[i])) ? "must count from 1"
                            : (i == WIDTH || i == HEIGHT) && values[i] < 1e-3F                ? "must be more than 0"
                                                                                              : NULL;
        if (fault)
            return fail(TRIPOD_UNREADABLE, "%s, line %ld: %s is '%s', but %s", row->name, row->line, names[i],
                        row->fields[i], fault);
    }
    if (all->count == all->room) {
        detection_row *more = reallocarray(all->rows, all->room = 2 * all->room + 256, sizeof *more);
        if (!more)
            return out_of_memory();
        all->rows = more;
    }
    all->rows[all->count++] =
        (detection_row){(int64_t)strtod(row->fields[FRAME], NULL),
                        {values[LEFT] - 1, values[TOP] - 1, values[WIDTH], values[HEIGHT], values[SCORE]}};
    return DONE;
}

static int by_frame(const void *first, const void *second) {
    const detection_row *a = first, *b = second;
    return (a->frame > b->frame) - (a->frame < b->frame);
}

outcome read_detections(const char *name, warning_handler warnings, detections *out) {
    TRY(read_table(name, warnings, take_row, out));
    if (!out->count && out->columns)
        return fail(TRIPOD_UNREADABLE, "%s has text, but no row of frame,id,left,top,width,height,score", name);
    if (!out->count) {
        send_warning(warnings, "%s is empty, so there is nothing to track", name);
        return DONE;
    }
    qsort(out->rows, out->count, sizeof *out->rows, by_frame);
    out->boxes = calloc(out->count, sizeof *out->boxes);
    if (!out->boxes)
        return out_of_memory();
    for (size_t i = 0; i < out->count; i++)
        out->boxes[i] = out->rows[i].box;
    return DONE;
}

size_t detections_in(detections *from, int64_t frame, const tripod_detection **boxes) {
    size_t count = 0;
    for (; from->next < from->count && from->rows[from->next].frame <= frame; from->next++)
        count += from->rows[from->next].frame == frame;
    *boxes = count ? from->boxes + from->next - count : NULL;
    return count;
}

void free_detections(detections *from) {
    free(from->rows);
    free(from->boxes);
}
