/* An option: a name, a type and the variable that it fills. One table serves the command line, its help and JSON. */
#ifndef SETTINGS_OPTION_H
#define SETTINGS_OPTION_H

#include "base/outcome.h"

#include <jansson.h>

typedef struct option option;

/* Each function stores a value in entry->target, and returns NULL, or else what the value should have been. */
typedef struct option_type {
    const char *(*from_text)(const option *entry, const char *text);
    /* For JSON other than a string. NULL if only a string will do. */
    const char *(*from_json)(const option *entry, const json_t *value);
} option_type;

struct option {
    const char *name;  /* "--output" */
    const char *value; /* Its placeholder in the help. NULL for a flag. */
    const char *help;
    const option_type *type;
    void *target;
    double low, high;   /* For numbers. */
    const char *letter; /* "-o" */
};

extern const option_type flag_option, /* bool */
    text_option,                      /* const char *, which points into the text that was given */
    file_option,                      /* the same, but a config file's is from that file's folder */
    int_option,                       /* int, from low to high */
    number_option,                    /* double, from low to high */
    seed_option,                      /* uint64_t */
    duration_option,                  /* double, in seconds, up to high unless that is 0 */
    bytes_option,                     /* double */
    date_option,                      /* date, whose time may be TIME_FROM_NAME */
    size_option;                      /* int[2], from WxH */

#define TIME_FROM_NAME INFINITY

/* Stores the place of `text` among the names, which end with NULL, in the entry's enum. */
bool choose_name(const option *entry, const char *const *names, const char *text);

/* Ends with a zeroed entry. */
typedef struct option_table {
    option entries[32];
} option_table;

/* By the first `length` characters of its name, or by its letter. The list of tables ends with NULL. */
const option *find_option(const option *const *tables, const char *word, size_t length);

/* The failure for a value that a type refused. `what` names the option, and `shown` is the value. */
outcome refuse_value(const option *entry, const char *what, const char *shown, const char *expected);

#endif
