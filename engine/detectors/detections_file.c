#include "detectors/detections_file.h"

#include "base/csv_reader.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FRAME, ID, LEFT, TOP, WIDTH, HEIGHT, SCORE, COLUMNS };

/* Spreadsheets get an apostrophe before a name that looks like a formula. */
static outcome find_class(detections *all, const table_row *row, int column, int32_t *index) {
    const char *name = column && column < row->count ? row->fields[column] : "";
    name += *name == '\'';
    name = all->finder_width && is_other(name) ? "" : name;
    *index = *name ? find_label(&all->names, name) : TRIPOD_NO_CLASS;
    if (*index >= 0 || !*name)
        return DONE;
    if (all->names.count == MOST_CLASSES)
        return fail(TRIPOD_UNREADABLE, "%s, line %ld: there are more than %d classes", row->name, row->line,
                    MOST_CLASSES);
    *index = all->names.count;
    return add_label(&all->names, name);
}

static outcome take_title(detections *all, const table_row *row) {
    float numbers[3] = {0};
    for (int i = 0; i < 3 && i + 1 < row->count; i++)
        TRY(read_field(row, i + 1, "a part of the title", &numbers[i]));
    if (numbers[0] != STORED_BOXES_FORMAT || !(fminf(numbers[1], numbers[2]) >= 32 && numbers[1] + numbers[2] <= 8192))
        return fail(TRIPOD_UNREADABLE, "%s, line %ld: the title is damaged, or is of a later release of tripod",
                    row->name, row->line);
    all->finder_width = (int)numbers[1];
    all->finder_height = (int)numbers[2];
    for (int i = 4; i < row->count; i++) {
        all->keeps_unnamed |= is_other(row->fields[i]);
        TRY(find_class(all, row, i, &(int32_t){0}));
    }
    return DONE;
}

static outcome take_heading(detections *all, const table_row *row) {
    if (strcmp(*row->fields, STORED_BOXES_TITLE) == 0)
        return take_title(all, row);
    for (int i = SCORE; i < row->count; i++)
        all->class_column = strcasecmp(row->fields[i], "class") == 0 ? i : all->class_column;
    return DONE;
}

static outcome take_row(void *arg, table_row *row) {
    static const char *const names[] = {"the frame", "the id", "left", "top", "the width", "the height", "the score"};
    detections *all = arg;
    /* A title and a header are passed over, but not a whole file of something else. */
    if (!row->has_started && !starts_with_number(row) && ++all->columns <= 4)
        return take_heading(all, row);
    all->columns = row->has_started ? all->columns : row->count;
    row->has_started = true;
    const bool has_score = all->class_column != SCORE;
    if (row->count < SCORE || (row->count != all->columns && !all->class_column &&
                               (row->count < COLUMNS || all->columns < COLUMNS || row->count > 10)))
        return fail(TRIPOD_UNREADABLE,
                    "%s, line %ld: there %s %d field%s, but a row is frame,id,left,top,width,height,score", row->name,
                    row->line, row->count == 1 ? "is" : "are", row->count, row->count == 1 ? "" : "s");
    float values[COLUMNS] = {[SCORE] = 1};
    for (int i = 0; i < SCORE + has_score && i < row->count; i++) {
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
    detection_row *added = &all->rows[all->count++];
    *added = (detection_row){(int64_t)strtod(row->fields[FRAME], NULL),
                             .box = {values[LEFT] - 1, values[TOP] - 1, values[WIDTH], values[HEIGHT], values[SCORE]}};
    return find_class(all, row, all->class_column, &added->class_index);
}

/* A class that the file lacks may simply not have come by, unless the file has none of those that are wanted. */
static outcome keep_chosen(const char *name, const object_settings *chosen, warning_handler warnings, detections *all) {
    bool is_kept[1 + MOST_CLASSES] = {lists_other(chosen)}, has_any = *is_kept;
    if (!all->class_column)
        return fail(TRIPOD_WRONG_USAGE, "--objects needs classes, but %s has no header with a column 'class'", name);
    for (size_t i = 0; i < chosen->classes.count; i++) {
        const int index = find_label(&all->names, chosen->classes.names[i]);
        is_kept[1 + index] |= index >= 0;
        has_any |= index >= 0;
        if (index < 0 && !is_other(chosen->classes.names[i]))
            send_warning(warnings, "%s has no box of the class '%s'", name, chosen->classes.names[i]);
    }
    if (!has_any)
        return refuse_label(&all->names, *chosen->classes.names, name);
    size_t kept = 0;
    for (size_t i = 0; i < all->count; i++)
        if (is_kept[1 + all->rows[i].class_index] || (all->finder_width && all->rows[i].class_index == TRIPOD_NO_CLASS))
            all->rows[kept++] = all->rows[i];
    all->count = kept;
    all->keeps_unnamed = *is_kept;
    return DONE;
}

static int by_frame(const void *first, const void *second) {
    const detection_row *a = first, *b = second;
    return (a->frame > b->frame) - (a->frame < b->frame);
}

outcome read_detections(const char *name, const object_settings *chosen, warning_handler warnings, detections *out) {
    TRY(read_table(name, warnings, take_row, out));
    if (!out->count && out->columns && !out->finder_width)
        return fail(TRIPOD_UNREADABLE, "%s has text, but no row of frame,id,left,top,width,height,score", name);
    if (!out->count && !out->finder_width) {
        send_warning(warnings, "%s is empty, so there is nothing to track", name);
        return DONE;
    }
    TRY(chosen->classes.count ? keep_chosen(name, chosen, warnings, out) : DONE);
    if (out->count)
        qsort(out->rows, out->count, sizeof *out->rows, by_frame);
    out->boxes = calloc(out->count + 1, sizeof *out->boxes);
    out->classes = calloc(out->count + 1, sizeof *out->classes);
    if (!out->boxes || !out->classes)
        return out_of_memory();
    for (size_t i = 0; i < out->count; i++) {
        out->boxes[i] = out->rows[i].box;
        out->classes[i] = out->rows[i].class_index;
    }
    return DONE;
}

tripod_found detections_in(detections *from, int64_t frame) {
    size_t count = 0;
    for (; from->next < from->count && from->rows[from->next].frame <= frame; from->next++)
        count += from->rows[from->next].frame == frame;
    return count ? (tripod_found){from->boxes + from->next - count, from->classes + from->next - count, count}
                 : (tripod_found){0};
}

void free_detections(detections *from) {
    free(from->rows);
    free(from->boxes);
    free(from->classes);
    free_labels(&from->names);
}
