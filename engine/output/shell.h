/* Runs a command through the shell, in a process group of its own, without waiting for it. */
#ifndef OUTPUT_SHELL_H
#define OUTPUT_SHELL_H

#include "base/clock.h"

#include <jansson.h>
#include <stdbool.h>
#include <sys/types.h>

typedef struct shell_command {
    pid_t process;
} shell_command;

/* It reads `input`, and prints to this process's standard error. It gets no other file. Its environment is `own`, which
 * ends with NULL, and the list `inherited`. Returns 0 or an errno. */
int start_command(const char *text, const char *input, char *const *own, const json_t *inherited, shell_command *out);
/* Once it has, *fault is empty, or says how it failed. */
bool has_finished_running(const shell_command *command, short_text *fault);
/* With all that it has started. */
void kill_command(const shell_command *command);

#endif
