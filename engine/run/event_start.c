#include "run/event_start.h"

#include "media/writer.h"
#include "output/marked_picture.h"

#include <libavcodec/avcodec.h>
#include <libavutil/common.h>
#include <math.h>

enum { LONGER_SIDE = 1280, MOST_BOXES = 32 };
static const double longest_wait_s = 1, growth_pause_s = 0.25, least_growth = 1.03, edge_share = 0.006;

typedef struct announcer {
    int64_t announced, awaited; /* Numbers of events. */
    double awaited_s, grown_s, reach;
    AVFrame *picture; /* The last with an object in it. */
    tripod_detection boxes[MOST_BOXES];
    int32_t classes[MOST_BOXES];
    size_t box_count;
    converter scaler;
} announcer;

static bool wants_snapshots(const camera_info *camera) {
    const alert_settings *alerts = &camera->settings->alerts;
    return alerts->broker ||
           (camera->folder && (alerts->command || camera->run->settings.records >> EVENT_START_RECORD & 1));
}

static outcome hold(announcer *self, const camera_info *camera, const AVFrame *picture, tripod_found present) {
    self->box_count = FFMIN(present.count, MOST_BOXES);
    for (size_t i = 0; i < self->box_count; i++) {
        self->boxes[i] = present.boxes[i];
        self->classes[i] = present.classes[i];
    }
    if (!wants_snapshots(camera))
        return DONE;
    av_frame_free(&self->picture);
    return (self->picture = av_frame_clone(picture)) ? DONE : out_of_memory();
}

/* How far the boxes stick into the picture from its edges. It is 0 if one of them is clear of all four. */
static double reach_from_edges(const camera_info *camera, tripod_found present) {
    const double margin = edge_share * FFMIN(camera->width, camera->height);
    double reach = 0;
    for (size_t i = 0; i < present.count; i++) {
        const tripod_detection *box = &present.boxes[i];
        const bool cuts_width = box->left < margin || box->left + box->width > camera->width - margin,
                   cuts_height = box->top < margin || box->top + box->height > camera->height - margin;
        if (!cuts_width && !cuts_height)
            return 0;
        reach += (cuts_width ? box->width : 0) + (cuts_height ? box->height : 0);
    }
    return reach;
}

static bool is_coming_in(announcer *self, int64_t event, double reach, double time_s) {
    if (self->awaited != event) {
        self->awaited = event;
        self->awaited_s = time_s;
        self->reach = 0;
    }
    if (reach > least_growth * self->reach) {
        self->reach = reach;
        self->grown_s = time_s;
    }
    return reach > 0 && time_s < fmin(self->grown_s + growth_pause_s, self->awaited_s + longest_wait_s) - 1e-6;
}

static outcome make_snapshot(announcer *self, const camera_info *camera, tripod_found objects, AVPacket *jpeg) {
    tripod_image marked;
    TRY(mark_picture(&self->scaler, camera, LONGER_SIDE, objects, self->picture, &marked));
    return encode_jpeg(&marked, jpeg);
}

/* The news goes out even if its picture cannot. */
static outcome announce(event_starts *starts, const tripod_event *event) {
    announcer *self = starts->state;
    const tripod_found objects = {self->boxes, self->classes, self->box_count};
    AVPacket *jpeg = av_packet_alloc();
    if (!jpeg)
        return out_of_memory();
    tripod_message why;
    if (self->picture && free_outcome(make_snapshot(self, starts->camera, objects, jpeg), &why) != TRIPOD_DONE)
        send_warning(starts->camera->warnings, "%s: an event has no snapshot: %s", starts->camera->input.text,
                     why.text);
    av_frame_free(&self->picture);
    self->announced = event->number;
    self->box_count = 0;
    const event_start_record start = {*event, objects, .jpeg = jpeg->data, .jpeg_size = jpeg->size};
    outcome result = starts->send(starts->user, (record){EVENT_START_RECORD, .start = start});
    av_packet_free(&jpeg);
    return result;
}

outcome announce_ended(event_starts *starts, const tripod_event *ended) {
    return starts->state->announced == ended->number ? DONE : announce(starts, ended);
}

outcome announce_ongoing(event_starts *starts, const input_frame *frame, const tripod_watch_result *found) {
    announcer *self = starts->state = starts->state ? starts->state : av_mallocz(sizeof *self);
    if (!self)
        return out_of_memory();
    const tripod_event *event = found->ongoing;
    if (!frame->picture || (event && event->number == self->announced))
        return DONE;
    TRY(found->present.count || (event && !self->box_count) ? hold(self, starts->camera, frame->picture, found->present)
                                                            : DONE);
    return !event || is_coming_in(self, event->number, reach_from_edges(starts->camera, found->present), frame->time_s)
               ? DONE
               : announce(starts, event);
}

void close_event_starts(event_starts *starts) {
    if (!starts->state)
        return;
    av_frame_free(&starts->state->picture);
    close_converter(&starts->state->scaler);
    av_freep(&starts->state);
}
