/* When and where a finder should look. */
#ifndef TP_SEARCHES_H
#define TP_SEARCHES_H

#include "track/tracker.h"

/* A part of the picture, in the source's pixels. */
typedef struct tp_wish {
    tp_box box;
    /* The side of a square with the area of the objects that are expected there. 0 in a survey, which takes any. */
    double object_side;
    double urgency; /* It is due from 1. */
    tp_track *track;
} tp_wish;

/* Starts zeroed. */
typedef struct tp_searches {
    double searched_s, surveyed_s;
    int surveys;
    TP_LIST(tp_wish) wishes; /* The most urgent first. */
} tp_searches;

/* Call it between the tracker's prediction and its update. It leaves no wishes unless one is due. */
tripod_status tp_plan_search(tp_searches *searches, tp_tracker *tracker);
/* The tracker must tell a track that was not found from one that was not looked for. */
void tp_note_searched(const tp_tracker *tracker, const tp_wish *wish);

#endif
