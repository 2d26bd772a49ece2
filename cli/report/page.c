/* report.html: the page, with the folder's tables and pictures inside it. Users' text reaches it only as JSON, and
 * page.js shows that only as text. */
#include "report/results.h"

#include <inttypes.h>
#include <libavutil/base64.h>
#include <stdlib.h>
#include <string.h>

/* Past these, the page shows a part, and says so. */
enum { MOST_THUMBNAILS = 2000, MOST_PATH_POINTS = 60000, MOST_ROWS = 200000 };

#define EMBED(symbol, file)                                                                           \
    extern const char symbol[];                                                                       \
    __asm__(".pushsection .rodata\n.global " #symbol "\n" #symbol ": .incbin \"" PAGE_FOLDER "/" file \
            "\"\n.byte 0\n.popsection")
EMBED(page_style, "page.css");
EMBED(page_body, "page.html");
EMBED(page_script, "page.js");

void start_page(FILE *page, const char *title) {
    fputs("<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>",
          page);
    print_html(page, title);
    fprintf(page, " - tripod</title>\n<style>\n%s</style>\n<h1>", page_style);
    print_html(page, title);
    fputs("</h1>\n", page);
}

void print_html(FILE *page, const char *text) {
    for (; *text; text++)
        fprintf(page, strchr("<>&\"'", *text) ? "&#%d;" : "%c", *text);
}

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
    int64_t count, step;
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

static void list_point(void *arg, const char *row) {
    listing *list = arg;
    double n[6];
    read_numbers(row, COUNT(n), n);
    if ((int64_t)n[0] % list->step == 0)
        fprintf(list->page, "%s%.0f,%.0f,%.0f", list->count++ ? "," : "", n[1], n[2] - 1 + n[4] / 2, n[3] - 1 + n[5]);
}

static void list_thumbnail(void *arg, const char *row) {
    listing *list = arg;
    if (list->count++ >= MOST_THUMBNAILS)
        return;
    const int64_t number = strtoll(row, NULL, 10);
    fprintf(list->page, "<img id=\"thumbnail-%" PRId64 "\" alt=\"event %" PRId64 "\" loading=\"lazy\" src=\"", number,
            number);
    print_picture(list->page, list->folder, event_file(number, "jpg").text);
    fputs("\">\n", list->page);
}

outcome write_report(const results *out, json_t *summary) {
    static const char *const keys[] = {"events", "points", "crossings", "visits", "gaps"};
    const char *folder = out->folder.text;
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
    visit_rows(join_path(folder, table_names[EVENTS]).text, list_thumbnail, &(listing){page, pictures.text, 0, 1});
    fputs("</div>\n<script id=\"data\" type=\"application/json\">{\"summary\":", page);
    /* What differs between devices and runs stays out. */
    json_t *shown = json_copy(summary);
    for (const char *const *key = (const char *const[]){"device", "hardware", "decoder", "time_s", NULL}; *key; key++)
        json_object_del(shown, *key);
    json_dump_callback(shown, print_json_piece, page, JSON_COMPACT | JSON_REAL_PRECISION(12));
    json_decref(shown);
    for (int i = 0; i < TABLES; i++) {
        fprintf(page, ",\n\"%s\":[", keys[i]);
        visit_rows(join_path(folder, table_names[i]).text, i == TRACKS ? list_point : list_row,
                   &(listing){page, folder, 0, 1 + out->tables.track_rows / MOST_PATH_POINTS});
        fputs("]", page);
    }
    fprintf(page, "}</script>\n<script>\n%s</script>\n</html>\n", page_script);
    return finish_replacing(&file);
}
