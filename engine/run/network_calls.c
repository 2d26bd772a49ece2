/* The public calls of a neural detector. */
#include "base/thread.h"
#include "detectors/network.h"
#include "settings/common.h"
#include "settings/config.h"

#include <stdlib.h>

struct tripod_network {
    model_store models;
    network net;
    tripod_network_info info;
};

static outcome open_with(tripod_network *own, config *from, object_settings *objects) {
    common_options common = {0};
    int threads;
    const option_table for_objects = object_option_table(objects), shared = common_option_table(&common);
    TRY(apply_config(from, NULL, (const option *[]){for_objects.entries, NULL},
                     (const option *[]){shared.entries, NULL}));
    TRY(count_threads(&common, &threads));
    TRY(open_network(&own->models, objects, common.device, threads, &own->net));
    own->info = (tripod_network_info){own->net.width, own->net.height, (const char *const *)own->net.classes.names,
                                      (size_t)own->net.classes.count};
    return DONE;
}

static outcome open_handle(tripod_network *own, const char *config_text) {
    config from;
    object_settings objects = {0};
    own->models = (model_store){.lock = PTHREAD_MUTEX_INITIALIZER};
    outcome result = parse_config(config_text, &from);
    result = result == DONE ? open_with(own, &from, &objects) : result;
    free_shapes(&objects.classes);
    free_config(&from);
    return result;
}

tripod_exit_code tripod_network_create(const char *config_text, tripod_network **out, tripod_message *why) {
    tripod_network *own = calloc(1, sizeof *own);
    const locale_t callers = use_c_locale();
    const tripod_exit_code code = free_outcome(own ? open_handle(own, config_text) : out_of_memory(), why);
    uselocale(callers);
    if (code != TRIPOD_DONE)
        tripod_network_destroy(own);
    *out = code == TRIPOD_DONE ? own : NULL;
    return code;
}

const tripod_network_info *tripod_network_describe(const tripod_network *own) { return &own->info; }

int tripod_network_find(void *own, const tripod_image *picture, tripod_found *found) {
    return network_as_finder(&((tripod_network *)own)->net, picture, found);
}

const char *tripod_network_message(const tripod_network *own) { return own->net.failure ? own->net.failure->text : ""; }

void tripod_network_destroy(tripod_network *own) {
    if (!own)
        return;
    close_network(&own->net);
    free_model_store(&own->models);
    free(own);
}
