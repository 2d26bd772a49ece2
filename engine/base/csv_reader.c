#include "base/csv_reader.h"

#include <ctype.h>
#include <errno.h>
#include <libavutil/avstring.h>
#include <libavutil/bprint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { MOST_COLUMNS = 256, MOST_BYTES = 1 << 30 };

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
static const char *read_value(const char *field, char separator, float *value) {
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

outcome read_field(const table_row *row, int index, const char *what, float *value) {
    const char *fault = read_value(row->fields[index], row->separator, value);
    return fault ? fail(TRIPOD_UNREADABLE, "%s, line %ld: %s is '%s', which %s", row->name, row->line, what,
                        row->fields[index], fault)
                 : DONE;
}

bool starts_with_number(const table_row *row) {
    char *end;
    (void)strtof(*row->fields, &end);
    return end != *row->fields && (!*end || *end == ',');
}

/* The end of the quoted field that starts at `quote`, or `quote` itself if that is a stray one. */
static char *skip_quoted(char *quote) {
    char *last = strchr(quote + 1, '"');
    while (last && last[1] == '"')
        last = strchr(last + 2, '"');
    return last && strchr(",;\t\r\n", last[1]) ? last : quote;
}

/* A field in quotes may hold line breaks, which are added to *breaks. */
static char *end_of_row(char *row, long *breaks) {
    char *end = row;
    for (; *(end += strcspn(end, "\"\r\n")) == '"'; end++)
        for (const char *last = end == row || strchr(",;\t", end[-1]) ? skip_quoted(end) : end; end < last; end++)
            *breaks += *end == '\n';
    return end;
}

/* The field that marks the row as one that sums up those above it, or NULL. "Max" may well be a name, unless it
 * follows such a row, as in ImageJ's summaries. */
static const char *summary_label(const table_row *row, bool follows_summary) {
    static const char labels[] = "total,totals,grand total,subtotal,sum,mean,average,summe,gesamt,somme,totale,totaal",
                      further_labels[] = "sd,min,max,median,count";
    for (int i = 0; i < row->count; i++) {
        char word[16];
        if (!isalpha((unsigned char)*row->fields[i]))
            continue;
        av_strlcpy(word, row->fields[i], sizeof word);
        word[strcspn(word, ":")] = 0;
        if (!strchr(word, ',') &&
            (av_match_name(word, labels) || (follows_summary && av_match_name(word, further_labels))))
            return row->fields[i];
    }
    return NULL;
}

static outcome visit_lines(const char *name, char *text, warning_handler warnings,
                           outcome (*visit)(void *work, table_row *row), void *work) {
    char *fields[MOST_COLUMNS];
    table_row row = {name, .fields = fields};
    const char *label = NULL;
    for (long breaks = 0; *text;) {
        row.line = ++breaks;
        char *line = text, *end = end_of_row(text, &breaks);
        text = end + (strncmp(end, "\r\n", 2) == 0 ? 2 : *end != 0);
        *end = 0;
        if (!row.has_started)
            row.separator = *(strchr(line, '\t') ? "\t" : strchr(line, ';') ? ";" : strchr(line, ',') ? "," : " ");
        /* A spreadsheet's #N/A is no comment. */
        row.count = strncmp(line + strspn(line, " \""), "# ", 2) == 0 ? 0 : split(line, row.separator, fields);
        label = row.has_started ? summary_label(&row, label) : NULL;
        if (label)
            send_warning(warnings, "%s, line %ld: the row '%s' sums up the others, and is passed over", name, row.line,
                         label);
        else if (row.count)
            TRY(visit(work, &row));
    }
    return DONE;
}

static outcome read_text_file(const char *name, gzFile file, AVBPrint *text) {
    char piece[1 << 16];
    for (int size; (size = gzread(file, piece, sizeof piece)) > 0;) {
        if (memchr(piece, 0, size))
            return fail(TRIPOD_UNREADABLE, "%s, line 1: it is not plain text; save it as CSV in UTF-8", name);
        av_bprint_append_data(text, piece, size);
        if (!av_bprint_is_complete(text))
            return fail(TRIPOD_UNREADABLE, "%s is larger than the memory, or than the limit of 1 GiB", name);
    }
    int error;
    gzerror(file, &error);
    return error ? fail(TRIPOD_UNREADABLE, "cannot read %s: %s", name,
                        error == Z_ERRNO ? strerror(errno) : "it is cut short, or damaged")
                 : DONE;
}

/* *text must be finalized even after a failure. *start is past its byte-order mark. */
static outcome read_text(const char *name, AVBPrint *text, char **start) {
    av_bprint_init(text, 0, MOST_BYTES);
    gzFile file = gzopen(name, "rbe");
    if (!file)
        return fail(TRIPOD_UNREADABLE, "cannot read %s: %s", name, strerror(errno));
    outcome result = read_text_file(name, file, text);
    gzclose(file);
    *start = text->str + (strncmp(text->str, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
    return result;
}

outcome read_table(const char *name, warning_handler warnings, outcome (*visit)(void *work, table_row *row),
                   void *work) {
    AVBPrint text;
    char *start;
    outcome result = read_text(name, &text, &start);
    if (result == DONE)
        result = visit_lines(name, start, warnings, visit, work);
    av_bprint_finalize(&text, NULL);
    return result;
}

outcome read_lines(const char *name, outcome (*visit)(void *work, char *line), void *work) {
    AVBPrint text;
    char *rest;
    outcome result = read_text(name, &text, &rest);
    while (result == DONE && rest)
        result = visit(work, strsep(&rest, "\r\n"));
    av_bprint_finalize(&text, NULL);
    return result;
}
