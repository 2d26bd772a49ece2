#include "output/metrics.h"

#include "base/json.h"
#include "output/write_errors.h"
#include "settings/counting.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const double every_s = 2;
static const char own_start[] = "# HELP tripod_";

/* A camera's values are these, then two for each line, then two for each zone. Each has one writer. */
enum { UP, FRAMES, DROPPED, DELAY, GAPS_BEGUN, EVENTS_BEGUN, IN_EVENT, TRACKS_ENDED, FIXED_VALUES };
typedef _Atomic double value;

static const struct family {
    const char *name, *help;
} fixed[] = {[UP] = {"camera_up", "Whether the camera is giving frames."},
             [FRAMES] = {"frames_total", "Frames that were analysed."},
             [DROPPED] = {"dropped_frames_total", "Frames that were dropped, because the analysis was behind."},
             [DELAY] = {"delay_seconds", "From when the last live frame was due to the end of its analysis."},
             [GAPS_BEGUN] = {"gaps_total", "Times that the camera went away."},
             [EVENTS_BEGUN] = {"events_total", "Events that have started."},
             [IN_EVENT] = {"event_ongoing", "Whether an event is going on."},
             [TRACKS_ENDED] = {"tracks_total", "Tracks that have ended."}},
  crossings = {"crossings_total", "Crossings of a line."}, inside = {"zone_objects", "How many are in a zone."},
  visits = {"visits_total", "Visits to a zone that have ended."},
  losses = {"lost_total", "What an output could not deliver: writes, clips, records or commands."},
  broker = {"broker_up", "Whether the MQTT broker is connected."};

static const char *const output_names[LOSSES] = {[LOST_WRITES] = "files",
                                                 [LOST_CLIPS] = "clips",
                                                 [LOST_RECORDS] = "records",
                                                 [LOST_COMMANDS] = "commands",
                                                 [LOST_MESSAGES] = "mqtt"};

struct metrics {
    const run_plan *plan;
    const output_health *health;
    warning_handler warnings;
    stop_flag closing;
    thread writing;
    value *values[]; /* For each camera. */
};

static size_t line_value(size_t line, tripod_direction direction) { return FIXED_VALUES + 2 * line + direction; }
/* How many are inside. The visits follow it. */
static size_t zone_value(const camera_plan *camera, size_t zone) {
    return FIXED_VALUES + 2 * (camera->settings.lines.count + zone);
}

static void add(value *to, double amount) { *to = *to + amount; }

void take_for_metrics(metrics *self, const record *next) {
    if (!self || next->type == MESSAGE_RECORD)
        return;
    const camera_plan *camera = next->camera->plan;
    value *values = self->values[camera - self->plan->cameras];
    switch (next->type) {
    case FRAME_RECORD:
        add(&values[DROPPED], next->frame.input->dropped);
        if (!next->frame.input->picture)
            break;
        add(&values[FRAMES], 1);
        values[UP] = 1;
        values[DELAY] =
            next->camera->is_live ? fmax(round(1000 * (seconds_now() - next->frame.input->due_s)), 0) / 1000 : 0;
        break;
    case GAP_START_RECORD:
        add(&values[GAPS_BEGUN], 1);
        note_camera_down(self, camera);
        break;
    case EVENT_START_RECORD:
        add(&values[EVENTS_BEGUN], 1);
        values[IN_EVENT] = 1;
        break;
    case EVENT_RECORD: values[IN_EVENT] = 0; break;
    case TRACK_RECORD: add(&values[TRACKS_ENDED], 1); break;
    case CROSSING_RECORD: add(&values[line_value(next->crossing.line, next->crossing.direction)], 1); break;
    case VISIT_RECORD: add(&values[zone_value(camera, next->visit.zone) + 1], 1); break;
    case TRACKED_RECORD:
        for (size_t i = 0; i < next->tracked.counts->zone_count; i++)
            values[zone_value(camera, i)] = next->tracked.counts->zones[i].inside;
        break;
    default: break;
    }
}

void note_camera_down(metrics *self, const camera_plan *camera) {
    if (self)
        self->values[camera - self->plan->cameras][UP] = 0;
}

static void write_family(FILE *file, const struct family *about) {
    fprintf(file, "%s%s %s\n# TYPE tripod_%s %s\n", own_start, about->name, about->help, about->name,
            strstr(about->name, "_total") ? "counter" : "gauge");
}

/* `pairs` has names and texts in turn, and ends with NULL. */
static void write_sample(FILE *file, const struct family *about, const char *const *pairs, double number) {
    fprintf(file, "tripod_%s", about->name);
    for (char before = '{'; *pairs; pairs += 2, before = ',') {
        json_t *text = name_as_json(pairs[1]);
        fprintf(file, "%c%s=\"", before, *pairs);
        for (const char *c = json_string_value(text); c && *c; c++)
            fprintf(file, strchr("\\\"\n", *c) ? "\\%c" : "%c", *c == '\n' ? 'n' : *c);
        fputc('"', file);
        json_decref(text);
    }
    fprintf(file, "} %.15g\n", number);
}

#define SAMPLE(about, number, ...) \
    write_sample(file, about, (const char *[]){"camera", camera->name, __VA_ARGS__}, number)

static void write_samples(FILE *file, const metrics *self, const struct family *about, int index) {
    const camera_plan *camera = &self->plan->cameras[index];
    const camera_settings *settings = &camera->settings;
    const value *values = self->values[index];
    for (size_t i = 0; i < FIXED_VALUES; i++)
        if (about == &fixed[i])
            SAMPLE(about, values[i], NULL);
    for (size_t i = 0; about == &crossings && i < settings->lines.count; i++)
        for (tripod_direction way = TRIPOD_TO_LEFT; way <= TRIPOD_TO_RIGHT; way++)
            SAMPLE(about, values[line_value(i, way)], "line", settings->lines.names[i], "direction",
                   direction_name(settings, (int)i, way), NULL);
    for (size_t i = 0; (about == &inside || about == &visits) && i < settings->zones.count; i++)
        SAMPLE(about, values[zone_value(camera, i) + (about == &visits)], "zone", settings->zones.names[i], NULL);
    for (size_t i = 0; about == &losses && i < LOSSES; i++)
        SAMPLE(about, (double)self->health[index].lost[i], "output", output_names[i], NULL);
    if (about == &broker && settings->alerts.broker)
        SAMPLE(about, self->health[index].has_broker, NULL);
}

static outcome write_metrics(const metrics *self) {
    static const struct family *const others[] = {&crossings, &inside, &visits, &losses, &broker};
    replacement file;
    TRY(start_replacing(self->plan->settings.metrics_file, &file));
    for (size_t i = 0; i < FIXED_VALUES + COUNT(others); i++) {
        const struct family *about = i < FIXED_VALUES ? &fixed[i] : others[i - FIXED_VALUES];
        write_family(file.draft, about);
        for (int camera = 0; camera < self->plan->camera_count; camera++)
            write_samples(file.draft, self, about, camera);
    }
    return finish_replacing(&file);
}

static void keep_writing(void *arg) {
    metrics *self = arg;
    write_errors errors = {0};
    while (pause_until(seconds_now() + every_s, &self->closing), !must_stop(&self->closing)) {
        free_outcome(tolerate_write_error(&errors, write_metrics(self), self->warnings), NULL);
        check_for_recovery(&errors, self->plan->settings.metrics_file, self->warnings);
    }
}

outcome check_metrics_file(const run_plan *plan) {
    const char *name = plan->settings.metrics_file;
    struct stat facts;
    if (!name || stat(name, &facts) != 0)
        return DONE;
    if (!S_ISREG(facts.st_mode) || is_input_file(&plan->input_files, name))
        return fail(TRIPOD_WRONG_USAGE, "--metrics %s is %s", name,
                    S_ISREG(facts.st_mode) ? "an input" : "not a plain file");
    return !facts.st_size || starts_with(name, own_start) || plan->settings.common.overwrite
               ? DONE
               : fail(TRIPOD_WRONG_USAGE, "%s holds something else than tripod's metrics; give -y to overwrite it",
                      name);
}

outcome open_metrics(const run_plan *plan, const output_health *health, warning_handler warnings, metrics **out) {
    metrics *self = *out =
        plan->settings.metrics_file ? calloc(1, sizeof *self + plan->camera_count * sizeof *self->values) : NULL;
    if (!self)
        return plan->settings.metrics_file ? out_of_memory() : DONE;
    *self = (metrics){plan, health, .warnings = warnings};
    for (int i = 0; i < plan->camera_count; i++)
        if (!(self->values[i] =
                  calloc(zone_value(&plan->cameras[i], plan->cameras[i].settings.zones.count), sizeof(value))))
            return out_of_memory();
    TRY(write_metrics(self));
    return start_thread(&self->writing, keep_writing, self);
}

outcome close_metrics(metrics *self) {
    if (!self)
        return DONE;
    const bool has_started = self->writing.is_running;
    self->closing.is_set = true;
    join_thread(&self->writing);
    outcome result = has_started ? write_metrics(self) : DONE;
    for (int i = 0; i < self->plan->camera_count; i++)
        free((void *)self->values[i]);
    free(self);
    return result;
}
