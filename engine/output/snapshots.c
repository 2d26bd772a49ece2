/* Saves the picture of each event's start. */
#include "output/file_list.h"
#include "output/folder.h"
#include "output/outputs.h"
#include "output/results_folder.h"

#include <stdlib.h>

static outcome take_for_snapshots(void *state, record *next) {
    if (next->type != EVENT_START_RECORD || !next->start.jpeg)
        return DONE;
    results_folder *folder = next->camera->folder;
    const path wanted = join_path("snapshots", event_file(next->start.motion.number, "jpg").text);
    path name, *whole = state;
    TRY(claim_new_file(folder, name_in_day(folder->day.text, wanted.text).text, &name));
    const path file = join_path(next->camera->plan->folder, name.text);
    outcome result = write_whole_file(file.text, next->start.jpeg, next->start.jpeg_size);
    if (result == DONE)
        next->start.snapshot = realpath(file.text, whole->text);
    else
        discard_empty_file(folder, name.text);
    return result;
}

const output_type snapshots_output = {sizeof(path), .take = take_for_snapshots};
