/* A file of rows that holds only whole ones, even after a kill or on a full disk. */
#ifndef REPORT_ROWS_H
#define REPORT_ROWS_H

#include "output.h"

#include <libavutil/bprint.h>

typedef void row_visitor(void *work, const char *row);

/* Starts zeroed, and must not move. */
typedef struct row_file {
    path name;
    int descriptor;
    off_t size;
    AVBPrint waiting; /* Print rows to this. */
    row_visitor *visit;
    void *work;
} row_file;

/* `visit` sees each row but the header once it is in the file, and those that were there if it `appends`. */
outcome open_rows(row_file *rows, const char *name, const char *header, bool appends, row_visitor *visit, void *work);
outcome flush_rows(row_file *rows);
outcome close_rows(row_file *rows);

/* Visits the whole rows of a file, if it is there, and returns their length. */
off_t visit_rows(const char *name, row_visitor *visit, void *work);

/* Reads `count` numbers, and returns the fields after them. */
const char *read_numbers(const char *row, int count, double *numbers);

/* A field that spreadsheets take as text. */
typedef struct csv_text {
    char text[1024];
} csv_text;
csv_text as_csv(const char *text);

#endif
