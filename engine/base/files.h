/* Names of files, and writing them. */
#ifndef BASE_FILES_H
#define BASE_FILES_H

#include "base/outcome.h"

#include <limits.h>
#include <stdio.h>

typedef struct path {
    char text[PATH_MAX];
} path;

/* A name that is too long becomes one that the system refuses as such. */
path join_path(const char *folder, const char *name);
path as_path(const char *name);
path with_suffix(const char *name, const char *suffix);

/* In any case. `extensions` is like "tif,tiff". */
bool has_extension(const char *name, const char *extensions);

/* Whether the file can be read, and its first line starts so. */
bool starts_with(const char *name, const char *mark);

/* Makes the folder, or the one that a file is to be in, with its parents. */
outcome make_folder(const char *folder);
outcome make_folder_for(const char *file);

outcome create_file(const char *name, FILE **file);
/* Both report any write that failed. */
outcome flush_file(const char *name, FILE *file);
outcome close_file(const char *name, FILE *file);

outcome write_whole_file(const char *name, const void *bytes, size_t size);

/* Replaces `to`. */
outcome copy_file(const char *from, const char *to);

/* Reports errno. */
outcome cannot_write(const char *name);

/* A file that takes the place of another at once, and only if all of it could be written. */
typedef struct replacement {
    path name, draft_name;
    FILE *draft;
} replacement;
outcome start_replacing(const char *name, replacement *file);
outcome finish_replacing(replacement *file);

#endif
