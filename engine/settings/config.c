#include "settings/config.h"

#include "base/placeholders.h"
#include "media/input_name.h"

#include <errno.h>
#include <libavutil/avstring.h>
#include <libavutil/mem.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>

enum { FORMAT = 1 };

json_t *config_cameras(const config *from) { return json_object_get(from->root, "cameras"); }

path place_in_config(const config *from, const char *camera) {
    path place = as_path(from->file ? from->file : "the settings");
    if (camera)
        av_strlcatf(place.text, sizeof place.text, ", camera \"%s\"", camera);
    return place;
}

/* Like any other number, it may be in quotes. */
static bool is_known_format(const json_t *format) {
    int number;
    const option entry = {.target = &number, .low = FORMAT, .high = FORMAT};
    const char *text = json_string_value(format);
    return !(text ? int_option.from_text(&entry, text) : int_option.from_json(&entry, format));
}

static outcome check_config(const config *from, const json_error_t *error) {
    const path place = place_in_config(from, NULL);
    const char *name = place.text;
    if (!from->root) {
        /* Jansson quotes the text at fault, which may be part of a password. */
        const char *quote = json_error_code(error) == json_error_duplicate_key ? NULL : strstr(error->text, " near '");
        return fail(TRIPOD_WRONG_USAGE, "%s, line %d, column %d: %.*s; it must be JSON, in UTF-8", name, error->line,
                    error->column, quote ? (int)(quote - error->text) : (int)sizeof error->text, error->text);
    }
    const json_t *format = json_object_get(from->root, "format"), *cameras = config_cameras(from);
    if (!json_is_object(from->root))
        return fail(TRIPOD_WRONG_USAGE, "%s must hold an object, in { }", name);
    if (format && !is_known_format(format))
        return fail(TRIPOD_WRONG_USAGE, "%s: \"format\" must be %d for tripod %s", name, FORMAT, tripod_version());
    if (cameras && !json_is_object(cameras))
        return fail(TRIPOD_WRONG_USAGE, "%s: \"cameras\" must be an object, from each camera's name to its settings",
                    name);
    const char *camera;
    json_t *settings;
    json_object_foreach(config_cameras(from), camera, settings) {
        if (!json_is_object(settings))
            return fail(TRIPOD_WRONG_USAGE, "%s: the camera \"%s\" must be an object, in { }", name, camera);
        if (!*camera || *camera == '.' || strchr(camera, '/') || strlen(camera) > NAME_MAX)
            return fail(TRIPOD_WRONG_USAGE, "%s: the camera \"%s\" needs a name that a folder can have", name, camera);
    }
    return DONE;
}

static void skip_byte_order_mark(FILE *file) {
    const int first = getc(file);
    if (first != 0xef || getc(file) != 0xbb || getc(file) != 0xbf)
        ungetc(first, file);
}

outcome load_config(const char *name, config *out) {
    *out = (config){name, NULL, json_array()};
    FILE *file = fopen(name, "re");
    if (!file)
        return fail(TRIPOD_UNREADABLE, "cannot read %s: %s", name, strerror(errno));
    skip_byte_order_mark(file);
    json_error_t error;
    out->root = json_loadf(file, JSON_REJECT_DUPLICATES, &error);
    outcome result =
        ferror(file) ? fail(TRIPOD_UNREADABLE, "cannot read %s: %s", name, strerror(errno)) : check_config(out, &error);
    fclose(file);
    return result;
}

outcome parse_config(const char *text, config *out) {
    json_error_t error;
    *out = (config){NULL, json_loads(text ? text : "{}", JSON_REJECT_DUPLICATES, &error), json_array()};
    return check_config(out, &error);
}

void free_config(config *from) {
    json_decref(from->root);
    json_decref(from->file_names);
}

/* A descriptor, as in <(command), is in no folder. */
static bool has_folder(const char *file) {
    return file && strcmp(file, "/dev/stdin") != 0 && !av_strstart(file, "/dev/fd/", NULL) &&
           !av_strstart(file, "/proc/self/fd/", NULL);
}

const char *find_named_file(config *from, const char *name) {
    if (!has_folder(from->file) || *name == '/' || !*name || strcmp(name, "-") == 0)
        return name;
    path copy = as_path(from->file);
    const char *folder = dirname(copy.text);
    char *found =
        is_url(name) || is_broker(name) ? with_files_in(folder, name) : av_strdup(join_path(folder, name).text);
    json_t *kept = json_string_nocheck(found);
    av_free(found);
    return json_array_append_new(from->file_names, kept) == 0 ? json_string_value(kept) : NULL;
}

static outcome take_value(config *from, const char *place, const char *key, const option *entry, const json_t *value) {
    /* Format 1 takes a number that is alone in a list, and one that names a file. */
    if (json_array_size(value) == 1 && json_is_number(json_array_get(value, 0)))
        value = json_array_get(value, 0);
    char digits[32];
    snprintf(digits, sizeof digits, "%.15g", json_number_value(value));
    const char *text = entry->type == &file_option && json_is_number(value) && has_folder(from->file)
                           ? digits
                           : json_string_value(value);
    if (text && entry->type == &file_option && !(text = find_named_file(from, text)))
        return out_of_memory();
    const char *expected = text                     ? entry->type->from_text(entry, text)
                           : entry->type->from_json ? entry->type->from_json(entry, value)
                                                    : "text, in quotes";
    if (!expected)
        return DONE;
    path what = as_path(place);
    av_strlcatf(what.text, sizeof what.text, ": \"%s\"", key);
    char *dumped = text ? NULL : json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    outcome refusal = refuse_value(entry, what.text, text ? text : dumped ? dumped : "", expected);
    free(dumped);
    return refusal;
}

static const option *option_for(const option *const *tables, const char *key) {
    char name[64];
    snprintf(name, sizeof name, "--%s", strcmp(key, "lines") == 0 ? "line" : strcmp(key, "zones") == 0 ? "zone" : key);
    for (char *c = name; *c; c++)
        *c = (char)(*c == '_' ? '-' : *c);
    return find_option(tables, name, strlen(name));
}

outcome apply_config(config *from, const char *camera, const option *const *tables, const option *const *only_at_top) {
    const path place = place_in_config(from, camera);
    const char *key;
    json_t *value, *object = camera ? json_object_get(config_cameras(from), camera) : from->root;
    json_object_foreach(object, key, value) {
        if (camera ? strcmp(key, "input") == 0 : strcmp(key, "format") == 0 || strcmp(key, "cameras") == 0)
            continue;
        const option *for_run = option_for(only_at_top, key), *entry = for_run ? for_run : option_for(tables, key);
        if (!entry)
            return fail(TRIPOD_WRONG_USAGE, "%s: unknown key \"%s\"; the keys are the options in 'tripod watch --help'",
                        place.text, key);
        if (for_run && camera)
            return fail(TRIPOD_WRONG_USAGE, "%s: \"%s\" holds for all cameras, so it belongs at the top", place.text,
                        key);
        TRY(take_value(from, place.text, key, entry, value));
    }
    return DONE;
}
