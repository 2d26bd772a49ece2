/* Reporting failures, and reading parameter structs that may come from an older program. */
#ifndef TP_STATUS_H
#define TP_STATUS_H

#include <tripod/core.h>

/* Returns from the calling function if `call` fails. */
#define TP_TRY(call)                                \
    do {                                            \
        const tripod_status tp_try_status = (call); \
        if (tp_try_status != TRIPOD_OK)             \
            return tp_try_status;                   \
    } while (0)

void tp_write_message(tripod_message *message, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Records the cause and gives `status`. A macro, so that analysers see that the status is a failure. */
#define TP_FAIL(message, status, ...) (tp_write_message(message, __VA_ARGS__), (tripod_status)(status))

/* Refuses a number outside low..high, and NaN. */
tripod_status tp_check_range(tripod_message *message, const char *name, double value, double low, double high);

/* Every parameter struct starts with its size. These two copy the fields that both sides know. */
tripod_status tp_give_defaults(void *params, size_t size, const void *defaults);
tripod_status tp_take_params(tripod_message *message, void *defaults, const void *params);

#endif
