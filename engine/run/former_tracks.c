/* Release 0.1 stored its tracks only in tracks.txt, which has neither times nor endings. A frame's time is interpolated
 * between those that the other tables give, and a track ends at its last row. */
#include "base/append_file.h"
#include "base/csv_writer.h"
#include "base/dates.h"
#include "base/list.h"
#include "output/folder.h"
#include "run/stored_tracks.h"

#include <libavutil/common.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_EMPTY_FRAMES = 2000 };

typedef struct timed_frame {
    double frame, time_s;
} timed_frame;

typedef struct former_tracks {
    track_replay *to;
    const char *name;
    timed_frame *known; /* Sorted. */
    int known_count, next_known;
    json_t *last_frames; /* By each track's number. */
    int64_t frame, line;
    double time_s;
    outcome result;
} former_tracks;

/* Plain decimals, several times as fast as strtod, which takes over for any other number. NaN if there is none. */
static double take_number(const char **row) {
    const char *at = *row + (**row == '-');
    uint64_t digits = 0, scale = 1;
    for (; *at >= '0' && *at <= '9' && at - *row < 16; at++)
        digits = 10 * digits + (*at - '0');
    for (at += *at == '.'; *at >= '0' && *at <= '9' && at - *row < 16; at++, scale *= 10)
        digits = 10 * digits + (*at - '0');
    double value = (**row == '-' ? -1 : 1) * (double)(int64_t)digits / (double)(int64_t)scale;
    if (at == *row || (*at && *at != ',')) {
        value = strtod(*row, (char **)&at);
        value = at == *row ? NAN : value;
    }
    *row = at + (*at == ',');
    return value;
}

static void add_known(former_tracks *from, double frame, double time_s) {
    const timed_frame known = {frame, time_s};
    if (isfinite(frame + time_s) && from->result == DONE && !APPEND(from->known, from->known_count, known))
        from->result = out_of_memory();
}

/* An event's own wall-clock time also shows whether a pause between joined recordings has come before it. */
static void learn_from_event(void *arg, const char *row) {
    former_tracks *from = arg;
    double fields[12];
    date start;
    for (size_t i = 0; i < COUNT(fields); i++)
        fields[i] = take_number(&row);
    add_known(from, fields[3], fields[1]);
    add_known(from, fields[4], fields[2]);
    if (from->result == DONE && !parse_date(take_csv_field(&row).text, &start) &&
        !follow_clock(from->to->clock, fields[1], start.unix_time))
        from->result = out_of_memory();
}

static void learn_from_crossing(void *from, const char *row) {
    const double time_s = take_number(&row);
    add_known(from, take_number(&row), time_s);
}

static int by_frame(const void *first, const void *second) {
    return FFDIFFSIGN(((const timed_frame *)first)->frame, ((const timed_frame *)second)->frame);
}

/* The frames must come in order. */
static double time_of(former_tracks *from, int64_t frame) {
    while (from->next_known < from->known_count && from->known[from->next_known].frame <= (double)frame)
        from->next_known++;
    const timed_frame before = from->known[FFMAX(from->next_known - 1, 0)];
    const timed_frame after = from->known[FFMIN(from->next_known, from->known_count - 1)];
    const double period_s = after.frame > before.frame ? (after.time_s - before.time_s) / (after.frame - before.frame)
                                                       : 1 / from->to->camera->rate;
    return from->time_s = fmax(from->time_s, before.time_s + ((double)frame - before.frame) * period_s);
}

static short_text track_in(const char *row) {
    short_text track = {""};
    const char *comma = strchr(row, ',');
    for (size_t i = 1; comma && comma[i] && comma[i] != ',' && i < sizeof track.text; i++)
        track.text[i - 1] = comma[i];
    return track;
}

static void note_last_frame(void *arg, const char *row) {
    former_tracks *from = arg;
    const short_text track = track_in(row);
    const double frame = take_number(&row);
    json_t *known = json_object_get(from->last_frames, track.text);
    if (known)
        json_real_set(known, frame);
    else
        json_object_set_new_nocheck(from->last_frames, track.text, json_real(frame));
}

/* The counter needs the frames after a track has ended too. */
static outcome move_to_frame(former_tracks *from, int64_t frame) {
    if (from->frame)
        TRY(replay_frame(from->to, from->frame, from->time_s));
    for (int i = 1; from->frame + i < frame && i < MOST_EMPTY_FRAMES && !is_idle(from->to->counting); i++)
        TRY(replay_frame(from->to, from->frame + i, time_of(from, from->frame + i)));
    time_of(from, from->frame = frame);
    return DONE;
}

static outcome take_row(former_tracks *from, const char *row) {
    const short_text track = track_in(row);
    double n[6];
    bool is_good = true;
    for (size_t i = 0; i < COUNT(n); i++)
        is_good &= fabs(n[i] = take_number(&row)) < 1e15;
    if (!is_good || n[0] < (double)FFMAX(from->frame, 1) || n[4] < 0 || n[5] < 0)
        return fail(TRIPOD_PARTLY_READ,
                    "%s, line %lld, is not a box in the order of the frames; the counts cover those before it",
                    from->name, (long long)from->line);
    TRY((int64_t)n[0] > from->frame ? move_to_frame(from, (int64_t)n[0]) : DONE);
    const tripod_sighting seen = {from->frame,
                                  (int64_t)n[1],
                                  from->time_s,
                                  {(float)(n[2] - 1), (float)(n[3] - 1), (float)n[4], (float)n[5], 1},
                                  1};
    TRY(gather_sighting(from->to, seen, TRIPOD_NO_CLASS));
    return json_real_value(json_object_get(from->last_frames, track.text)) == n[0] ? gather_ending(from->to, seen.track)
                                                                                   : DONE;
}

static void replay_row(void *arg, const char *row) {
    former_tracks *from = arg;
    from->line++;
    if (from->result == DONE && row[strspn(row, " \r")])
        from->result = take_row(from, row);
}

outcome replay_former_tracks(track_replay *to, const char *folder, const folder_summary *summary) {
    const path name = join_path(folder, table_names[TRACKS]);
    former_tracks from = {to, name.text, .last_frames = json_object(), .time_s = -INFINITY};
    const int64_t first = summary->last.frame - summary->frames + 1;
    add_known(&from, (double)first, summary->start_s);
    add_known(&from, (double)summary->last.frame, summary->last.time_s);
    visit_rows(join_path(folder, table_names[EVENTS]).text, learn_from_event, &from);
    visit_rows(join_path(folder, table_names[CROSSINGS]).text, learn_from_crossing, &from);
    if (from.result == DONE && (!from.last_frames || !from.known_count))
        from.result = out_of_memory();
    if (from.result == DONE) {
        qsort(from.known, from.known_count, sizeof *from.known, by_frame);
        visit_rows(name.text, note_last_frame, &from);
        visit_rows(name.text, replay_row, &from);
    }
    if (from.result == DONE && from.frame)
        from.result = replay_frame(to, from.frame, from.time_s);
    json_decref(from.last_frames);
    av_free(from.known);
    return from.result;
}
