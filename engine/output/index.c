#include "output/index.h"

#include "base/json.h"
#include "output/folder.h"
#include "output/html.h"
#include "output/summary.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *describe_state(const index_entry *entry) {
    switch (entry->code) {
    case TRIPOD_DONE: return entry->has_ended ? "complete" : "under way";
    case TRIPOD_UNREADABLE: return "cannot be read";
    case TRIPOD_PARTLY_READ: return "partly read";
    case TRIPOD_INTERRUPTED: return "interrupted";
    default: return "failed";
    }
}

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

/* `folder` is from the index's own. Takes the summary over, which may be NULL. */
static void print_row(FILE *page, const char *output, const char *folder, json_t *summary,
                      const char *without_results) {
    fputs("<tr><td>", page);
    print_link(page, folder,
               summary && access(join_path(join_path(output, folder).text, "report.html").text, F_OK) == 0
                   ? "report.html"
                   : "",
               folder);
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
    json_t *counts;
    json_object_foreach(json_object_get(summary, "lines"), line, counts) {
        const json_t *names =
            json_object_get(json_object_get(json_object_get(summary, "settings"), "directions"), line);
        print_html(page, line);
        for (int i = 0; i < 2; i++) {
            const char *key = i ? "right" : "left", *name = json_string_value(json_array_get(names, i));
            fprintf(page, "%s %lld ", i ? "," : ":", json_integer_value(json_object_get(counts, key)));
            print_html(page, name ? name : key);
        }
        fputs("<br>", page);
    }
    fputc('\n', page);
    json_decref(summary);
}

static void print_entry(FILE *page, const char *output, const index_entry *entry) {
    const path folder = join_path(output, entry->name);
    struct dirent **days;
    const int count = list_days(folder.text, &days);
    /* An input that was refused leaves the results of an earlier run as they are. */
    const bool was_refused = entry->code == TRIPOD_UNREADABLE || entry->code == TRIPOD_WRONG_USAGE;
    if (!count)
        print_row(page, output, entry->name, was_refused ? NULL : read_summary(folder.text), describe_state(entry));
    for (int i = count - 1; i >= 0; free(days[i--]))
        print_row(page, output, join_path(entry->name, days[i]->d_name).text,
                  read_summary(join_path(folder.text, days[i]->d_name).text), describe_state(entry));
    free(days);
}

/* These files belong to no camera's list, so tripod's own are known by a mark near their start. */
static outcome check_marked_file(const char *output, const char *file_name, const char *mark, bool has_consent) {
    const path name = join_path(output, file_name);
    FILE *file = fopen(name.text, "re");
    if (!file)
        return DONE;
    char start[256] = "";
    const size_t size = fread(start, 1, sizeof start, file);
    fclose(file);
    return check_replacing(name.text, memmem(start, size, mark, strlen(mark)), has_consent);
}

outcome check_index(const char *output, bool has_consent) {
    return check_marked_file(output, "index.html", " - tripod</title>", has_consent);
}

outcome check_summed(const char *output, bool has_consent) {
    TRY(check_marked_file(output, INTERVALS_TABLE, INTERVALS_HEADER, has_consent));
    TRY(check_marked_file(output, OCCUPANCY_TABLE, OCCUPANCY_HEADER, has_consent));
    TRY(check_marked_file(output, table_names[OBJECTS], OBJECTS_COLUMNS, has_consent));
    return check_marked_file(output, table_names[MOVEMENTS], MOVEMENTS_COLUMNS, has_consent);
}

outcome check_merged(const char *output, bool has_consent) {
    TRY(check_summed(output, has_consent));
    TRY(check_marked_file(output, "summary.json", "\"recordings\":", has_consent));
    TRY(check_marked_file(output, "counts.csv", "recording,state,start_time,", has_consent));
    return check_index(output, has_consent);
}

outcome write_index(const char *output, const index_entry *entries, int count) {
    replacement file;
    TRY(start_replacing(join_path(output, "index.html").text, &file));
    start_page(file.draft, "Cameras");
    fputs("<table>\n<tr><th>Camera<th>Results<th>Length<th>Events<th>Tracks<th>Lines\n", file.draft);
    for (int i = 0; i < count; i++)
        print_entry(file.draft, output, &entries[i]);
    fputs("</table>\n</html>\n", file.draft);
    return finish_replacing(&file);
}
