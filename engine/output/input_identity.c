#include "output/input_identity.h"

#include "base/json.h"
#include "base/secrets.h"

#include <dirent.h>
#include <fcntl.h>
#include <libavutil/common.h>
#include <libavutil/crc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A larger file is hashed only in these pieces, so its time of change must agree too. */
enum { PIECES = 16, PIECE_BYTES = 64 << 10 };

static uint32_t add_to_hash(uint32_t hash, const void *bytes, size_t size) {
    return av_crc(av_crc_get_table(AV_CRC_32_IEEE_LE), hash, bytes, size);
}

static const char *file_of(const char *input) { return strcmp(input, "-") == 0 ? "/dev/stdin" : input; }

/* As if the file ended at `size`. */
static uint32_t hash_file(const char *input, int64_t size) {
    uint8_t piece[PIECE_BYTES];
    uint32_t hash = UINT32_MAX;
    const int file = open(file_of(input), O_RDONLY | O_CLOEXEC);
    const int64_t step = size > PIECES * PIECE_BYTES ? (size - PIECE_BYTES) / (PIECES - 1) : PIECE_BYTES;
    for (int64_t i = 0; file >= 0 && i < PIECES && i * step < size; i++) {
        const ssize_t count = pread(file, piece, FFMIN(size - i * step, PIECE_BYTES), i * step);
        hash = add_to_hash(hash, piece, FFMAX(count, 0));
    }
    if (file >= 0)
        close(file);
    return hash;
}

static int64_t changed_at(const struct stat *facts) {
    return facts->st_mtim.tv_sec % (1LL << 33) * 1000000000 + facts->st_mtim.tv_nsec;
}

/* By the names, sizes and times of the files that were there at *until, which it sets to the time of the latest. */
static uint32_t hash_folder(const char *name, int64_t *until) {
    const int64_t limit = *until;
    uint32_t sum = 0;
    DIR *folder = opendir(name);
    struct stat facts;
    *until = 0;
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        if (*entry->d_name != '.' && fstatat(dirfd(folder), entry->d_name, &facts, 0) == 0 && S_ISREG(facts.st_mode) &&
            changed_at(&facts) <= limit) {
            const int64_t numbers[] = {facts.st_size, changed_at(&facts)};
            sum += add_to_hash(add_to_hash(UINT32_MAX, entry->d_name, strlen(entry->d_name)), numbers, sizeof numbers);
            *until = FFMAX(*until, changed_at(&facts));
        }
    if (folder)
        closedir(folder);
    return sum;
}

/* A camera keeps its name, such as one in /dev/v4l/by-id, when its device changes. */
static path plain_name(const char *input) {
    path name;
    if (is_camera(input) || strcmp(input, "-") == 0 || !realpath(input, name.text))
        name = as_path(input);
    hide_secrets(name.text);
    return name;
}

static json_t *identify_input(const char *input, bool is_live) {
    struct stat facts;
    const bool exists = !is_live && !is_camera(input) && stat(file_of(input), &facts) == 0;
    json_t *name = name_as_json(plain_name(input).text);
    if (!exists)
        return json_pack("{s:o}", "name", name);
    /* A pipe brings something else each time. */
    if (!S_ISREG(facts.st_mode) && !S_ISDIR(facts.st_mode))
        return json_pack("{s:o, s:b}", "name", name, "pipe", true);
    if (S_ISDIR(facts.st_mode)) {
        int64_t latest = INT64_MAX;
        const json_int_t hash = hash_folder(input, &latest);
        return json_pack("{s:o, s:I, s:I}", "name", name, "hash", hash, "changed", (json_int_t)latest);
    }
    return json_pack("{s:o, s:I, s:I, s:o*}", "name", name, "size", (json_int_t)facts.st_size, "hash",
                     (json_int_t)hash_file(input, facts.st_size), "changed",
                     facts.st_size > PIECES * PIECE_BYTES ? json_integer(changed_at(&facts)) : NULL);
}

json_t *identify_inputs(const camera_plan *camera) {
    json_t *all = json_array();
    for (int i = 0; i < camera->input_count; i++)
        json_array_append_new(all, identify_input(camera->inputs[i], camera->settings.reading.is_live));
    return all;
}

static bool agree_on(const json_t *a, const json_t *b, const char *key) {
    const json_t *first = json_object_get(a, key), *second = json_object_get(b, key);
    return first == second || json_equal(first, second);
}

static bool has_grown(const json_t *earlier, const char *input) {
    const json_t *size = json_object_get(earlier, "size");
    const uint32_t hash = size
                              ? hash_file(input, json_integer_value(size))
                              : hash_folder(input, &(int64_t){json_integer_value(json_object_get(earlier, "changed"))});
    return hash == json_integer_value(json_object_get(earlier, "hash"));
}

static input_match match_input(const json_t *earlier, const json_t *now, const char *input) {
    const bool has_hash = json_object_get(earlier, "hash") && json_object_get(now, "hash");
    if (has_hash && agree_on(earlier, now, "size") && agree_on(earlier, now, "hash"))
        return agree_on(earlier, now, "changed") ? SAME_INPUT : CHANGED_INPUT;
    if (!agree_on(earlier, now, "name"))
        return OTHER_INPUT;
    /* A URL, or a live pipe. */
    if (json_object_size(earlier) == 1 && json_object_size(now) == 1)
        return SAME_INPUT;
    return has_hash && has_grown(earlier, input) ? CHANGED_INPUT : OTHER_INPUT;
}

/* This spares a large archive the reading of a part of each file. */
static bool is_untouched(const json_t *earlier, const char *input) {
    json_int_t size, changed;
    const char *name;
    struct stat facts;
    return json_unpack((json_t *)earlier, "{s:s, s:I, s:I}", "name", &name, "size", &size, "changed", &changed) == 0 &&
           stat(input, &facts) == 0 && facts.st_size == size && changed_at(&facts) == changed &&
           strcmp(plain_name(input).text, name) == 0;
}

input_match match_inputs(const json_t *earlier, const camera_plan *camera) {
    const size_t count = json_array_size(earlier);
    if (count > (size_t)camera->input_count)
        return OTHER_INPUT;
    input_match worst = count == (size_t)camera->input_count ? SAME_INPUT : CHANGED_INPUT;
    for (size_t i = 0; i < count; i++) {
        if (is_untouched(json_array_get(earlier, i), camera->inputs[i]))
            continue;
        json_t *now = identify_input(camera->inputs[i], camera->settings.reading.is_live);
        const input_match match = match_input(json_array_get(earlier, i), now, camera->inputs[i]);
        worst = FFMAX(worst, match);
        json_decref(now);
    }
    return worst;
}

input_match match_summary(const json_t *summary, const camera_plan *camera) {
    const char *earlier = json_string_value(json_object_get(summary, "input"));
    json_t *names[] = {name_as_json(plain_name(earlier ? earlier : "").text),
                       name_as_json(plain_name(*camera->inputs).text), name_as_json(*camera->inputs)};
    const bool has_name = json_equal(names[0], names[1]) || json_equal(json_object_get(summary, "input"), names[2]);
    for (size_t i = 0; i < COUNT(names); i++)
        json_decref(names[i]);
    const json_int_t count = json_integer_value(json_object_get(summary, "joined_inputs"));
    return !has_name || count > camera->input_count ? OTHER_INPUT
           : count == camera->input_count           ? SAME_INPUT
                                                    : CHANGED_INPUT;
}
