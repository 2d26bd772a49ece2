/* The tables that grow by rows. */
#include "base/append_file.h"
#include "base/csv_writer.h"
#include "output/folder.h"
#include "output/outputs.h"
#include "output/results_folder.h"
#include "settings/counting.h"

#include <inttypes.h>
#include <math.h>

enum { RECOUNT_BATCH_BYTES = 1 << 16 };

typedef struct tables {
    append_file files[TABLES];
    int first, count; /* Those from the first to before the second are in use. */
} tables;

static outcome flush_tables(tables *all) {
    outcome result = DONE;
    for (int i = all->first; i < all->count && result == DONE; i++)
        result = flush_append_file(&all->files[i]);
    return result;
}

static outcome open_tables(void *state, const camera_info *camera) {
    tables *all = state;
    static const char events_header[] =
        "event,start_s,end_s,first_frame,last_frame,clip_start_s,clip_end_s,most_objects,"
        "left,top,width,height,start_time,end_time,clip\n";
    const char *const headers[TABLES] = {events_header,
                                         "",
                                         "time_s,frame,track,line,direction,time,class,speed_m_s\n",
                                         "zone,track,enter_s,leave_s,enter_time,leave_time,class\n",
                                         OBJECTS_COLUMNS "\n",
                                         MOVEMENTS_COLUMNS "\n",
                                         GAPS_HEADER};
    all->first = camera->recounted ? CROSSINGS : EVENTS;
    all->count = camera->is_live && !camera->recounted ? TABLES : GAPS;
    outcome widened = DONE;
    for (int i = all->first; i < all->count; i++) {
        use_append_file(&all->files[i], join_path(camera->folder->current.text, table_names[i]).text, headers[i]);
        widened = worse(widened, add_new_columns(&all->files[i]));
    }
    return worse(widened, flush_tables(all));
}

static short_text date_of(const record *next, double time_s) { return as_date(unix_time_at(next->clock, time_s)); }

static csv_text class_of(const record *next) { return as_csv(next->class_name); }

/* Empty if it is not known. */
static short_text as_thousandths(double value) {
    short_text printed = {""};
    if (isfinite(value))
        snprintf(printed.text, sizeof printed.text, "%.3f", value);
    return printed;
}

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
    const camera_settings *settings = next->camera->settings;
    av_bprintf(row, "%.3f,%" PRId64 ",%" PRId64 ",%s,%s", crossing->time_s, crossing->frame, crossing->track,
               as_csv(settings->lines.names[crossing->line]).text,
               as_csv(direction_name(settings, crossing->line, crossing->direction)).text);
    av_bprintf(row, ",%s,%s,%s\n", date_of(next, crossing->time_s).text, class_of(next).text,
               as_thousandths(next->speed_m_s).text);
}

static void print_object(AVBPrint *row, const record *next) {
    const track_record *track = &next->track;
    av_bprintf(row, "%" PRId64 ",%s,%.3f,%.3f,%s,", track->track, as_csv(track->class_name).text, track->first_s,
               track->last_s, as_thousandths(track->distance_m).text);
    av_bprintf(row, "%s,%s,%s\n", as_thousandths(track->distance_m / (track->last_s - track->first_s)).text,
               date_of(next, track->first_s).text, date_of(next, track->last_s).text);
}

static void print_movement(AVBPrint *row, const record *next) {
    const track_record *track = &next->track;
    char *const *lines = next->camera->settings->lines.names;
    if (track->has_two_lines)
        av_bprintf(row, "%" PRId64 ",%s,%s,%s,%.3f,%.3f,%s,%s\n", track->track, as_csv(track->class_name).text,
                   as_csv(lines[track->from]).text, as_csv(lines[track->to]).text, track->from_s, track->to_s,
                   date_of(next, track->from_s).text, date_of(next, track->to_s).text);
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
                         [OBJECTS] = {TRACK_RECORD, print_object},
                         [MOVEMENTS] = {TRACK_RECORD, print_movement},
                         [GAPS] = {GAP_RECORD, print_gap}};
    tables *all = state;
    /* Rows that could not be written get another try. */
    if (next->type == SUMMARY_RECORD)
        return flush_tables(all);
    outcome result = DONE;
    for (int i = all->first; i < all->count; i++)
        if (writers[i].type == next->type) {
            writers[i].print(&all->files[i].waiting, next);
            /* Nobody follows a recount's tables while they grow. */
            if (!next->camera->recounted || all->files[i].waiting.len > RECOUNT_BATCH_BYTES)
                result = worse(result, flush_append_file(&all->files[i]));
        }
    return result;
}

static outcome close_tables(void *state) {
    tables *all = state;
    outcome result = all->count == TABLES || all->first ? flush_tables(all) : DONE;
    for (; all->count > all->first; all->count--)
        result = worse(result, close_append_file(&all->files[all->count - 1]));
    return result;
}

static outcome release_tables(void *state) {
    for (int i = 0; i < TABLES; i++)
        free_append_file(&((tables *)state)->files[i]);
    return DONE;
}

const output_type csv_output = {sizeof(tables),      table_names,           .open = open_tables,
                                .take = write_rows,  .close = close_tables, .release = release_tables,
                                .is_recounted = true};
