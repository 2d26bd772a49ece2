/* The files that the program writes. */
#ifndef OUTPUT_H
#define OUTPUT_H

#include "options.h"

#include <jansson.h>
#include <limits.h>
#include <stdio.h>

typedef struct path {
    char text[PATH_MAX];
} path;

/* A name that is too long becomes one that the system refuses as such. */
path join_path(const char *folder, const char *name);

/* Refuses a file that exists, without -y, and one of the command's operands in any case. */
outcome check_output(const common_options *common, const char *file);

/* Makes the folder, or the one that a file is to be in, with its parents. */
outcome make_folder(const char *folder);
outcome make_folder_for(const char *file);

outcome create_file(const char *name, FILE **file);
/* Both report any write that failed. */
outcome flush_file(const char *name, FILE *file);
outcome close_file(const char *name, FILE *file);

outcome write_whole_file(const char *name, const void *bytes, size_t size);

/* Reports errno. */
outcome cannot_write(const char *name);

/* A file that takes the place of another at once, and only if all of it could be written. */
typedef struct replacement {
    path name, draft_name;
    FILE *draft;
} replacement;
outcome start_replacing(const char *name, replacement *file);
outcome finish_replacing(replacement *file);

typedef struct mot_row {
    char text[256];
} mot_row;
/* With its line feed. MOTChallenge counts pixels from 1. */
mot_row as_mot_row(int64_t frame, int64_t id, tripod_detection box);

/* A file's name is bytes, and JSON is Unicode. NULL gives NULL. */
json_t *name_as_json(const char *name);
/* To a millisecond. */
json_t *seconds_as_json(double seconds);

typedef struct json_entry {
    const char *key;
    json_t *value; /* It is taken over. NULL is null. */
} json_entry;
json_t *object_of(const json_entry *entries, size_t count);

/* Prints the value, indented, and frees it. */
void print_json(json_t *value, FILE *file);

#endif
