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

/* MOTChallenge counts pixels from 1. */
void write_mot_row(FILE *file, int64_t frame, int64_t id, tripod_detection box);

/* Prints the value, indented, and frees it. */
void print_json(json_t *value, FILE *file);

#endif
