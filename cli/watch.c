/* tripod watch: fills a run's plan from the command line, and shows its records. */
#include "base/files.h"
#include "options.h"
#include "output/write_errors.h"
#include "run/run.h"
#include "watch_display.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* Parsing reorders its arguments, so it works on `copy`, which the operands then point into. */
static outcome parse(int argc, char **argv, char **copy, run_plan *plan) {
    watch_options options;
    list_watch_options(&plan->settings, &plan->shared, &options);
    const command_line command = {
        "watch INPUT... -o DIR [OPTION...]",
        "Finds when something moved, follows it, and counts it across lines and in zones. Open DIR/report.html after.\n"
        "An input is a video, an image, a multi-page TIFF, a folder of those, - for standard input, a stream's URL\n"
        "or a camera such as /dev/video0. A time T is 1.5s or 00:00:01.5. Coordinates are pixels of the upright "
        "picture,\nor percentages of it such as 50%.",
        "watch door.mp4 -o results --people --line door=320,480,320,0 --clips",
        {options.run.entries, options.objects.entries, options.counting.entries, options.camera.entries,
         options.alerts.entries, options.live.entries, options.input.entries}};
    memcpy(copy, argv, (argc + 1) * sizeof *argv);
    return parse_options(&command, argc, copy, &plan->settings.common);
}

/* The command line overrides the config that it names, so it is parsed before that, and again after. */
static outcome configure(int argc, char **argv, char **copy, tripod_run *run) {
    run_plan first, *plan = &run->plan;
    start_plan(&first);
    outcome result = parse(argc, argv, copy, &first);
    const char *config_file = first.settings.config_file;
    free_plan(&first);
    TRY(result);
    TRY(config_file ? add_config_file(plan, config_file) : DONE);
    TRY(parse(argc, argv, copy, plan));
    const common_options *common = &plan->settings.common;
    if (!plan->settings.output && (common->operand_count || config_file))
        return fail(TRIPOD_WRONG_USAGE, "watch needs a folder for its results: -o DIR");
    plan->settings.jsonl |= plan->settings.records != 0;
    run->json_types = plan->settings.jsonl ? chosen_records(&plan->settings) : 0;
    return plan_run(run, (const char *const *)common->operands, common->operand_count);
}

/* A reader that has stalled must not keep Ctrl-C from ending the program. */
static bool wait_for_reader(tripod_run *run) {
    enum { STEP_MS = 100, PATIENCE_MS = 2000 };
    for (int waited = 0; waited < PATIENCE_MS; waited += interrupted() ? STEP_MS : 0) {
        if (poll(&(struct pollfd){STDOUT_FILENO, POLLOUT, 0}, 1, STEP_MS) > 0)
            return true;
        /* This is when the run says what it had to drop. */
        tripod_run_wait(run, 0);
    }
    return false;
}

static outcome print_records(tripod_run *run, const watch_display *display) {
    /* A camera holds several files open. */
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    run->stop.parent = catch_interrupts();
    write_errors errors = {0};
    for (const char *line; (line = tripod_run_next(run));) {
        if (!wait_for_reader(run))
            return fail(TRIPOD_INTERRUPTED,
                        "nothing reads the standard output, so the last records are only in the tables");
        puts(line);
        outcome written = flush_file("standard output", stdout);
        TRY(display->has_live ? tolerate_write_error(&errors, written, to_terminal) : written);
    }
    return DONE;
}

outcome run_watch(int argc, char **argv) {
    char **copy = calloc(argc + 1, sizeof *argv);
    tripod_run *run = allocate_run();
    watch_display display = {0};
    if (run)
        run->observer = (record_handler){show_record, &display};
    outcome result = copy && run ? configure(argc, argv, copy, run) : out_of_memory();
    if (result == DONE) {
        display.is_alone = run->plan.camera_count == 1;
        result = print_records(run, &display);
    }
    result = worse(result, end_silently(tripod_run_destroy(run, NULL)));
    free(copy);
    return result;
}
