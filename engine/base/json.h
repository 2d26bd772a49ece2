/* Making JSON with Jansson. */
#ifndef BASE_JSON_H
#define BASE_JSON_H

#include <jansson.h>

/* A file's name is bytes, and JSON is Unicode: what is not UTF-8 becomes '?'. NULL gives NULL. */
json_t *name_as_json(const char *name);
/* To a millisecond. */
json_t *seconds_as_json(double seconds);
/* As as_date writes it, or null for NaN. */
json_t *date_as_json(double unix_time);

typedef struct json_entry {
    const char *key;
    json_t *value; /* It is taken over. NULL is null. */
} json_entry;
json_t *object_of(const json_entry *entries, size_t count);

/* Writes the value, indented, and frees it. */
void write_json(json_t *value, FILE *file);

#endif
