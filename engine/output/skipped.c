/* skipped.csv: the stretches of which --skim saw only the key frames. */
#include "base/append_file.h"
#include "output/folder.h"
#include "output/outputs.h"
#include "output/results_folder.h"

#include <inttypes.h>

static const char *const file_names[] = {SKIPPED_TABLE, NULL};

static bool skims(const camera_settings *settings) { return settings->reading.skims; }

static outcome open_skipped(void *state, const camera_info *camera) {
    use_append_file(state, join_path(camera->folder->current.text, *file_names).text, SKIPPED_HEADER);
    return flush_append_file(state);
}

static outcome write_skipped(void *state, record *next) {
    if (next->type != SKIP_RECORD)
        return DONE;
    const skip_record *skip = &next->skip;
    av_bprintf(&((append_file *)state)->waiting, "%.3f,%.3f,%" PRId64 ",%" PRId64 ",%s,%s\n", skip->start_s,
               skip->end_s, skip->first_frame, skip->last_frame, as_date(unix_time_at(next->clock, skip->start_s)).text,
               as_date(unix_time_at(next->clock, skip->end_s)).text);
    return flush_append_file(state);
}

static outcome close_skipped(void *state) { return close_append_file(state); }

static outcome release_skipped(void *state) {
    free_append_file(state);
    return DONE;
}

const output_type skipped_output = {
    sizeof(append_file), file_names, skims, open_skipped, write_skipped, close_skipped, .release = release_skipped};
