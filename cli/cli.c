#include "cli.h"

#include <math.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static void hide(char *first, const char *end) {
    if (end > first) {
        *first = '*';
        memmove(first + 1, end, strlen(end) + 1);
    }
}

void hide_secrets(char *text) {
    static const char *const keys[] = {"pass", "pwd", "token", "key", "secret", "auth", "sig"};
    char *start = strstr(text, "://");
    if (!start)
        return;
    /* People type passwords as they are, with any of / ? # @ and spaces in them. */
    const char *login_end = strrchr(start += 3, '@');
    if (login_end)
        hide(start, login_end);
    for (char *at = start; *at; at++)
        for (size_t i = 0; i < COUNT(keys); i++) {
            char *value = strncasecmp(at, keys[i], strlen(keys[i])) == 0 ? at + strcspn(at, "=&/ ") : NULL;
            if (value && *value == '=')
                hide(value + 1, value + 1 + strcspn(value + 1, "& "));
        }
}

void say(const char *format, ...) {
    char line[8192];
    va_list args;
    va_start(args, format);
    vsnprintf(line, sizeof line, format, args);
    va_end(args);
    hide_secrets(line);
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

void interrupt(void) { was_interrupted = true; }

static double read_clock(clockid_t kind) {
    struct timespec now;
    clock_gettime(kind, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

double seconds_now(void) { return read_clock(CLOCK_MONOTONIC); }
double clock_now(void) { return read_clock(CLOCK_REALTIME); }

clock_text as_date(double unix_time) {
    clock_text date = {{0}};
    const double rounded = round(unix_time * 1e3);
    struct tm local;
    if (!(fabs(unix_time) < 2e11) || !localtime_r(&(time_t){(time_t)floor(rounded / 1e3)}, &local))
        return date;
    const size_t length = strftime(date.text, sizeof date.text, "%FT%T", &local);
    const int minutes = (int)fabs((double)local.tm_gmtoff / 60);
    snprintf(date.text + length, sizeof date.text - length, ".%03d%c%02d:%02d",
             (int)(rounded - 1e3 * floor(rounded / 1e3)), local.tm_gmtoff < 0 ? '-' : '+', minutes / 60, minutes % 60);
    return date;
}

clock_text as_clock(double seconds) {
    clock_text clock;
    const long tenths = lround(seconds * 10);
    snprintf(clock.text, sizeof clock.text, "%ld:%02ld:%02ld.%ld", tenths / 36000, tenths / 600 % 60, tenths / 10 % 60,
             tenths % 10);
    return clock;
}
