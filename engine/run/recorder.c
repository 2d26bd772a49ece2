#include "run/recorder.h"

#include "output/file_list.h"
#include "output/folder.h"
#include "run/resume.h"

#include <libavutil/avstring.h>
#include <libavutil/frame.h>
#include <math.h>
#include <string.h>

/* How often a live camera's summary, and its report, are written anew. */
static const double summary_every_s = 5, report_every_s = 300;
/* A step between two frames is a pause if it is this long, and several times as long as the one before. */
static const double least_pause_s = 2;

static outcome pass_record_on(void *out, record next);

static void resume_numbering(recorder *out, const input_frame *first) {
    const camera_info *camera = out->camera;
    const short_text day = find_last_day(camera->folder);
    if (!*day.text || strcmp(day.text, NO_DAY) == 0)
        return;
    double origin = NAN;
    out->before = read_last_day(&out->summary, join_path(camera->plan->folder, day.text).text, camera, &origin);
    out->stopped_s = out->before.time_s;
    out->before.time_s = fmax(first->clock - origin, out->stopped_s) - first->time_s;
}

outcome open_alerts(recorder *out) {
    TRY(create_outputs(out->camera, true, &out->alerts));
    return open_outputs(out->alerts, out->camera);
}

outcome prepare_recorder(recorder *out, const input_frame *first) {
    const camera_info *camera = out->camera;
    out->counting = (study){camera, out->ctx, pass_record_on, .user = out};
    out->starts = (event_starts){camera, pass_record_on, .user = out};
    TRY(open_study(&out->counting));
    out->step_s = 1 / camera->rate;
    out->stopped_s = NAN;
    out->before = (numbering){.frame = first->number - 1};
    if (camera->folder) {
        TRY(reserve_results(camera->folder, camera->is_live ? day_of(first->clock).text : NULL));
        if (camera->folder->resumes)
            resume_numbering(out, first);
        /* Those of earlier days, and that of an event which a kill cut short, keep their numbers to themselves. */
        if (camera->is_live)
            out->before.event = last_clip_number(camera->folder, out->before.event);
    }
    out->summary.last = out->before;
    out->summary.last.time_s += first->time_s;
    const date given = camera->is_live ? (date){.unix_time = NAN} : camera->settings->recorded_at;
    warn_of_repeated_time(camera->warnings, camera->input.text, given);
    out->clock.origin = isnan(given.unix_time) ? first->clock - out->summary.last.time_s : given.unix_time;
    return DONE;
}

void retime_frame(const recorder *out, input_frame *frame) {
    frame->time_s += out->before.time_s;
    delay_packets(&frame->packets, out->before.time_s);
}

/* A live camera goes on, but the day is no longer complete. */
static outcome check_writing(recorder *out, outcome result) {
    if (!out->camera->is_live || out->is_ending || result == DONE)
        return result;
    out->summary.write_errors++;
    count_loss(out->camera, LOST_WRITES);
    return tolerate_write_error(&out->errors, result, out->camera->warnings);
}

static outcome send_record(recorder *out, record next) {
    next.camera = out->camera;
    next.time_s = out->summary.last.time_s;
    next.clock = &out->clock;
    next.sums = &out->summary.sums;
    if (!add_to_totals(&out->summary.sums, &next))
        return out_of_memory();
    outcome result = write_record(out->files, &next);
    result = worse(result, write_record(out->alerts, &next));
    out->caller.take(out->caller.user, &next);
    return check_writing(out, result);
}

static outcome pass_record_on(void *out, record next) { return send_record(out, next); }

static outcome send_report(recorder *out) {
    record next = {REPORT_RECORD, .summary = &out->summary};
    out->report_due_s = seconds_now() + report_every_s;
    TRY(check_call(out->ctx, tripod_watcher_heat(out->watcher, &next.heat, &next.scene)));
    return send_record(out, next);
}

/* The summary comes last, so that it never vouches for a file that could not be written. */
static outcome send_overview(recorder *out, bool is_complete, bool with_report) {
    if (!out->files)
        return DONE;
    out->summary.is_complete = is_complete && !out->summary.write_errors;
    outcome result = with_report ? send_report(out) : DONE;
    out->summary.is_complete &= result == DONE && !out->summary.write_errors;
    result = worse(result, send_record(out, (record){SUMMARY_RECORD, .summary = &out->summary}));
    out->summary_due_s = seconds_now() + summary_every_s;
    return result;
}

static outcome open_folder(recorder *out, const input_frame *frame, bool keeps_results) {
    const camera_info *camera = out->camera;
    folder_summary *summary = &out->summary;
    summary->frames = summary->dropped = summary->write_errors = 0;
    summary->start_s = frame->time_s;
    if (keeps_results)
        resume_day(summary, camera->folder->current.text, camera);
    summary->folder = camera->folder->current;
    TRY(check_writing(out, open_outputs(out->files, camera)));
    out->is_open = true;
    out->report_due_s = seconds_now() + 2 * summary_every_s;
    return send_overview(out, false, false);
}

static outcome close_folder(recorder *out, bool is_complete) {
    outcome result = check_writing(out, close_outputs(out->files));
    if (out->is_open)
        result = worse(result, send_overview(out, is_complete && result == DONE, true));
    out->is_open = false;
    return result;
}

static outcome send_gap(recorder *out, double start_s, double end_s, const char *cause) {
    return send_record(out, (record){GAP_RECORD, .gap = {start_s, end_s, cause}});
}

static outcome start_recording(recorder *out, const input_frame *first) {
    out->has_started = true;
    results_folder *folder = out->camera->folder;
    if (folder) {
        TRY(create_outputs(out->camera, false, &out->files));
        outcome started = start_results(folder);
        TRY(folder->is_ready ? check_writing(out, started) : started);
        TRY(open_folder(out, first, folder->resumes));
    }
    out->is_open = true;
    if (!isnan(out->stopped_s))
        return send_gap(out, out->stopped_s, first->time_s, "tripod was not running");
    return first->waited_s > 0 ? send_gap(out, first->time_s - first->waited_s, first->time_s, first->gap_cause) : DONE;
}

static outcome end_gap(recorder *out, double end_s) {
    outcome result = *out->gap_cause ? send_gap(out, out->summary.last.time_s, end_s, out->gap_cause) : DONE;
    *out->gap_cause = 0;
    return result;
}

/* The folder follows the clock wherever that is set, so a day may be entered twice. */
static outcome follow_day(recorder *out, const input_frame *frame) {
    results_folder *folder = out->camera->folder;
    const short_text day = day_of(frame->clock);
    const int order = strcmp(day.text, folder->day.text);
    if (!order)
        return DONE;
    TRY(close_folder(out, order > 0));
    TRY(check_call(out->ctx, tripod_watcher_clear_heat(out->watcher)));
    TRY(check_writing(out, change_day(folder, day.text)));
    return open_folder(out, frame, true);
}

/* A recorder that writes only while something moves leaves such pauses. */
static outcome note_pause(recorder *out, const input_frame *frame) {
    const double last_s = out->summary.last.time_s, step_s = frame->time_s - last_s, usual_s = out->step_s;
    if (frame->is_glimpse || *out->gap_cause || step_s <= 0)
        return DONE;
    out->step_s = step_s;
    return step_s < fmax(least_pause_s, 4 * usual_s)
               ? DONE
               : send_record(out, (record){PAUSE_RECORD, .gap = {last_s + usual_s, frame->time_s, ""}});
}

static outcome count_frame(recorder *out, const input_frame *frame) {
    TRY(note_pause(out, frame));
    if (out->camera->is_live)
        out->clock.origin = frame->clock - frame->time_s;
    else if (isnan(out->camera->settings->recorded_at.unix_time) &&
             !follow_clock(&out->clock, frame->time_s, frame->clock))
        return out_of_memory();
    TRY(end_gap(out, frame->time_s));
    TRY(out->camera->is_live && out->camera->folder ? follow_day(out, frame) : DONE);
    out->summary.frames++;
    out->summary.last.time_s = frame->time_s;
    *(frame->picture->hw_frames_ctx ? &out->summary.used_gpu_decoder : &out->summary.used_cpu_decoder) = true;
    return DONE;
}

static outcome send_event(recorder *out, const tripod_event *event) {
    const camera_settings *settings = out->camera->settings;
    const double clip_start_s = fmax(event->start_s - settings->time_before_event, out->before.time_s),
                 clip_end_s = fmin(event->end_s + settings->watcher.time_post_event,
                                   out->summary.last.time_s + 1 / out->camera->rate);
    out->summary.last.event = event->number;
    TRY(announce_ended(&out->starts, event));
    return send_record(out, (record){EVENT_RECORD, .event = {*event, clip_start_s, clip_end_s, .clip.text = ""}});
}

static outcome send_analysis(recorder *out, input_frame *frame, const tripod_watch_result *found) {
    TRY(frame->packets.count ? send_record(out, (record){PACKETS_RECORD, .packets = &frame->packets}) : DONE);
    TRY(send_record(out, (record){PICTURE_RECORD, .frame = {frame, found}}));
    if (found->sighting_count)
        TRY(send_record(out, (record){SIGHTINGS_RECORD, .sightings = {found->sightings, found->sighting_count}}));
    for (size_t i = 0; i < found->tracked_count; i++) {
        tripod_tracked_frame tracked = found->tracked[i];
        TRY(renumber_tracked(&tracked, out->before, &out->analysis) ? study_frame(&out->counting, &tracked)
                                                                    : out_of_memory());
    }
    TRY(frame->picture ? DONE : flush_study(&out->counting));
    TRY(found->ended ? send_event(out, found->ended) : DONE);
    TRY(announce_ongoing(&out->starts, frame, found));
    if (!frame->picture && *frame->gap_cause)
        TRY(send_record(out, (record){GAP_START_RECORD, .gap = {out->summary.last.time_s, NAN, frame->gap_cause}}));
    return send_record(out, (record){FRAME_RECORD, .frame = {frame, found}});
}

outcome record_leap(recorder *out, input_frame *key) {
    folder_summary *summary = &out->summary;
    const double leap_s = key->time_s - summary->last.time_s;
    if (!out->skip.first_frame)
        out->skip = (skip_record){summary->last.time_s, .first_frame = summary->last.frame + 1};
    out->skip.end_s = key->time_s;
    out->skip.last_frame = summary->last.frame += key->skipped + 1;
    summary->frames += key->skipped;
    summary->skipped_frames += key->skipped;
    summary->skipped_s += leap_s;
    summary->longest_leap_s = fmax(summary->longest_leap_s, leap_s);
    TRY(count_frame(out, key));
    return leave_frames_out(&out->analysis, key->skipped + 1) ? send_analysis(out, key, &out->analysis.result)
                                                              : out_of_memory();
}

outcome record_frame(recorder *out, input_frame *frame, const tripod_watch_result *result) {
    TRY(out->has_started ? DONE : start_recording(out, frame));
    TRY(out->skip.first_frame ? send_record(out, (record){SKIP_RECORD, .skip = out->skip}) : DONE);
    out->skip.first_frame = 0;
    out->summary.at_rest_s += result->is_at_rest && frame->can_skim ? frame->time_s - out->summary.last.time_s : 0;
    TRY(frame->picture ? count_frame(out, frame) : DONE);
    if (!renumber(result, out->before, &out->analysis))
        return out_of_memory();
    out->summary.dropped += frame->dropped;
    out->summary.last.frame = out->analysis.result.frame;
    out->summary.last.track = out->analysis.result.track_count;
    TRY(send_analysis(out, frame, &out->analysis.result));
    if (!frame->picture && *frame->gap_cause)
        av_strlcpy(out->gap_cause, frame->gap_cause, sizeof out->gap_cause);
    const double now = seconds_now();
    if (!out->camera->is_live || (frame->picture && now < out->summary_due_s))
        return DONE;
    TRY(send_overview(out, false, now >= out->report_due_s));
    check_for_recovery(&out->errors, out->summary.folder.text, out->camera->warnings);
    return DONE;
}

outcome close_recorder(recorder *out, tripod_exit_code so_far) {
    const bool was_open = out->is_open;
    out->is_ending = true;
    outcome result = was_open ? end_gap(out, clock_now() - out->clock.origin) : DONE;
    result = worse(result, close_folder(out, so_far == TRIPOD_DONE && result == DONE));
    result = worse(result, destroy_outputs(out->files));
    out->files = NULL;
    if (was_open && worse_code(so_far, code_of(result)) != TRIPOD_FAILED)
        result = worse(result, send_record(out, (record){FINISHED_RECORD, .summary = &out->summary}));
    result = worse(result, destroy_outputs(out->alerts));
    close_event_starts(&out->starts);
    close_study(&out->counting);
    clear_totals(&out->summary.sums);
    free_clock_changes(&out->clock);
    free_renumbered(&out->analysis);
    return result;
}
