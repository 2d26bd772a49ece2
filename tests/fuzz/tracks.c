/* Stored tracks, as far as the totals that `recount` makes of them. */
#include "input.h"
#include "output/track_store.h"
#include "run/stored_tracks.h"

#include <math.h>

static char folder[] = "/tmp/tripod-fuzz-XXXXXX";

static void remove_folder(void) {
    unlink(join_path(folder, TRACK_STORE).text);
    rmdir(folder);
}

typedef struct counted {
    camera_info camera;
    clock_changes clock;
    totals sums;
} counted;

static outcome add_record(void *arg, record next) {
    counted *self = arg;
    next.camera = &self->camera;
    next.clock = &self->clock;
    return add_to_totals(&self->sums, &next) ? DONE : out_of_memory();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    const char *name = as_file(bytes, size);
    static tripod_context *ctx;
    if (!ctx && (!mkdtemp(folder) || atexit(remove_folder) || symlink(name, join_path(folder, TRACK_STORE).text) ||
                 tripod_context_create(NULL, &ctx, NULL)))
        abort();
    camera_settings settings = default_camera_settings();
    settings.lines = (shape_list){&(tripod_polygon){(double[]){80, 120, 80, 0}, 2}, (char *[]){"a"}, 1};
    settings.zones = (shape_list){&(tripod_polygon){(double[]){0, 0, 160, 120, 0, 120}, 3}, (char *[]){"a"}, 1};
    static counted run;
    study counting = {&run.camera, ctx, add_record, .user = &run};
    track_replay tracks = {&counting, &run.camera, &run.clock, .stop = &(stop_flag){0}};
    run.clock = (clock_changes){.origin = NAN};
    run.camera = (camera_info){.settings = &settings,
                               .classes = &tracks.classes,
                               .unnamed_class = tracks.unnamed_class.text,
                               .width = 160,
                               .height = 120,
                               .rate = 10,
                               .ground = {{{0.1, 0, 0}, {0, 0.1, 0}, {0, 0.01, 0.4}}, .points = 4}};
    if (open_study(&counting) != DONE)
        abort();
    free_outcome(replay_stored_tracks(&tracks, folder), NULL);
    free_outcome(flush_study(&counting), NULL);
    speeds_of_line(&run.sums, 0);
    close_study(&counting);
    free_track_replay(&tracks);
    clear_totals(&run.sums);
    free_clock_changes(&run.clock);
    return 0;
}
