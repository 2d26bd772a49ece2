/* Errors as values. The engine prints nothing: a failure travels up to a caller who can show it. */
#ifndef BASE_OUTCOME_H
#define BASE_OUTCOME_H

#include <stdbool.h>
#include <tripod/engine.h>
#include <tripod/tripod.h>

typedef struct failure {
    tripod_exit_code code;
    const char *text;     /* One line, without secrets. It is for people: decide by the code. */
    struct failure *next; /* What else went wrong, later. */
} failure;

/* DONE, or failures. Whoever gets them must return them, join them to others with `worse`, or free them. */
typedef failure *outcome;
#define DONE ((outcome)NULL)

#define TRY(call)                     \
    do {                              \
        outcome try_outcome = (call); \
        if (try_outcome != DONE)      \
            return try_outcome;       \
    } while (0)

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

outcome make_failure(tripod_exit_code code, const char *format, ...) __attribute__((format(printf, 2, 3)));
extern const failure no_memory;

/* These are inline, so that analysers see that they never give DONE. */
static inline outcome out_of_memory(void) { return (outcome)&no_memory; }
static inline outcome or_out_of_memory(outcome made) { return made ? made : out_of_memory(); }
#define fail(code, ...) or_out_of_memory(make_failure(code, __VA_ARGS__))

/* The outcome of a call to libtripod. One that was refused got a bad value from the user. */
outcome check_call(const tripod_context *ctx, tripod_status status);
/* The same, naming the input that the call worked on. */
outcome check_call_on(const char *input, const tripod_context *ctx, tripod_status status);

/* Takes both over, and gives the failures of both. */
outcome worse(outcome a, outcome b);

/* The most serious of the codes. */
tripod_exit_code code_of(const failure *result);
tripod_exit_code worse_code(tripod_exit_code a, tripod_exit_code b);

/* Frees the failures, and gives their code. `why`, unless it is NULL, gets the text of the most serious one. */
tripod_exit_code free_outcome(outcome result, tripod_message *why);

/* Where the warnings go of work that goes on. `take` may be called on any thread, and may be NULL. */
typedef struct warning_handler {
    void (*take)(void *user, const char *text);
    void *user;
} warning_handler;

void send_warning(warning_handler to, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
