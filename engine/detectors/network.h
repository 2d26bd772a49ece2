/* A neural detector, from a picture to the boxes of some of its classes. */
#ifndef DETECTORS_NETWORK_H
#define DETECTORS_NETWORK_H

#include "detectors/decoding.h"
#include "detectors/labels.h"
#include "settings/objects.h"

#include <pthread.h>

/* The models of a run, each of which is loaded once for all its cameras. Starts zeroed, but for its lock. */
typedef struct model_store {
    pthread_mutex_t lock;
    struct shared_model *first;
} model_store;

void free_model_store(model_store *store);

/* One thread's use of a model. Starts zeroed, and must be closed even after a failure. */
typedef struct network {
    struct shared_model *model;
    int width, height;
    class_choice wanted;
    labels classes; /* The names of those. */
    double least_score;
    float *input;
    tripod_context *scaling;
    tripod_image scaled;
    found_boxes found;
    outcome failure; /* Of the last call as a finder. Its caller takes that over. */
} network;

/* `device` is a name as --device takes it, or NULL. With no objects chosen, all classes are. */
outcome open_network(model_store *store, const object_settings *settings, const char *device, int threads,
                     network *out);
/* The picture is 8-bit BGR of any size, in host memory. The boxes last until the next call. */
outcome find_with_network(network *net, const tripod_image *picture, tripod_found *found);
/* The same, for a watcher. */
tripod_finder network_as_finder;
void close_network(network *net);

#endif
