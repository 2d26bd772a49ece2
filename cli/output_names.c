#include "output_names.h"

#include "base/files.h"
#include "media/folder_listing.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_STEPS = 64 };

/* Like realpath, but the file and its folders may be yet to be made. *steps ends a circle of links. */
static path resolve(const char *name, int *steps) {
    path found = {0}, for_folder = as_path(name), for_file = for_folder;
    if (realpath(name, found.text) || ++*steps > MOST_STEPS)
        return found;
    path folder = resolve(dirname(for_folder.text), steps), target = {0};
    const char *file = basename(for_file.text);
    if (strcmp(file, ".") == 0 || strcmp(file, "..") == 0)
        return file[1] ? as_path(dirname(folder.text)) : folder;
    found = join_path(folder.text, file);
    if (readlink(found.text, target.text, sizeof target.text - 1) < 0)
        return found;
    return resolve(join_path(*target.text == '/' ? "" : folder.text, target.text).text, steps);
}

static bool have_one_inode(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool is_standard_input(const char *file) {
    struct stat input, named;
    return fstat(STDIN_FILENO, &input) == 0 && stat(file, &named) == 0 && have_one_inode(&input, &named);
}

static bool is_same_file(const char *a, const char *b) {
    struct stat first, second;
    if (stat(a, &first) == 0 && stat(b, &second) == 0)
        return have_one_inode(&first, &second);
    return strcmp(resolve(a, &(int){0}).text, resolve(b, &(int){0}).text) == 0;
}

static bool is_read_from(const char *folder, const char *file) {
    folder_listing listing;
    bool is_read = false;
    list_folder(folder, &listing);
    for (int i = 0; i < listing.count && !is_read; i++)
        is_read = is_same_file(listing.names[i], file);
    free_listing(&listing);
    return is_read;
}

static outcome check_existing_output(const common_options *common, const char *file) {
    for (int i = 0; i < common->operand_count; i++) {
        const char *input = common->operands[i];
        if (is_read_from(input, file))
            return fail(TRIPOD_WRONG_USAGE, "%s is an input, as part of %s, and cannot be the output too", file, input);
        if (is_same_file(input, file) || (strcmp(input, "-") == 0 && is_standard_input(file)))
            return fail(TRIPOD_WRONG_USAGE, "%s is an input, and cannot be the output too", file);
    }
    return common->overwrite ? DONE : fail(TRIPOD_WRONG_USAGE, "%s exists; give -y to overwrite it", file);
}

outcome check_outputs(const common_options *common, const char *const *outputs, size_t count) {
    for (size_t i = 0; i < count; i++)
        for (size_t other = 0; outputs[i] && other < i; other++)
            if (outputs[other] && is_same_file(outputs[other], outputs[i]))
                return fail(TRIPOD_WRONG_USAGE, "%s and %s are the same file, but each output needs its own",
                            outputs[other], outputs[i]);
    for (size_t i = 0; i < count; i++)
        if (outputs[i] && access(outputs[i], F_OK) == 0)
            TRY(check_existing_output(common, outputs[i]));
    return DONE;
}
