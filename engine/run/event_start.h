/* Decides when an event is announced, and makes its snapshot. Whoever walks into the picture opens an event with an arm
 * or a foot, so the announcement waits a moment for the rest. */
#ifndef RUN_EVENT_START_H
#define RUN_EVENT_START_H

#include "output/record.h"

/* Starts with its first three. */
typedef struct event_starts {
    const camera_info *camera;
    outcome (*send)(void *user, record next);
    void *user;
    struct announcer *state;
} event_starts;

/* Announces an event that has ended, unless that was done. */
outcome announce_ended(event_starts *starts, const tripod_event *ended);
/* For each frame, after that. */
outcome announce_ongoing(event_starts *starts, const input_frame *frame, const tripod_watch_result *found);
void close_event_starts(event_starts *starts);

#endif
