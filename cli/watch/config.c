#include "watch/config.h"

#include "output.h"

#include <errno.h>
#include <libavutil/avstring.h>
#include <libavutil/bprint.h>
#include <libgen.h>
#include <string.h>

enum { FORMAT = 1 };

static outcome parse_file(const char *name, FILE *file, config *out) {
    char start[3];
    if (fread(start, 1, sizeof start, file) != sizeof start || memcmp(start, "\xef\xbb\xbf", 3) != 0)
        rewind(file);
    json_error_t error;
    out->root = json_loadf(file, JSON_REJECT_DUPLICATES, &error);
    if (ferror(file))
        return FAIL(UNREADABLE, "cannot read %s: %s", name, strerror(errno));
    if (out->root)
        return DONE;
    /* Jansson quotes the text at fault, which may be part of a password. */
    const char *quote = json_error_code(&error) == json_error_duplicate_key ? NULL : strstr(error.text, " near '");
    return FAIL(WRONG_USAGE, "%s, line %d, column %d: %.*s; it must be JSON, in UTF-8", name, error.line, error.column,
                quote ? (int)(quote - error.text) : (int)sizeof error.text, error.text);
}

outcome load_config(const char *name, config *out) {
    *out = (config){name, NULL, json_array()};
    FILE *file = fopen(name, "re");
    if (!file)
        return FAIL(UNREADABLE, "cannot read %s: %s", name, strerror(errno));
    const outcome result = parse_file(name, file, out);
    fclose(file);
    TRY(result);
    const json_t *format = json_object_get(out->root, "format"), *cameras = config_cameras(out);
    if (!json_is_object(out->root))
        return FAIL(WRONG_USAGE, "%s must hold an object, in { }", name);
    if (format && json_number_value(format) != FORMAT)
        return FAIL(WRONG_USAGE, "%s: \"format\" must be %d for tripod %s", name, FORMAT, tripod_version());
    if (cameras && !json_is_object(cameras))
        return FAIL(WRONG_USAGE, "%s: \"cameras\" must be an object, from each camera's name to its settings", name);
    const char *camera;
    json_t *settings;
    json_object_foreach(config_cameras(out), camera, settings) {
        if (!json_is_object(settings))
            return FAIL(WRONG_USAGE, "%s: the camera \"%s\" must be an object, in { }", name, camera);
        if (!*camera || *camera == '.' || strchr(camera, '/') || strlen(camera) > NAME_MAX)
            return FAIL(WRONG_USAGE, "%s: the camera \"%s\" needs a name that a folder can have", name, camera);
    }
    return DONE;
}

json_t *config_cameras(const config *from) { return json_object_get(from->root, "cameras"); }

void free_config(config *from) {
    json_decref(from->root);
    json_decref(from->texts);
}

static const char *keep_text(config *from, const char *text) {
    json_t *kept = json_string_nocheck(text);
    return json_array_append_new(from->texts, kept) == 0 ? json_string_value(kept) : "";
}

/* A file's name is from the config's folder. */
static const char *keep_file_name(config *from, const char *name) {
    path copy = join_path("", from->name);
    const bool as_it_is = *name == '/' || !*name || strcmp(name, "-") == 0 || is_url(name);
    return keep_text(from, as_it_is ? name : join_path(dirname(copy.text), name).text);
}

/* As it would be typed. Lists of points may be nested. */
static void print_value(AVBPrint *text, const json_t *value) {
    if (json_is_string(value) || json_is_number(value))
        json_is_string(value) ? av_bprintf(text, "%s", json_string_value(value))
                              : av_bprintf(text, "%.15g", json_number_value(value));
    for (size_t i = 0; i < json_array_size(value); i++) {
        av_bprintf(text, "%s", i ? "," : "");
        const json_t *item = json_array_get(value, i);
        if (json_array_size(item) == 2 && json_is_number(json_array_get(item, 0)) &&
            json_is_number(json_array_get(item, 1)))
            av_bprintf(text, "%.15g,%.15g", json_number_value(json_array_get(item, 0)),
                       json_number_value(json_array_get(item, 1)));
        else
            av_bprintf(text, json_is_number(item) ? "%.15g" : "?", json_number_value(item));
    }
}

typedef struct config_key {
    config *from;
    const char *where, *key;
    const option *entry;
} config_key;

static outcome take_value(config_key at, const char *name, const json_t *value) {
    AVBPrint text;
    av_bprint_init(&text, 0, AV_BPRINT_SIZE_UNLIMITED);
    if (name)
        av_bprintf(&text, "%s=", name);
    print_value(&text, value);
    const char *typed = at.entry->read == read_text ? keep_file_name(at.from, text.str) : keep_text(at.from, text.str);
    av_bprint_finalize(&text, NULL);
    const char *expected = at.entry->read(at.entry, typed);
    return expected ? FAIL(WRONG_USAGE, "%s: \"%s\" is '%s', but must be %s", at.where, at.key, typed, expected) : DONE;
}

static outcome take_key(config_key at, json_t *value) {
    if (!at.entry->value) {
        *(bool *)at.entry->target = json_is_true(value);
        return json_is_boolean(value) ? DONE : FAIL(WRONG_USAGE, "%s: \"%s\" must be true or false", at.where, at.key);
    }
    const char *name;
    json_t *item;
    if (strncmp(at.entry->value, "NAME=", 5) == 0) {
        json_object_foreach(value, name, item) { TRY(take_value(at, name, item)); }
        return json_is_object(value)
                   ? DONE
                   : FAIL(WRONG_USAGE, "%s: \"%s\" must be an object, from names to points", at.where, at.key);
    }
    if (at.entry->read != read_polygon)
        return take_value(at, NULL, value);
    for (size_t i = 0; i < json_array_size(value); i++)
        TRY(take_value(at, NULL, json_array_get(value, i)));
    return json_is_array(value) ? DONE : FAIL(WRONG_USAGE, "%s: \"%s\" must be a list of polygons", at.where, at.key);
}

static const option *option_for(const watch_settings *settings, const char *key) {
    char name[64];
    snprintf(name, sizeof name, "--%s", strcmp(key, "lines") == 0 ? "line" : strcmp(key, "zones") == 0 ? "zone" : key);
    for (char *c = name; *c; c++)
        *c = (char)(*c == '_' ? '-' : *c);
    return find_option((const option *[OPTION_TABLES]){settings->table, settings->reading.table}, name, strlen(name));
}

static path place_of(const config *from, const char *camera) {
    path where = join_path("", from->name);
    if (camera)
        av_strlcatf(where.text, sizeof where.text, ", camera \"%s\"", camera);
    return where;
}

outcome apply_config(config *from, const char *camera, watch_settings *settings) {
    const path where = place_of(from, camera);
    const char *key;
    json_t *value, *object = camera ? json_object_get(config_cameras(from), camera) : from->root;
    json_object_foreach(object, key, value) {
        if (camera ? strcmp(key, "input") == 0 : strcmp(key, "format") == 0 || strcmp(key, "cameras") == 0)
            continue;
        const option *entry = option_for(settings, key);
        if (!entry)
            return FAIL(WRONG_USAGE,
                        "%s: unknown key \"%s\"; the keys are the camera's options in 'tripod watch --help'",
                        where.text, key);
        TRY(take_key((config_key){from, where.text, key, entry}, value));
    }
    return DONE;
}

outcome config_inputs(config *from, const char *camera, json_t **inputs) {
    const json_t *given = json_object_get(json_object_get(config_cameras(from), camera), "input");
    *inputs = json_array();
    if (json_array_append_new(from->texts, *inputs) != 0)
        return OUT_OF_MEMORY();
    for (size_t i = 0; i < (json_is_array(given) ? json_array_size(given) : given != NULL); i++) {
        const char *name = json_string_value(json_is_array(given) ? json_array_get(given, i) : given);
        if (!name || !*name)
            return FAIL(WRONG_USAGE, "%s: \"input\" must be a file or a URL, or a list of files",
                        place_of(from, camera).text);
        json_array_append_new(*inputs, json_string_nocheck(keep_file_name(from, name)));
    }
    return DONE;
}
