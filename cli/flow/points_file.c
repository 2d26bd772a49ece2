/* Tables of points, as people type them and as spreadsheets save them. */
#include "flow/flow.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_COLUMNS = 256 };

typedef struct table {
    const char *name;
    long line;
    char separator; /* 0 until a line has shown it. */
    int x, y, columns;
    size_t room;
} table;

static char *trim(char *text) {
    text += strspn(text, " \t\"");
    for (size_t length = strlen(text); length && strchr(" \t\"", text[length - 1]);)
        text[--length] = 0;
    return text;
}

/* Splits in place. Returns how many fields there are, up to the last one that is not empty. */
static int split(char *line, char separator, char **fields) {
    int count = 0, filled = 0;
    for (bool quoted = false, more = true; more && count < MOST_COLUMNS; line++) {
        char *start = line += separator == ' ' ? strspn(line, " ") : 0;
        for (; *line && (quoted || *line != separator); line++)
            quoted ^= *line == '"';
        more = *line;
        *line = 0;
        fields[count] = trim(start);
        filled = *fields[count++] ? count : filled;
    }
    return filled;
}

/* A comma within a field is a decimal one, unless it might mark thousands. */
static const char *read_coordinate(char *field, char separator, float *value) {
    char copy[64], *end;
    snprintf(copy, sizeof copy, "%s", field);
    char *comma = strchr(copy, ',');
    if (comma && separator != ';' && *copy != '0' && strlen(comma) == 4 && comma - copy <= 2)
        return "has a comma that may be decimal or mark thousands; write it with a point";
    if (comma)
        *comma = '.';
    *value = strtof(copy, &end);
    return end == copy || *end || strlen(field) >= sizeof copy ? "is not a number" : NULL;
}

static int find_column(char *const *fields, int count, const char *axis) {
    for (int i = 0; i < count; i++)
        if (strncasecmp(fields[i], axis, 1) == 0 &&
            (!fields[i][1] || strcmp(fields[i] + 1, "0") == 0 || strncmp(fields[i] + 1, " (", 2) == 0))
            return i;
    return -1;
}

static outcome add_row(table *in, char *const *fields, int count, point_list *points) {
    if (count <= in->x || count <= in->y || count > in->columns)
        return FAIL(UNREADABLE, "%s, line %ld: there %s %d field%s, but the table has %d", in->name, in->line,
                    count == 1 ? "is" : "are", count, count == 1 ? "" : "s", in->columns);
    float values[2];
    for (int i = 0; i < 2; i++) {
        char *field = fields[i ? in->y : in->x];
        const char *fault = read_coordinate(field, in->separator, &values[i]);
        if (fault)
            return FAIL(UNREADABLE, "%s, line %ld: %s is '%s', which %s", in->name, in->line, i ? "y" : "x", field,
                        fault);
    }
    if (points->count == in->room) {
        tripod_point *more = realloc(points->items, (in->room = 2 * in->room + 256) * sizeof *more);
        if (!more)
            return OUT_OF_MEMORY();
        points->items = more;
    }
    points->items[points->count++] = (tripod_point){values[0], values[1]};
    return DONE;
}

/* Before the table come titles and notes. It starts with its header, or with two numbers alone. */
static outcome take_line(table *in, char *line, point_list *points) {
    char *fields[MOST_COLUMNS];
    const char *separators = strchr(line, '\t') ? "\t" : strchr(line, ';') ? ";" : strchr(line, ',') ? "," : " ";
    const char separator = in->separator ? in->separator : *separators;
    /* A spreadsheet's #N/A is no comment. */
    const int count = strncmp(line + strspn(line, " \""), "# ", 2) == 0 ? 0 : split(line, separator, fields);
    if (!count)
        return DONE;
    if (in->separator)
        return add_row(in, fields, count, points);
    in->x = find_column(fields, count, "x");
    in->y = find_column(fields, count, "y");
    in->columns = count;
    if (in->x >= 0 && in->y >= 0) {
        in->separator = separator;
        return DONE;
    }
    char *end;
    (void)strtof(*fields, &end);
    if (end == *fields || (*end && *end != ','))
        return DONE;
    if (count != 2)
        return FAIL(UNREADABLE, "%s, line %ld: numbers come before a header that names the columns x and y", in->name,
                    in->line);
    *in = (table){in->name, in->line, separator, 0, 1, 2, 0};
    return add_row(in, fields, count, points);
}

static outcome take_text(table *in, char *text, size_t size, point_list *points) {
    if (strlen(text) != size)
        return FAIL(UNREADABLE, "%s, line 1: it is not plain text; save it as CSV in UTF-8", in->name);
    text += strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    while (*text) {
        char *line = text, *end = text + strcspn(text, "\r\n");
        text = end + (strncmp(end, "\r\n", 2) == 0 ? 2 : *end != 0);
        *end = 0;
        in->line++;
        TRY(take_line(in, line, points));
    }
    return in->separator ? DONE : FAIL(UNREADABLE, "%s has no header that names the columns x and y", in->name);
}

outcome read_points(const char *name, point_list *points) {
    FILE *file = fopen(name, "re");
    char *text = NULL;
    size_t room = 0;
    const ssize_t size = file ? getdelim(&text, &room, 0, file) : -1;
    const outcome result = size > 0 ? take_text(&(table){.name = name}, text, size, points)
                                    : FAIL(UNREADABLE, "cannot read %s: %s", name,
                                           file && !ferror(file) ? "the file is empty" : strerror(errno));
    free(text);
    if (file)
        fclose(file);
    return result;
}
