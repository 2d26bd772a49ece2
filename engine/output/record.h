/* Records: all that a run tells its outputs. Their numbers and times are final, also in a resumed run. */
#ifndef OUTPUT_RECORD_H
#define OUTPUT_RECORD_H

#include "base/clock.h"
#include "detectors/labels.h"
#include "output/clock_changes.h"
#include "settings/ground.h"
#include "settings/plan.h"

typedef enum loss { LOST_WRITES, LOST_CLIPS, LOST_RECORDS, LOST_COMMANDS, LOST_MESSAGES, LOSSES } loss;

/* How a camera's outputs are doing. Any thread may use it. */
typedef struct output_health {
    atomic_llong lost[LOSSES];
    atomic_bool has_broker;
} output_health;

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
    output_health *health;     /* NULL in a recount. */
    const labels *classes;     /* The names of the watcher's. */
    const char *unnamed_class; /* For a track that has none. It is empty where nothing is known. */
    int width, height;
    double rate, pixel_aspect;
    ground_plane ground;
    const json_t *recounted; /* The summary of the results that are counted again, or NULL. */
    double first_frame_s;    /* When that came, by seconds_now. */
} camera_info;

typedef struct event_start_record {
    tripod_event motion;
    tripod_found objects;
    const uint8_t *jpeg; /* NULL if nobody wants it, or it could not be made. */
    size_t jpeg_size;
    const char *snapshot; /* Its whole path, or NULL. The output of snapshots fills it in for those after it. */
} event_start_record;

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
    const struct totals *sums; /* Of the folder in hand, with this record. */
    const char *class_name;    /* Of a crossing or a visit. */
    double speed_m_s;          /* Of a crossing, or NaN. */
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
        event_start_record start;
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

static inline void count_loss(const camera_info *camera, loss kind) {
    if (camera->health)
        camera->health->lost[kind]++;
}

static inline const char *class_name(const camera_info *camera, int index) {
    return index == TRIPOD_NO_CLASS ? camera->unnamed_class : camera->classes->names[index];
}

#endif
