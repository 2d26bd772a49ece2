#include "report/results.h"

#include <libavutil/avstring.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

/* How often a live camera's summary, and its report, are written anew. */
static const double summary_every_s = 5, report_every_s = 300;

static const char *const other_files[] = {"summary.json", "report.html",   "heatmap.png",
                                          "scene.jpg",    "annotated.mp4", "clips"};

outcome check_results_folder(const fleet *all, const camera *one, const char *folder) {
    common_options common = all->common;
    common.overwrite |= all->resumes;
    common.operands = (char **)one->inputs;
    common.operand_count = one->input_count;
    for (size_t i = 0; i < TABLES + COUNT(other_files); i++) {
        const char *name = i < TABLES ? table_names[i] : other_files[i - TABLES];
        const bool is_written = strcmp(name, "clips") == 0
                                    ? one->settings->clips
                                    : strcmp(name, "annotated.mp4") != 0 || one->settings->annotate;
        TRY(is_written ? check_output(&common, join_path(folder, name).text) : DONE);
    }
    return DONE;
}

static path folder_for(const watch_run *run, const input_frame *frame) {
    clock_text day = as_date(frame->clock);
    day.text[strcspn(day.text, "T")] = 0;
    return run->is_live ? join_path(run->camera->folder, day.text) : join_path("", run->camera->folder);
}

static outcome write_overview(results *out, bool complete, bool with_report) {
    json_t *summary = describe_results(out, complete);
    outcome result = summary ? DONE : OUT_OF_MEMORY();
    if (result == DONE && with_report) {
        result = write_heatmap(out->folder.text, out->run);
        result = result == DONE ? write_report(out, summary) : result;
        out->report_due_s = seconds_now() + report_every_s;
    }
    /* Last, so that it never vouches for a file that could not be written. */
    if (result != DONE)
        json_object_set_new(summary, "complete", json_false());
    result = worse(result, summary ? write_summary(out->folder.text, summary) : DONE);
    out->summary_due_s = seconds_now() + summary_every_s;
    json_decref(summary);
    return result;
}

static outcome open_folder_for(results *out, const input_frame *frame) {
    watch_run *run = out->run;
    const bool appends = run->is_live && run->fleet->resumes;
    out->folder = folder_for(run, frame);
    const char *folder = out->folder.text;
    TRY(run->is_live ? check_results_folder(run->fleet, run->camera, folder) : DONE);
    TRY(make_folder(folder));
    json_t *earlier = appends ? read_summary(folder) : NULL;
    const json_t *start = json_object_get(earlier, "start_s");
    out->frames = json_integer_value(json_object_get(earlier, "frames"));
    out->dropped = json_integer_value(json_object_get(earlier, "dropped_frames"));
    out->first_s = start ? json_number_value(start) - run->before.time_s : frame->time_s;
    json_decref(earlier);
    /* An earlier run's overview must not vouch for this one's files. */
    if (!appends) {
        unlink(join_path(folder, "summary.json").text);
        unlink(join_path(folder, "report.html").text);
        remove_event_files(join_path(folder, "thumbnails").text, 0);
    }
    TRY(open_tables(&out->tables, run, folder, appends));
    TRY(run->settings->annotate ? open_annotation(&out->video, folder, run) : DONE);
    out->is_open = true;
    out->report_due_s = seconds_now() + 2 * summary_every_s;
    return write_overview(out, false, false);
}

static outcome close_folder(results *out, bool complete) {
    outcome result = worse(close_annotation(&out->video), close_tables(&out->tables));
    if (out->is_open)
        result = worse(result, write_overview(out, complete && result == DONE, true));
    out->is_open = false;
    return result;
}

outcome open_results(results *out, watch_run *run, const input_frame *first) {
    const double recorded_at = run->settings->recorded_at;
    double stopped_s = NAN;
    out->run = run;
    out->last.time_s = first->time_s;
    run->width = first->picture->width;
    run->height = first->picture->height;
    run->before.frame = first->number - 1;
    run->clock_origin = run->is_live || isnan(recorded_at) ? first->clock - first->time_s : recorded_at;
    if (run->is_live && run->fleet->resumes)
        resume_numbering(out, first, &stopped_s);
    TRY(open_folder_for(out, first));
    TRY(run->settings->clips ? open_clips(&out->clips, run, first) : DONE);
    if (!isnan(stopped_s))
        return add_gap(&out->tables, stopped_s - run->before.time_s, first->time_s, "tripod was not running");
    return first->waited_s > 0 ? add_gap(&out->tables, first->time_s - first->waited_s, first->time_s, first->gap_cause)
                               : DONE;
}

static outcome end_gap(results *out, double end_s) {
    const outcome result = *out->gap_cause ? add_gap(&out->tables, out->last.time_s, end_s, out->gap_cause) : DONE;
    *out->gap_cause = 0;
    return result;
}

static outcome count_frame(results *out, const input_frame *frame) {
    watch_run *run = out->run;
    if (run->is_live)
        run->clock_origin = frame->clock - frame->time_s - run->before.time_s;
    TRY(end_gap(out, frame->time_s));
    /* A clock that is set back must not lead into a finished day. */
    if (run->is_live && strcmp(folder_for(run, frame).text, out->folder.text) > 0) {
        TRY(close_folder(out, true));
        TRY(library(run->ctx, tripod_watcher_clear_heat(run->watcher)));
        TRY(open_folder_for(out, frame));
    }
    out->frames++;
    out->last.time_s = frame->time_s;
    *(frame->picture->hw_frames_ctx ? &run->used_gpu_decoder : &run->used_cpu_decoder) = true;
    return DONE;
}

static outcome end_event(results *out, const tripod_event *event) {
    const watch_run *run = out->run;
    const double clip_end_s =
        fmin(event->end_s + run->settings->watcher.time_post_event, out->last.time_s + 1 / run->rate);
    path clip = {{0}};
    const outcome result =
        run->settings->clips ? end_clip(&out->clips, event, fmin(clip_end_s, out->last.time_s), &clip) : DONE;
    TRY(worse(result, add_event(&out->tables, *event, clip_end_s, clip.text)));
    out->last.event = event->number;
    return write_thumbnail(&out->thumbnails, out->folder.text, run, event);
}

outcome write_results(results *out, input_frame *frame, const tripod_watch_result *result) {
    const watch_run *run = out->run;
    TRY(frame->picture ? count_frame(out, frame) : DONE);
    out->dropped += frame->dropped;
    out->last.frame = result->frame;
    out->last.track = result->track_count;
    TRY(add_tracking(&out->tables, result));
    TRY(run->settings->clips ? hold_packets(&out->clips, frame) : DONE);
    TRY(result->ended ? end_event(out, result->ended) : DONE);
    TRY(run->settings->clips && frame->picture ? follow_event(&out->clips, result->ongoing, frame->time_s) : DONE);
    TRY(consider_thumbnail(&out->thumbnails, frame->picture, result));
    TRY(run->settings->annotate ? annotate(&out->video, frame, result) : DONE);
    if (!frame->picture && *frame->gap_cause) {
        av_strlcpy(out->gap_cause, frame->gap_cause, sizeof out->gap_cause);
        free_packets(&out->clips.held);
    }
    const double now = seconds_now();
    if (!run->is_live || (frame->picture && now < out->summary_due_s))
        return DONE;
    return write_overview(out, false, now >= out->report_due_s);
}

outcome close_results(results *out, outcome so_far) {
    const watch_run *run = out->run;
    if (!run)
        return DONE;
    const bool was_open = out->is_open;
    outcome result = was_open ? end_gap(out, clock_now() - run->clock_origin - run->before.time_s) : DONE;
    result = worse(result, close_clips(&out->clips));
    result = worse(result, close_folder(out, so_far == DONE && result == DONE));
    release_thumbnails(&out->thumbnails);
    release_annotation(&out->video);
    if (was_open && worse(so_far, result) != FAILED)
        show_results(out);
    return result;
}
