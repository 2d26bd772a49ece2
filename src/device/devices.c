/* Finding devices by name, and listing them. */
#include "device/backend.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const tp_backend *const backends[] = {
    [TRIPOD_CPU] = &tp_cpu_backend, [TRIPOD_CUDA] = &tp_cuda_backend, [TRIPOD_OPENCL] = &tp_opencl_backend};

static tripod_status connect_to(tp_device *device, tripod_device_kind kind, int *count) {
    *device = (tp_device){.backend = backends[kind], .info.kind = kind};
    return device->backend->connect(device, count);
}

static tripod_status describe(tp_device *device, int index) {
    snprintf(device->info.name, sizeof device->info.name, device->info.kind == TRIPOD_CPU ? "%s" : "%s:%d",
             device->backend->name, index);
    const tripod_status status = device->backend->describe(device, index);
    device->info.available = status == TRIPOD_OK;
    return status;
}

/* The first GPU among the devices, or TP_ANY_INDEX. */
static int first_gpu(tp_device *device, int count) {
    for (int index = 0; index < count; index++)
        if (describe(device, index) == TRIPOD_OK && device->info.is_gpu)
            return index;
    return TP_ANY_INDEX;
}

static tripod_status open_connected(tp_device *device, int index, int count) {
    if (index == TP_ANY_INDEX)
        index = first_gpu(device, count);
    if (index >= count)
        return TP_FAIL(&device->message, TRIPOD_NO_DEVICE, "the last such device is %s:%d", device->backend->name,
                       count - 1);
    index = TP_MAX(index, 0);
    TP_TRY(device->backend->open(device, &index));
    return describe(device, index);
}

static tripod_status open_kind(tp_device *device, tripod_device_kind kind, int index, void *stream) {
    int count = 0;
    tripod_status status = connect_to(device, kind, &count);
    device->stream = stream;
    if (status == TRIPOD_OK)
        status = open_connected(device, index, count);
    if (status != TRIPOD_OK)
        device->backend->close(device);
    return status;
}

/* False if there is no such device, or if it is not a GPU with every feature. Sets *count in any case. */
static bool open_if_capable(tp_device *device, tripod_device_kind kind, int index, int *count) {
    if (connect_to(device, kind, count) == TRIPOD_OK && index < *count && describe(device, index) == TRIPOD_OK &&
        device->info.is_gpu && device->features == TP_HAS_EVERYTHING &&
        open_connected(device, index, *count) == TRIPOD_OK)
        return true;
    device->backend->close(device);
    return false;
}

tripod_status tp_open_best_device(tp_device *device, bool (*works)(void *user), void *user) {
    for (tripod_device_kind kind = TRIPOD_CUDA; kind <= TRIPOD_OPENCL; kind++)
        for (int index = 0, count = 1; index < count; index++) {
            if (!open_if_capable(device, kind, index, &count))
                continue;
            if (works(user))
                return TRIPOD_OK;
            device->backend->close(device);
        }
    return open_kind(device, TRIPOD_CPU, 0, NULL);
}

/* Reads "" or ":N". */
static bool parse_index(const char *text, int *index) {
    *index = TP_ANY_INDEX;
    if (*text != ':' || !isdigit((unsigned char)text[1]))
        return !*text;
    char *end;
    const long number = strtol(text + 1, &end, 10);
    *index = (int)TP_MIN(number, INT32_MAX);
    return !*end;
}

tripod_status tp_open_device(tp_device *device, const char *name, void *stream) {
    if (strcmp(name, "cpu") == 0)
        return open_kind(device, TRIPOD_CPU, 0, NULL);

    for (tripod_device_kind kind = TRIPOD_CUDA; kind <= TRIPOD_OPENCL; kind++) {
        const size_t length = strlen(backends[kind]->name);
        int index;
        if (strncmp(name, backends[kind]->name, length) != 0 || !parse_index(name + length, &index))
            continue;
        const tripod_status status = open_kind(device, kind, index, stream);
        const tripod_message cause = device->message;
        return status ? TP_FAIL(&device->message, status, "device %s is not available: %s", name, cause.text) : status;
    }
    return TP_FAIL(&device->message, TRIPOD_BAD_ARGUMENT,
                   "the device is '%s', but must be auto, cpu, cuda[:N] or opencl[:N]", name);
}

void tripod_list_devices(void (*visit)(const tripod_device_info *info, void *user), void *user) {
    for (tripod_device_kind kind = TRIPOD_CPU; visit && kind <= TRIPOD_OPENCL; kind++) {
        tp_device device;
        int count = 0;
        const bool connected = connect_to(&device, kind, &count) == TRIPOD_OK;
        snprintf(device.info.name, sizeof device.info.name, "%s", device.backend->name);
        for (int index = 0; index < (connected ? count : 1); index++) {
            if (!connected || describe(&device, index) != TRIPOD_OK)
                snprintf(device.info.description, sizeof device.info.description, "%s", device.message.text);
            visit(&device.info, user);
        }
        device.backend->close(&device);
    }
}
