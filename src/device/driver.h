/* Opens a GPU driver at run time, so that one build runs on machines that have none. */
#ifndef TP_DRIVER_H
#define TP_DRIVER_H

#include "core/status.h"

/* A driver's functions are listed once, as X(result, name, parameters...), for these two to expand. */
#define TP_DRIVER_FIELD(result, name, ...) result (*name)(__VA_ARGS__);
#define TP_DRIVER_NAME(result, name, ...) #name,

/* Fills `table`, a struct of function pointers, with the functions in the NULL-terminated `names`.
 * The library stays loaded for good: drivers start threads, and do not survive being unloaded. */
tripod_status tp_load_driver(tripod_message *message, const char *library, const char *const *names, void *table);

#endif
