#include "cli.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

void print_message(const char *text) {
    fprintf(stderr, "%stripod: %s\n", isatty(STDERR_FILENO) ? "\r\033[K" : "", text);
}

static void print_warning(void *unused, const char *text) { print_message(text); }

const warning_handler to_terminal = {print_warning, NULL};

outcome end_silently(tripod_exit_code code) { return fail(code, "%s", ""); }

static stop_flag interrupt_flag;

static void note_interrupt(int number) { interrupt_flag.is_set = true; }

const stop_flag *catch_interrupts(void) {
    const struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    return &interrupt_flag;
}

bool interrupted(void) { return must_stop(&interrupt_flag); }

input_options whole_input(void) {
    input_options options = default_input_options();
    options.stop = &interrupt_flag;
    options.warnings = to_terminal;
    return options;
}
