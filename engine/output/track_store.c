#include "output/track_store.h"

#include "output/outputs.h"
#include "output/results_folder.h"

#include <math.h>
#include <string.h>

static const char *const file_names[] = {TRACK_STORE, NULL};
static const char header[] = TRACK_STORE_TITLE TRACK_STORE_FORMAT "        \n";
_Static_assert(sizeof header == sizeof(stored_row) + 1, "the header is one row");

typedef struct track_store {
    append_file file;
    double origin;
} track_store;

static void add_row(track_store *store, stored_row row) {
    av_bprint_append_data(&store->file.waiting, (const char *)&row, sizeof row);
}

static void add_name(track_store *store, int class_index, const char *name) {
    for (size_t at = 0; at <= strlen(name); at += STORED_NAME_BYTES) {
        stored_row row = {STORED_NAME, class_index, .name = ""};
        memcpy(row.name, name + at, strnlen(name + at, STORED_NAME_BYTES));
        add_row(store, row);
    }
}

static outcome open_store(void *state, const camera_info *camera) {
    track_store *store = state;
    store->origin = NAN;
    store->file.row_bytes = sizeof(stored_row);
    use_append_file(&store->file, join_path(camera->folder->current.text, TRACK_STORE).text, header);
    add_row(store, (stored_row){STORED_START, .name = ""});
    for (int i = TRIPOD_NO_CLASS; i < camera->classes->count; i++)
        add_name(store, i, class_name(camera, i));
    return flush_append_file(&store->file);
}

static void add_frame(track_store *store, const tripod_tracked_frame *frame) {
    int64_t number = -1;
    for (size_t i = 0; i < frame->sighting_count; i++) {
        const tripod_sighting *seen = &frame->sightings[i];
        if (seen->frame != number)
            add_row(store, (stored_row){STORED_TIME, .number = number = seen->frame, .seconds = {seen->time_s}});
        add_row(store,
                (stored_row){STORED_BOX, frame->classes ? frame->classes[i] : TRIPOD_NO_CLASS, .number = seen->track,
                             .box = {seen->box.left, seen->box.top, seen->box.width, seen->box.height}});
    }
    for (size_t i = 0; i < frame->ended_count; i++)
        add_row(store, (stored_row){STORED_END, .number = frame->ended[i]});
    add_row(store, (stored_row){STORED_FRAME, .number = frame->frame, .seconds = {frame->time_s}});
}

static outcome store_tracks(void *state, record *next) {
    track_store *store = state;
    if (next->type != TRACKED_RECORD && next->type != PAUSE_RECORD && next->type != FRAME_RECORD)
        return DONE;
    /* A live camera's clock is adjusted all the time, and matters only where there are tracks. */
    const double origin = next->clock->origin;
    if (!isnan(origin) && origin != store->origin && (!next->camera->is_live || next->type == TRACKED_RECORD))
        add_row(store, (stored_row){STORED_CLOCK, .seconds = {next->time_s, store->origin = origin}});
    if (next->type == PAUSE_RECORD)
        add_row(store, (stored_row){STORED_PAUSE, .seconds = {next->gap.start_s, next->gap.end_s}});
    else if (next->type == TRACKED_RECORD && next->tracked.frame)
        add_frame(store, next->tracked.frame);
    else if (next->type == TRACKED_RECORD)
        add_row(store, (stored_row){STORED_FLUSH, .name = ""});
    return store->file.waiting.len > store->file.kept ? flush_append_file(&store->file) : DONE;
}

static outcome close_store(void *state) { return close_append_file(&((track_store *)state)->file); }

static outcome release_store(void *state) {
    free_append_file(&((track_store *)state)->file);
    return DONE;
}

const output_type track_store_output = {sizeof(track_store),  file_names,           .open = open_store,
                                        .take = store_tracks, .close = close_store, .release = release_store};
