#include "run/stored_tracks.h"

#include "base/list.h"
#include "output/track_store.h"

#include <errno.h>
#include <libavutil/avstring.h>
#include <math.h>
#include <string.h>

enum { MOST_IN_A_FRAME = 2000000 /* With the earlier places of its new tracks. */ };

outcome gather_sighting(track_replay *to, tripod_sighting seen, int32_t class_index) {
    gathered_frame *frame = &to->frame;
    return frame->sighting_count < MOST_IN_A_FRAME && APPEND(frame->sightings, frame->sighting_count, seen) &&
                   APPEND(frame->classes, frame->class_count, class_index)
               ? DONE
               : out_of_memory();
}

outcome gather_ending(track_replay *to, int64_t track) {
    return APPEND(to->frame.ended, to->frame.ended_count, track) ? DONE : out_of_memory();
}

static void forget_frame(track_replay *to) {
    to->frame.sighting_count = to->frame.class_count = to->frame.ended_count = 0;
}

outcome replay_frame(track_replay *to, int64_t frame, double time_s) {
    const gathered_frame from = to->frame;
    forget_frame(to);
    if (must_stop(to->stop))
        return fail(TRIPOD_INTERRUPTED, "interrupted");
    int earlier = 0;
    while (earlier < from.sighting_count && from.sightings[earlier].frame != frame)
        earlier++;
    if (earlier < from.sighting_count)
        TRY(to->counting->send(
            to->counting->user,
            (record){SIGHTINGS_RECORD, .sightings = {from.sightings + earlier, from.sighting_count - earlier}}));
    return study_frame(to->counting, &(tripod_tracked_frame){frame, time_s, from.sightings, from.classes,
                                                             from.sighting_count, from.ended, from.ended_count});
}

void free_track_replay(track_replay *old) {
    free_labels(&old->classes);
    av_free(old->frame.sightings);
    av_free(old->frame.classes);
    av_free(old->frame.ended);
}

static outcome open_store(const char *name, FILE **file) {
    char header[sizeof(stored_row) + 1] = "";
    const char *format;
    if (!(*file = fopen(name, "rbe")))
        return fail(TRIPOD_UNREADABLE, "cannot read %s: %s", name, strerror(errno));
    if (fread(header, sizeof(stored_row), 1, *file) != 1 || !av_strstart(header, TRACK_STORE_TITLE, &format))
        return fail(TRIPOD_UNREADABLE, "%s is not a file of tracks", name);
    return av_strstart(format, TRACK_STORE_FORMAT " ", NULL)
               ? DONE
               : fail(TRIPOD_UNREADABLE, "%s was written by a newer release than tripod %s", name, tripod_version());
}

outcome check_stored_tracks(const char *folder, bool *is_there) {
    FILE *file;
    outcome result = open_store(join_path(folder, TRACK_STORE).text, &file);
    *is_there = file || errno != ENOENT;
    if (file)
        fclose(file);
    if (!*is_there)
        free_outcome(result, NULL);
    return *is_there ? result : DONE;
}

/* Where the reading stands. */
typedef struct reading {
    tripod_sighting seen; /* With the frame and the time of the next boxes. */
    path name;
    bool is_damaged;
} reading;

/* A run that was killed has not ended its tracks, and the next may have other classes. */
static outcome start_anew(track_replay *to) {
    forget_frame(to);
    TRY(flush_study(to->counting));
    free_labels(&to->classes);
    to->classes = (labels){0};
    return restart_study(to->counting);
}

static outcome add_to_name(track_replay *to, reading *at, const stored_row *row) {
    av_strlcatf(at->name.text, sizeof at->name.text, "%.*s", STORED_NAME_BYTES, row->name);
    if (row->name[STORED_NAME_BYTES - 1])
        return DONE;
    const path name = at->name;
    *at->name.text = 0;
    if (row->class_index != TRIPOD_NO_CLASS)
        return add_label(&to->classes, name.text);
    to->unnamed_class = name;
    return DONE;
}

static outcome set_clock(track_replay *to, double time_s, double origin) {
    if (!to->camera->is_live && !isnan(to->clock->origin) && !follow_clock(to->clock, time_s, origin + time_s))
        return out_of_memory();
    to->clock->origin = origin;
    return DONE;
}

static outcome replay_row(track_replay *to, reading *at, const stored_row *row) {
    switch (row->kind) {
    case STORED_START: return start_anew(to);
    case STORED_NAME: return add_to_name(to, at, row);
    case STORED_CLOCK: return set_clock(to, row->seconds[0], row->seconds[1]);
    case STORED_PAUSE:
        return to->counting->send(to->counting->user,
                                  (record){PAUSE_RECORD, .gap = {row->seconds[0], row->seconds[1], ""}});
    case STORED_TIME: at->seen = (tripod_sighting){row->number, .time_s = row->seconds[0]}; return DONE;
    case STORED_BOX:
        at->is_damaged = row->class_index < TRIPOD_NO_CLASS || row->class_index >= to->classes.count ||
                         !isfinite(row->box[0] + row->box[1] + row->box[2] + row->box[3]);
        at->seen.track = row->number;
        at->seen.box = (tripod_detection){row->box[0], row->box[1], row->box[2], row->box[3], 1};
        return gather_sighting(to, at->seen, row->class_index);
    case STORED_END: return gather_ending(to, row->number);
    case STORED_FRAME: return replay_frame(to, row->number, row->seconds[0]);
    case STORED_FLUSH: return flush_study(to->counting);
    default: at->is_damaged = true; return DONE;
    }
}

static outcome replay_rows(track_replay *to, FILE *file, const char *name) {
    reading at = {0};
    for (stored_row row; fread_unlocked(&row, sizeof row, 1, file) == 1;) {
        outcome result = replay_row(to, &at, &row);
        /* The counter refuses times and boxes that cannot be. */
        if (at.is_damaged || code_of(result) == TRIPOD_WRONG_USAGE) {
            free_outcome(result, NULL);
            return fail(TRIPOD_PARTLY_READ, "%s is damaged at byte %ld; the counts cover the tracks up to %.1f s", name,
                        ftell(file) - (long)sizeof row, at.seen.time_s);
        }
        TRY(result);
    }
    return ferror(file) ? fail(TRIPOD_PARTLY_READ, "cannot read all of %s: %s", name, strerror(errno)) : DONE;
}

outcome replay_stored_tracks(track_replay *to, const char *folder) {
    const path name = join_path(folder, TRACK_STORE);
    FILE *file;
    outcome result = open_store(name.text, &file);
    result = result == DONE ? replay_rows(to, file, name.text) : result;
    if (file)
        fclose(file);
    return result;
}
