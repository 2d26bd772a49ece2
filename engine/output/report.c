/* report.html: the page, with the folder's tables and pictures inside it. Users' text reaches it only as JSON, and
 * report.js shows that only as text. */
#include "base/append_file.h"
#include "base/json.h"
#include "output/bins.h"
#include "output/folder.h"
#include "output/html.h"
#include "output/outputs.h"
#include "output/summary.h"

#include <inttypes.h>
#include <libavutil/base64.h>
#include <libavutil/common.h>
#include <libavutil/mem.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Past these, the page shows a part, and says so. */
enum { MOST_THUMBNAILS = 2000, MOST_ROWS = 20000, MOST_COUNTED = 250000 };

EMBED(page_body, "report.html");
EMBED(data_script, "report_data.js");
EMBED(charts_script, "report_charts.js");
EMBED(scene_script, "report_scene.js");
EMBED(crossings_script, "report_crossings.js");
EMBED(page_script, "report.js");

/* No '<' is left, so nothing can end the script that it stands in. */
static int print_json_piece(const char *text, size_t size, void *page) {
    for (size_t i = 0; i < size; i++)
        text[i] == '<' ? fputs("\\u003c", page) : fputc_unlocked(text[i], page);
    return 0;
}

static void print_picture(FILE *page, const char *folder, const char *name) {
    FILE *file = fopen(join_path(folder, name).text, "rbe");
    uint8_t bytes[3 * 1024];
    char text[AV_BASE64_SIZE(sizeof bytes)];
    if (file)
        fprintf(page, "data:image/%s;base64,", strstr(name, ".png") ? "png" : "jpeg");
    for (size_t size; file && (size = fread(bytes, 1, sizeof bytes, file));)
        fputs(av_base64_encode(text, sizeof text, bytes, (int)size), page);
    if (file)
        fclose(file);
}

typedef struct listing {
    FILE *page;
    const char *folder;
    int64_t count;
} listing;

static void list_row(void *arg, const char *row) {
    listing *list = arg;
    if (list->count++ >= MOST_ROWS)
        return;
    json_t *text = name_as_json(row);
    fputs(list->count > 1 ? ",\n" : "", list->page);
    json_dump_callback(text, print_json_piece, list->page, JSON_ENCODE_ANY);
    json_decref(text);
}

/* In the order of their tracks, and then as they came. */
static int by_track(const void *first, const void *second) {
    const path_point *a = *(const path_point *const *)first, *b = *(const path_point *const *)second;
    return a->track != b->track ? FFDIFFSIGN(a->track, b->track) : FFDIFFSIGN(a, b);
}

/* Each path is its track, its first point, and the steps from there. */
static bool list_paths(FILE *page, const path_list *paths) {
    const path_point **sorted = calloc(paths->count + 1, sizeof(path_point *));
    if (!sorted)
        return false;
    for (int i = 0; i < paths->count; i++)
        sorted[i] = &paths->points[i];
    qsort(sorted, paths->count, sizeof(path_point *), by_track);
    fprintf(page, ",\n\"has_all_paths\":%s,\"paths\":[", paths->is_partial ? "false" : "true");
    for (int i = 0; i < paths->count; i++) {
        const path_point *at = sorted[i], *before = i ? sorted[i - 1] : NULL;
        if (before && before->track == at->track)
            fprintf(page, ",%d,%d", at->x - before->x, at->y - before->y);
        else
            fprintf(page, "%s[%" PRId64 ",%d,%d", i ? "]," : "", at->track, at->x, at->y);
    }
    fputs(paths->count ? "]]" : "]", page);
    free(sorted);
    return true;
}

static void list_names(FILE *page, const char *key, const labels *classes) {
    listing list = {.page = page};
    fprintf(page, ",\n\"%s\":[", key);
    for (int i = 0; i < classes->count; i++)
        list_row(&list, classes->names[i]);
    fputs("]", page);
}

/* Times are in milliseconds, and they, frames and tracks are steps from the row before. */
static void list_counted(FILE *page, const camera_settings *settings, const totals *sums) {
    list_names(page, "lines", &(labels){settings->lines.names, (int)settings->lines.count});
    list_names(page, "zones", &(labels){settings->zones.names, (int)settings->zones.count});
    list_names(page, "classes", &sums->classes);
    list_names(page, "visitors", &sums->visitors);
    fputs(",\n\"crossings\":[", page);
    for (int i = 0; i < FFMIN(sums->crossing_count, MOST_COUNTED); i++) {
        const counted_crossing *at = &sums->crossings[i], before = i ? at[-1] : (counted_crossing){0};
        fprintf(page, "%s%.0f,%.0f,%.0f,%d,%d,%.0f", i ? "," : "", 1e3 * (at->time_s - before.time_s),
                (double)at->frame - (double)before.frame, (double)at->track - (double)before.track,
                2 * at->line + at->direction, at->class_index, isfinite(at->speed_m_s) ? 1e3 * at->speed_m_s : -1);
    }
    fputs("],\n\"visits\":[", page);
    for (int i = 0; i < FFMIN(sums->visit_count, MOST_COUNTED); i++) {
        const counted_visit *at = &sums->visits[i];
        fprintf(page, "%s%.0f,%.0f,%d,%d", i ? "," : "", 1e3 * (at->enter_s - (i ? at[-1].enter_s : 0)),
                1e3 * (at->leave_s - at->enter_s), at->zone, at->class_index);
    }
    fputs("]", page);
}

static outcome list_bins_on_page(FILE *page, const record *next) {
    bin_list bins = {0};
    outcome result = list_bins(next, &bins);
    fputs(",\n\"bins\":[", page);
    for (int i = 0; i < bins.count; i++)
        fprintf(page, "%s[%.3f,%.3f,%.3f,\"%.19s\"]", i ? "," : "", bins.items[i].start_s, bins.items[i].end_s,
                bins.items[i].watched_s, as_date(bins.items[i].start_time).text);
    fputs("]", page);
    av_free(bins.items);
    return result;
}

static void list_table(FILE *page, const char *key, const char *folder, const char *name) {
    fprintf(page, ",\n\"%s\":[", key);
    if (name)
        visit_rows(join_path(folder, name).text, list_row, &(listing){page, folder, 0});
    fputs("]", page);
}

static void list_thumbnail(void *arg, const char *row) {
    listing *list = arg;
    if (list->count++ >= MOST_THUMBNAILS)
        return;
    const int64_t number = strtoll(row, NULL, 10);
    fprintf(list->page, "<img id=\"thumbnail-%" PRId64 "\" alt=\"event %" PRId64 "\" loading=\"lazy\" src=\"", number,
            number);
    /* If the name was taken, tripod's own is the last copy. */
    const short_text name = event_file(number, "jpg");
    int copy = 1;
    while (access(join_path(list->folder, numbered_copy(name.text, copy + 1).text).text, F_OK) == 0)
        copy++;
    print_picture(list->page, list->folder, numbered_copy(name.text, copy).text);
    fputs("\">\n", list->page);
}

static void list_clock_time(listing *list, double time_s, double unix_time) {
    fprintf(list->page, "%s[%.3f,\"%s\"]", list->count++ ? "," : "", time_s, as_date(unix_time).text);
}

/* The moments between two times at which the local zone changes its offset, as for summer time. */
static void list_zone_changes(listing *list, double origin, double start_s, double end_s) {
    enum { DAY = 86400, LONGEST_SPAN = 3660 * DAY };
    if (!(fabs(origin + start_s) < 2e11))
        return;
    const double end = origin + fmin(end_s, start_s + LONGEST_SPAN);
    for (int day = 0; origin + start_s + day * DAY < end; day++) {
        const double from = origin + start_s + day * DAY;
        const double change = zone_offset(from) == zone_offset(from + DAY) ? end : zone_change(from, from + DAY);
        if (change < end)
            list_clock_time(list, change - origin, change);
    }
}

/* Wherever the wall clock jumps, its new time. */
static void list_clock_jumps(FILE *page, const record *next) {
    listing list = {.page = page};
    double start_s = next->summary->start_s;
    for (int i = 0; i < next->clock->count; i++) {
        const clock_change *change = &next->clock->earlier[i];
        list_zone_changes(&list, change->origin, start_s, change->until_s);
        start_s = change->until_s;
        list_clock_time(&list, start_s, unix_time_at(next->clock, start_s));
    }
    list_zone_changes(&list, next->clock->origin, start_s, next->time_s + 1 / next->camera->rate);
}

static outcome write_page(const record *next, json_t *summary) {
    const folder_summary *results = next->summary;
    const char *folder = results->folder.text;
    replacement file;
    TRY(start_replacing(join_path(folder, "report.html").text, &file));
    FILE *page = file.draft;
    start_page(page, json_string_value(json_object_get(summary, "input")));
    fprintf(page, "%s<div hidden>\n<img id=\"scene\" alt=\"the scene\" src=\"", page_body);
    print_picture(page, folder, "scene.jpg");
    fputs("\">\n<img id=\"heat\" alt=\"where things moved\" src=\"", page);
    print_picture(page, folder, "heatmap.png");
    fputs("\">\n", page);
    const path pictures = join_path(folder, "thumbnails");
    visit_rows(join_path(folder, table_names[EVENTS]).text, list_thumbnail, &(listing){page, pictures.text, 0});
    fputs("</div>\n<script id=\"data\" type=\"application/json\">{\"summary\":", page);
    /* What differs between devices and runs stays out. */
    for (const char *const *key = (const char *const[]){"device", "hardware", "decoder", "time_s", NULL}; *key; key++)
        json_object_del(summary, *key);
    json_dump_callback(summary, print_json_piece, page, JSON_COMPACT | JSON_REAL_PRECISION(12));
    list_table(page, "events", folder, table_names[EVENTS]);
    list_table(page, "gaps", folder, next->camera->is_live ? table_names[GAPS] : NULL);
    list_table(page, "skipped", folder, next->camera->settings->reading.skims ? SKIPPED_TABLE : NULL);
    list_counted(page, next->camera->settings, &results->sums);
    outcome listed = list_paths(page, &results->sums.paths) ? list_bins_on_page(page, next) : out_of_memory();
    fputs(",\n\"clock_jumps\":[", page);
    list_clock_jumps(page, next);
    fprintf(page, "]}</script>\n<script>\n%s%s%s%s%s</script>\n</html>\n", data_script, charts_script, scene_script,
            crossings_script, page_script);
    return worse(listed, finish_replacing(&file));
}

static outcome write_report(void *state, record *next) {
    if (next->type != REPORT_RECORD)
        return DONE;
    json_t *summary = summary_as_json(next);
    outcome result = summary ? write_page(next, summary) : out_of_memory();
    json_decref(summary);
    return result;
}

const output_type report_output = {
    .files = (const char *const[]){"report.html", NULL}, .take = write_report, .is_recounted = true};
