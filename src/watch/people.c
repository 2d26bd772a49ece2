#include "watch/people.h"

#include "detect/detector.h"

#include <string.h>

enum { MASK_SIDE = 128, HEIGHTS_IN_PICTURE = 12, FIRST_FRAMES = 3 };
/* Nothing is known of the scores of another model, but that 0 is a fair threshold. */
static const float least_score = -1, sure_of_a_person = 3;

tripod_status tp_start_people(tripod_context *ctx, const tripod_watcher_params *params, tp_people *people) {
    *people = (tp_people){ctx, params->detector, .min_height = params->min_height,
                          .sure_score = params->detector ? 0 : sure_of_a_person};
    if (params->source != TRIPOD_TRACK_DETECTOR)
        return TRIPOD_OK;
    if (!people->detector)
        TP_TRY(tripod_detector_create(ctx, NULL, 0, &people->own_detector));
    people->detector = people->detector ? people->detector : people->own_detector;
    if (people->detector->ctx != ctx)
        return TP_REFUSE(ctx, "the detector has another context than the watcher");
    TP_TRY(tp_reserve_image(ctx, &people->host_mask, TP_PINNED, MASK_SIDE, MASK_SIDE, TRIPOD_U8, 1));
    return tp_reserve_image(ctx, &people->mask, TP_ON_DEVICE, MASK_SIDE, MASK_SIDE, TRIPOD_U8, 1);
}

static int cell_at(double place, double side) { return (int)TP_CLAMP(place / side * MASK_SIDE, 0, MASK_SIDE - 1); }

static void mark(const tp_people *people, const tp_tracker *tracker, tp_box box) {
    const int first = cell_at(left_of(box), tracker->width), last = cell_at(right_of(box), tracker->width);
    for (int y = cell_at(top_of(box), tracker->height); y <= cell_at(bottom_of(box), tracker->height); y++)
        memset(tp_host_row(&people->host_mask, y) + first, 255, last - first + 1);
}

/* Marks where people's centres may be. Those in the first frames have not moved yet. */
static bool draw_mask(const tp_people *people, const tp_motion *motion, const tp_tracker *tracker) {
    bool any = tracker->frame <= FIRST_FRAMES;
    memset(people->host_mask.memory, any ? 255 : 0, people->host_mask.stride * MASK_SIDE);
    TP_EACH(object, motion->objects) {
        mark(people, tracker,
             box_from_sides(object->left, object->top, object->left + object->width, object->top + object->height));
        any = true;
    }
    TP_EACH(track, tracker->tracks) {
        if (track->has_ended)
            continue;
        mark(people, tracker, (tp_box){track->x.value, track->y.value, 0.4 * track->height, 0.3 * track->height});
        any = true;
    }
    return any;
}

tripod_status tp_find_people(tp_people *people, const tripod_frame *frame, const tp_motion *motion,
                             const tp_tracker *tracker, const tripod_detection **found, size_t *count) {
    tripod_context *ctx = people->ctx;
    const double least =
        people->min_height ? people->min_height : fmin(tracker->width, tracker->height) / HEIGHTS_IN_PICTURE;
    tp_fit_scaler(&people->scaler, motion->source_width, motion->source_height,
                  tripod_detector_model(people->detector)->object_height / least);
    *count = 0;
    if (!draw_mask(people, motion, tracker))
        return TRIPOD_OK;
    tripod_image picture;
    tripod_search search;
    tripod_search_defaults(&search, sizeof search);
    search.mask = &people->mask;
    search.min_score = least_score;
    TP_TRY(tripod_copy(ctx, &people->host_mask, &people->mask));
    TP_TRY(tp_scale_frame(ctx, &people->scaler, frame, &picture));
    TP_TRY(tripod_detect(people->detector, &picture, frame->color == TRIPOD_RGB ? TRIPOD_RGB : TRIPOD_BGR, &search));
    return tripod_detector_results(people->detector, found, count);
}

void tp_release_people(tp_people *people) {
    tripod_detector_destroy(people->own_detector);
    tp_release_scaler(people->ctx, &people->scaler);
    tripod_image_destroy(people->ctx, &people->host_mask);
    tripod_image_destroy(people->ctx, &people->mask);
}
