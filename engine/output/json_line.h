/* Records as the lines of JSON that --jsonl prints and the public interface gives. */
#ifndef OUTPUT_JSON_LINE_H
#define OUTPUT_JSON_LINE_H

#include "output/record.h"

/* For a type that has a name. You free it. NULL if there is no memory. */
char *as_json_line(const record *next);

#endif
