/* Records as the lines of JSON that --jsonl prints and the public interface gives. */
#ifndef OUTPUT_JSON_LINE_H
#define OUTPUT_JSON_LINE_H

#include "output/record.h"

/* Sets of types, with a bit for each. */
enum {
    RESULT_TYPES = 1 << EVENT_RECORD | 1 << CROSSING_RECORD | 1 << VISIT_RECORD | 1 << GAP_RECORD,
    JSON_TYPES = RESULT_TYPES | 1 << MESSAGE_RECORD,
};

/* For one of JSON_TYPES. You free it. NULL if there is no memory. */
char *as_json_line(const record *next);

#endif
