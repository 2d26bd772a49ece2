#include "output/shell.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* You free the list. Of two variables with one name, the shell takes the later. */
static char **list_variables(char *const *own, const json_t *inherited) {
    size_t own_count = 0;
    while (own[own_count])
        own_count++;
    const size_t count = json_array_size(inherited);
    char **all = calloc(count + own_count + 1, sizeof *all);
    for (size_t i = 0; all && i < count + own_count; i++)
        all[i] = i < count ? (char *)json_string_value(json_array_get(inherited, i)) : own[i - count];
    return all;
}

static int spawn_shell(const char *text, int input, char **variables, pid_t *process) {
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    sigset_t all, none;
    sigfillset(&all);
    sigemptyset(&none);
    posix_spawn_file_actions_init(&files);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
    int error = posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
    /* Standard output is for the records alone. */
    error = error ? error : posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO);
    error = error ? error : posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
    error = error ? error
                  : posix_spawn(process, "/bin/sh", &files, &attributes, (char *[]){"sh", "-c", (char *)text, NULL},
                                variables);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return error;
}

int start_command(const char *text, const char *input, char *const *own, const json_t *inherited, shell_command *out) {
    /* Unlike a pipe, a file in memory needs no reader. */
    const int file = memfd_create("record", MFD_CLOEXEC);
    if (file < 0)
        return errno;
    char **variables = list_variables(own, inherited);
    const int error = !variables                                  ? ENOMEM
                      : pwrite(file, input, strlen(input), 0) < 0 ? errno
                                                                  : spawn_shell(text, file, variables, &out->process);
    free(variables);
    close(file);
    return error;
}

bool has_finished_running(const shell_command *command, short_text *fault) {
    /* In a process that ignores SIGCHLD, the wait fails once the command is gone, and its status is lost. */
    int status = 0;
    if (waitpid(command->process, &status, WNOHANG) == 0)
        return false;
    *fault->text = 0;
    if (WIFSIGNALED(status))
        snprintf(fault->text, sizeof fault->text, "was ended by signal %d", WTERMSIG(status));
    else if (WEXITSTATUS(status))
        snprintf(fault->text, sizeof fault->text, "failed with exit code %d", WEXITSTATUS(status));
    return true;
}

void kill_command(const shell_command *command) { kill(-command->process, SIGKILL); }
