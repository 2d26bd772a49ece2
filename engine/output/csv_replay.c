/* Turns the rows that csv_output.c wrote back into records. A user may have edited them. */
#include "base/append_file.h"
#include "base/csv_writer.h"
#include "output/folder.h"
#include "output/totals.h"
#include "settings/counting.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct replay {
    totals *sums;
    const camera_info *camera;
} replay;

/* Without memory, the totals lack the row. */
static void add_row(const replay *to, record next) {
    next.camera = to->camera;
    add_to_totals(to->sums, &next);
}

/* Reads `count` numbers, and returns the fields after them. */
static const char *read_numbers(const char *row, int count, double *numbers) {
    for (int i = 0; i < count; i++) {
        char *end;
        numbers[i] = fmin(fmax(strtod(row, &end), -1e9), 1e15);
        row = end + (*end == ',');
    }
    return row;
}

/* Which shape the next field names, or -1. */
static int read_name(const char **fields, const shape_list *shapes) {
    const tripod_polygon *found = find_shape(shapes, take_csv_field(fields).text);
    return found ? (int)(found - shapes->polygons) : -1;
}

static void replay_event(void *arg, const char *row) {
    double n[8];
    read_numbers(row, COUNT(n), n);
    const tripod_event event = {(int64_t)n[0], n[1],          n[2],
                                (int64_t)n[3], (int64_t)n[4], .most_objects = (int32_t)fmin(n[7], 1e9)};
    add_row(arg, (record){EVENT_RECORD, .event.motion = event});
}

static void replay_sighting(void *arg, const char *row) {
    double n[6];
    read_numbers(row, COUNT(n), n);
    const tripod_sighting seen = {(int64_t)n[0], (int64_t)n[1],
                                  .box = {(float)n[2] - 1, (float)n[3] - 1, (float)n[4], (float)n[5], 1}};
    add_row(arg, (record){SIGHTINGS_RECORD, .sightings = {&seen, 1}});
}

static void replay_crossing(void *arg, const char *row) {
    const replay *to = arg;
    double n[3];
    row = read_numbers(row, COUNT(n), n);
    const int line = read_name(&row, &to->camera->settings->lines);
    const csv_text direction = take_csv_field(&row);
    const bool is_left =
        line >= 0 && (strcmp(direction.text, direction_name(to->camera->settings, line, TRIPOD_TO_LEFT)) == 0 ||
                      (strcmp(direction.text, "left") == 0 &&
                       strcmp(direction_name(to->camera->settings, line, TRIPOD_TO_RIGHT), "left") != 0));
    take_csv_field(&row);
    const csv_text name = take_csv_field(&row);
    add_row(to, (record){CROSSING_RECORD, .class_name = name.text, .speed_m_s = *row ? strtod(row, NULL) : NAN,
                         .crossing = {(int64_t)n[1], (int64_t)n[2], n[0], line,
                                      is_left ? TRIPOD_TO_LEFT : TRIPOD_TO_RIGHT}});
}

static void replay_visit(void *arg, const char *row) {
    const replay *to = arg;
    const int zone = read_name(&row, &to->camera->settings->zones);
    double n[3];
    row = read_numbers(row, COUNT(n), n);
    take_csv_field(&row);
    take_csv_field(&row);
    const csv_text name = take_csv_field(&row);
    add_row(to, (record){VISIT_RECORD, .class_name = name.text, .visit = {(int64_t)n[0], n[1], n[2], zone}});
}

static void replay_gap(void *arg, const char *row) {
    double n[2];
    read_numbers(row, COUNT(n), n);
    add_row(arg, (record){GAP_RECORD, .gap = {n[0], n[1], ""}});
}

void add_tables_to_totals(totals *sums, const char *folder, const camera_info *camera, int first) {
    void (*const readers[TABLES])(void *, const char *) = {[EVENTS] = replay_event,
                                                           [TRACKS] = replay_sighting,
                                                           [CROSSINGS] = replay_crossing,
                                                           [VISITS] = replay_visit,
                                                           [GAPS] = replay_gap};
    for (int i = first; i < TABLES; i++)
        if (readers[i])
            visit_rows(join_path(folder, table_names[i]).text, readers[i], &(replay){sums, camera});
}
