/* Uses of the whole API, which stop at the first failure and leave their handles for release_handles. */
#ifndef USES_H
#define USES_H

#include <tripod/tripod.h>

/* Starts zeroed, but for the context. */
typedef struct handles {
    tripod_context *ctx;
    tripod_image images[8];
    tripod_background *background;
    tripod_flatfield *fields[2];
    tripod_flow *flow;
    tripod_operator *join;
    tripod_detector *detector;
    tripod_trainer *trainer;
    tripod_watcher *watcher;
    tripod_counter *counter;
} handles;

typedef struct use {
    const char *name;
    tripod_status (*run)(handles *with);
} use;

/* Ends with one that has no name. */
extern const use uses[];
void release_handles(handles *with);

#endif
