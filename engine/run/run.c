#include "run/run.h"

#include "output/json_line.h"
#include "run/camera.h"
#include "run/fleet.h"

#include <math.h>
#include <stdlib.h>

/* About 20,000 records. */
enum { MOST_QUEUED_BYTES = 4 << 20 };
static const double warning_every_s = 10;

static void note_failure(tripod_run *run, tripod_exit_code code, const char *text) {
    pthread_mutex_lock(&run->lock);
    if (worse_code(run->code, code) != run->code) {
        run->code = code;
        snprintf(run->why.text, sizeof run->why.text, "%s", text);
    }
    pthread_mutex_unlock(&run->lock);
}

/* What may come for ever must neither wait for a slow caller nor fill the memory. A failure ends its camera. */
static bool may_drop(const record *next) {
    if (next->type != MESSAGE_RECORD)
        return next->camera->is_live;
    return next->message.code == TRIPOD_DONE && next->camera && may_be_live(next->camera->plan);
}

static void queue_record(tripod_run *run, const record *next) {
    queue *items = &run->lines.items;
    char *line = as_json_line(next);
    queue_item *item = line ? text_item(line) : NULL;
    free(line);
    if (!item) {
        note_failure(run, TRIPOD_FAILED, "out of memory");
    } else if (!may_drop(next)) {
        /* A recording waits for the caller, until it is stopped. A message may come from the caller's own thread. */
        bool is_queued = false;
        while (next->type != MESSAGE_RECORD && !is_queued && !must_stop(&run->stop))
            is_queued = offer_item(items, item, 0.1);
        if (!is_queued)
            force_item(items, item);
    } else if (!offer_item(items, item, 0)) {
        free(item);
        run->dropped++;
        count_loss(next->camera, LOST_RECORDS);
    }
}

static void take_record(void *arg, const record *next) {
    tripod_run *run = arg;
    if (next->type == MESSAGE_RECORD)
        note_failure(run, next->message.code, next->message.text);
    if (run->observer.take)
        run->observer.take(run->observer.user, next);
    if (run->json_types >> next->type & 1)
        queue_record(run, next);
}

static void take_warning(void *run, const char *text) {
    take_record(run, &(record){MESSAGE_RECORD, .message = {TRIPOD_DONE, text}});
}

tripod_run *allocate_run(void) {
    tripod_run *run = calloc(1, sizeof *run);
    if (run) {
        start_plan(&run->plan);
        start_text_queue(&run->lines, MOST_QUEUED_BYTES);
        pthread_mutex_init(&run->lock, NULL);
    }
    return run;
}

outcome plan_run(tripod_run *run, const char *const *inputs, int count) {
    TRY(add_cameras(&run->plan, inputs, count, (warning_handler){take_warning, run}));
    return check_overwriting(&run->plan);
}

static outcome configure_run(tripod_run *run, const char *const *inputs, size_t count, const char *config_text) {
    if (count > INT_MAX / 2)
        return fail(TRIPOD_WRONG_USAGE, "%zu inputs are too many", count);
    for (size_t i = 0; i < count; i++)
        if (!inputs || !inputs[i])
            return fail(TRIPOD_WRONG_USAGE, "input %zu is NULL", i + 1);
    TRY(add_config_text(&run->plan, config_text));
    run->json_types = chosen_records(&run->plan.settings) | 1 << MESSAGE_RECORD;
    return plan_run(run, inputs, (int)count);
}

tripod_exit_code tripod_run_create(const char *const *inputs, size_t input_count, const char *config_text,
                                   tripod_run **out, tripod_message *why) {
    tripod_run *run = allocate_run();
    const locale_t callers = use_c_locale();
    const tripod_exit_code code =
        free_outcome(run ? configure_run(run, inputs, input_count, config_text) : out_of_memory(), why);
    uselocale(callers);
    if (code != TRIPOD_DONE)
        tripod_run_destroy(run, NULL);
    *out = code == TRIPOD_DONE ? run : NULL;
    return code;
}

static void watch_to_the_end(void *arg) {
    tripod_run *run = arg;
    /* Cameras that were stopped before they began have a code, but no message. */
    note_failure(run, watch_fleet(&run->plan, &run->stop, (record_handler){take_record, run}), "interrupted");
    end_queue(&run->lines.items);
}

static void start_run(tripod_run *run) {
    if (run->has_started)
        return;
    run->has_started = true;
    outcome started = start_thread(&run->running, watch_to_the_end, run);
    if (started != DONE) {
        end_queue(&run->lines.items);
        send_failures((record_handler){take_record, run}, NULL, started);
    }
}

static void report_dropped(tripod_run *run) {
    const long long count = atomic_exchange(&run->dropped, 0);
    if (!count)
        return;
    send_warning((warning_handler){take_warning, run}, "%lld live record%s dropped, as the reader was too slow", count,
                 count == 1 ? " was" : "s were");
    run->warning_due_s = seconds_now() + warning_every_s;
}

int tripod_run_wait(tripod_run *run, double seconds) {
    start_run(run);
    if (seconds_now() >= run->warning_due_s)
        report_dropped(run);
    return wait_for_item(&run->lines.items, seconds);
}

const char *tripod_run_next(tripod_run *run) {
    tripod_run_wait(run, INFINITY);
    const char *line = take_text(&run->lines, 0);
    if (line)
        return line;
    report_dropped(run);
    return take_text(&run->lines, 0);
}

void tripod_run_stop(tripod_run *run) { run->stop.is_set = true; }

tripod_exit_code tripod_run_destroy(tripod_run *run, tripod_message *why) {
    if (!run)
        return free_outcome(DONE, why);
    tripod_run_stop(run);
    join_thread(&run->running);
    const tripod_exit_code code = run->code;
    if (why)
        *why = run->why;
    free_plan(&run->plan);
    destroy_text_queue(&run->lines);
    pthread_mutex_destroy(&run->lock);
    free(run);
    return code;
}
