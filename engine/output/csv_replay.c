/* Turns the rows that csv_output.c wrote back into records. A user may have edited them. */
#include "base/append_file.h"
#include "base/csv_writer.h"
#include "output/folder.h"
#include "output/totals.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct replay {
    totals *sums;
    const camera_settings *settings;
} replay;

/* Reads `count` numbers, and returns the fields after them. */
static const char *read_numbers(const char *row, int count, double *numbers) {
    for (int i = 0; i < count; i++) {
        char *end;
        numbers[i] = fmin(fmax(strtod(row, &end), -1e9), 1e15);
        row = end + (*end == ',');
    }
    return row;
}

/* Which shape the fields start with, or -1. Moves *fields past its name. */
static int read_name(const char **fields, const shape_list *shapes) {
    for (size_t i = 0; i < shapes->count; i++) {
        const csv_text name = as_csv(shapes->names[i]);
        const size_t length = strlen(name.text);
        if (strncmp(*fields, name.text, length) == 0 && (*fields)[length] == ',') {
            *fields += length + 1;
            return (int)i;
        }
    }
    return -1;
}

static void replay_event(void *arg, const char *row) {
    double n[8];
    read_numbers(row, COUNT(n), n);
    const tripod_event event = {(int64_t)n[0], n[1],          n[2],
                                (int64_t)n[3], (int64_t)n[4], .most_objects = (int32_t)fmin(n[7], 1e9)};
    add_to_totals(((replay *)arg)->sums, &(record){EVENT_RECORD, .event.motion = event});
}

static void replay_sighting(void *arg, const char *row) {
    double n[6];
    read_numbers(row, COUNT(n), n);
    const tripod_sighting seen = {(int64_t)n[0], (int64_t)n[1],
                                  .box = {(float)n[2] - 1, (float)n[3] - 1, (float)n[4], (float)n[5], 1}};
    add_to_totals(((replay *)arg)->sums, &(record){SIGHTINGS_RECORD, .sightings = {&seen, 1}});
}

static void replay_crossing(void *arg, const char *row) {
    const replay *to = arg;
    double n[3];
    row = read_numbers(row, COUNT(n), n);
    const int line = read_name(&row, &to->settings->lines);
    const tripod_crossing crossing = {(int64_t)n[1], (int64_t)n[2], n[0], line,
                                      *row == 'l' ? TRIPOD_TO_LEFT : TRIPOD_TO_RIGHT};
    add_to_totals(to->sums, &(record){CROSSING_RECORD, .crossing = crossing});
}

static void replay_visit(void *arg, const char *row) {
    const replay *to = arg;
    const int zone = read_name(&row, &to->settings->zones);
    double n[3];
    read_numbers(row, COUNT(n), n);
    add_to_totals(to->sums, &(record){VISIT_RECORD, .visit = {(int64_t)n[0], n[1], n[2], zone}});
}

static void replay_gap(void *arg, const char *row) {
    double n[2];
    read_numbers(row, COUNT(n), n);
    add_to_totals(((replay *)arg)->sums, &(record){GAP_RECORD, .gap = {n[0], n[1], ""}});
}

void add_tables_to_totals(totals *sums, const char *folder, const camera_settings *settings) {
    void (*const readers[TABLES])(void *, const char *) = {replay_event, replay_sighting, replay_crossing, replay_visit,
                                                           replay_gap};
    for (int i = 0; i < TABLES; i++)
        visit_rows(join_path(folder, table_names[i]).text, readers[i], &(replay){sums, settings});
}
