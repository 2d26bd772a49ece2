#include "watch/detection.h"

#include "detect/detector.h"

#include <string.h>

enum { MASK_SIDE = 128, HEIGHTS_IN_PICTURE = 12 };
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

/* Marks where objects' centres may be, and gives the heights that they may have, in the source's pixels. */
static void draw_mask(const tp_detection *detection, const tp_searches *searches, const tp_tracker *tracker,
                      double *heights) {
    memset(detection->host_mask.memory, 0, detection->host_mask.stride * MASK_SIDE);
    TP_EACH(wish, searches->wishes) {
        const tp_track *track = wish->track;
        const tp_box box = track ? box_of_track(track) : wish->box;
        const bool is_known = track && track->naming.is_carried;
        const double doubt = is_known ? 4 * sqrt(track->x.variance) : 0;
        mark_box(detection, tracker,
                 is_known ? (tp_box){box.x, box.y, fmax(0.4 * box.height, doubt), 0.3 * box.height} : box);
        heights[0] = fmin(heights[0], is_known ? box.height / 1.25 : 0);
        heights[1] = fmax(heights[1], box.height * (is_known ? 1.25 : 2));
        tp_note_searched(tracker, wish);
    }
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

tripod_status tp_run_detector(tp_detection *detection, const tripod_frame *frame, const tp_searches *searches,
                              const tp_tracker *tracker, tp_boxes *boxes) {
    tripod_context *ctx = detection->ctx;
    choose_size(detection, (s64)tracker->width, (s64)tracker->height);
    const float across = (float)tracker->width / (float)detection->width,
                down = (float)tracker->height / (float)detection->height;
    double heights[] = {INFINITY, 0};
    draw_mask(detection, searches, tracker, heights);
    tripod_image picture;
    tripod_search search;
    tripod_search_defaults(&search, sizeof search);
    search.mask = &detection->mask;
    search.min_score = least_score;
    search.min_height = (int)fmin(heights[0] / down, TRIPOD_MAX_SIDE);
    search.max_height = (int)fmin(heights[1] / down + 1, TRIPOD_MAX_SIDE);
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

double tp_certainty_of(const tp_detection *detection, float score) {
    return TP_CLAMP(0.3 + 0.05 * (score - detection->strong_score), 0.1, 1);
}

void tp_release_detection(tp_detection *detection) {
    tripod_detector_destroy(detection->own_detector);
    tp_release_scaler(detection->ctx, &detection->scaler);
    tripod_image_destroy(detection->ctx, &detection->host_mask);
    tripod_image_destroy(detection->ctx, &detection->mask);
    tripod_image_destroy(detection->ctx, &detection->stretched);
}
