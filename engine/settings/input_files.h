/* The files that a run reads, by whatever name or link. It must never write to one. */
#ifndef SETTINGS_INPUT_FILES_H
#define SETTINGS_INPUT_FILES_H

#include <stdbool.h>

/* Starts zeroed. */
typedef struct input_files {
    struct file_id *ids;
    int count;
} input_files;

/* "-" is standard input. NULL, and a name that is no file, are passed over. False if there is no memory. */
bool add_input_file(input_files *files, const char *name);
/* After the last was added. */
void sort_input_files(input_files *files);
/* A picture or a video in a folder that is an input counts too. */
bool is_input_file(const input_files *files, const char *name);
void free_input_files(input_files *files);

#endif
