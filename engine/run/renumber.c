#include "run/renumber.h"

#include <stdlib.h>

static const tripod_event *renumber_event(const tripod_event *event, numbering before, tripod_event *copy) {
    if (!event)
        return NULL;
    *copy = *event;
    copy->number += before.event;
    copy->first_frame += before.frame;
    copy->last_frame += before.frame;
    return copy;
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
        sightings[i].frame += before.frame;
        sightings[i].track += before.track;
    }
    for (size_t i = 0; i < result->crossing_count; i++) {
        crossings[i] = result->crossings[i];
        crossings[i].frame += before.frame;
        crossings[i].track += before.track;
    }
    for (size_t i = 0; i < result->visit_count; i++) {
        visits[i] = result->visits[i];
        visits[i].track += before.track;
    }
    tripod_watch_result *to = &copy->result;
    *to = *result;
    to->frame += before.frame;
    to->settled_frame += before.frame;
    to->track_count += before.track;
    to->ended = renumber_event(result->ended, before, &copy->ended);
    to->ongoing = renumber_event(result->ongoing, before, &copy->ongoing);
    to->sightings = sightings;
    to->crossings = crossings;
    to->visits = visits;
    return true;
}

void free_renumbered(renumbered *copy) { free(copy->lists); }
