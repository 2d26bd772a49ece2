#include "watch/detection.h"

#include "detect/detector.h"

#include <string.h>

enum { MASK_SIDE = 128, HEIGHTS_IN_PICTURE = 12, FIRST_FRAMES = 3 };
/* Nothing is known of the scores of another model, but that 0 is a fair threshold. */
static const float least_score = -1, strong_person_score = 3;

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

/* Marks where objects' centres may be. The first frames are searched whole, since nothing has moved yet. */
static bool draw_mask(const tp_detection *detection, const tp_motion *motion, const tp_tracker *tracker) {
    bool any = tracker->frame <= FIRST_FRAMES;
    memset(detection->host_mask.memory, any ? 255 : 0, detection->host_mask.stride * MASK_SIDE);
    TP_EACH(object, motion->objects) {
        mark_box(detection, tracker,
                 box_from_sides(object->left, object->top, object->left + object->width, object->top + object->height));
        any = true;
    }
    TP_EACH(track, tracker->tracks) {
        if (track->has_ended)
            continue;
        mark_box(detection, tracker,
                 (tp_box){track->x.value, track->y.value, 0.4 * track->height, 0.3 * track->height});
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
                              const tp_tracker *tracker, const tripod_detection **found, size_t *count) {
    tripod_context *ctx = detection->ctx;
    choose_size(detection, motion->source_width, motion->source_height);
    *count = 0;
    if (!draw_mask(detection, motion, tracker))
        return TRIPOD_OK;
    tripod_image picture;
    tripod_search search;
    tripod_search_defaults(&search, sizeof search);
    search.mask = &detection->mask;
    search.min_score = least_score;
    TP_TRY(tripod_copy(ctx, &detection->host_mask, &detection->mask));
    TP_TRY(make_picture(detection, frame, &picture));
    TP_TRY(tripod_detect(detection->detector, &picture, frame->color == TRIPOD_RGB ? TRIPOD_RGB : TRIPOD_BGR, &search));
    return tripod_detector_results(detection->detector, found, count);
}

void tp_release_detection(tp_detection *detection) {
    tripod_detector_destroy(detection->own_detector);
    tp_release_scaler(detection->ctx, &detection->scaler);
    tripod_image_destroy(detection->ctx, &detection->host_mask);
    tripod_image_destroy(detection->ctx, &detection->mask);
    tripod_image_destroy(detection->ctx, &detection->stretched);
}
