#include "report/report.h"

#include <inttypes.h>
#include <math.h>

outcome open_event_log(event_log *log, const char *name) {
    log->name = join_path("", name);
    TRY(create_file(name, &log->file));
    fputs("event,start_s,end_s,first_frame,last_frame,clip_start_s,clip_end_s,most_objects,left,top,width,height\n",
          log->file);
    return flush_file(name, log->file);
}

outcome log_event(event_log *log, watch_run *run, const tripod_event *event) {
    if (!event)
        return DONE;
    tripod_event row = *event;
    row.first_frame += run->frames_before;
    row.last_frame += run->frames_before;
    if (run->events < EVENTS_SHOWN)
        log->first[run->events] = row;
    run->events++;
    const double clip_start_s = fmax(row.start_s - run->settings->time_before_event, 0);
    const double clip_end_s = fmin(row.end_s + run->settings->watcher.time_post_event, run->last_s + 1 / run->rate);
    fprintf(log->file, "%" PRId64 ",%.3f,%.3f,%" PRId64 ",%" PRId64 ",%.3f,%.3f,%d,%d,%d,%d,%d\n", row.number,
            row.start_s, row.end_s, row.first_frame, row.last_frame, clip_start_s, clip_end_s, row.most_objects,
            row.left, row.top, row.width, row.height);
    return flush_file(log->name.text, log->file);
}

outcome close_event_log(event_log *log) {
    FILE *file = log->file;
    log->file = NULL;
    return file ? close_file(log->name.text, file) : DONE;
}

void show_events(const event_log *log, const watch_run *run) {
    if (run->events)
        printf("%5s  %11s  %11s  %8s  %7s\n", "event", "start", "end", "length", "objects");
    for (int64_t i = 0; i < run->events && i < EVENTS_SHOWN; i++) {
        const tripod_event *event = &log->first[i];
        printf("%5" PRId64 "  %11s  %11s  %6.1f s  %7d\n", event->number, as_clock(event->start_s).text,
               as_clock(event->end_s).text, event->end_s - event->start_s, event->most_objects);
    }
    if (run->events > EVENTS_SHOWN)
        printf("%5s\n", "...");
    printf("%" PRId64 " event%s, in %s\n", run->events, run->events == 1 ? "" : "s", log->name.text);
}
