#include "watch_display.h"

#include "output/summary.h"
#include "settings/counting.h"

#include <inttypes.h>
#include <math.h>
#include <poll.h>
#include <unistd.h>

/* A log that nobody reads, or a terminal that is paused, must not hold a live camera up. */
static bool may_print(const watch_display *display) {
    return !display->has_live || poll(&(struct pollfd){STDERR_FILENO, POLLOUT, 0}, 1, 0) > 0;
}

static void show_frame(watch_display *display, const camera_info *camera, const input_frame *frame) {
    if (!display->has_started) {
        display->bar = start_progress(false);
        display->bar.started_s = camera->first_frame_s;
        display->has_started = true;
    }
    display->frames += (frame->picture != NULL) + frame->skipped;
    if (frame->picture && (!camera->is_live || (display->bar.on_terminal && may_print(display))))
        show_progress(&display->bar, display->frames, frame->share);
    if (ends_input(frame))
        end_progress(&display->bar, display->frames, camera->device);
}

static void show_events(const totals *sums) {
    if (sums->events)
        printf("%5s  %11s  %11s  %8s  %7s\n", "event", "start", "end", "length", "objects");
    for (int i = 0; i < sums->events && i < FIRST_EVENTS; i++) {
        const tripod_event *event = &sums->first_events[i];
        printf("%5" PRId64 "  %11s  %11s  %6.1f s  %7d\n", event->number, as_clock(event->start_s).text,
               as_clock(event->end_s).text, event->end_s - event->start_s, event->most_objects);
    }
    if (sums->events > FIRST_EVENTS)
        printf("%5s\n", "...");
}

static void show_skimming(const camera_settings *settings, const folder_summary *summary) {
    static const double long_run_s = 120, mostly = 0.7;
    const double length_s = summary->last.time_s - summary->start_s;
    if (summary->skipped_s > 0)
        printf("  skimmed: %.0f%% of the time was skipped, where a visit of under %.1f s may have been missed\n",
               floor(100 * summary->skipped_s / length_s), summary->longest_leap_s);
    else if (settings->reading.skims)
        printf("  skimmed: nothing could be skipped, since %s\n", summary->at_rest_s > 0.25 * length_s
                                                                      ? "there are too few key frames"
                                                                      : "the scene is hardly ever still");
    else if (length_s >= long_run_s && summary->at_rest_s > mostly * length_s)
        printf("  %.0f%% of this recording is still; --skim would search it much faster, by its key frames\n",
               floor(100 * summary->at_rest_s / length_s));
}

static void show_totals(const watch_display *display, const camera_info *camera, const folder_summary *summary) {
    const camera_settings *settings = camera->settings;
    const totals *sums = &summary->sums;
    flockfile(stdout);
    if (display->is_alone)
        show_events(sums);
    printf("%" PRId64 " event%s and %" PRId64 " track%s, in %s\n", sums->events, sums->events == 1 ? "" : "s",
           sums->tracks, sums->tracks == 1 ? "" : "s", join_path(summary->folder.text, "report.html").text);
    for (int i = 0; i < (int)settings->lines.count; i++) {
        const line_speeds speeds = speeds_of_line(sums, i);
        printf("  line %s: %" PRId64 " %s, %" PRId64 " %s", settings->lines.names[i], sums->lines[i].left,
               direction_name(settings, i, TRIPOD_TO_LEFT), sums->lines[i].right,
               direction_name(settings, i, TRIPOD_TO_RIGHT));
        if (!isnan(speeds.mean))
            printf("; mean %.2f m/s, 85th percentile %.2f m/s", speeds.mean, speeds.percentile_85);
        putchar('\n');
    }
    for (size_t i = 0; i < settings->zones.count; i++)
        printf("  zone %s: %" PRId64 " visits, %.1f s in all, at most %d at once\n", settings->zones.names[i],
               sums->zones[i].visits, sums->zones[i].seconds, sums->zones[i].most_inside);
    if (camera->ground.points > 4)
        printf("  ground: the %zu points fit their plane within %.3f m\n", camera->ground.points,
               camera->ground.error_m);
    else if (camera->ground.points)
        printf("  ground: four points always fit with an error of 0 m; a fifth would check them\n");
    if (!camera->is_live && !camera->recounted)
        show_skimming(settings, summary);
    fflush(stdout);
    funlockfile(stdout);
}

void show_record(void *arg, const record *next) {
    watch_display *display = arg;
    const camera_info *camera = next->camera;
    if (next->type != MESSAGE_RECORD && camera->is_live)
        display->has_live = true;
    if (next->type == MESSAGE_RECORD && (next->message.code != TRIPOD_DONE || may_print(display)))
        print_message(next->message.text);
    else if (next->type == FRAME_RECORD && !camera->run->settings.common.quiet && display->is_alone)
        show_frame(display, camera, next->frame.input);
    else if (next->type == FINISHED_RECORD && !camera->run->settings.common.quiet && !camera->run->settings.jsonl)
        show_totals(display, camera, next->summary);
}
