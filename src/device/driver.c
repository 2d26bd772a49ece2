#include "device/driver.h"

#include <dlfcn.h>
#include <string.h>

tripod_status tp_load_driver(tripod_message *message, const char *library, const char *const *names, void *table) {
    void *handle = dlopen(library, RTLD_NOW | RTLD_LOCAL);
    if (!handle)
        return TP_FAIL(message, TRIPOD_NO_DEVICE, "no driver (%s)", dlerror());
    for (size_t i = 0; names[i]; i++) {
        void *function = dlsym(handle, names[i]);
        if (!function)
            return TP_FAIL(message, TRIPOD_NO_DEVICE, "%s is too old: it lacks %s", library, names[i]);
        memcpy((char *)table + i * sizeof function, &function, sizeof function);
    }
    return TRIPOD_OK;
}
