/* index.html, which links the reports of several cameras. */
#include "report/results.h"

#include <ctype.h>
#include <dirent.h>
#include <stdlib.h>

static void print_link(FILE *page, const char *folder, const char *file, const char *text) {
    fputs("<a href=\"./", page);
    for (const unsigned char *c = (const unsigned char *)folder; *c; c++)
        fprintf(page, isalnum(*c) || *c == '/' || *c == '-' ? "%c" : "%%%02X", *c);
    fprintf(page, "/%s\">", file);
    json_t *name = name_as_json(text);
    print_html(page, name ? json_string_value(name) : "");
    json_decref(name);
    fputs("</a>", page);
}

/* `folder` is from the index's own. */
static void print_row(FILE *page, const char *root, const char *folder, const char *without_results) {
    json_t *summary = read_summary(join_path(root, folder).text), *totals;
    fputs("<tr><td>", page);
    print_link(page, folder, summary ? "report.html" : "", folder);
    if (!summary) {
        fprintf(page, "<td>%s<td><td><td><td>\n", without_results);
        return;
    }
    fprintf(page, "<td>%s<td>%s<td>%lld<td>%lld<td>",
            json_is_true(json_object_get(summary, "complete")) ? "complete" : "incomplete",
            as_clock(json_number_value(json_object_get(summary, "duration_s"))).text,
            json_integer_value(json_object_get(summary, "events")),
            json_integer_value(json_object_get(summary, "tracks")));
    const char *line;
    json_object_foreach(json_object_get(summary, "lines"), line, totals) {
        print_html(page, line);
        fprintf(page, ": %lld left, %lld right<br>", json_integer_value(json_object_get(totals, "left")),
                json_integer_value(json_object_get(totals, "right")));
    }
    fputc('\n', page);
    json_decref(summary);
}

outcome write_index(const fleet *all, bool has_ended) {
    replacement file;
    TRY(make_folder(all->output));
    TRY(start_replacing(join_path(all->output, "index.html").text, &file));
    start_page(file.draft, "Cameras");
    fputs("<table>\n<tr><th>Camera<th>Results<th>Length<th>Events<th>Tracks<th>Lines\n", file.draft);
    for (const camera *one = all->cameras; one < all->cameras + all->count; one++) {
        const char *without_results = !has_ended ? "under way" : one->result == UNREADABLE ? "cannot be read" : "none";
        struct dirent **days;
        const int count = list_days(one->folder, &days);
        if (!count)
            print_row(file.draft, all->output, one->name, without_results);
        for (int i = count - 1; i >= 0; free(days[i--]))
            print_row(file.draft, all->output, join_path(one->name, days[i]->d_name).text, without_results);
        free(days);
    }
    fputs("</table>\n</html>\n", file.draft);
    return finish_replacing(&file);
}
