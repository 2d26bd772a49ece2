#include "cli.h"

#include <math.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

void say(const char *format, ...) {
    char line[8192];
    va_list args;
    va_start(args, format);
    vsnprintf(line, sizeof line, format, args);
    va_end(args);
    /* A file's name must not break the line, or steer the terminal. */
    for (char *c = line; *c; c++)
        if ((unsigned char)*c < ' ')
            *c = '?';
    fprintf(stderr, "%stripod: %s\n", isatty(STDERR_FILENO) ? "\r\033[K" : "", line);
}

outcome library_on(const char *input, const tripod_context *ctx, tripod_status status) {
    if (status == TRIPOD_OK)
        return DONE;
    const outcome result = status == TRIPOD_BAD_ARGUMENT ? WRONG_USAGE
                           : status == TRIPOD_BAD_FILE   ? UNREADABLE
                           : status == TRIPOD_CANCELLED  ? INTERRUPTED
                                                         : FAILED;
    return FAIL(result, "%s%s%s", input, *input ? ": " : "", tripod_context_message(ctx));
}

outcome library(const tripod_context *ctx, tripod_status status) { return library_on("", ctx, status); }

static int seriousness(outcome result) {
    static const outcome rising[] = {DONE, PARTLY_READ, UNREADABLE, WRONG_USAGE, INTERRUPTED, FAILED};
    for (size_t i = 0; i < COUNT(rising); i++)
        if (rising[i] == result)
            return (int)i;
    return 0;
}

outcome worse(outcome a, outcome b) { return seriousness(b) > seriousness(a) ? b : a; }

static atomic_bool was_interrupted;

static void note_interrupt(int number) { was_interrupted = true; }

void catch_interrupts(void) {
    const struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

bool interrupted(void) { return was_interrupted; }

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

clock_text as_clock(double seconds) {
    clock_text clock;
    const long tenths = lround(seconds * 10);
    snprintf(clock.text, sizeof clock.text, "%ld:%02ld:%02ld.%ld", tenths / 36000, tenths / 600 % 60, tenths / 10 % 60,
             tenths % 10);
    return clock;
}
