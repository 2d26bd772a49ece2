/* A run: the fleet on a thread of its own, and the queue through which its records reach the caller as JSON. The
 * public calls in tripod/engine.h work on it. The program makes its own, to fill the plan from a command line. */
#ifndef RUN_RUN_H
#define RUN_RUN_H

#include "base/text_queue.h"
#include "output/record.h"

struct tripod_run {
    /* These may be set until it starts. */
    run_plan plan;
    unsigned json_types;     /* Those to queue: a bit for each record_type. */
    record_handler observer; /* If there is one, it sees all the records. */
    stop_flag stop;

    text_queue lines;
    thread running;
    bool has_started;
    atomic_llong dropped; /* Records that found the queue full, and have not been reported. */
    double warning_due_s; /* When they may be. */

    pthread_mutex_t lock; /* For the worst failure so far. */
    tripod_exit_code code;
    tripod_message why;
};

/* With the default settings, and no records to queue. NULL if there is no memory. */
tripod_run *allocate_run(void);

/* Once the settings are complete. Adds the cameras, and checks what they would overwrite. */
outcome plan_run(tripod_run *run, const char *const *inputs, int count);

#endif
