#include "report/tables.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const table_names[] = {"events.csv", "tracks.txt", "crossings.csv", "zones.csv", "gaps.csv"};

/* Which shape the fields start with, or -1. Moves *fields past its name. */
static int read_name(const char **fields, const named_shapes *shapes) {
    for (size_t i = 0; i < shapes->shapes.count; i++) {
        const csv_text name = as_csv(shapes->names[i]);
        const size_t length = strlen(name.text);
        if (strncmp(*fields, name.text, length) == 0 && (*fields)[length] == ',') {
            *fields += length + 1;
            return (int)i;
        }
    }
    return -1;
}

static void count_event(void *arg, const char *row) {
    tables *all = arg;
    double n[8];
    read_numbers(row, COUNT(n), n);
    if (all->counts[EVENTS] < EVENTS_SHOWN)
        all->first_events[all->counts[EVENTS]] =
            (tripod_event){(int64_t)n[0], n[1], n[2], .most_objects = (int32_t)fmin(n[7], 1e9)};
    all->counts[EVENTS]++;
    all->last.event = (int64_t)n[0];
    all->last.frame = FFMAX(all->last.frame, (int64_t)n[4]);
    all->last.time_s = fmax(all->last.time_s, n[2]);
}

static void count_track(void *arg, const char *row) {
    tables *all = arg;
    double n[2];
    read_numbers(row, COUNT(n), n);
    all->track_rows++;
    all->counts[TRACKS] += (int64_t)n[1] > all->last.track;
    all->last.frame = FFMAX(all->last.frame, (int64_t)n[0]);
    all->last.track = FFMAX(all->last.track, (int64_t)n[1]);
}

static void count_crossing(void *arg, const char *row) {
    tables *all = arg;
    double n[3];
    row = read_numbers(row, COUNT(n), n);
    const int line = read_name(&row, &all->run->settings->lines);
    all->counts[CROSSINGS]++;
    if (line >= 0)
        ++*(*row == 'l' ? &all->lines[line].left : &all->lines[line].right);
}

static void count_visit(void *arg, const char *row) {
    tables *all = arg;
    double n[3];
    const int zone = read_name(&row, &all->run->settings->zones);
    all->counts[VISITS]++;
    if (zone < 0)
        return;
    read_numbers(row, COUNT(n), n);
    all->zones[zone].visits++;
    all->zones[zone].seconds += n[2] - n[1];
}

static void count_gap(void *arg, const char *row) { ((tables *)arg)->counts[GAPS]++; }

static row_visitor *const counters[] = {count_event, count_track, count_crossing, count_visit, count_gap};

void read_tables(tables *all, const watch_run *run, const char *folder) {
    *all = (tables){.run = run};
    for (int i = 0; i < TABLES; i++)
        visit_rows(join_path(folder, table_names[i]).text, counters[i], all);
}

outcome open_tables(tables *all, const watch_run *run, const char *folder, bool appends) {
    const bool has_clock = !isnan(run->clock_origin);
    static const char events_header[] =
        "event,start_s,end_s,first_frame,last_frame,clip_start_s,clip_end_s,most_objects,"
        "left,top,width,height,start_time,end_time,clip\n";
    const char *const headers[] = {
        events_header, "",
        has_clock ? "time_s,frame,track,line,direction,time\n" : "time_s,frame,track,line,direction\n",
        has_clock ? "zone,track,enter_s,leave_s,enter_time,leave_time\n" : "zone,track,enter_s,leave_s\n",
        "start_s,end_s,start_time,end_time,cause\n"};
    *all = (tables){.run = run};
    for (int i = 0; i < (run->is_live ? TABLES : GAPS); i++)
        TRY(open_rows(&all->files[i], join_path(folder, table_names[i]).text, headers[i], appends, counters[i], all));
    return DONE;
}

outcome close_tables(tables *all) {
    outcome result = DONE;
    for (int i = 0; i < TABLES; i++)
        result = worse(result, close_rows(&all->files[i]));
    return result;
}

static clock_text date_of(const tables *all, double time_s) { return as_date(all->run->clock_origin + time_s); }

/* Takes the fields over. */
static outcome print_line(const tables *all, const char *type, json_t *fields) {
    json_t *line = all->run->fleet->jsonl
                       ? json_pack("{s:s, s:o}", "type", type, "camera", name_as_json(all->run->camera->name))
                       : NULL;
    json_object_update_new(line, fields);
    if (!line)
        return DONE;
    flockfile(stdout);
    json_dumpf(line, stdout, JSON_COMPACT | JSON_REAL_PRECISION(12));
    putchar('\n');
    const outcome result = flush_file("standard output", stdout);
    funlockfile(stdout);
    json_decref(line);
    return result;
}

static json_t *date_as_json(const tables *all, double time_s) {
    return isnan(all->run->clock_origin) ? json_null() : json_string(date_of(all, time_s).text);
}

outcome add_event(tables *all, tripod_event event, double clip_end_s, const char *clip) {
    const numbering before = all->run->before;
    const double start_s = event.start_s + before.time_s, end_s = event.end_s + before.time_s;
    av_bprintf(&all->files[EVENTS].waiting,
               "%" PRId64 ",%.3f,%.3f,%" PRId64 ",%" PRId64 ",%.3f,%.3f,%d,%d,%d,%d,%d,%s,%s,%s\n",
               event.number + before.event, start_s, end_s, event.first_frame + before.frame,
               event.last_frame + before.frame,
               fmax(event.start_s - all->run->settings->time_before_event, 0) + before.time_s,
               clip_end_s + before.time_s, event.most_objects, event.left, event.top, event.width, event.height,
               date_of(all, start_s).text, date_of(all, end_s).text, clip);
    TRY(flush_rows(&all->files[EVENTS]));
    return print_line(all, "event",
                      json_pack("{s:I, s:o, s:o, s:o, s:o, s:s?}", "event", (json_int_t)event.number + before.event,
                                "start_s", seconds_as_json(start_s), "end_s", seconds_as_json(end_s), "start_time",
                                date_as_json(all, start_s), "end_time", date_as_json(all, end_s), "clip",
                                *clip ? clip : NULL));
}

outcome add_gap(tables *all, double start_s, double end_s, const char *cause) {
    start_s += all->run->before.time_s;
    end_s += all->run->before.time_s;
    av_bprintf(&all->files[GAPS].waiting, "%.3f,%.3f,%s,%s,%s\n", start_s, end_s, date_of(all, start_s).text,
               date_of(all, end_s).text, as_csv(cause).text);
    TRY(flush_rows(&all->files[GAPS]));
    return print_line(all, "gap",
                      json_pack("{s:o, s:o, s:o, s:o, s:o}", "start_s", seconds_as_json(start_s), "end_s",
                                seconds_as_json(end_s), "start_time", date_as_json(all, start_s), "end_time",
                                date_as_json(all, end_s), "cause", name_as_json(cause)));
}

static void end_row(tables *all, int table, const double *times, int count) {
    for (int i = 0; i < count && !isnan(all->run->clock_origin); i++)
        av_bprintf(&all->files[table].waiting, ",%s", date_of(all, times[i]).text);
    av_bprintf(&all->files[table].waiting, "\n");
}

static outcome add_crossing(tables *all, const tripod_crossing *crossing) {
    const numbering before = all->run->before;
    const char *line = all->run->settings->lines.names[crossing->line],
               *direction = crossing->direction == TRIPOD_TO_LEFT ? "left" : "right";
    const double time_s = crossing->time_s + before.time_s;
    const json_int_t frame = crossing->frame + before.frame, track = crossing->track + before.track;
    av_bprintf(&all->files[CROSSINGS].waiting, "%.3f,%lld,%lld,%s,%s", time_s, frame, track, as_csv(line).text,
               direction);
    end_row(all, CROSSINGS, &time_s, 1);
    TRY(flush_rows(&all->files[CROSSINGS]));
    return print_line(all, "crossing",
                      json_pack("{s:o, s:I, s:I, s:s, s:s, s:o}", "time_s", seconds_as_json(time_s), "frame", frame,
                                "track", track, "line", line, "direction", direction, "time",
                                date_as_json(all, time_s)));
}

static outcome add_visit(tables *all, const tripod_visit *visit) {
    const char *zone = all->run->settings->zones.names[visit->zone];
    const double times[] = {visit->enter_s + all->run->before.time_s, visit->leave_s + all->run->before.time_s};
    const json_int_t track = visit->track + all->run->before.track;
    av_bprintf(&all->files[VISITS].waiting, "%s,%lld,%.3f,%.3f", as_csv(zone).text, track, times[0], times[1]);
    end_row(all, VISITS, times, 2);
    TRY(flush_rows(&all->files[VISITS]));
    return print_line(all, "visit",
                      json_pack("{s:s, s:I, s:o, s:o, s:o, s:o}", "zone", zone, "track", track, "enter_s",
                                seconds_as_json(times[0]), "leave_s", seconds_as_json(times[1]), "enter_time",
                                date_as_json(all, times[0]), "leave_time", date_as_json(all, times[1])));
}

outcome add_tracking(tables *all, const tripod_watch_result *result) {
    const numbering before = all->run->before;
    for (size_t i = 0; i < result->sighting_count; i++) {
        const tripod_sighting *seen = &result->sightings[i];
        av_bprintf(&all->files[TRACKS].waiting, "%s",
                   as_mot_row(seen->frame + before.frame, seen->track + before.track, seen->box).text);
    }
    TRY(flush_rows(&all->files[TRACKS]));
    for (size_t i = 0; i < result->crossing_count; i++)
        TRY(add_crossing(all, &result->crossings[i]));
    for (size_t i = 0; i < result->visit_count; i++)
        TRY(add_visit(all, &result->visits[i]));
    for (size_t i = 0; i < result->zone_count; i++)
        all->zones[i].most_inside = FFMAX(all->zones[i].most_inside,
                                          all->run->is_live ? result->zones[i].inside : result->zones[i].most_inside);
    return DONE;
}
