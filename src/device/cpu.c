/* The CPU as a back end: its memory is the host's, and it has no queue. */
#include "core/cpu_level.h"
#include "device/backend.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#ifdef __x86_64__
#include <cpuid.h>
#endif

enum { HUGE_PAGE = 2 << 20 };

void tp_describe_cpu(tripod_device_info *info, int level) {
    unsigned words[13] = {0};
#ifdef __x86_64__
    for (size_t i = 0; i < 3; i++)
        __get_cpuid(0x80000002 + i, &words[4 * i], &words[4 * i + 1], &words[4 * i + 2], &words[4 * i + 3]);
#endif
    const char *brand = *words ? (const char *)words : "CPU";
    brand += strspn(brand, " ");
    int length = (int)strlen(brand);
    while (length && brand[length - 1] == ' ')
        length--;
    snprintf(info->description, sizeof info->description, "%.*s, %d cores, %s", length, brand, tp_core_count(),
             tp_cpu_level_name(level));
}

static tripod_status cpu_connect(tp_device *device, int *count) {
    device->features = TP_HAS_EVERYTHING;
    *count = 1;
    return TRIPOD_OK;
}

static tripod_status cpu_describe(tp_device *device, int index) {
    /* A bad cap is reported when a context that obeys it is made. */
    int level;
    tripod_message unread;
    tp_choose_cpu_level(&unread, getenv("TRIPOD_CPU"), &level);
    tp_describe_cpu(&device->info, level);
    return TRIPOD_OK;
}

static tripod_status cpu_open(tp_device *device, int *index) { return TRIPOD_OK; }

static void cpu_close(tp_device *device) {}

static tripod_status cpu_allocate(tp_device *device, size_t bytes, bool pinned, void **memory) {
    const bool huge = bytes >= HUGE_PAGE;
    if (posix_memalign(memory, huge ? HUGE_PAGE : 64, bytes) != 0)
        return TP_FAIL(&device->message, TRIPOD_OUT_OF_MEMORY, "cannot allocate %zu bytes of host memory", bytes);
    /* A model's planes lie far apart, and would miss the TLB with small pages. */
    if (huge)
        madvise(*memory, bytes, MADV_HUGEPAGE);
    return TRIPOD_OK;
}

static void cpu_release(tp_device *device, void *memory, bool pinned) { free(memory); }

static tripod_status cpu_zero(tp_device *device, void *memory, size_t bytes) {
    memset(memory, 0, bytes);
    return TRIPOD_OK;
}

static tripod_status cpu_copy(tp_device *device, const tp_transfer *transfer) {
    for (s64 y = 0; y < (s64)transfer->rows; y++)
        memmove(tp_row(&transfer->to, y), tp_row(&transfer->from, y), transfer->row_bytes);
    return TRIPOD_OK;
}

static tripod_status cpu_wait(tp_device *device) { return TRIPOD_OK; }

const tp_backend tp_cpu_backend = {
    .name = "cpu",
    .connect = cpu_connect,
    .describe = cpu_describe,
    .open = cpu_open,
    .close = cpu_close,
    .allocate = cpu_allocate,
    .release = cpu_release,
    .zero = cpu_zero,
    .copy = cpu_copy,
    .wait = cpu_wait,
};
