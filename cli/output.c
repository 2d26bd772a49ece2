#include "output.h"

#include <errno.h>
#include <inttypes.h>
#include <libavutil/avstring.h>
#include <libgen.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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

outcome cannot_write(const char *name) { return FAIL(FAILED, "cannot write %s: %s", name, strerror(errno)); }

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

outcome start_replacing(const char *name, replacement *file) {
    file->name = file->draft_name = join_path("", name);
    av_strlcat(file->draft_name.text, ".part", sizeof file->draft_name.text);
    file->draft = fopen(file->draft_name.text, "we");
    return file->draft ? DONE : cannot_write(name);
}

outcome finish_replacing(replacement *file) {
    outcome result = close_file(file->name.text, file->draft);
    if (result == DONE && rename(file->draft_name.text, file->name.text) != 0)
        result = cannot_write(file->name.text);
    if (result != DONE)
        unlink(file->draft_name.text);
    return result;
}

mot_row as_mot_row(int64_t frame, int64_t id, tripod_detection box) {
    mot_row row;
    snprintf(row.text, sizeof row.text, "%" PRId64 ",%" PRId64 ",%.2f,%.2f,%.2f,%.2f,%.4f,-1,-1,-1\n", frame, id,
             box.left + 1, box.top + 1, box.width, box.height, box.score);
    return row;
}

json_t *name_as_json(const char *name) {
    if (!name)
        return NULL;
    path text = join_path("", name);
    const uint8_t *end = (uint8_t *)text.text + strlen(text.text);
    for (const uint8_t *at = (uint8_t *)text.text; at < end;) {
        uint8_t *start = (uint8_t *)at;
        int32_t code;
        if (av_utf8_decode(&code, &at, end, 0) < 0)
            memset(start, '?', at - start);
    }
    return json_string(text.text);
}

json_t *seconds_as_json(double seconds) { return json_real(round(seconds * 1e3) / 1e3); }

json_t *object_of(const json_entry *entries, size_t count) {
    json_t *object = json_object();
    for (const json_entry *entry = entries; entry < entries + count; entry++)
        json_object_set_new(object, entry->key, entry->value ? entry->value : json_null());
    return object;
}

void print_json(json_t *value, FILE *file) {
    json_dumpf(value, file, JSON_INDENT(2) | JSON_REAL_PRECISION(14));
    fputc('\n', file);
    json_decref(value);
}
