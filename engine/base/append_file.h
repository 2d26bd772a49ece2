/* A file that grows by rows, and holds only whole ones, even after a kill or on a full disk. */
#ifndef BASE_APPEND_FILE_H
#define BASE_APPEND_FILE_H

#include "base/files.h"

#include <libavutil/bprint.h>

/* Starts zeroed, and must not move. */
typedef struct append_file {
    path name;
    const char *header;
    int row_bytes; /* Set this if the rows and the header have one size, and no line feed. */
    bool is_open;
    int descriptor;
    AVBPrint waiting; /* Print rows to this. */
    unsigned kept;    /* How much of that is from flushes that failed. */
} append_file;

/* Later flushes add to this file. It gets the header, which must last, whenever it is found empty. */
void use_append_file(append_file *file, const char *name, const char *header);
/* Call it before the first flush. If the file has only the first columns of its header, it gets the others, empty. */
outcome add_new_columns(const append_file *file);
/* Makes the file if it is not there. Rows that cannot be written wait for the next flush, up to a megabyte of them. */
outcome flush_append_file(append_file *file);
/* Keeps the rows that wait. */
outcome close_append_file(append_file *file);
void free_append_file(append_file *file);

/* Visits the whole rows of such a file, if it is there, without its header. */
void visit_rows(const char *name, void (*visit)(void *work, const char *row), void *work);

#endif
