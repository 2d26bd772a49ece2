#include "output/outputs.h"

#include "output/folder.h"

#include <stdlib.h>

/* Clips come before the tables, which name them. The report shows the pictures, so it comes after those. */
static const output_type *const types[] = {
    &clips_output,  &csv_output,     &intervals_output,  &track_store_output, &crossing_pictures_output,
    &boxes_output,  &skipped_output, &thumbnails_output, &annotation_output,  &heatmap_output,
    &report_output, &summary_output, &snapshots_output,  &mqtt_output,        &commands_output};

struct outputs {
    struct output {
        const output_type *type;
        void *state;
    } items[COUNT(types)];
    int count;
};

static bool is_wanted(const output_type *type, const camera_settings *settings) {
    return !type->is_wanted || type->is_wanted(settings);
}

outcome create_outputs(const camera_info *camera, bool are_alerts, outputs **out) {
    outputs *all = *out = calloc(1, sizeof *all);
    if (!all)
        return out_of_memory();
    for (size_t i = 0; i < COUNT(types); i++) {
        if (types[i]->is_alert != are_alerts || !is_wanted(types[i], camera->settings) ||
            (camera->recounted && !types[i]->is_recounted))
            continue;
        void *state = types[i]->state_size ? calloc(1, types[i]->state_size) : NULL;
        if (types[i]->state_size && !state)
            return out_of_memory();
        all->items[all->count++] = (struct output){types[i], state};
    }
    return DONE;
}

outcome open_outputs(outputs *all, const camera_info *camera) {
    outcome result = DONE;
    for (int i = 0; all && i < all->count; i++)
        if (all->items[i].type->open)
            result = worse(result, all->items[i].type->open(all->items[i].state, camera));
    return result;
}

outcome write_record(outputs *all, record *next) {
    outcome result = DONE;
    for (int i = 0; all && i < all->count; i++)
        result = worse(result, all->items[i].type->take(all->items[i].state, next));
    return result;
}

outcome close_outputs(outputs *all) {
    outcome result = DONE;
    for (int i = 0; all && i < all->count; i++)
        if (all->items[i].type->close)
            result = worse(result, all->items[i].type->close(all->items[i].state));
    return result;
}

outcome destroy_outputs(outputs *all) {
    outcome result = DONE;
    for (int i = 0; all && i < all->count; i++) {
        if (all->items[i].type->release)
            result = worse(result, all->items[i].type->release(all->items[i].state));
        free(all->items[i].state);
    }
    free(all);
    return result;
}

const char *output_file(const camera_settings *settings, bool is_live, int index) {
    for (size_t i = 0; i < COUNT(types); i++)
        for (const char *const *file = types[i]->files; file && *file && is_wanted(types[i], settings); file++)
            if ((is_live || *file != table_names[GAPS]) && index-- == 0)
                return *file;
    return NULL;
}
