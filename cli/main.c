#include "cli.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const struct {
    const char *name, *summary;
    outcome (*run)(int argc, char **argv);
} commands[] = {
    {"watch", "find events, follow what moves, and count it", run_watch},
    {"recount", "count a run's tracks again, with other lines and zones", run_recount},
    {"mask", "write the foreground of each frame as a video", run_mask},
    {"detect", "find people, cars and other objects in each frame", run_detect},
    {"fetch", "download the default model for --objects", run_fetch},
    {"train", "train a model to find your own objects", run_train},
    {"flow", "find how pixels or points move between pictures", run_flow},
    {"flatfield", "measure or estimate a camera's shading, and correct it", run_flatfield},
    {"devices", "list the devices that can do the work", run_devices},
    {"bench", "time the kernels", run_bench},
};

static outcome show_commands(void) {
    puts("Video analytics for fixed cameras.\n\nusage: tripod COMMAND [OPTION...]\n");
    for (size_t i = 0; i < COUNT(commands); i++)
        printf("  %-10s %s\n", commands[i].name, commands[i].summary);
    puts("\n'tripod COMMAND --help' lists a command's options.\n\nexample: tripod watch door.mp4 -o results");
    return DONE;
}

static outcome dispatch(int argc, char **argv) {
    if (argc < 2)
        return fail(TRIPOD_WRONG_USAGE, "no command given; see 'tripod --help'");
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0)
        return show_commands();
    if (strcmp(argv[1], "--version") == 0) {
        printf("tripod %s\n", tripod_version());
        return DONE;
    }
    for (size_t i = 0; i < COUNT(commands); i++)
        if (strcmp(argv[1], commands[i].name) == 0)
            return commands[i].run(argc - 1, argv + 1);
    return fail(TRIPOD_WRONG_USAGE, "unknown command '%s'; see 'tripod --help'", argv[1]);
}

int main(int argc, char **argv) {
    /* Or the first file to be opened would take the place of a closed one, and get what is printed. */
    for (int standard = STDIN_FILENO; standard <= STDERR_FILENO; standard++)
        if (fcntl(standard, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0)
            return TRIPOD_FAILED;
    /* A file that reaches its size limit then fails to be written, like one on a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    /* So does a pipe whose reader has gone, and a camera that has is only disconnected. */
    signal(SIGPIPE, SIG_IGN);
    tripod_engine_capture_logs();
    outcome result = dispatch(argc, argv);
    if (fflush(stdout) != 0)
        result = worse(result, fail(TRIPOD_FAILED, "cannot write to standard output: %s", strerror(errno)));
    for (const failure *one = result; one; one = one->next)
        if (*one->text)
            print_message(one->text);
    return (int)free_outcome(result, NULL);
}
