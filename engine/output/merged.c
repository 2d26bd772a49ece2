/* Adds up the summaries of many recordings. */
#include "base/csv_writer.h"
#include "base/json.h"
#include "output/index.h"
#include "output/summary.h"

static const char *const summed_keys[] = {"frames", "duration_s", "events", "tracks"};
static const char *const directions[] = {"left", "right"};

/* NULL unless this run gave results, since an earlier one may have left a summary. */
static json_t *summary_of(const char *output, const index_entry *entry) {
    const bool has_results = entry->code == TRIPOD_DONE || entry->code == TRIPOD_PARTLY_READ;
    return has_results ? read_summary(join_path(output, entry->name).text) : NULL;
}

/* Counts stay whole numbers. */
static void add_key(json_t *total, const json_t *part, const char *key) {
    const json_t *a = json_object_get(total, key), *b = json_object_get(part, key);
    json_object_set_new(total, key,
                        json_is_real(a) || json_is_real(b)
                            ? seconds_as_json(json_number_value(a) + json_number_value(b))
                            : json_integer((json_int_t)((uint64_t)json_integer_value(a) + json_integer_value(b))));
}

static json_t *object_in(json_t *parent, const char *key) {
    if (!json_object_get(parent, key))
        json_object_set_new(parent, key, json_object());
    return json_object_get(parent, key);
}

static void add_summary(json_t *merged, const json_t *summary) {
    for (size_t i = 0; i < COUNT(summed_keys); i++)
        add_key(merged, summary, summed_keys[i]);
    json_t *lines = object_in(merged, "lines"), *zones = object_in(merged, "zones"), *part;
    const char *name;
    json_object_foreach(json_object_get(summary, "lines"), name, part) {
        for (size_t i = 0; i < COUNT(directions); i++)
            add_key(object_in(lines, name), part, directions[i]);
    }
    json_object_foreach(json_object_get(summary, "zones"), name, part) {
        json_t *zone = object_in(zones, name), *most = json_object_get(part, "most_inside");
        add_key(zone, part, "visits");
        add_key(zone, part, "seconds");
        if (json_integer_value(most) >= json_integer_value(json_object_get(zone, "most_inside")))
            json_object_set(zone, "most_inside", most);
    }
}

static void print_header(FILE *table, json_t *lines) {
    fputs("recording,state,start_time", table);
    for (size_t i = 0; i < COUNT(summed_keys); i++)
        fprintf(table, ",%s", summed_keys[i]);
    const char *name;
    json_t *unused;
    json_object_foreach(lines, name, unused) {
        for (size_t i = 0; i < COUNT(directions); i++)
            fprintf(table, ",%s", as_csv(with_suffix(with_suffix(name, " ").text, directions[i]).text).text);
    }
    fputc('\n', table);
}

static void print_number(FILE *table, const json_t *number) {
    fputc(',', table);
    if (json_is_number(number))
        json_dumpf(number, table, JSON_ENCODE_ANY | JSON_REAL_PRECISION(14));
}

static void print_row(FILE *table, const index_entry *entry, const json_t *summary, json_t *lines) {
    json_t *recording = name_as_json(entry->name), *unused;
    const char *start = json_string_value(json_object_get(summary, "start_time")), *name;
    fprintf(table, "%s,%s,%s", as_csv(recording ? json_string_value(recording) : "").text, describe_state(entry),
            as_csv(start ? start : "").text);
    json_decref(recording);
    for (size_t i = 0; i < COUNT(summed_keys); i++)
        print_number(table, json_object_get(summary, summed_keys[i]));
    json_object_foreach(lines, name, unused) {
        for (size_t i = 0; i < COUNT(directions); i++)
            print_number(table,
                         json_object_get(json_object_get(json_object_get(summary, "lines"), name), directions[i]));
    }
    fputc('\n', table);
}

static outcome write_counts(const char *output, const index_entry *entries, int count, json_t *lines) {
    replacement file;
    TRY(start_replacing(join_path(output, "counts.csv").text, &file));
    print_header(file.draft, lines);
    for (int i = 0; i < count; i++) {
        json_t *summary = summary_of(output, &entries[i]);
        print_row(file.draft, &entries[i], summary, lines);
        json_decref(summary);
    }
    return finish_replacing(&file);
}

outcome write_merged(const char *output, const index_entry *entries, int count) {
    json_t *merged = json_pack("{s:i, s:i, s:b}", "format", 1, "recordings", count, "complete", true);
    for (int i = 0; i < count; i++) {
        json_t *summary = summary_of(output, &entries[i]);
        add_summary(merged, summary);
        json_decref(summary);
        if (entries[i].code != TRIPOD_DONE)
            json_object_set_new(merged, "complete", json_false());
    }
    outcome result = write_counts(output, entries, count, json_object_get(merged, "lines"));
    result = result == DONE ? write_summed(output, entries, count) : result;
    if (result == DONE)
        return write_summary(output, merged);
    json_decref(merged);
    return result;
}
