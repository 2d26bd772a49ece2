#include "watch/names.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

tripod_status tp_copy_names(tripod_context *ctx, const char *const *names, size_t count, const char ***copy) {
    *copy = NULL;
    if (!names || !count)
        return TRIPOD_OK;
    size_t bytes = count * sizeof **copy;
    for (size_t i = 0; i < count; i++)
        bytes += names[i] ? strlen(names[i]) + 1 : 0;
    *copy = calloc(1, bytes);
    if (!*copy)
        return TP_ERROR(ctx, TRIPOD_OUT_OF_MEMORY, "no memory for %zu names", count);
    char *next = (char *)(*copy + count);
    for (size_t i = 0; i < count; i++) {
        if (!names[i])
            continue;
        (*copy)[i] = next;
        next = stpcpy(next, names[i]) + 1;
    }
    return TRIPOD_OK;
}

tp_shape_label tp_label_shape(const char *kind, const char *const *names, size_t index) {
    tp_shape_label label;
    /* A long name is cut, so that the message still has room for the cause. */
    if (names && names[index])
        snprintf(label.text, sizeof label.text, "the %s '%.280s'", kind, names[index]);
    else
        snprintf(label.text, sizeof label.text, "%s %zu", kind, index + 1);
    return label;
}
