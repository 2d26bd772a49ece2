/* Records: all that a run tells its outputs. Their numbers and times are final, also in a resumed run. */
#ifndef OUTPUT_RECORD_H
#define OUTPUT_RECORD_H

#include "base/clock.h"
#include "detectors/labels.h"
#include "output/clock_changes.h"
#include "settings/ground.h"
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
    ground_plane ground;
    const json_t *recounted; /* The summary of the results that are counted again, or NULL. */
    double first_frame_s;    /* When that came, by seconds_now. */
} camera_info;

/* A frame brings those up to FRAME_RECORD, in this order. Each frame that it settles brings TRACKED_RECORD and the
 * three after it. */
typedef enum record_type {
    SKIP_RECORD,      /* Frames are analysed again, after some that were skimmed. */
    GAP_RECORD,       /* The camera is back. */
    PAUSE_RECORD,     /* The same for a leap in the times of the frames, which ends no track. */
    PACKETS_RECORD,   /* The coded video up to this frame. */
    PICTURE_RECORD,   /* The frame, as in the FRAME_RECORD that follows its findings. */
    SIGHTINGS_RECORD, /* Where the tracks are. */
    TRACKED_RECORD,   /* What the counter was given. */
    CROSSING_RECORD,
    VISIT_RECORD,
    TRACK_RECORD, /* All is known of a track that has ended. */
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

typedef struct track_record {
    int64_t track;
    const char *class_name;
    double first_s, last_s, distance_m; /* The last may be NaN. */
    int from, to;                       /* The first line that it crossed, or -1, and the last. */
    double from_s, to_s;
    bool has_two_lines;
} track_record;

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
    const char *class_name; /* Of a crossing or a visit. */
    double speed_m_s;       /* Of a crossing, or NaN. */
    union {
        gap_record gap;
        skip_record skip;
        packet_list *packets; /* An output may take them over. */
        struct {
            const tripod_sighting *items;
            size_t count;
        } sightings;
        struct {
            const tripod_tracked_frame *frame; /* NULL where all tracks end. */
            const tripod_count_result *counts;
        } tracked;
        track_record track;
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

#endif
