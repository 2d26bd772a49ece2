#include "core/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *tripod_version(void) { return TRIPOD_VERSION; }

void tp_write_message(tripod_message *message, const char *format, ...) {
    va_list args;
    va_start(args, format);
    vsnprintf(message->text, sizeof message->text, format, args);
    va_end(args);
    /* Compiler logs and users' text may hold line breaks. */
    for (char *c = message->text; *c; c++)
        if ((unsigned char)*c < ' ')
            *c = ' ';
}

tripod_status tp_check_range(tripod_message *message, const char *name, double value, double low, double high) {
    if (value >= low && value <= high)
        return TRIPOD_OK;
    return TP_FAIL(message, TRIPOD_BAD_ARGUMENT, "%s is %.15g, but must be from %.15g to %.15g", name, value, low,
                   high);
}

static size_t struct_size(const void *params) { return *(const size_t *)params; }

tripod_status tp_give_defaults(void *params, size_t size, const void *defaults) {
    if (!params || size <= sizeof size || size > struct_size(defaults))
        return TRIPOD_BAD_ARGUMENT;
    memcpy(params, defaults, size);
    *(size_t *)params = size;
    return TRIPOD_OK;
}

tripod_status tp_take_params(tripod_message *message, void *defaults, const void *params) {
    if (!params)
        return TRIPOD_OK;
    const size_t size = struct_size(params), known = struct_size(defaults);
    if (size <= sizeof size || size > known)
        return TP_FAIL(message, TRIPOD_BAD_ARGUMENT,
                       "struct_size is %zu, and this library knows %zu: fill the parameters with their defaults first",
                       size, known);
    memcpy(defaults, params, size);
    return TRIPOD_OK;
}
