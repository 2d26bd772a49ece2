#include "run/recount.h"

#include "base/dates.h"
#include "base/list.h"
#include "output/file_list.h"
#include "output/folder.h"
#include "output/index.h"
#include "output/outputs.h"
#include "output/results_folder.h"
#include "run/camera.h"
#include "run/stored_tracks.h"
#include "settings/counting.h"

#include <errno.h>
#include <libavutil/avstring.h>
#include <libavutil/common.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* What all the folders of one command share. */
typedef struct request {
    const run_plan *run;
    const camera_settings *given;
    const stop_flag *stop;
    record_handler caller;
    tripod_context *ctx;
} request;

/* One folder. */
typedef struct recounting {
    const request *asked;
    const char *from;
    json_t *former; /* Its summary. */
    camera_plan plan;
    camera_info info;
    results_folder folder;
    outputs *files;
    folder_summary summary;
    clock_changes clock;
    study counting;
    track_replay tracks;
} recounting;

camera_settings unchosen_counting(void) {
    camera_settings settings = default_camera_settings();
    settings.interval = NAN;
    settings.watcher.anchor = UNCHOSEN_ANCHOR;
    return settings;
}

static void pass_warning_on(void *arg, const char *text) {
    const request *asked = arg;
    asked->caller.take(asked->caller.user, &(record){MESSAGE_RECORD, .message = {TRIPOD_DONE, text}});
}

static outcome send_record(void *arg, record next) {
    recounting *self = arg;
    next.camera = &self->info;
    next.time_s = self->summary.last.time_s;
    next.clock = &self->clock;
    return add_to_totals(&self->summary.sums, &next) ? write_record(self->files, &next) : out_of_memory();
}

/* A kind of setting that is not given stays as it was. */
static outcome choose_settings(recounting *self) {
    camera_settings *settings = &self->plan.settings;
    const json_t *former = json_object_get(self->former, "settings");
    TRY(copy_camera_settings(self->asked->given, settings));
    const bool keeps_directions = !settings->directions;
    const option_table table = counting_option_table(settings);
    const struct {
        const char *key, *name;
        bool is_given;
    } kinds[] = {{"lines", "--line", settings->lines.count},
                 {"directions", "--directions", settings->directions},
                 {"zones", "--zone", settings->zones.count},
                 {"ground", "--ground", settings->ground.count},
                 {"anchor", "--anchor", settings->watcher.anchor != UNCHOSEN_ANCHOR},
                 {"interval_s", "--interval", !isnan(settings->interval)}};
    const camera_settings usual = default_camera_settings();
    settings->interval = isnan(settings->interval) ? usual.interval : settings->interval;
    settings->watcher.anchor =
        settings->watcher.anchor == UNCHOSEN_ANCHOR ? usual.watcher.anchor : settings->watcher.anchor;
    for (size_t i = 0; i < COUNT(kinds); i++) {
        const json_t *value = kinds[i].is_given ? NULL : json_object_get(former, kinds[i].key);
        const option *entry =
            find_option((const option *[]){table.entries, NULL}, kinds[i].name, strlen(kinds[i].name));
        if (value && (json_is_string(value) ? entry->type->from_text(entry, json_string_value(value))
                      : !entry->type->from_json || entry->type->from_json(entry, value) ? ""
                                                                                        : NULL))
            return fail(TRIPOD_UNREADABLE, "%s/summary.json is damaged in its \"%s\"", self->from, kinds[i].key);
    }
    const char *line;
    json_t *unused;
    void *next;
    json_object_foreach_safe(settings->directions, next, line, unused) {
        if (keeps_directions && !find_shape(&settings->lines, line))
            json_object_del(settings->directions, line);
    }
    /* These two say only which rows and which files there are. */
    const option objects = {.target = &settings->objects.classes};
    if (json_object_get(former, "objects"))
        names_option.from_json(&objects, json_object_get(former, "objects"));
    settings->reading.skims = json_is_true(json_object_get(former, "skim"));
    return check_counting(settings);
}

static outcome read_former_summary(recounting *self) {
    camera_info *info = &self->info;
    folder_summary *summary = &self->summary;
    const char *input;
    double duration_s;
    json_int_t frames;
    int is_live, is_complete;
    info->pixel_aspect = 1;
    if (json_unpack(self->former, "{s:s, s:b, s:b, s:i, s:i, s:I, s:F, s:F, s?F, s:{}}", "input", &input, "live",
                    &is_live, "complete", &is_complete, "width", &info->width, "height", &info->height, "frames",
                    &frames, "start_s", &summary->start_s, "duration_s", &duration_s, "pixel_aspect",
                    &info->pixel_aspect, "settings") != 0 ||
        info->width < 1 || info->height < 1 ||
        !(duration_s >= 0 && duration_s < 1e9 && fabs(summary->start_s) < 1e12) || frames < 0 || frames > INT64_MAX / 4)
        return fail(TRIPOD_UNREADABLE, "%s/summary.json is not the summary of a run of watch", self->from);
    if (json_integer_value(json_object_get(self->former, "format")) > 1)
        return fail(TRIPOD_UNREADABLE, "%s was written by a newer release than tripod %s", self->from,
                    tripod_version());
    info->input = as_path(input);
    info->is_live = is_live;
    info->rate = frames && duration_s > 0 ? (double)frames / duration_s : 25;
    summary->is_complete = is_complete;
    summary->frames = frames;
    summary->last.time_s = summary->start_s + duration_s - 1 / info->rate;
    const json_t *last_frame = json_object_get(json_object_get(self->former, "last"), "frame");
    summary->last.frame = last_frame ? av_clip64(json_integer_value(last_frame), 0, INT64_MAX / 4)
                                     : (int64_t)fmin(round(fabs(summary->start_s) * info->rate), 1e15) + frames;
    return DONE;
}

static bool is_written_anew(const char *name) {
    static const char *const others[] = {INTERVALS_TABLE, OCCUPANCY_TABLE, "report.html", "summary.json"};
    bool is_among = av_strstart(name, "annotated", NULL) || av_strstart(name, "crossings/", NULL);
    for (int i = CROSSINGS; i <= MOVEMENTS; i++)
        is_among |= strcmp(name, table_names[i]) == 0;
    for (size_t i = 0; i < COUNT(others); i++)
        is_among |= strcmp(name, others[i]) == 0;
    return is_among;
}

/* Clips are large and never change, so they are linked where that can be done, and else left out. */
static outcome copy_former_file(recounting *self, const char *name) {
    const char *fixed;
    int index = 0;
    while ((fixed = output_file(&self->plan.settings, false, index++)) && strcmp(fixed, name) != 0)
        continue;
    path claimed = as_path(name);
    TRY(fixed ? DONE : claim_new_file(&self->folder, name, &claimed));
    const path from = join_path(self->from, name), to = join_path(self->plan.folder, claimed.text);
    if (!av_strstart(name, "clips/", NULL))
        return copy_file(from.text, to.text);
    (void)!link(from.text, to.text);
    return DONE;
}

/* A day's folder has no list of its own, so its tables say which files are its. */
static outcome copy_former_files(recounting *self) {
    file_list list;
    outcome result = read_file_list(self->from, NO_DAY, &list);
    const char *name;
    json_t *unused;
    json_object_foreach(list.files, name, unused) {
        result = result == DONE && !is_written_anew(name) ? copy_former_file(self, name) : result;
    }
    free_file_list(&list);
    return result;
}

static outcome replay_tracks(recounting *self, bool has_store) {
    if (has_store)
        return replay_stored_tracks(&self->tracks, self->from);
    const json_t *settings = json_object_get(self->former, "settings");
    const char *start = json_string_value(json_object_get(self->former, "start_time"));
    date began;
    if (start && !parse_date(start, &began))
        self->clock.origin = began.unix_time - self->summary.start_s;
    if (json_is_true(json_object_get(settings, "people")) && !json_is_string(json_object_get(settings, "model")))
        self->tracks.unnamed_class = as_path("person");
    send_warning(
        self->info.warnings,
        "%s is from an earlier release and has no tracks.bin, so it is recounted from tracks.txt: its boxes are "
        "rounded and its times estimated, and a new watch may count a little differently",
        self->from);
    return replay_former_tracks(&self->tracks, self->from, &self->summary);
}

static outcome count_tracks(recounting *self, bool has_store) {
    TRY(open_outputs(self->files, &self->info));
    add_tables_to_totals(&self->summary.sums, self->from, &self->info, GAPS);
    outcome result = replay_tracks(self, has_store);
    if (result == DONE || code_of(result) == TRIPOD_PARTLY_READ)
        result = worse(result, flush_study(&self->counting));
    return result;
}

static void warn_of_event_zones(const recounting *self) {
    const camera_settings *given = self->asked->given;
    if (json_array_size(json_object_get(json_object_get(self->former, "settings"), "event_zone")) &&
        (given->zones.count || given->watcher.anchor != UNCHOSEN_ANCHOR))
        send_warning(self->info.warnings, "%s: the events stay those of its earlier --event-zone", self->from);
}

/* Nothing is written before the settings have been checked. */
static outcome prepare(recounting *self, bool *has_store) {
    TRY(read_former_summary(self));
    TRY(check_stored_tracks(self->from, has_store));
    if (!*has_store && access(join_path(self->from, table_names[TRACKS]).text, R_OK) != 0)
        return fail(TRIPOD_UNREADABLE, "cannot read %s/%s: %s", self->from, table_names[TRACKS], strerror(errno));
    TRY(choose_settings(self));
    resolve_percentages(&self->plan.settings, self->info.width, self->info.height);
    TRY(fit_ground(&self->plan.settings.ground, &self->info.ground));
    TRY(open_study(&self->counting));
    TRY(reserve_results(&self->folder, NULL));
    warn_of_shapes(&self->info);
    warn_of_event_zones(self);
    json_object_set_new(self->former, "recounted", json_string(*has_store ? "exactly" : "approximately"));
    json_object_set_new(json_object_get(self->former, "settings"), "crossing_pictures", json_false());
    return create_outputs(&self->info, false, &self->files);
}

static outcome write_results(recounting *self) {
    bool has_store;
    TRY(prepare(self, &has_store));
    TRY(start_results(&self->folder));
    TRY(copy_former_files(self));
    outcome result = count_tracks(self, has_store);
    result = worse(result, close_outputs(self->files));
    if (result != DONE && code_of(result) != TRIPOD_PARTLY_READ)
        return result;
    folder_summary *summary = &self->summary;
    summary->folder = self->folder.current;
    summary->is_complete &= result == DONE;
    summary->sums.events = json_integer_value(json_object_get(self->former, "events"));
    outcome written = send_record(self, (record){REPORT_RECORD, .summary = summary});
    written = written == DONE ? send_record(self, (record){SUMMARY_RECORD, .summary = summary}) : written;
    if (written == DONE)
        self->asked->caller.take(self->asked->caller.user, &(record){FINISHED_RECORD, &self->info, .summary = summary});
    return worse(result, written);
}

/* Takes the summary over. */
static outcome recount_results(const request *asked, const char *from, const char *to, json_t *former) {
    recounting *self = calloc(1, sizeof *self);
    if (!self) {
        json_decref(former);
        return out_of_memory();
    }
    self->asked = asked;
    self->from = from;
    self->former = former;
    self->plan = (camera_plan){"", (char *)to, (char **)&self->from, .input_count = 1};
    self->info = (camera_info){&self->plan,
                               asked->run,
                               &self->plan.settings,
                               .folder = &self->folder,
                               .warnings = {pass_warning_on, (void *)asked},
                               .classes = &self->tracks.classes,
                               .unnamed_class = self->tracks.unnamed_class.text,
                               .recounted = former};
    self->folder = (results_folder){.run = asked->run, .camera = &self->plan};
    self->clock.origin = NAN;
    self->counting = (study){&self->info, asked->ctx, send_record, .user = self};
    self->tracks = (track_replay){&self->counting, &self->info, &self->clock, .stop = asked->stop};
    outcome result = write_results(self);
    result = worse(result, destroy_outputs(self->files));
    release_results(&self->folder);
    close_study(&self->counting);
    free_track_replay(&self->tracks);
    clear_totals(&self->summary.sums);
    free_clock_changes(&self->clock);
    free_camera_settings(&self->plan.settings);
    json_decref(former);
    free(self);
    return result;
}

/* The folders that were found, from the one that was given. */
typedef struct found_folders {
    index_entry *entries;
    int count;
} found_folders;

static int is_visible(const struct dirent *entry) { return *entry->d_name != '.'; }

static outcome find_results(const char *root, const char *within, int depth, found_folders *found) {
    const path folder = join_path(root, within);
    json_t *summary = read_summary(folder.text);
    const bool has_results = json_object_get(summary, "settings");
    json_decref(summary);
    if (has_results) {
        const index_entry entry = {av_strdup(within), .has_ended = true};
        return entry.name && APPEND(found->entries, found->count, entry) ? DONE : out_of_memory();
    }
    struct dirent **entries = NULL;
    const int count = depth ? scandir(folder.text, &entries, is_visible, versionsort) : 0;
    outcome result = DONE;
    for (int i = 0; i < count; free(entries[i++]))
        result =
            result == DONE ? find_results(root, join_path(within, entries[i]->d_name).text, depth - 1, found) : result;
    free(entries);
    return result;
}

static outcome recount_each(const request *asked, const char *folder, const found_folders *found) {
    const run_settings *settings = &asked->run->settings;
    if (found->count == 1 && !*found->entries->name)
        return recount_results(asked, folder, settings->output, read_summary(folder));
    TRY(check_index(settings->output, settings->common.overwrite));
    TRY(check_summed(settings->output, settings->common.overwrite));
    tripod_exit_code code = TRIPOD_DONE;
    for (index_entry *entry = found->entries; entry < found->entries + found->count; entry++) {
        const path from = join_path(folder, entry->name), to = join_path(settings->output, entry->name);
        entry->code = must_stop(asked->stop)
                          ? TRIPOD_INTERRUPTED
                          : send_failures(asked->caller, NULL,
                                          recount_results(asked, from.text, to.text, read_summary(from.text)));
        code = worse_code(code, entry->code);
    }
    TRY(make_folder(settings->output));
    TRY(write_summed(settings->output, found->entries, found->count));
    TRY(write_index(settings->output, found->entries, found->count));
    return code == TRIPOD_DONE ? DONE : fail(code, "not all of %s could be recounted", folder);
}

static bool is_one_folder(const char *first, const char *second) {
    struct stat a, b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

outcome recount(const char *folder, const run_plan *run, const camera_settings *given, const stop_flag *stop,
                record_handler caller) {
    enum { MOST_DEPTH = 8 };
    if (access(folder, R_OK) != 0)
        return fail(TRIPOD_UNREADABLE, "cannot read %s: %s", folder, strerror(errno));
    request asked = {run, given, stop, .caller = caller};
    found_folders found = {0};
    outcome result = find_results(folder, "", MOST_DEPTH, &found);
    if (result == DONE && !found.count)
        result =
            fail(TRIPOD_UNREADABLE, "%s holds no results of watch: there is no summary.json that can be read", folder);
    for (int i = 0; result == DONE && i < found.count; i++)
        if (is_one_folder(run->settings.output, folder) ||
            is_one_folder(run->settings.output, join_path(folder, found.entries[i].name).text))
            result = fail(TRIPOD_WRONG_USAGE, "%s is an input, and cannot be the output too; choose another folder",
                          run->settings.output);
    result = result == DONE ? open_context(&(common_options){.threads = 1}, "cpu", &asked.ctx) : result;
    result = result == DONE ? recount_each(&asked, folder, &found) : result;
    tripod_context_destroy(asked.ctx);
    for (int i = 0; i < found.count; i++)
        av_free((void *)found.entries[i].name);
    av_free(found.entries);
    return result;
}
