/* Which instruction sets this processor has. */
#ifndef TP_CPU_LEVEL_H
#define TP_CPU_LEVEL_H

#include "core/status.h"

/* Level 0 is scalar C; each level after it needs the one before. TP_CPU_VERSIONS lists the names of a
 * function at each level: `name_ref` comes from a _ref.c file, the others from one _simd.c file. */
#if defined(__x86_64__)
#define TP_CPU_LEVELS 3
#define TP_CPU_VERSIONS(name) name##_ref, name##_avx2, name##_avx512
#elif defined(__aarch64__)
#define TP_CPU_LEVELS 2
#define TP_CPU_VERSIONS(name) name##_ref, name##_neon
#else
#define TP_CPU_LEVELS 1
#define TP_CPU_VERSIONS(name) name##_ref
#endif

const char *tp_cpu_level_name(int level);

/* The highest level that the processor has and `cap` allows. `cap` is a level's name, or NULL. */
tripod_status tp_choose_cpu_level(tripod_message *message, const char *cap, int *level);

/* The cores that this process may run on. */
int tp_core_count(void);

#endif
