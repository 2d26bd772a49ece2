/* The study's tables over several inputs. Bins that start at one time are added up, and tracks are listed together. */
#include "base/append_file.h"
#include "base/csv_writer.h"
#include "base/dates.h"
#include "base/json.h"
#include "base/list.h"
#include "output/folder.h"
#include "output/index.h"

#include <libavutil/avstring.h>
#include <libavutil/common.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct summed_row {
    bool has_clock;
    double start, end; /* By the wall clock where that is known, and else as the frames' times. */
    int place;         /* Among all the rows, as they first came. */
    char *names;       /* The fields that say what is counted, with their commas. */
    char *times;
    double amount, watched_s; /* A count, or the seconds that all visitors were inside. */
    int most;
} summed_row;

typedef struct summed_table {
    bool is_occupancy, lacks_memory;
    json_t *places; /* By each row's start and names. */
    summed_row *rows;
    int count;
} summed_table;

/* NULL if there is no memory. */
static summed_row *find_row(summed_table *table, summed_row wanted) {
    char *key = av_asprintf("%d %.3f %.3f %s", wanted.has_clock, wanted.start, wanted.end, wanted.names);
    const json_t *known = key ? json_object_get(table->places, key) : NULL;
    summed_row *found = known ? &table->rows[json_integer_value(known)] : NULL;
    if (key && !known &&
        json_object_set_new_nocheck(table->places, key, json_integer(wanted.place = table->count)) == 0) {
        wanted.names = av_strdup(wanted.names);
        wanted.times = av_strdup(wanted.times);
        found = APPEND(table->rows, table->count, wanted);
    }
    av_free(key);
    return found && found->names && found->times ? found : NULL;
}

static double take_number(const char **row) { return strtod(take_csv_field(row).text, NULL); }

static void add_row(void *arg, const char *row) {
    summed_table *table = arg;
    summed_row read = {.start = take_number(&row)};
    read.end = take_number(&row);
    path names = as_path(row);
    for (int i = 0; i < (table->is_occupancy ? 1 : 3); i++) {
        const char *before = row;
        take_csv_field(&row);
        read.place += (int)(row - before);
    }
    names.text[FFMIN(read.place, PATH_MAX - 1)] = 0;
    const double amount = take_number(&row), most = table->is_occupancy ? take_number(&row) : 0,
                 watched_s = take_number(&row);
    path times = as_path(row);
    date start, end;
    read.has_clock = !parse_date(take_csv_field(&row).text, &start) && !parse_date(take_csv_field(&row).text, &end);
    read = (summed_row){read.has_clock, read.has_clock ? start.unix_time : read.start,
                        read.has_clock ? end.unix_time : read.end, .names = names.text, .times = times.text};
    summed_row *sum = table->lacks_memory ? NULL : find_row(table, read);
    table->lacks_memory = !sum;
    if (!sum)
        return;
    sum->amount += table->is_occupancy ? amount * watched_s : amount;
    sum->most = FFMAX(sum->most, (int)av_clipd(most, 0, 1e9));
    sum->watched_s += watched_s;
}

static int by_time(const void *first, const void *second) {
    const summed_row *a = first, *b = second;
    return a->has_clock != b->has_clock ? b->has_clock - a->has_clock
           : a->start != b->start       ? FFDIFFSIGN(a->start, b->start)
                                        : a->place - b->place;
}

/* Where there is a wall clock, the seconds count from the first bin's start. */
static void print_rows(FILE *file, const summed_table *table) {
    for (int i = 0; i < table->count; i++) {
        const summed_row *row = &table->rows[i];
        const double origin = row->has_clock ? table->rows->start : 0;
        fprintf(file, "%.3f,%.3f,%s", row->start - origin, row->end - origin, row->names);
        if (!table->is_occupancy)
            fprintf(file, "%.0f", row->amount);
        else if (row->watched_s > 0)
            fprintf(file, "%.4f,%d", row->amount / row->watched_s, row->most);
        else
            fputc(',', file);
        fprintf(file, ",%.3f,%s\n", row->watched_s, row->times);
    }
}

/* An earlier run may have left tables where this one failed. */
static void visit_tables(const char *output, const index_entry *entry, const char *name,
                         void (*visit)(void *work, const char *row), void *work) {
    if (entry->code != TRIPOD_DONE && entry->code != TRIPOD_PARTLY_READ && entry->code != TRIPOD_INTERRUPTED)
        return;
    const path folder = join_path(output, entry->name);
    struct dirent **days;
    const int count = list_days(folder.text, &days);
    visit_rows(join_path(folder.text, name).text, visit, work);
    for (int i = 0; i < count; free(days[i++]))
        visit_rows(join_path(join_path(folder.text, days[i]->d_name).text, name).text, visit, work);
    free(days);
}

static outcome write_bins(const char *output, const index_entry *entries, int count, bool is_occupancy) {
    const char *name = is_occupancy ? OCCUPANCY_TABLE : INTERVALS_TABLE;
    summed_table table = {is_occupancy, .places = json_object()};
    for (int i = 0; i < count; i++)
        visit_tables(output, &entries[i], name, add_row, &table);
    replacement file;
    outcome result = table.lacks_memory ? out_of_memory() : start_replacing(join_path(output, name).text, &file);
    if (result == DONE) {
        if (table.count)
            qsort(table.rows, table.count, sizeof *table.rows, by_time);
        fputs(is_occupancy ? OCCUPANCY_HEADER : INTERVALS_HEADER, file.draft);
        print_rows(file.draft, &table);
        result = finish_replacing(&file);
    }
    for (int i = 0; i < table.count; i++) {
        av_free(table.rows[i].names);
        av_free(table.rows[i].times);
    }
    av_free(table.rows);
    json_decref(table.places);
    return result;
}

typedef struct track_listing {
    FILE *file;
    csv_text input;
} track_listing;

static void list_track(void *arg, const char *row) {
    const track_listing *to = arg;
    fprintf(to->file, "%s,%s\n", row, to->input.text);
}

static outcome write_tracks(const char *output, const index_entry *entries, int count, int table) {
    replacement file;
    TRY(start_replacing(join_path(output, table_names[table]).text, &file));
    fprintf(file.draft, "%s,input\n", table == OBJECTS ? OBJECTS_COLUMNS : MOVEMENTS_COLUMNS);
    for (int i = 0; i < count; i++) {
        json_t *name = name_as_json(entries[i].name);
        visit_tables(output, &entries[i], table_names[table], list_track,
                     &(track_listing){file.draft, as_csv(name ? json_string_value(name) : "")});
        json_decref(name);
    }
    return finish_replacing(&file);
}

outcome write_summed(const char *output, const index_entry *entries, int count) {
    TRY(write_bins(output, entries, count, false));
    TRY(write_bins(output, entries, count, true));
    TRY(write_tracks(output, entries, count, OBJECTS));
    return write_tracks(output, entries, count, MOVEMENTS);
}
