#include "settings/objects.h"

#include "base/files.h"

#include <stdlib.h>
#include <string.h>

static const char *add_classes(const option *entry, const char *text) {
    const shape_list *list = entry->target;
    const char *fault = text[strspn(text, " ,")] ? NULL : "one or more classes, such as person,car";
    while (!fault && *(text += strspn(text, " ,"))) {
        size_t length = strcspn(text, ",");
        while (text[length - 1] == ' ')
            length--;
        char *name = strndup(text, length);
        fault = !name || list->count == MOST_CLASSES ? "at most 200 classes" : names_option.from_text(entry, name);
        free(name);
        text += length;
    }
    return fault;
}

/* Each list replaces the one before, so a camera of a config can have its own. */
static const char *classes_from_text(const option *entry, const char *text) {
    free_shapes(entry->target);
    return add_classes(entry, text);
}

static const char *classes_from_json(const option *entry, const json_t *list) {
    static const char form[] = "a class or a list of classes, in quotes";
    const char *fault = json_array_size(list) ? NULL : form;
    free_shapes(entry->target);
    for (size_t i = 0; !fault && i < json_array_size(list); i++) {
        const char *name = json_string_value(json_array_get(list, i));
        fault = name ? add_classes(entry, name) : form;
    }
    return fault;
}

static const option_type classes_option = {classes_from_text, classes_from_json};

option_table object_option_table(object_settings *settings) {
    return (option_table){{
        {"--objects", "CLASS,...", "such as person,car, found by a neural detector", &classes_option,
         .target = &settings->classes},
        {"--model", "FILE", "an .onnx detector (default: from 'tripod fetch'), or a cascade from 'tripod train'",
         &file_option, .target = &settings->model_file},
        {"--labels", "FILE", "the names of that detector's classes, one a line (default: its own, or COCO's)",
         &file_option, .target = &settings->labels_file},
    }};
}

bool needs_network(const object_settings *settings) {
    return settings->classes.count || (settings->model_file && has_extension(settings->model_file, "onnx"));
}

bool lists_other(const object_settings *settings) {
    for (size_t i = 0; i < settings->classes.count; i++)
        if (is_other(settings->classes.names[i]))
            return true;
    return false;
}
