#include "output/results_folder.h"

#include "output/file_list.h"
#include "output/folder.h"
#include "output/input_identity.h"
#include "output/outputs.h"
#include "output/summary.h"

#include <errno.h>
#include <fcntl.h>
#include <libavutil/avstring.h>
#include <libavutil/common.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static bool exists(const char *name) { return lstat(name, &(struct stat){0}) == 0; }
static bool is_clip(const char *name) { return av_strstart(name, "clips/", NULL); }
static bool is_of_day(const json_t *listed, const char *day) { return strcmp(json_string_value(listed), day) == 0; }

/* After the clock has jumped, that need not be the latest. A stored list has its summary first. */
static short_text last_day_of(const char *root, const file_list *list) {
    short_text last = {""};
    const char *name;
    json_t *day;
    json_object_foreach(list->files, name, day) {
        if (strcmp(av_basename(name), "summary.json") == 0 && !(list->inputs && *last.text))
            av_strlcpy(last.text, json_string_value(day), sizeof last.text);
    }
    struct dirent **days = NULL;
    for (int i = *last.text ? 0 : list_days(root, &days); i-- > 0; free(days[i]))
        if (!*last.text)
            av_strlcpy(last.text, days[i]->d_name, sizeof last.text);
    free(days);
    return last;
}

/* A folder without results has nothing to lose, so any input matches it. */
static input_match match_results(const camera_plan *camera, const file_list *list, bool *is_finished) {
    const short_text day = last_day_of(camera->folder, list);
    json_t *summary = *day.text ? read_summary(join_path(camera->folder, day.text).text) : NULL;
    const bool is_complete = json_is_true(json_object_get(summary, "complete"));
    const input_match match = !summary       ? CHANGED_INPUT
                              : list->inputs ? match_inputs(list->inputs, camera)
                                             : match_summary(summary, camera);
    json_decref(summary);
    *is_finished = match == SAME_INPUT && is_complete && strcmp(day.text, NO_DAY) == 0;
    return match;
}

bool has_finished(const camera_plan *camera) {
    file_list list;
    bool is_finished = false;
    if (free_outcome(read_file_list(camera->folder, NO_DAY, &list), NULL) == TRIPOD_DONE)
        match_results(camera, &list, &is_finished);
    free_file_list(&list);
    return is_finished;
}

static outcome check_file(const run_plan *run, const char *name, bool is_own, bool has_consent) {
    if (is_input_file(&run->input_files, name))
        return fail(TRIPOD_WRONG_USAGE, "%s is an input, and cannot be the output too; choose another folder", name);
    return check_replacing(name, is_own, has_consent);
}

/* Those that the outputs will write, and those that an earlier run wrote. */
static outcome check_files(const run_plan *run, const camera_plan *camera, const file_list *list, const char *day,
                           bool has_consent) {
    const char *name;
    for (int i = 0; (name = output_file(&camera->settings, strcmp(day, NO_DAY) != 0, i)); i++) {
        const path listed = name_in_day(day, name), file = join_path(camera->folder, listed.text);
        TRY(exists(file.text) ? check_file(run, file.text, json_object_get(list->files, listed.text), has_consent)
                              : DONE);
    }
    json_t *its_day;
    json_object_foreach(list->files, name, its_day) {
        TRY(is_of_day(its_day, day) ? check_file(run, join_path(camera->folder, name).text, true, has_consent) : DONE);
    }
    return DONE;
}

/* `day` is NULL while it is not known whether the input is live. */
static outcome check_folder(const run_plan *run, const camera_plan *camera, const char *day, bool *resumes) {
    const bool overwrites = run->settings.common.overwrite;
    bool is_finished = false;
    file_list list;
    outcome result = read_file_list(camera->folder, day ? day : NO_DAY, &list);
    *resumes = result == DONE && run->settings.resumes && match_results(camera, &list, &is_finished) != OTHER_INPUT;
    if (result == DONE && run->settings.resumes && !*resumes && !overwrites)
        result = fail(TRIPOD_WRONG_USAGE,
                      "%s holds the results of another input than %s, so they cannot be resumed; choose another "
                      "folder, or give -y to overwrite them",
                      camera->folder, *camera->inputs);
    if (result == DONE && day && !is_finished)
        result = check_files(run, camera, &list, day, overwrites || *resumes);
    free_file_list(&list);
    return result;
}

outcome check_results(const run_plan *run, const camera_plan *camera) {
    return check_folder(run, camera, may_be_live(camera) ? NULL : NO_DAY, &(bool){false});
}

/* The system frees the lock however the process ends. A file system that has no locks goes without. */
static outcome lock_folder(results_folder *folder) {
    const char *root = folder->camera->folder;
    if (!folder->is_locked)
        folder->lock = open(root, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    folder->is_locked = folder->lock >= 0;
    if (folder->is_locked && flock(folder->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return fail(TRIPOD_WRONG_USAGE, "another run of tripod is writing to %s", root);
    return DONE;
}

static void set_day(results_folder *folder, const char *day) {
    av_strlcpy(folder->day.text, day, sizeof folder->day.text);
    folder->current = folder->is_live ? join_path(folder->camera->folder, day) : as_path(folder->camera->folder);
}

outcome reserve_results(results_folder *folder, const char *day) {
    folder->is_live = day;
    set_day(folder, day ? day : NO_DAY);
    TRY(lock_folder(folder));
    TRY(check_folder(folder->run, folder->camera, folder->day.text, &folder->resumes));
    folder->resumes &= folder->is_live;
    json_t *inputs = identify_inputs(folder->camera);
    folder->header = file_list_header(inputs);
    json_decref(inputs);
    return folder->header ? DONE : out_of_memory();
}

/* A day that is over leaves the list, which would otherwise grow for ever. Its clips stay, to be pruned. */
static outcome rewrite_list(results_folder *folder, json_t *files) {
    const char *name, *day = folder->day.text;
    json_t *its_day;
    void *next;
    json_object_foreach_safe(files, next, name, its_day) {
        if (!is_clip(name) && !is_of_day(its_day, day))
            json_object_del(files, name);
    }
    for (int i = 0; (name = output_file(&folder->camera->settings, folder->is_live, i)); i++)
        json_object_set_new(files, name_in_day(day, name).text, json_string(day));
    folder->is_ready = true;
    outcome closed = close_append_file(&folder->list);
    use_append_file(&folder->list, join_path(folder->camera->folder, FILE_LIST_NAME).text, folder->header);
    return worse(closed, write_file_list(folder->camera->folder, folder->header, files));
}

static outcome delete_file(const char *name) {
    return unlink(name) == 0 || errno == ENOENT ? DONE
                                                : fail(TRIPOD_FAILED, "cannot delete %s: %s", name, strerror(errno));
}

/* The summary goes first, so that it never vouches for what is left. */
static outcome delete_day(const results_folder *folder, json_t *files) {
    const char *name, *root = folder->camera->folder;
    json_t *its_day;
    void *next;
    TRY(delete_file(join_path(folder->current.text, "summary.json").text));
    json_object_foreach_safe(files, next, name, its_day) {
        if (!is_of_day(its_day, folder->day.text))
            continue;
        TRY(delete_file(join_path(root, name).text));
        json_object_del(files, name);
    }
    return DONE;
}

static outcome enter_day(results_folder *folder, bool keeps_results) {
    file_list list;
    outcome result = read_file_list(folder->camera->folder, folder->day.text, &list);
    if (result == DONE)
        result = check_files(folder->run, folder->camera, &list, folder->day.text, true);
    if (result == DONE && !keeps_results)
        result = delete_day(folder, list.files);
    if (result == DONE)
        result = rewrite_list(folder, list.files);
    free_file_list(&list);
    return result;
}

outcome start_results(results_folder *folder) {
    const char *root = folder->camera->folder;
    TRY(make_folder(root));
    if (access(root, W_OK) != 0)
        return cannot_write(root);
    TRY(lock_folder(folder));
    return enter_day(folder, folder->resumes);
}

outcome change_day(results_folder *folder, const char *day) {
    set_day(folder, day);
    return enter_day(folder, true);
}

short_text find_last_day(const results_folder *folder) {
    file_list list;
    free_outcome(read_file_list(folder->camera->folder, NO_DAY, &list), NULL);
    const short_text day = last_day_of(folder->camera->folder, &list);
    free_file_list(&list);
    return day;
}

int64_t last_clip_number(const results_folder *folder, int64_t event) {
    file_list list;
    free_outcome(read_file_list(folder->camera->folder, folder->day.text, &list), NULL);
    const char *name, *number;
    json_t *day;
    json_object_foreach(list.files, name, day) {
        if (av_strstart(name, "clips/event-", &number) && (folder->resumes || !is_of_day(day, folder->day.text)))
            event = FFMAX(event, FFMIN(strtoll(number, NULL, 10), INT64_MAX / 2));
    }
    free_file_list(&list);
    return event;
}

static outcome add_to_list(results_folder *folder, const char *day, const char *name) {
    av_bprintf(&folder->list.waiting, "%s %s\n", day, name);
    return flush_append_file(&folder->list);
}

outcome claim_new_file(results_folder *folder, const char *wanted, path *name) {
    const char *root = folder->camera->folder;
    int copy = 1;
    while (exists(join_path(root, numbered_copy(wanted, copy).text).text))
        copy++;
    *name = numbered_copy(wanted, copy);
    TRY(make_folder_for(join_path(root, name->text).text));
    return add_to_list(folder, folder->day.text, name->text);
}

static void delete_listed_file(results_folder *folder, const char *name) {
    if (unlink(join_path(folder->camera->folder, name).text) == 0)
        free_outcome(add_to_list(folder, DELETED, name), NULL);
}

void discard_empty_file(results_folder *folder, const char *name) {
    struct stat facts;
    if (stat(join_path(folder->camera->folder, name).text, &facts) == 0 && facts.st_size == 0)
        delete_listed_file(folder, name);
}

static double size_of_clip(const results_folder *folder, const char *name) {
    const path file = join_path(folder->camera->folder, name);
    struct stat facts;
    const bool counts =
        is_clip(name) && !is_input_file(&folder->run->input_files, file.text) && stat(file.text, &facts) == 0;
    return counts ? (double)facts.st_size : 0;
}

void prune_clips(results_folder *folder, double bytes_kept) {
    file_list list;
    free_outcome(read_file_list(folder->camera->folder, folder->day.text, &list), NULL);
    const char *name;
    json_t *unused;
    double bytes = 0;
    json_object_foreach(list.files, name, unused) { bytes += size_of_clip(folder, name); }
    json_object_foreach(list.files, name, unused) {
        const double size = bytes > bytes_kept ? size_of_clip(folder, name) : 0;
        if (size > 0)
            delete_listed_file(folder, name);
        bytes -= size;
    }
    free_file_list(&list);
}

void release_results(results_folder *folder) {
    free_append_file(&folder->list);
    free(folder->header);
    if (folder->is_locked)
        close(folder->lock);
}
