#include "base/outcome.h"

#include "base/secrets.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_LINE = 8192 };

/* It is never written to or freed, so it stays last in a list. */
const failure no_memory = {TRIPOD_FAILED, "out of memory", NULL};

static void format_line(char line[LONGEST_LINE], const char *format, va_list args) {
    vsnprintf(line, LONGEST_LINE, format, args);
    hide_secrets(line);
    /* A file's name must not break the line, or steer a terminal. */
    for (char *c = line; *c; c++)
        if ((unsigned char)*c < ' ')
            *c = '?';
}

outcome make_failure(tripod_exit_code code, const char *format, ...) {
    char line[LONGEST_LINE];
    va_list args;
    va_start(args, format);
    format_line(line, format, args);
    va_end(args);
    const size_t size = strlen(line) + 1;
    failure *made = malloc(sizeof *made + size);
    if (made)
        *made = (failure){code, memcpy(made + 1, line, size), NULL};
    return made;
}

void send_warning(warning_handler to, const char *format, ...) {
    char line[LONGEST_LINE];
    va_list args;
    va_start(args, format);
    format_line(line, format, args);
    va_end(args);
    if (to.take)
        to.take(to.user, line);
}

outcome check_call_on(const char *input, const tripod_context *ctx, tripod_status status) {
    if (status == TRIPOD_OK)
        return DONE;
    const tripod_exit_code code = status == TRIPOD_BAD_ARGUMENT ? TRIPOD_WRONG_USAGE
                                  : status == TRIPOD_BAD_FILE   ? TRIPOD_UNREADABLE
                                  : status == TRIPOD_CANCELLED  ? TRIPOD_INTERRUPTED
                                                                : TRIPOD_FAILED;
    return fail(code, "%s%s%s", input, *input ? ": " : "", tripod_context_message(ctx));
}

outcome check_call(const tripod_context *ctx, tripod_status status) { return check_call_on("", ctx, status); }

outcome worse(outcome a, outcome b) {
    if (!a || !b || a == b)
        return a ? a : b;
    if (a == &no_memory)
        return worse(b, a);
    a->next = worse(a->next, b);
    return a;
}

static int seriousness(tripod_exit_code code) {
    static const tripod_exit_code rising[] = {TRIPOD_DONE,        TRIPOD_PARTLY_READ, TRIPOD_UNREADABLE,
                                              TRIPOD_WRONG_USAGE, TRIPOD_INTERRUPTED, TRIPOD_FAILED};
    int rank = 0;
    while (rank + 1 < (int)COUNT(rising) && rising[rank] != code)
        rank++;
    return rank;
}

tripod_exit_code worse_code(tripod_exit_code a, tripod_exit_code b) { return seriousness(b) > seriousness(a) ? b : a; }

tripod_exit_code code_of(const failure *result) {
    tripod_exit_code code = TRIPOD_DONE;
    for (; result; result = result->next)
        code = worse_code(code, result->code);
    return code;
}

tripod_exit_code free_outcome(outcome result, tripod_message *why) {
    const tripod_exit_code code = code_of(result);
    const failure *cause = result;
    while (cause && cause->code != code)
        cause = cause->next;
    if (why)
        snprintf(why->text, sizeof why->text, "%s", cause ? cause->text : "");
    for (outcome next; result && result != &no_memory; result = next) {
        next = result->next;
        free(result);
    }
    return code;
}
