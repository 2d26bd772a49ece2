#include "faults.h"

#include "core/hash.h"

#include <errno.h>
#include <execinfo.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

/* A list's second growth has something to lose, which its first has not. */
enum { MOST_SITES = 1 << 14, ALLOCATIONS_EACH = 3 };

static struct site {
    u64 callers;
    int failures, round, calls; /* The last is of this round. */
} sites[MOST_SITES];
static _Thread_local bool is_armed;
static const char *failed;
static int round_number;
static atomic_long held;

void arm_fault(void) {
    is_armed = true;
    failed = NULL;
    round_number++;
}

const char *disarm_fault(void) {
    is_armed = false;
    return failed;
}

long resources_held(void) { return held; }

static bool must_fail(const char *name, int times) {
    if (!is_armed)
        return false;
    void *frames[32];
    const u64 callers = tp_hash_bytes(TP_EMPTY_HASH, (const u8 *)frames, backtrace(frames, 32) * sizeof *frames);
    struct site *site = &sites[callers % MOST_SITES];
    while (site->callers && site->callers != callers)
        site = &sites[(site - sites + 1) % MOST_SITES];
    site->calls = site->round == round_number ? site->calls + 1 : 1;
    site->callers = callers;
    site->round = round_number;
    if (site->failures == times || site->calls <= site->failures)
        return false;
    site->failures++;
    failed = name;
    is_armed = false;
    return true;
}

/* The linker's --wrap decides these names. */
#define WRAP(type, name, ...)        \
    type __real_##name(__VA_ARGS__); \
    type __wrap_##name(__VA_ARGS__); \
    type __wrap_##name(__VA_ARGS__)
#define ALLOCATE(name, old, ...) \
    count_block(old, must_fail(#name, ALLOCATIONS_EACH) ? NULL : __real_##name(__VA_ARGS__))

static void *count_block(const void *old, void *block) {
    held += block && !old;
    return block;
}

WRAP(void *, malloc, size_t size) { return ALLOCATE(malloc, NULL, size); }
WRAP(void *, calloc, size_t count, size_t size) { return ALLOCATE(calloc, NULL, count, size); }
WRAP(void *, realloc, void *old, size_t size) { return ALLOCATE(realloc, old, old, size); }
WRAP(void *, reallocarray, void *old, size_t count, size_t size) {
    return ALLOCATE(reallocarray, old, old, count, size);
}

WRAP(int, posix_memalign, void **out, size_t alignment, size_t size) {
    const int error =
        must_fail("posix_memalign", ALLOCATIONS_EACH) ? ENOMEM : __real_posix_memalign(out, alignment, size);
    held += !error;
    return error;
}

WRAP(void, free, void *block) {
    held -= block != NULL;
    __real_free(block);
}

WRAP(int, pthread_create, pthread_t *thread, const pthread_attr_t *kind, void *(*run)(void *), void *arg) {
    return must_fail("pthread_create", 1) ? EAGAIN : __real_pthread_create(thread, kind, run, arg);
}

/* No driver function takes more than 14 arguments, or any that is not an integer or a pointer. */
#define PARAMETERS \
    long a, long b, long c, long d, long e, long f, long g, long h, long i, long j, long k, long l, long m, long n
#define ARGUMENTS a, b, c, d, e, f, g, h, i, j, k, l, m, n
typedef long driver_function(PARAMETERS);

static struct hook {
    const char *name;
    driver_function *function;
} hooks[100];

static bool has_word(const char *name, const char *const *words) {
    while (*words && !strstr(name, *words))
        words++;
    return *words;
}

/* Where an OpenCL function that returns an object takes the place for its error, or 0. */
static int error_argument(const char *name) {
    static const struct {
        const char *name;
        int place;
    } makers[] = {{"clCreateContext", 5},   {"clCreateCommandQueue", 3},      {"clCreateBuffer", 4},
                  {"clCreateKernel", 2},    {"clCreateProgramWithSource", 4}, {"clCreateProgramWithBinary", 6},
                  {"clEnqueueMapBuffer", 9}};
    for (size_t i = 0; i < TP_COUNT(makers); i++)
        if (strcmp(name, makers[i].name) == 0)
            return makers[i].place;
    return 0;
}

static long call_hook(const struct hook *hook, PARAMETERS) {
    enum { CL_OUT_OF_RESOURCES = -5, CUDA_ERROR_UNKNOWN = 999 };
    const char *name = hook->name;
    const bool frees = has_word(name, (const char *[]){"Release", "Destroy", "Free", "Unload", "Unmap", NULL});
    const bool makes =
        has_word(name, (const char *[]){"Create", "Alloc", "Load", "Retain", "Map", "Instantiate", NULL});
    const int place = error_argument(name);
    /* Nothing could be done about a failure to free, or to enter and leave a context. */
    if (!frees && !has_word(name, (const char *[]){"cuCtx", "ErrorString", NULL}) && must_fail(name, 1)) {
        /* A wait that fails has still seen the end of the work. */
        if (has_word(name, (const char *[]){"Finish", "Synchronize", NULL}))
            hook->function(ARGUMENTS);
        if (place)
            *(int *)(long[]){ARGUMENTS}[place] = CL_OUT_OF_RESOURCES;
        return place ? 0 : name[1] == 'l' ? CL_OUT_OF_RESOURCES : CUDA_ERROR_UNKNOWN;
    }
    const long result = hook->function(ARGUMENTS);
    held += (makes && (place ? result != 0 : (int)result == 0)) - frees;
    return result;
}

#define TEN(X, tens) \
    X(tens##0) X(tens##1) X(tens##2) X(tens##3) X(tens##4) X(tens##5) X(tens##6) X(tens##7) X(tens##8) X(tens##9)
#define HUNDRED(X) TEN(X, ) TEN(X, 1) TEN(X, 2) TEN(X, 3) TEN(X, 4) TEN(X, 5) TEN(X, 6) TEN(X, 7) TEN(X, 8) TEN(X, 9)
#define DEFINE_ENTRY(number) \
    static long entry_##number(PARAMETERS) { return call_hook(&hooks[number], ARGUMENTS); }
#define LIST_ENTRY(number) entry_##number,
HUNDRED(DEFINE_ENTRY)

WRAP(void *, dlsym, void *library, const char *name) {
    static driver_function *const entries[] = {HUNDRED(LIST_ENTRY)};
    size_t i = 0;
    while (hooks[i].name && strcmp(hooks[i].name, name) != 0)
        i++;
    hooks[i] = (struct hook){name, (driver_function *)__real_dlsym(library, name)};
    return hooks[i].function ? (void *)entries[i] : NULL;
}
