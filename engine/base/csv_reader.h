/* Tables of numbers, as people type them and as spreadsheets save them, plain or gzipped. */
#ifndef BASE_CSV_READER_H
#define BASE_CSV_READER_H

#include "base/outcome.h"

typedef struct table_row {
    const char *name;
    long line;
    char separator;
    bool has_started; /* Set this once a row has shown the separator. Until then each row has its own. */
    char **fields;
    int count; /* Up to the last field that is not empty. */
} table_row;

/* Visits each row that is neither empty nor a comment. Rows such as "Total" are passed over, with a warning. */
outcome read_table(const char *name, warning_handler warnings, outcome (*visit)(void *work, table_row *row),
                   void *work);

/* For a file that is no table. The line may be empty. */
outcome read_lines(const char *name, outcome (*visit)(void *work, char *line), void *work);

bool starts_with_number(const table_row *row);
/* `what` names the field in a message. */
outcome read_field(const table_row *row, int index, const char *what, float *value);

#endif
