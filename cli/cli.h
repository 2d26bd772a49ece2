/* What all of the program shares: exit codes, messages and the commands. */
#ifndef CLI_H
#define CLI_H

#include <stdbool.h>
#include <tripod/tripod.h>

/* A function that returns anything but DONE has said why. */
typedef enum outcome {
    DONE = 0,
    FAILED = 1,
    WRONG_USAGE = 2,
    UNREADABLE = 3,
    PARTLY_READ = 4,
    INTERRUPTED = 130,
    HELPED = -1, /* Stops a command like a failure, but exits with 0. */
} outcome;

#define TRY(call)                           \
    do {                                    \
        const outcome try_outcome = (call); \
        if (try_outcome != DONE)            \
            return try_outcome;             \
    } while (0)

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Replaces the passwords and tokens of the URLs in a text. It never grows. */
void hide_secrets(char *text);

/* Prints one line to standard error, without secrets. */
void say(const char *format, ...) __attribute__((format(printf, 1, 2)));
#define FAIL(result, ...) (say(__VA_ARGS__), (outcome)(result))
#define OUT_OF_MEMORY() FAIL(FAILED, "out of memory")

/* Reports a failed library call. One that was refused got a bad value from the user. */
outcome library(const tripod_context *ctx, tripod_status status);

/* The same for a call on an input's frames. */
outcome library_on(const char *input, const tripod_context *ctx, tripod_status status);

/* The more serious of two. */
outcome worse(outcome a, outcome b);

/* After this, Ctrl-C and SIGTERM only make interrupted() true. A second Ctrl-C ends the program at once. */
void catch_interrupts(void);
bool interrupted(void);
void interrupt(void);

/* Steady seconds, and Unix time. */
double seconds_now(void);
double clock_now(void);

/* "1:02:03.4" */
typedef struct clock_text {
    char text[48];
} clock_text;
clock_text as_clock(double seconds);
/* "2025-06-30T14:00:00.000+02:00" in the local zone, or "" for NaN. */
clock_text as_date(double unix_time);

/* Each takes the arguments from the command's name on. */
outcome run_bench(int argc, char **argv);
outcome run_detect(int argc, char **argv);
outcome run_devices(int argc, char **argv);
outcome run_flatfield(int argc, char **argv);
outcome run_flow(int argc, char **argv);
outcome run_mask(int argc, char **argv);
outcome run_train(int argc, char **argv);
outcome run_watch(int argc, char **argv);

#endif
