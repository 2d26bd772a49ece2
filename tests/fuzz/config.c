/* The config file, and through it the reader of every option of `watch`. */
#include "watch/config.h"

#include "input.h"

static void try_camera(config *from, const char *camera) {
    watch_settings settings;
    json_t *inputs;
    watch_option_table(&settings);
    if (apply_config(from, camera, &settings) == DONE && check_settings(&settings) == DONE)
        json_decref(settings_as_json(&settings));
    if (camera)
        config_inputs(from, camera, &inputs);
    free_settings(&settings);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    config from;
    if (load_config(as_file(bytes, size), &from) == DONE) {
        const char *camera;
        json_t *unused;
        try_camera(&from, NULL);
        json_object_foreach(config_cameras(&from), camera, unused) { try_camera(&from, camera); }
    }
    free_config(&from);
    return 0;
}
