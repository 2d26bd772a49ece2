#include "core/cpu_level.h"

#include "core/portable.h"

#include <sched.h>
#include <string.h>
#include <unistd.h>

static const struct {
    const char *name;
    int level;
} caps[] = {{"scalar", 0}, {"avx2", 1}, {"avx512", 2}, {"neon", 1}};

static int best_level(void) {
#if defined(__x86_64__)
    /* These also ask whether the operating system saves the registers. */
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") || !__builtin_cpu_supports("bmi2"))
        return 0;
    return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                   __builtin_cpu_supports("avx512vl")
               ? 2
               : 1;
#else
    return TP_CPU_LEVELS - 1;
#endif
}

const char *tp_cpu_level_name(int level) {
#if defined(__aarch64__)
    return level ? "neon" : "scalar";
#else
    return caps[level].name;
#endif
}

tripod_status tp_choose_cpu_level(tripod_message *message, const char *cap, int *level) {
    *level = best_level();
    if (!cap || !*cap)
        return TRIPOD_OK;
    for (size_t i = 0; i < TP_COUNT(caps); i++)
        if (strcmp(cap, caps[i].name) == 0) {
            *level = TP_MIN(*level, caps[i].level);
            return TRIPOD_OK;
        }
    return TP_FAIL(message, TRIPOD_BAD_ARGUMENT,
                   "the CPU level (TRIPOD_CPU) is '%s', but must be scalar, avx2, avx512 or neon", cap);
}

int tp_core_count(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : (int)sysconf(_SC_NPROCESSORS_ONLN);
}
