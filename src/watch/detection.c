#include "watch/detection.h"

#include "detect/detector.h"

#include <string.h>

enum { MASK_SIDE = 128, HEIGHTS_IN_PICTURE = 12, FIRST_SEARCHES = 3, ALL_HEIGHTS_EVERY = 8 };
/* Nothing is known of the scores of another model, but that 0 is a fair threshold. */
static const float least_score = -1, strong_person_score = 3;
static const double shortest_gap_s = 0.11;

tripod_status tp_start_detection(tripod_context *ctx, const tripod_watcher_params *params, tp_detection *detection) {
    *detection = (tp_detection){ctx,
                                params->detector,
                                .min_height = params->min_height,
                                .strong_score = params->detector ? 0 : strong_person_score,
                                .stretch_x = fmax(params->pixel_aspect, 1),
                                .stretch_y = fmax(1 / params->pixel_aspect, 1)};
    if (params->source != TRIPOD_TRACK_DETECTOR)
        return TRIPOD_OK;
    if (!detection->detector)
        TP_TRY(tripod_detector_create(ctx, NULL, 0, &detection->own_detector));
    detection->detector = detection->detector ? detection->detector : detection->own_detector;
    if (detection->detector->ctx != ctx)
        return TP_REFUSE(ctx, "the detector has another context than the watcher");
    TP_TRY(tp_reserve_image(ctx, &detection->host_mask, TP_PINNED, MASK_SIDE, MASK_SIDE, TRIPOD_U8, 1));
    return tp_reserve_image(ctx, &detection->mask, TP_ON_DEVICE, MASK_SIDE, MASK_SIDE, TRIPOD_U8, 1);
}

static int cell_at(double position, double side) {
    return (int)TP_CLAMP(position / side * MASK_SIDE, 0, MASK_SIDE - 1);
}

static void mark_box(const tp_detection *detection, const tp_tracker *tracker, tp_box box) {
    const int first = cell_at(left_of(box), tracker->width), last = cell_at(right_of(box), tracker->width);
    for (int y = cell_at(top_of(box), tracker->height); y <= cell_at(bottom_of(box), tracker->height); y++)
        memset(tp_host_row(&detection->host_mask, y) + first, 255, last - first + 1);
}

static void allow_heights(double *heights, double usual, double factor) {
    heights[0] = fmin(heights[0], usual / factor);
    heights[1] = fmax(heights[1], usual ? usual * factor : INFINITY);
}

static double share_in_a_track(const tp_tracker *tracker, tp_box box) {
    double most = 0;
    TP_EACH(track, tracker->tracks) {
        most = is_followed(track) ? fmax(most, fraction_inside(box, box_grown(box_of_track(track), 0.05))) : most;
    }
    return most;
}

/* Marks where objects' centres may be, and widens `heights` to those that objects have there. The first searches take
 * all of the picture, since nothing has moved yet. */
static bool draw_mask(const tp_detection *detection, const tp_motion *motion, const tp_tracker *tracker,
                      double *heights) {
    bool any = detection->searches < FIRST_SEARCHES;
    memset(detection->host_mask.memory, any ? 255 : 0, detection->host_mask.stride * MASK_SIDE);
    if (any || detection->searches % ALL_HEIGHTS_EVERY == 0)
        allow_heights(heights, 0, 1);
    TP_EACH(object, motion->objects) {
        const tp_box box =
            box_from_sides(object->left, object->top, object->left + object->width, object->top + object->height);
        const double share = share_in_a_track(tracker, box);
        if (share < 0.8)
            mark_box(detection, tracker, box);
        if (share < 0.3)
            allow_heights(heights, tp_usual_size(&tracker->sizes, box).height, 1.3);
        any = true;
    }
    TP_EACH(track, tracker->tracks) {
        if (track->has_ended)
            continue;
        mark_box(detection, tracker,
                 (tp_box){track->x.value, track->y.value, 0.4 * track->height, 0.3 * track->height});
        allow_heights(heights, track->height, 1.2);
        any = true;
    }
    return any;
}

/* The scaler only shrinks, since an area's mean would enlarge in blocks. */
static void choose_size(tp_detection *detection, s64 source_width, s64 source_height) {
    const s64 width = TP_MIN(lround((double)source_width * detection->stretch_x), TRIPOD_MAX_SIDE);
    const s64 height = TP_MIN(lround((double)source_height * detection->stretch_y), TRIPOD_MAX_SIDE);
    const double min_height = detection->min_height ? detection->min_height * detection->stretch_y
                                                    : (double)TP_MIN(width, height) / HEIGHTS_IN_PICTURE;
    tp_scaler *scaler = &detection->scaler;
    tp_fit_scaler(scaler, width, height, tripod_detector_model(detection->detector)->object_height / min_height);
    detection->width = scaler->width;
    detection->height = scaler->height;
    scaler->width = width > source_width ? TP_MIN(scaler->width, source_width) : scaler->width;
    scaler->height = height > source_height ? TP_MIN(scaler->height, source_height) : scaler->height;
}

static tripod_status make_picture(tp_detection *detection, const tripod_frame *frame, tripod_image *picture) {
    tripod_context *ctx = detection->ctx;
    TP_TRY(tp_scale_frame(ctx, &detection->scaler, frame, picture));
    if (picture->width == detection->width && picture->height == detection->height)
        return TRIPOD_OK;
    TP_TRY(tp_reserve_image(ctx, &detection->stretched, TP_ON_DEVICE, detection->width, detection->height, TRIPOD_U8,
                            picture->channels));
    TP_TRY(tripod_resize(ctx, picture, TRIPOD_BILINEAR, &detection->stretched));
    *picture = detection->stretched;
    return TRIPOD_OK;
}

tripod_status tp_run_detector(tp_detection *detection, const tripod_frame *frame, const tp_motion *motion,
                              const tp_tracker *tracker, tp_boxes *boxes) {
    tripod_context *ctx = detection->ctx;
    if (detection->searches >= FIRST_SEARCHES && tracker->time_s - tracker->updated_s < shortest_gap_s)
        return TRIPOD_OK;
    double heights[] = {INFINITY, 0};
    const bool has_places = draw_mask(detection, motion, tracker, heights);
    detection->searches++;
    detection->searched_frame = tracker->frame;
    if (!has_places)
        return TRIPOD_OK;
    choose_size(detection, motion->source_width, motion->source_height);
    const float across = (float)tracker->width / (float)detection->width,
                down = (float)tracker->height / (float)detection->height;
    tripod_image picture;
    tripod_search search;
    tripod_search_defaults(&search, sizeof search);
    search.mask = &detection->mask;
    search.min_score = least_score;
    search.min_height = (int)fmin(heights[0] / down, TRIPOD_MAX_SIDE);
    search.max_height = (int)TP_CLAMP(heights[1] / down + 1, tripod_detector_model(detection->detector)->object_height,
                                      TRIPOD_MAX_SIDE);
    TP_TRY(tripod_copy(ctx, &detection->host_mask, &detection->mask));
    TP_TRY(make_picture(detection, frame, &picture));
    TP_TRY(tripod_detect(detection->detector, &picture, frame->color == TRIPOD_RGB ? TRIPOD_RGB : TRIPOD_BGR, &search));
    const tripod_detection *found;
    size_t count;
    TP_TRY(tripod_detector_results(detection->detector, &found, &count));
    for (const tripod_detection *one = found; count--; one++)
        TP_TRY(tp_add_box(ctx, boxes,
                          (tripod_detection){one->left * across, one->top * down, one->width * across,
                                             one->height * down, one->score},
                          TRIPOD_NO_CLASS));
    return TRIPOD_OK;
}

void tp_release_detection(tp_detection *detection) {
    tripod_detector_destroy(detection->own_detector);
    tp_release_scaler(detection->ctx, &detection->scaler);
    tripod_image_destroy(detection->ctx, &detection->host_mask);
    tripod_image_destroy(detection->ctx, &detection->mask);
    tripod_image_destroy(detection->ctx, &detection->stretched);
}
