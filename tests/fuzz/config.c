/* The config file, and through it every option of `watch`. */
#include "settings/plan.h"

#include "input.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    /* That key would have it read any file of this machine. */
    if (memmem(bytes, size, "config", strlen("config")))
        return 0;
    run_plan plan;
    start_plan(&plan);
    outcome result = add_config_file(&plan, as_file(bytes, size));
    if (result == DONE)
        result = add_cameras(&plan, (const char *[]){"door.mp4"}, 1, (warning_handler){0});
    for (int i = 0; result == DONE && i < plan.camera_count; i++)
        json_decref(camera_settings_as_json(&plan.cameras[i].settings));
    free_outcome(result, NULL);
    free_plan(&plan);
    return 0;
}
