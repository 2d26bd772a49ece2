/* Records: all that a run tells its outputs. Their numbers and times are final, also in a resumed run. */
#ifndef OUTPUT_RECORD_H
#define OUTPUT_RECORD_H

#include "base/clock.h"
#include "detectors/labels.h"
#include "output/clock_changes.h"
#include "settings/plan.h"

/* What is known of a camera from its first frame on. Only `plan` is there before that. */
typedef struct camera_info {
    const camera_plan *plan;
    const run_plan *run;
    const camera_settings *settings; /* The plan's, with the defaults for its kind of input. */
    const tripod_device_info *device;
    path input; /* Without its secrets. */
    bool is_live;
    struct results_folder *folder; /* NULL if nothing is written. */
    warning_handler warnings;
    const labels *classes;     /* The names of the watcher's. */
    const char *unnamed_class; /* For a track that has none. It is empty where nothing is known. */
    int width, height;
    double rate, pixel_aspect;
    double first_frame_s; /* When that came, by seconds_now. */
} camera_info;

/* A frame brings the first eight, in this order. */
typedef enum record_type {
    GAP_RECORD,       /* The camera is back. */
    SKIP_RECORD,      /* Frames are analysed again, after some that were skimmed. */
    PACKETS_RECORD,   /* The coded video up to this frame. */
    SIGHTINGS_RECORD, /* Where the tracks are. */
    CROSSING_RECORD,
    VISIT_RECORD,
    EVENT_RECORD, /* An event has ended. */
    FRAME_RECORD, /* One without a picture is the start of a gap, or the end of the input. A glimpse has no findings. */
    REPORT_RECORD, /* It is time for the report. A SUMMARY_RECORD follows. */
    SUMMARY_RECORD,
    FINISHED_RECORD, /* The camera's results are closed. It has the last summary. */
    MESSAGE_RECORD,  /* A warning or a failure. It goes to the caller alone. */
} record_type;

typedef struct event_record {
    tripod_event motion;
    double clip_start_s, clip_end_s;
    short_text clip; /* From the tables' folder, or empty. The output of clips fills it in for those after it. */
} event_record;

typedef struct gap_record {
    double start_s, end_s;
    const char *cause;
} gap_record;

/* From the last frame that was analysed to the last key frame that showed nothing new. */
typedef struct skip_record {
    double start_s, end_s;
    int64_t first_frame, last_frame; /* Of those that were not analysed. */
} skip_record;

/* It and all that it points to last only for the call that gets it. */
typedef struct record {
    record_type type;
    const camera_info *camera; /* NULL for a message about the whole run. */
    double time_s;             /* Of the latest frame. */
    const clock_changes *clock;
    int class_index; /* Of a crossing or a visit. */
    union {
        gap_record gap;
        skip_record skip;
        packet_list *packets; /* An output may take them over. */
        struct {
            const tripod_sighting *items;
            size_t count;
        } sightings;
        tripod_crossing crossing;
        tripod_visit visit;
        event_record event;
        struct {
            const input_frame *input;
            const tripod_watch_result *analysis;
        } frame;
        struct {
            const struct folder_summary *summary;
            tripod_image heat, scene; /* Only in a REPORT_RECORD. */
        };
        struct {
            tripod_exit_code code; /* TRIPOD_DONE for a warning. */
            const char *text;
        } message;
    };
} record;

/* Takes records on the thread that makes them. */
typedef struct record_handler {
    void (*take)(void *user, const record *next);
    void *user;
} record_handler;

static inline const char *class_name(const camera_info *camera, int index) {
    return index == TRIPOD_NO_CLASS ? camera->unnamed_class : camera->classes->names[index];
}

static inline const char *direction_name(tripod_direction direction) {
    return direction == TRIPOD_TO_LEFT ? "left" : "right";
}

#endif
