/* A live camera outlasts a full disk. This counts the writes that fail, and says so without flooding the log. */
#ifndef OUTPUT_WRITE_ERRORS_H
#define OUTPUT_WRITE_ERRORS_H

#include "base/outcome.h"

/* Starts zeroed. */
typedef struct write_errors {
    int64_t count, count_at_check;
    bool is_reported;
    double report_due_s;
} write_errors;

/* Turns a failure while running into a warning, and gives back any other. */
outcome tolerate_write_error(write_errors *errors, outcome result, warning_handler warnings);

/* Call this every few seconds, after writing. It says when the errors have stopped. */
void check_for_recovery(write_errors *errors, const char *folder, warning_handler warnings);

#endif
