#include "output.h"

#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <string.h>
#include <sys/stat.h>

path join_path(const char *folder, const char *name) {
    path joined;
    const size_t length = strlen(folder);
    const char *separator = length && folder[length - 1] != '/' ? "/" : "";
    if (snprintf(joined.text, sizeof joined.text, "%s%s%s", folder, separator, name) >= PATH_MAX)
        memset(joined.text + PATH_MAX - NAME_MAX - 2, '.', NAME_MAX + 1);
    return joined;
}

outcome check_output(const common_options *common, const char *file) {
    struct stat existing, input;
    if (stat(file, &existing) != 0)
        return DONE;
    for (int i = 0; i < common->operand_count; i++)
        if (stat(common->operands[i], &input) == 0 && input.st_dev == existing.st_dev &&
            input.st_ino == existing.st_ino)
            return FAIL(WRONG_USAGE, "%s is an input, and cannot be the output too", file);
    return common->overwrite ? DONE : FAIL(WRONG_USAGE, "%s exists; give -y to overwrite it", file);
}

outcome make_folder(const char *folder) {
    struct stat existing;
    if (stat(folder, &existing) == 0)
        return S_ISDIR(existing.st_mode) ? DONE : FAIL(WRONG_USAGE, "%s is a file, not a folder", folder);
    if (errno == ENOENT || errno == ENOTDIR)
        TRY(make_folder_for(folder));
    if (mkdir(folder, 0777) != 0 && errno != EEXIST)
        return FAIL(FAILED, "cannot make the folder %s: %s", folder, strerror(errno));
    return DONE;
}

outcome make_folder_for(const char *file) {
    path copy = join_path("", file);
    return make_folder(dirname(copy.text));
}

static outcome cannot_write(const char *name) { return FAIL(FAILED, "cannot write %s: %s", name, strerror(errno)); }

outcome create_file(const char *name, FILE **file) {
    *file = fopen(name, "we");
    return *file ? DONE : cannot_write(name);
}

outcome flush_file(const char *name, FILE *file) {
    const outcome result = fflush(file) != 0 || ferror(file) ? cannot_write(name) : DONE;
    clearerr(file);
    return result;
}

outcome close_file(const char *name, FILE *file) {
    const outcome flushed = flush_file(name, file);
    return fclose(file) != 0 && flushed == DONE ? cannot_write(name) : flushed;
}

outcome write_whole_file(const char *name, const void *bytes, size_t size) {
    FILE *file;
    TRY(make_folder_for(name));
    TRY(create_file(name, &file));
    fwrite(bytes, 1, size, file);
    return close_file(name, file);
}

void write_mot_row(FILE *file, int64_t frame, int64_t id, tripod_detection box) {
    fprintf(file, "%" PRId64 ",%" PRId64 ",%.2f,%.2f,%.2f,%.2f,%.4f,-1,-1,-1\n", frame, id, box.left + 1, box.top + 1,
            box.width, box.height, box.score);
}

void print_json(json_t *value, FILE *file) {
    json_dumpf(value, file, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    fputc('\n', file);
    json_decref(value);
}
