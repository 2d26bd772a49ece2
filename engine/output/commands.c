/* Runs --on-event's command at the start and at the end of each event, on a thread beside the analysis. */
#include "base/queue.h"
#include "output/json_line.h"
#include "output/outputs.h"
#include "output/results_folder.h"
#include "output/shell.h"

#include <inttypes.h>
#include <libavutil/avstring.h>
#include <libavutil/mem.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* News that has waited behind this many is of little use. A recording makes its events much faster than they happen. */
enum { MOST_RUNNING = 4, MOST_WAITING_LIVE = 64, MOST_WAITING = 100000, VARIABLES = 4 };
static const double step_s = 0.01, turn_s = 1, grace_s = 2;

typedef struct job {
    queue_item item;
    short_text name;
    bool is_urgent;
    char *input, *variables[VARIABLES + 1];
    shell_command child;
    double started_s;
    bool is_killed;
} job;

typedef struct commands {
    const camera_info *camera;
    queue waiting;
    thread working;
    atomic_bool is_closing;

    /* The thread's. */
    job *next, *running[MOST_RUNNING];
    int running_count;
    double give_up_s;
} commands;

static bool wants_commands(const camera_settings *settings) { return settings->alerts.command; }

static void free_job(job *old) {
    av_free(old->input);
    for (int i = 0; i < VARIABLES; i++)
        av_free(old->variables[i]);
    av_free(old);
}

/* The command's own text is never shown, since it may hold a token. */
static void end_job(const commands *self, job *old, const char *fault) {
    if (*fault) {
        count_loss(self->camera, LOST_COMMANDS);
        send_warning(self->camera->warnings, "%s: the --on-event command for %s %s", self->camera->plan->name,
                     old->name.text, fault);
    }
    free_job(old);
}

static void check_running(commands *self) {
    const double limit_s = self->camera->settings->alerts.command_timeout_s, now_s = seconds_now();
    int kept = 0;
    for (int i = 0; i < self->running_count; i++) {
        job *one = self->running[i];
        short_text fault;
        if (has_finished_running(&one->child, &fault)) {
            if (one->is_killed)
                snprintf(fault.text, sizeof fault.text, "was killed after %.1f s", now_s - one->started_s);
            end_job(self, one, fault.text);
            continue;
        }
        const bool hangs = now_s > one->started_s + limit_s;
        if (hangs || now_s > self->give_up_s) {
            kill_command(&one->child);
            one->is_killed = true;
        }
        /* Those that wait would hang too, and keep the run from ending. */
        if (hangs && self->is_closing)
            self->give_up_s = fmin(self->give_up_s, now_s + grace_s);
        self->running[kept++] = one;
    }
    self->running_count = kept;
}

/* Quick commands run one after the other, so that they see the records in order. */
static bool has_turn(const commands *self) {
    return !self->running_count ||
           (self->running_count < MOST_RUNNING &&
            (self->next->is_urgent || seconds_now() > self->running[self->running_count - 1]->started_s + turn_s));
}

static void start_next(commands *self) {
    job *one = self->next;
    self->next = NULL;
    const int error = start_command(self->camera->settings->alerts.command, one->input, one->variables,
                                    self->camera->run->environment, &one->child);
    one->started_s = seconds_now();
    char fault[128];
    if (error) {
        snprintf(fault, sizeof fault, "cannot be started: %s", strerror(error));
        end_job(self, one, fault);
    } else {
        self->running[self->running_count++] = one;
    }
}

static void drop_waiting(commands *self) {
    int count = 0;
    for (; self->next; self->next = (job *)take_item(&self->waiting, 0), count++) {
        count_loss(self->camera, LOST_COMMANDS);
        free_job(self->next);
    }
    send_warning(self->camera->warnings, "%s: the --on-event command was not run for the last %d record%s",
                 self->camera->plan->name, count, count == 1 ? "" : "s");
}

static void run_commands(void *arg) {
    commands *self = arg;
    for (bool goes_on = true; goes_on;) {
        const bool is_closing = self->is_closing;
        if (is_closing && must_stop(self->camera->settings->reading.stop))
            self->give_up_s = fmin(self->give_up_s, seconds_now() + grace_s);
        check_running(self);
        if (!self->next)
            self->next = (job *)take_item(&self->waiting, self->running_count ? 0 : INFINITY);
        if (self->next && seconds_now() > self->give_up_s)
            drop_waiting(self);
        else if (self->next && has_turn(self))
            start_next(self);
        else if (self->running_count)
            pause_until(seconds_now() + step_s, NULL);
        else
            goes_on = !is_closing;
    }
}

static outcome open_commands(void *state, const camera_info *camera) {
    commands *self = state;
    self->camera = camera;
    self->give_up_s = INFINITY;
    start_queue(&self->waiting, MOST_WAITING);
    return start_thread(&self->working, run_commands, self);
}

static bool describe_job(job *one, const record *next) {
    const camera_info *camera = next->camera;
    const bool is_start = next->type == EVENT_START_RECORD;
    snprintf(one->name.text, sizeof one->name.text, "the %s of event %" PRId64, is_start ? "start" : "end",
             is_start ? next->start.motion.number : next->event.motion.number);
    one->item.bytes = camera->is_live ? MOST_WAITING / MOST_WAITING_LIVE : 1;
    one->is_urgent = is_start && camera->is_live;
    path clip;
    if (is_start || !*next->event.clip.text ||
        !realpath(join_path(camera->folder->current.text, next->event.clip.text).text, clip.text))
        *clip.text = 0;
    char *line = as_json_line(next);
    one->input = line ? av_asprintf("%s\n", line) : NULL;
    free(line);
    char **variable = one->variables;
    return one->input && (*variable++ = av_asprintf("TRIPOD_TYPE=%s", record_names[next->type])) &&
           (*variable++ = av_asprintf("TRIPOD_CAMERA=%s", camera->plan->name)) &&
           (*variable++ =
                av_asprintf("TRIPOD_SNAPSHOT=%s", is_start && next->start.snapshot ? next->start.snapshot : "")) &&
           (*variable = av_asprintf("TRIPOD_CLIP=%s", clip.text));
}

static outcome take_for_commands(void *state, record *next) {
    commands *self = state;
    if (next->type != EVENT_START_RECORD && next->type != EVENT_RECORD)
        return DONE;
    job *one = av_mallocz(sizeof *one);
    if (!one)
        return out_of_memory();
    if (!describe_job(one, next))
        end_job(self, one, "cannot be started: out of memory");
    else if (!offer_item(&self->waiting, &one->item, 0))
        end_job(self, one, "was not run, since too many are waiting");
    return DONE;
}

static outcome release_commands(void *state) {
    commands *self = state;
    if (!self->camera)
        return DONE;
    self->is_closing = true;
    end_queue(&self->waiting);
    join_thread(&self->working);
    destroy_queue(&self->waiting);
    return DONE;
}

const output_type commands_output = {sizeof(commands),          .is_wanted = wants_commands, .open = open_commands,
                                     .take = take_for_commands, .release = release_commands, .is_alert = true};
