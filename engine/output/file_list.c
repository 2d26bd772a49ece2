#include "output/file_list.h"

#include "base/append_file.h"
#include "detectors/detections_file.h"
#include "output/folder.h"
#include "output/summary.h"
#include "output/track_store.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { FORMAT = 1 };

path name_in_day(const char *day, const char *name) { return join_path(strcmp(day, NO_DAY) == 0 ? "" : day, name); }

/* The list and the tables can be edited, and must not lead out of the folder. */
static bool add_file(json_t *files, const char *root, const char *day, const char *name) {
    struct stat facts;
    json_object_del(files, name);
    return strcmp(day, DELETED) != 0 && !strstr(name, "..") && lstat(join_path(root, name).text, &facts) == 0 &&
           !S_ISDIR(facts.st_mode) && json_object_set_new(files, name, json_string(day)) == 0;
}

typedef struct adoption {
    json_t *files;
    const char *root, *day;
} adoption;

static bool adopt(const adoption *into, const char *name) {
    return add_file(into->files, into->root, into->day, name_in_day(into->day, name).text);
}

static void adopt_event_files(void *arg, const char *row) {
    const adoption *into = arg;
    adopt(into, join_path("thumbnails", event_file(strtoll(row, NULL, 10), "jpg").text).text);
    const char *clip = strstr(row, "clips/");
    if (clip && fnmatch("clips/event-+([-0-9]).@(mp4|mkv)", clip, FNM_EXTMATCH) == 0)
        add_file(into->files, into->root, into->day, clip);
}

/* The files that not every run of format 1 has are known by their first line. */
static void adopt_marked_files(const adoption *into, const char *folder) {
    const char *const marked[][2] = {
        {table_names[OBJECTS], OBJECTS_COLUMNS}, {table_names[MOVEMENTS], MOVEMENTS_COLUMNS},
        {table_names[GAPS], GAPS_HEADER},        {INTERVALS_TABLE, INTERVALS_HEADER},
        {OCCUPANCY_TABLE, OCCUPANCY_HEADER},     {SKIPPED_TABLE, SKIPPED_HEADER},
        {TRACK_STORE, TRACK_STORE_TITLE},        {"boxes.csv", STORED_BOXES_TITLE}};
    for (size_t i = 0; i < COUNT(marked); i++)
        if (starts_with(join_path(folder, marked[i][0]).text, marked[i][1]))
            adopt(into, marked[i][0]);
}

/* `always` has the names of format 1, whatever later releases add. */
static void adopt_results(json_t *files, const char *root, const char *day) {
    static const char *const always[] = {"events.csv",  "tracks.txt", "crossings.csv", "zones.csv",
                                         "heatmap.png", "scene.jpg",  "report.html"};
    adoption into = {files, root, day};
    const path folder = join_path(root, day);
    json_t *summary = read_summary(folder.text);
    const bool has_summary = json_object_get(summary, "joined_inputs");
    if (has_summary || starts_with(join_path(folder.text, table_names[EVENTS]).text,
                                   "event,start_s,end_s,first_frame,last_frame,clip_start_s,")) {
        for (size_t i = 0; i < COUNT(always); i++)
            adopt(&into, always[i]);
        adopt_marked_files(&into, folder.text);
        visit_rows(join_path(folder.text, table_names[EVENTS]).text, adopt_event_files, &into);
    }
    if (has_summary)
        adopt(&into, "summary.json");
    const bool has_video = json_is_true(json_object_get(json_object_get(summary, "settings"), "annotate"));
    /* Each run that was resumed made another. */
    for (int copy = 1; has_video && (copy == 1 || strcmp(day, NO_DAY) != 0); copy++)
        if (!adopt(&into, numbered_copy("annotated.mp4", copy).text))
            break;
    json_decref(summary);
}

static void adopt_all_days(json_t *files, const char *root) {
    struct dirent **days;
    const int count = list_days(root, &days);
    adopt_results(files, root, NO_DAY);
    for (int i = 0; i < count; free(days[i++]))
        adopt_results(files, root, days[i]->d_name);
    free(days);
}

static outcome read_lines(FILE *file, const char *root, file_list *list) {
    json_t *header = json_loadf(file, JSON_DISABLE_EOF_CHECK, NULL);
    const json_int_t format = json_integer_value(json_object_get(header, "format"));
    list->inputs = json_incref(json_object_get(header, "inputs"));
    json_decref(header);
    if (format > FORMAT)
        return fail(TRIPOD_WRONG_USAGE, "%s was written by a newer release than tripod %s", root, tripod_version());
    /* A last line that a kill cut short names nothing. */
    for (char line[PATH_MAX], *name, *end; list->inputs && fgets(line, sizeof line, file);)
        if ((name = strchr(line, ' ')) && (end = strchr(name, '\n'))) {
            *name = *end = 0;
            add_file(list->files, root, line, name + 1);
        }
    return DONE;
}

outcome read_file_list(const char *root, const char *day, file_list *list) {
    *list = (file_list){.files = json_object()};
    if (!list->files)
        return out_of_memory();
    const path name = join_path(root, FILE_LIST_NAME);
    FILE *file = fopen(name.text, "re");
    if (!file && errno != ENOENT && errno != ENOTDIR)
        return fail(TRIPOD_FAILED, "cannot read %s: %s", name.text, strerror(errno));
    outcome result = file ? read_lines(file, root, list) : DONE;
    if (file)
        fclose(file);
    if (!list->inputs)
        adopt_all_days(list->files, root);
    else if (!json_object_get(list->files, name_in_day(day, "summary.json").text))
        adopt_results(list->files, root, day);
    return result;
}

void free_file_list(file_list *list) {
    json_decref(list->inputs);
    json_decref(list->files);
}

char *file_list_header(json_t *inputs) {
    json_t *header = json_pack("{s:i, s:O}", "format", FORMAT, "inputs", inputs);
    char *text = json_dumps(header, JSON_COMPACT), *line = NULL;
    if (text && asprintf(&line, "%s\n", text) < 0)
        line = NULL;
    free(text);
    json_decref(header);
    return line;
}

outcome write_file_list(const char *root, const char *header, json_t *files) {
    replacement file;
    TRY(start_replacing(join_path(root, FILE_LIST_NAME).text, &file));
    fputs(header, file.draft);
    const char *name;
    json_t *day;
    json_object_foreach(files, name, day) { fprintf(file.draft, "%s %s\n", json_string_value(day), name); }
    return finish_replacing(&file);
}
