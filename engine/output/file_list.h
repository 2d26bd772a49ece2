/* The list of the files that tripod wrote for a camera, which docs/formats.md describes. */
#ifndef OUTPUT_FILE_LIST_H
#define OUTPUT_FILE_LIST_H

#include "base/files.h"

#include <jansson.h>

#define FILE_LIST_NAME ".tripod-files"
/* In the place of a day: the results of a recording, and a file that tripod has deleted. */
#define NO_DAY "."
#define DELETED "-"

/* It must be freed even after a failure. */
typedef struct file_list {
    json_t *inputs; /* As identify_inputs gave them, or NULL if there is no list. */
    json_t *files;  /* From each name, within the camera's folder, to its day. The oldest come first, and all exist. */
} file_list;

/* Where the list does not cover the results of `day`, or there is none, their own tables say which files are theirs. */
outcome read_file_list(const char *root, const char *day, file_list *list);
void free_file_list(file_list *list);

/* The first line, with its line feed. You free it. NULL if there is no memory. */
char *file_list_header(json_t *inputs);
outcome write_file_list(const char *root, const char *header, json_t *files);

/* The name of a file in a day's folder, as the list has it. */
path name_in_day(const char *day, const char *name);

#endif
