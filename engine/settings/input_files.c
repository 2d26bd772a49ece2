#include "settings/input_files.h"

#include "base/files.h"
#include "base/list.h"
#include "media/input_name.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct file_id {
    uint64_t device, inode;
} file_id;

static int compare_ids(const void *a, const void *b) { return memcmp(a, b, sizeof(file_id)); }

bool add_input_file(input_files *files, const char *name) {
    struct stat facts;
    if (!name || (strcmp(name, "-") == 0 ? fstat(STDIN_FILENO, &facts) : stat(name, &facts)) != 0)
        return true;
    const file_id id = {facts.st_dev, facts.st_ino};
    return APPEND(files->ids, files->count, id);
}

void sort_input_files(input_files *files) {
    if (files->count)
        qsort(files->ids, files->count, sizeof *files->ids, compare_ids);
}

static bool is_listed(const input_files *files, const char *name) {
    struct stat facts;
    return files->count && stat(name, &facts) == 0 &&
           bsearch(&(file_id){facts.st_dev, facts.st_ino}, files->ids, files->count, sizeof *files->ids, compare_ids);
}

bool is_input_file(const input_files *files, const char *name) {
    path copy = as_path(name);
    return is_listed(files, name) ||
           ((names_an_image(name) || has_extension(name, "mp4,mkv")) && is_listed(files, dirname(copy.text)));
}

void free_input_files(input_files *files) { av_free(files->ids); }
