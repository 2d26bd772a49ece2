/* A file that grows by rows, and holds only whole ones, even after a kill or on a full disk. */
#ifndef BASE_APPEND_FILE_H
#define BASE_APPEND_FILE_H

#include "base/files.h"

#include <libavutil/bprint.h>

/* Starts zeroed, and must not move. */
typedef struct append_file {
    path name;
    int descriptor;
    off_t size;
    AVBPrint waiting; /* Print rows to this. */
} append_file;

/* The file must be closed even after a failure. It gets the header if it is empty. */
outcome open_append_file(append_file *file, const char *name, const char *header, bool keeps_rows);
outcome flush_append_file(append_file *file);
outcome close_append_file(append_file *file);

/* Visits the whole rows of such a file, if it is there, without its header. */
void visit_rows(const char *name, void (*visit)(void *work, const char *row), void *work);

#endif
