/* The names that a caller gave to lines and zones, for use in messages. */
#ifndef TP_NAMES_H
#define TP_NAMES_H

#include "device/context.h"

/* Copies the names into one block, which the caller frees. The list, and any name in it, may be NULL. */
tripod_status tp_copy_names(tripod_context *ctx, const char *const *names, size_t count, const char ***copy);

typedef struct tp_shape_label {
    char text[320];
} tp_shape_label;

/* Gives "the line 'door'" for a shape with a name, and "line 3" for one without. */
tp_shape_label tp_label_shape(const char *kind, const char *const *names, size_t index);

#endif
