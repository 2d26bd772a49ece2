#include "run/renumber.h"

#include <libavutil/mem.h>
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

bool renumber(const tripod_watch_result *result, numbering before, renumbered *copy) {
    const size_t size = result->sighting_count * sizeof(tripod_sighting) +
                        result->crossing_count * sizeof(tripod_crossing) + result->visit_count * sizeof(tripod_visit);
    if (size >= copy->room) {
        free(copy->lists);
        copy->lists = malloc(2 * size + 1024);
        copy->room = copy->lists ? 2 * size + 1024 : 0;
    }
    if (!copy->lists)
        return false;
    tripod_sighting *sightings = copy->lists;
    tripod_crossing *crossings = (tripod_crossing *)(sightings + result->sighting_count);
    tripod_visit *visits = (tripod_visit *)(crossings + result->crossing_count);
    for (size_t i = 0; i < result->sighting_count; i++) {
        sightings[i] = result->sightings[i];
        renumber_frame(copy, before, &sightings[i].frame);
        sightings[i].track += before.track;
    }
    for (size_t i = 0; i < result->crossing_count; i++) {
        crossings[i] = result->crossings[i];
        renumber_frame(copy, before, &crossings[i].frame);
        crossings[i].track += before.track;
    }
    for (size_t i = 0; i < result->visit_count; i++) {
        visits[i] = result->visits[i];
        visits[i].track += before.track;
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
    to->visits = visits;
    return true;
}

bool leave_frames_out(renumbered *copy, int64_t frames) {
    tripod_watch_result *last = &copy->result;
    last->frame += frames;
    last->object_count = last->sighting_count = last->crossing_count = last->visit_count = last->found.count = 0;
    last->ended = NULL;
    left_out skip = {copy->last_frame, frames};
    if (copy->skip_count) {
        skip.frames += copy->skips[copy->skip_count - 1].frames;
        copy->skip_count -= copy->skips[copy->skip_count - 1].after == skip.after;
    }
    return av_dynarray2_add((void **)&copy->skips, &copy->skip_count, sizeof skip, (const uint8_t *)&skip);
}

void free_renumbered(renumbered *copy) {
    free(copy->lists);
    av_free(copy->skips);
}
