/* The types of records, and the names of those that users can choose. */
#ifndef SETTINGS_RECORD_TYPES_H
#define SETTINGS_RECORD_TYPES_H

#include "settings/option.h"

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
    EVENT_RECORD, /* An event has ended. One that is short has its EVENT_START_RECORD just before. */
    EVENT_START_RECORD,
    GAP_START_RECORD,
    FRAME_RECORD, /* One without a picture is the start of a gap, or the end of the input. A glimpse has no findings. */
    REPORT_RECORD, /* It is time for the report. A SUMMARY_RECORD follows. */
    SUMMARY_RECORD,
    FINISHED_RECORD, /* The camera's results are closed. It has the last summary. */
    MESSAGE_RECORD,  /* A warning or a failure. It goes to the caller alone. */
} record_type;

/* Sets of types, with a bit for each. */
enum {
    USUAL_TYPES = 1 << EVENT_RECORD | 1 << CROSSING_RECORD | 1 << VISIT_RECORD | 1 << GAP_RECORD,
    RESULT_TYPES = USUAL_TYPES | 1 << EVENT_START_RECORD | 1 << GAP_START_RECORD | 1 << TRACK_RECORD,
};

/* For RESULT_TYPES and MESSAGE_RECORD. */
extern const char *const record_names[MESSAGE_RECORD + 1];

extern const option_type records_option; /* unsigned: a set of RESULT_TYPES */

#endif
