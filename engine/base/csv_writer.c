#include "base/csv_writer.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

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

csv_text take_csv_field(const char **row) {
    csv_text field;
    const char *from = *row;
    const bool is_quoted = *from == '"';
    size_t length = 0;
    from += is_quoted;
    for (from += *from == '\''; *from && (is_quoted ? *from != '"' || *++from == '"' : *from != ','); from++)
        if (length + 1 < sizeof field.text)
            field.text[length++] = *from;
    field.text[length] = 0;
    *row = from + (*from == ',');
    return field;
}

mot_row as_mot_row(int64_t frame, int64_t id, tripod_detection box) {
    mot_row row;
    snprintf(row.text, sizeof row.text, "%" PRId64 ",%" PRId64 ",%.2f,%.2f,%.2f,%.2f,%.4f,-1,-1,-1\n", frame, id,
             box.left + 1, box.top + 1, box.width, box.height, box.score);
    return row;
}
