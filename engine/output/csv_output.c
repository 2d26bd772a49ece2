/* The tables: events.csv, tracks.txt, crossings.csv, zones.csv and gaps.csv. */
#include "base/append_file.h"
#include "base/csv_writer.h"
#include "output/folder.h"
#include "output/outputs.h"
#include "output/results_folder.h"

#include <inttypes.h>

typedef struct tables {
    append_file files[TABLES];
    int count; /* Those that are in use. */
} tables;

static outcome flush_tables(tables *all) {
    outcome result = DONE;
    for (int i = 0; i < all->count && result == DONE; i++)
        result = flush_append_file(&all->files[i]);
    return result;
}

static outcome open_tables(void *state, const camera_info *camera) {
    tables *all = state;
    static const char events_header[] =
        "event,start_s,end_s,first_frame,last_frame,clip_start_s,clip_end_s,most_objects,"
        "left,top,width,height,start_time,end_time,clip\n";
    const char *const headers[TABLES] = {events_header, "", "time_s,frame,track,line,direction,time,class\n",
                                         "zone,track,enter_s,leave_s,enter_time,leave_time,class\n",
                                         "start_s,end_s,start_time,end_time,cause\n"};
    all->count = camera->is_live ? TABLES : GAPS;
    outcome widened = DONE;
    for (int i = 0; i < all->count; i++) {
        use_append_file(&all->files[i], join_path(camera->folder->current.text, table_names[i]).text, headers[i]);
        widened = worse(widened, add_new_columns(&all->files[i]));
    }
    return worse(widened, flush_tables(all));
}

static short_text date_of(const record *next, double time_s) { return as_date(unix_time_at(next->clock, time_s)); }

static csv_text class_of(const record *next) { return as_csv(class_name(next->camera, next->class_index)); }

static void print_event(AVBPrint *row, const record *next) {
    const tripod_event *event = &next->event.motion;
    av_bprintf(row, "%" PRId64 ",%.3f,%.3f,%" PRId64 ",%" PRId64 ",%.3f,%.3f,%d,%d,%d,%d,%d,%s,%s,%s\n", event->number,
               event->start_s, event->end_s, event->first_frame, event->last_frame, next->event.clip_start_s,
               next->event.clip_end_s, event->most_objects, event->left, event->top, event->width, event->height,
               date_of(next, event->start_s).text, date_of(next, event->end_s).text, next->event.clip.text);
}

static void print_sightings(AVBPrint *rows, const record *next) {
    for (size_t i = 0; i < next->sightings.count; i++) {
        const tripod_sighting *seen = &next->sightings.items[i];
        av_bprintf(rows, "%s", as_mot_row(seen->frame, seen->track, seen->box).text);
    }
}

static void print_crossing(AVBPrint *row, const record *next) {
    const tripod_crossing *crossing = &next->crossing;
    av_bprintf(row, "%.3f,%" PRId64 ",%" PRId64 ",%s,%s", crossing->time_s, crossing->frame, crossing->track,
               as_csv(next->camera->settings->lines.names[crossing->line]).text, direction_name(crossing->direction));
    av_bprintf(row, ",%s,%s\n", date_of(next, crossing->time_s).text, class_of(next).text);
}

static void print_visit(AVBPrint *row, const record *next) {
    const tripod_visit *visit = &next->visit;
    av_bprintf(row, "%s,%" PRId64 ",%.3f,%.3f", as_csv(next->camera->settings->zones.names[visit->zone]).text,
               visit->track, visit->enter_s, visit->leave_s);
    av_bprintf(row, ",%s,%s,%s\n", date_of(next, visit->enter_s).text, date_of(next, visit->leave_s).text,
               class_of(next).text);
}

static void print_gap(AVBPrint *row, const record *next) {
    const gap_record *gap = &next->gap;
    av_bprintf(row, "%.3f,%.3f,%s,%s,%s\n", gap->start_s, gap->end_s, date_of(next, gap->start_s).text,
               date_of(next, gap->end_s).text, as_csv(gap->cause).text);
}

static outcome write_rows(void *state, record *next) {
    static const struct {
        record_type type;
        void (*print)(AVBPrint *rows, const record *next);
    } writers[TABLES] = {[EVENTS] = {EVENT_RECORD, print_event},
                         [TRACKS] = {SIGHTINGS_RECORD, print_sightings},
                         [CROSSINGS] = {CROSSING_RECORD, print_crossing},
                         [VISITS] = {VISIT_RECORD, print_visit},
                         [GAPS] = {GAP_RECORD, print_gap}};
    tables *all = state;
    /* Rows that could not be written get another try. */
    if (next->type == SUMMARY_RECORD)
        return flush_tables(all);
    for (int i = 0; i < all->count; i++)
        if (writers[i].type == next->type) {
            writers[i].print(&all->files[i].waiting, next);
            return flush_append_file(&all->files[i]);
        }
    return DONE;
}

static outcome close_tables(void *state) {
    tables *all = state;
    outcome result = all->count == TABLES ? flush_tables(all) : DONE;
    for (; all->count; all->count--)
        result = worse(result, close_append_file(&all->files[all->count - 1]));
    return result;
}

static outcome release_tables(void *state) {
    for (int i = 0; i < TABLES; i++)
        free_append_file(&((tables *)state)->files[i]);
    return DONE;
}

const output_type csv_output = {sizeof(tables),     table_names,           .open = open_tables,
                                .take = write_rows, .close = close_tables, .release = release_tables};
