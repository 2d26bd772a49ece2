#include "run/study.h"

#include "base/list.h"
#include "settings/counting.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double lingering_s = TRIPOD_CROSSING_DELAY_S + 1, poor_fit = 0.05;

outcome open_study(study *self) {
    const camera_settings *settings = self->camera->settings;
    tripod_counter_params params;
    tripod_counter_defaults(&params, sizeof params);
    if (!(params.lines = list_lines(&settings->lines)))
        return out_of_memory();
    params.width = self->camera->width;
    params.height = self->camera->height;
    params.line_count = settings->lines.count;
    params.line_names = (const char *const *)settings->lines.names;
    params.zones = settings->zones.polygons;
    params.zone_count = settings->zones.count;
    params.zone_names = (const char *const *)settings->zones.names;
    params.anchor = settings->watcher.anchor;
    params.lost_time = INFINITY;
    const tripod_status status = tripod_counter_create(self->ctx, &params, &self->counter);
    free((void *)params.lines);
    return check_call_on(self->camera->input.text, self->ctx, status);
}

outcome restart_study(study *self) {
    tripod_counter_destroy(self->counter);
    self->counter = NULL;
    self->has_started = false;
    return open_study(self);
}

void warn_of_shapes(const camera_info *camera) {
    const shape_list *lines = &camera->settings->lines;
    for (size_t i = 0; i < lines->count; i++) {
        const double *xy = lines->polygons[i].xy;
        if (fmin(fmin(xy[0], xy[1]), fmin(xy[2], xy[3])) < 0 || fmax(xy[0], xy[2]) > camera->width ||
            fmax(xy[1], xy[3]) > camera->height)
            send_warning(camera->warnings, "%s: the line '%s' ends outside the %dx%d picture", camera->input.text,
                         lines->names[i], camera->width, camera->height);
    }
    if (camera->ground.error_m > poor_fit * camera->ground.extent_m)
        send_warning(camera->warnings, "%s: the points of --ground miss their plane by %.2f m, so one may be wrong",
                     camera->input.text, camera->ground.error_m);
}

void close_study(study *self) {
    for (int i = 0; i < self->track_count; i++)
        free_path(&self->tracks[i].path);
    av_free(self->tracks);
    av_free(self->waiting);
    tripod_counter_destroy(self->counter);
}

/* The newest are the likeliest. */
static studied_track *find_track(const study *self, int64_t track) {
    for (int i = self->track_count; i-- > 0;)
        if (self->tracks[i].facts.track == track)
            return &self->tracks[i];
    return NULL;
}

static outcome add_sighting(study *self, const tripod_sighting *seen, int class_index) {
    studied_track *track = find_track(self, seen->track);
    if (!track) {
        const studied_track added = {{seen->track, .first_s = seen->time_s, .from = -1}, .ended_s = INFINITY};
        track = APPEND(self->tracks, self->track_count, added);
    }
    if (!track)
        return out_of_memory();
    track->facts.last_s = seen->time_s;
    track->facts.class_name = class_name(self->camera, class_index);
    const ground_plane *ground = &self->camera->ground;
    const tripod_detection box = seen->box;
    const double down = self->camera->settings->watcher.anchor == TRIPOD_ANCHOR_FEET ? 1 : 0.5;
    const anchor_place at = {box.left + box.width / 2.0, box.top + down * box.height,
                             sqrt((double)box.width * box.height)};
    return !ground->points || add_to_path(&track->path, ground, at, seen->time_s) ? DONE : out_of_memory();
}

static outcome send_crossing(study *self, record next) {
    const tripod_crossing *crossing = &next.crossing;
    studied_track *track = find_track(self, crossing->track);
    next.speed_m_s = track ? speed_at(&track->path, crossing->time_s) : NAN;
    if (track) {
        track_record *facts = &track->facts;
        facts->from_s = facts->from < 0 ? crossing->time_s : facts->from_s;
        facts->from = facts->from < 0 ? crossing->line : facts->from;
        facts->to = crossing->line;
        facts->to_s = crossing->time_s;
        facts->has_two_lines |= facts->to != facts->from;
    }
    return self->send(self->user, next);
}

static outcome send_crossings(study *self, const tripod_count_result *counts, double now_s) {
    for (size_t i = 0; i < counts->crossing_count; i++) {
        const record added = {CROSSING_RECORD, .class_name = class_name(self->camera, counts->crossing_classes[i]),
                              .crossing = counts->crossings[i]};
        if (!APPEND(self->waiting, self->waiting_count, added))
            return out_of_memory();
    }
    outcome result = DONE;
    int sent = 0;
    while (result == DONE && sent < self->waiting_count &&
           (!self->camera->ground.points || now_s >= self->waiting[sent].crossing.time_s + speed_reach_s))
        result = send_crossing(self, self->waiting[sent++]);
    self->waiting_count -= sent;
    if (sent)
        memmove(self->waiting, self->waiting + sent, self->waiting_count * sizeof *self->waiting);
    return result;
}

static outcome send_ended_tracks(study *self, double now_s) {
    outcome result = DONE;
    int kept = 0;
    for (int i = 0; i < self->track_count; i++) {
        studied_track *track = &self->tracks[i];
        if (now_s < track->ended_s + lingering_s) {
            if (kept++ < i)
                self->tracks[kept - 1] = *track;
            continue;
        }
        track->facts.distance_m = whole_distance(&track->path, &self->camera->ground);
        result = result == DONE ? self->send(self->user, (record){TRACK_RECORD, .track = track->facts}) : result;
        free_path(&track->path);
    }
    self->track_count = kept;
    return result;
}

/* `frame` is NULL at a flush. */
static outcome send_counts(study *self, const tripod_tracked_frame *frame, const tripod_count_result *counts) {
    const double now_s = frame ? frame->time_s : INFINITY;
    TRY(self->send(self->user, (record){TRACKED_RECORD, .tracked = {frame, counts}}));
    TRY(send_crossings(self, counts, now_s));
    for (size_t i = 0; i < counts->visit_count; i++)
        TRY(self->send(self->user,
                       (record){VISIT_RECORD, .class_name = class_name(self->camera, counts->visit_classes[i]),
                                .visit = counts->visits[i]}));
    return send_ended_tracks(self, now_s);
}

outcome study_frame(study *self, const tripod_tracked_frame *frame) {
    if (is_idle(self) && !frame->sighting_count)
        return DONE;
    self->has_started = true;
    const tripod_count_result *counts;
    TRY(check_call(self->ctx, tripod_counter_push(self->counter, frame, &counts)));
    for (size_t i = 0; i < frame->sighting_count; i++)
        TRY(add_sighting(self, &frame->sightings[i], frame->classes ? frame->classes[i] : TRIPOD_NO_CLASS));
    for (size_t i = 0; i < frame->ended_count; i++) {
        studied_track *track = find_track(self, frame->ended[i]);
        if (track)
            track->ended_s = frame->time_s;
    }
    return send_counts(self, frame, counts);
}

outcome flush_study(study *self) {
    const tripod_count_result *counts;
    TRY(check_call(self->ctx, tripod_counter_flush(self->counter, &counts)));
    return send_counts(self, NULL, counts);
}
