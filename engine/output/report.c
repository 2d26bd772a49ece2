/* report.html: the page, with the folder's tables and pictures inside it. Users' text reaches it only as JSON, and
 * report.js shows that only as text. */
#include "base/append_file.h"
#include "base/json.h"
#include "output/folder.h"
#include "output/html.h"
#include "output/outputs.h"
#include "output/summary.h"

#include <inttypes.h>
#include <libavutil/base64.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* Past these, the page shows a part, and says so. */
enum { MOST_THUMBNAILS = 2000, MOST_ROWS = 200000 };

EMBED(page_body, "report.html");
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

static void list_points(FILE *page, const totals *sums) {
    for (size_t i = 0; i < sums->point_count; i++)
        fprintf(page, "%s%" PRId64 ",%.0f,%.0f", i ? "," : "", sums->points[i].track, sums->points[i].x,
                sums->points[i].y);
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

static long zone_offset(time_t moment) {
    struct tm local;
    return localtime_r(&moment, &local) ? local.tm_gmtoff : 0;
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
    for (time_t from = (time_t)(origin + start_s); (double)from < end; from += DAY) {
        time_t before = from, after = from + DAY;
        if (zone_offset(before) == zone_offset(after))
            continue;
        while (after - before > 1) {
            const time_t middle = before + (after - before) / 2;
            *(zone_offset(middle) == zone_offset(before) ? &before : &after) = middle;
        }
        if ((double)after < end)
            list_clock_time(list, (double)after - origin, (double)after);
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
    static const char *const keys[] = {"events", "points", "crossings", "visits", "gaps"};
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
    for (int i = 0; i < TABLES; i++) {
        fprintf(page, ",\n\"%s\":[", keys[i]);
        if (i == TRACKS)
            list_points(page, &results->sums);
        else
            visit_rows(join_path(folder, table_names[i]).text, list_row, &(listing){page, folder, 0});
        fputs("]", page);
    }
    fputs(",\n\"skipped\":[", page);
    if (next->camera->settings->reading.skims)
        visit_rows(join_path(folder, SKIPPED_TABLE).text, list_row, &(listing){page, folder, 0});
    fputs("],\n\"clock_jumps\":[", page);
    list_clock_jumps(page, next);
    fprintf(page, "]}</script>\n<script>\n%s</script>\n</html>\n", page_script);
    return finish_replacing(&file);
}

static outcome write_report(void *state, record *next) {
    if (next->type != REPORT_RECORD)
        return DONE;
    json_t *summary = summary_as_json(next);
    outcome result = summary ? write_page(next, summary) : out_of_memory();
    json_decref(summary);
    return result;
}

const output_type report_output = {.files = (const char *const[]){"report.html", NULL}, .take = write_report};
