#include "watch/searches.h"

#include "core/order.h"

#include <stdlib.h>

static const double shortest_gap_s = 0.075, soon_s = 0.2, alone_s = 0.6, longest_unnamed_s = 1.5, longest_still_s = 5,
                    survey_every_s = 15;
enum { SURVEY_VIEWS = 5 /* The whole picture, and its quarters. */ };

static bool is_crowded(const tp_tracker *tracker, const tp_track *track) {
    const tp_box around = box_grown(box_of_track(track), 0.1);
    TP_EACH(other, tracker->tracks) {
        if (other != track && is_followed(other) && !is_parked(tracker, other) &&
            fraction_inside(box_of_track(other), around) > 0)
            return true;
    }
    return false;
}

/* Rain and leaves start many tracks, which are not worth a look. */
static bool is_worth_a_look(const tp_tracker *tracker, const tp_track *track) {
    if (track->has_ended || track->naming.finds || track->is_confirmed)
        return !track->has_ended;
    return track->seen_frame == tracker->frame - 1 && track->traits.steady_s >= 0.3 && track->traits.clutter < 0.5 &&
           tp_may_be_object(tracker, track) && !tp_is_companion(tracker, track);
}

static double seconds_between_looks(const tp_tracker *tracker, const tp_track *track) {
    const tp_naming *naming = &track->naming;
    const double still_s = tracker->time_s - fmax(track->rest.since_s, track->first.time_s);
    const double by_rest = fmin(still_s / 4, longest_still_s);
    if (naming->doubt > naming->support + 1 && !naming->named_frame)
        return fmax(longest_unnamed_s, by_rest);
    if (naming->misses || !naming->finds)
        return fmax(naming->named_frame && naming->misses < 8
                        ? soon_s
                        : fmin(shortest_gap_s * (1 + squared(naming->misses / 60.)), longest_unnamed_s),
                    track->rest.active_frame ? by_rest : 0);
    const bool is_unsure =
        !naming->named_frame || naming->finds < 2 || (naming->is_carried && track->rest.stirring > 0.1);
    const bool may_drift =
        is_crowded(tracker, track) || touches_edge(box_of_track(track), tracker->width, tracker->height);
    return is_unsure ? soon_s : fmax(may_drift ? soon_s : alone_s, by_rest);
}

/* A blob may be a group or a fragment, so each miss is followed by a look at another scale. */
static tp_wish wish_for(const tp_tracker *tracker, tp_track *track) {
    static const double factors[] = {1, 0.6, 1.6, 0.8, 2.5};
    const tp_naming *naming = &track->naming;
    const tp_box box = box_of_track(track);
    const double factor = naming->is_carried ? 1 : factors[naming->misses % TP_COUNT(factors)];
    const double doubt = fmin(2 * sqrt(track->x.variance) / box_size(box), 0.5);
    const double waited_s = tracker->time_s - naming->searched_s + 1e-6;
    return (tp_wish){box_grown(box, fmax(0.2 * factor, doubt)), factor * sqrt(box_area(box)),
                     naming->searched_frame || naming->finds ? waited_s / seconds_between_looks(tracker, track) : 2,
                     track};
}

/* For what is there from the start, or has come without being seen to move. */
static tripod_status add_survey(tp_searches *searches, const tp_tracker *tracker) {
    const int view = searches->surveys++ % SURVEY_VIEWS;
    const double share = view ? 0.6 : 1, across = view % 2 ? 0.3 : 0.7, down = view <= 2 ? 0.3 : 0.7;
    const tp_box box = {(view ? across : 0.5) * tracker->width, (view ? down : 0.5) * tracker->height,
                        share * tracker->width, share * tracker->height};
    TP_APPEND(tracker->ctx, searches->wishes, (tp_wish){box, .urgency = 1});
    searches->surveyed_s = tracker->time_s;
    return TRIPOD_OK;
}

/* The objects in such a blob are taken to be as large as the tracks in it. */
static tripod_status add_unexplained(tp_searches *searches, const tp_tracker *tracker, tp_box box) {
    double side = sqrt(box_area(box));
    TP_EACH(track, tracker->tracks) {
        if (track->naming.is_carried && !track->has_ended && fraction_inside(box_of_track(track), box) > 0.3)
            side = fmin(side, sqrt(box_area(box_of_track(track))));
    }
    const double urgency = (tracker->time_s - searches->searched_s + 1e-6) / (2 * soon_s);
    TP_APPEND(tracker->ctx, searches->wishes,
              (tp_wish){{box.x, box.y, box.width + side, box.height + side / 2}, side, urgency, NULL});
    return TRIPOD_OK;
}

static int most_urgent_first(const void *first, const void *second) {
    const tp_wish *a = first, *b = second;
    const double differences[] = {b->urgency - a->urgency,       a->box.x - b->box.x,
                                  a->box.y - b->box.y,           a->box.width - b->box.width,
                                  a->box.height - b->box.height, (a->track > b->track) - (a->track < b->track)};
    return tp_order_by(differences, TP_COUNT(differences));
}

tripod_status tp_plan_search(tp_searches *searches, tp_tracker *tracker) {
    searches->wishes.count = 0;
    if (searches->surveys && tracker->time_s - searches->searched_s < shortest_gap_s - 1e-6)
        return TRIPOD_OK;
    while (searches->surveys < SURVEY_VIEWS || tracker->time_s - searches->surveyed_s >= survey_every_s)
        TP_TRY(add_survey(searches, tracker));
    TP_EACH(track, tracker->tracks) {
        if (is_worth_a_look(tracker, track))
            TP_APPEND(tracker->ctx, searches->wishes, wish_for(tracker, track));
    }
    TP_EACH(box, tracker->unexplained) { TP_TRY(add_unexplained(searches, tracker, *box)); }
    if (searches->wishes.count)
        qsort(searches->wishes.items, searches->wishes.count, sizeof(tp_wish), most_urgent_first);
    if (searches->wishes.count && searches->wishes.items->urgency >= 1)
        searches->searched_s = tracker->time_s;
    else
        searches->wishes.count = 0;
    return TRIPOD_OK;
}

void tp_note_searched(const tp_tracker *tracker, const tp_wish *wish) {
    if (!wish->track)
        return;
    wish->track->naming.searched_s = tracker->time_s;
    wish->track->naming.searched_frame = tracker->frame;
}
