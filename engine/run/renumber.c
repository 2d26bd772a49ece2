#include "run/renumber.h"

#include "base/list.h"

#include <stdlib.h>

static void renumber_frame(const renumbered *copy, numbering before, int64_t *frame) {
    int skips = copy->skip_count;
    while (skips && copy->skips[skips - 1].after >= *frame)
        skips--;
    *frame += before.frame + (skips ? copy->skips[skips - 1].frames : 0);
}

static const tripod_event *renumber_event(const renumbered *copy, const tripod_event *event, numbering before,
                                          tripod_event *to) {
    if (!event)
        return NULL;
    *to = *event;
    to->number += before.event;
    renumber_frame(copy, before, &to->first_frame);
    renumber_frame(copy, before, &to->last_frame);
    return to;
}

static bool make_room(void **memory, size_t *room, size_t size) {
    if (size >= *room) {
        free(*memory);
        *memory = malloc(2 * size + 1024);
        *room = *memory ? 2 * size + 1024 : 0;
    }
    return *memory;
}

static void renumber_sightings(const renumbered *copy, numbering before, const tripod_sighting *from, size_t count,
                               tripod_sighting *to) {
    for (size_t i = 0; i < count; i++) {
        to[i] = from[i];
        renumber_frame(copy, before, &to[i].frame);
        to[i].track += before.track;
    }
}

bool renumber_tracked(tripod_tracked_frame *frame, numbering before, renumbered *copy) {
    if (!make_room(&copy->tracked_lists, &copy->tracked_room,
                   frame->sighting_count * sizeof(tripod_sighting) + frame->ended_count * sizeof(int64_t)))
        return false;
    tripod_sighting *sightings = copy->tracked_lists;
    int64_t *ended = (int64_t *)(sightings + frame->sighting_count);
    renumber_sightings(copy, before, frame->sightings, frame->sighting_count, sightings);
    for (size_t i = 0; i < frame->ended_count; i++)
        ended[i] = frame->ended[i] + before.track;
    renumber_frame(copy, before, &frame->frame);
    frame->sightings = sightings;
    frame->ended = ended;
    return true;
}

bool renumber(const tripod_watch_result *result, numbering before, renumbered *copy) {
    if (!make_room(&copy->lists, &copy->room,
                   result->sighting_count * sizeof(tripod_sighting) + result->crossing_count * sizeof(tripod_crossing)))
        return false;
    tripod_sighting *sightings = copy->lists;
    tripod_crossing *crossings = (tripod_crossing *)(sightings + result->sighting_count);
    renumber_sightings(copy, before, result->sightings, result->sighting_count, sightings);
    for (size_t i = 0; i < result->crossing_count; i++) {
        crossings[i] = result->crossings[i];
        renumber_frame(copy, before, &crossings[i].frame);
        crossings[i].track += before.track;
    }
    tripod_watch_result *to = &copy->result;
    *to = *result;
    copy->last_frame = result->frame;
    renumber_frame(copy, before, &to->frame);
    renumber_frame(copy, before, &to->settled_frame);
    to->track_count += before.track;
    to->ended = renumber_event(copy, result->ended, before, &copy->ended);
    to->ongoing = renumber_event(copy, result->ongoing, before, &copy->ongoing);
    to->sightings = sightings;
    to->crossings = crossings;
    to->visit_count = 0;
    return true;
}

bool leave_frames_out(renumbered *copy, int64_t frames) {
    tripod_watch_result *last = &copy->result;
    last->frame += frames;
    last->object_count = last->sighting_count = last->crossing_count = last->tracked_count = last->found.count =
        last->present.count = 0;
    last->ended = NULL;
    left_out skip = {copy->last_frame, frames};
    if (copy->skip_count) {
        skip.frames += copy->skips[copy->skip_count - 1].frames;
        copy->skip_count -= copy->skips[copy->skip_count - 1].after == skip.after;
    }
    return APPEND(copy->skips, copy->skip_count, skip);
}

void free_renumbered(renumbered *copy) {
    free(copy->lists);
    free(copy->tracked_lists);
    av_free(copy->skips);
}
