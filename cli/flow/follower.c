#include "flow/flow.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { POINTS, FOUND, STATUS, ERRORS };

outcome follow_into(follower *with, const char *name, const tripod_image *picture, point_list points) {
    tripod_context *ctx = with->ctx;
    tripod_pyramid *last = with->pyramids[1], **next = &with->pyramids[1];
    *next = with->pyramids[0];
    with->pyramids[0] = last;
    if (!*next)
        TRY(check_call(ctx, tripod_pyramid_create(ctx, &with->settings->pyramid, next)));
    TRY(check_call_on(name, ctx, tripod_pyramid_build(*next, picture)));
    if (!last)
        return DONE;
    /* The lists only grow, so that a video allocates nothing for most frames. */
    tripod_image lists[4] = {0};
    for (int i = 0; points.count && i < 4; i++) {
        const int64_t room =
            with->lists[i].width >= (int64_t)points.count ? with->lists[i].width : 2 * (int64_t)points.count;
        TRY(reserve_image(ctx, &with->lists[i], room, 1, i == STATUS ? TRIPOD_U8 : TRIPOD_F32, i <= FOUND ? 2 : 1));
        lists[i] = tripod_image_crop(&with->lists[i], 0, 0, (int64_t)points.count, 1);
    }
    const tripod_image given = tripod_image_wrap(points.items, (int64_t)points.count, 1, TRIPOD_F32, 2);
    TRY(points.count ? check_call(ctx, tripod_copy(ctx, &given, &lists[POINTS])) : DONE);
    TRY(check_call_on(name, ctx,
                      tripod_track_points(last, *next, &with->settings->points, &lists[POINTS], &lists[FOUND],
                                          &lists[STATUS], &lists[ERRORS])));
    for (int i = FOUND; points.count && i < 4; i++)
        TRY(download_image(ctx, &with->lists[i], &with->host_lists[i]));
    with->found = with->host_lists[FOUND].memory;
    with->status = with->host_lists[STATUS].memory;
    with->errors = with->host_lists[ERRORS].memory;
    return DONE;
}

outcome widen_range(tripod_context *ctx, const tripod_image *picture, bool is_first, tripod_pyramid_params *range) {
    tripod_image host = {0};
    if (picture->depth == TRIPOD_U8)
        return DONE;
    outcome result = download_image(ctx, picture, &host);
    double low = is_first ? INFINITY : range->black, high = is_first ? -INFINITY : range->white;
    for (int64_t y = 0; result == DONE && y < host.height; y++)
        for (int64_t i = 0; i < host.width * host.channels; i++) {
            const void *row = (const uint8_t *)host.memory + y * host.stride;
            const double value = host.depth == TRIPOD_F32 ? ((const float *)row)[i] : (float)((const uint16_t *)row)[i];
            low = isfinite(value) ? fmin(low, value) : low;
            high = isfinite(value) ? fmax(high, value) : high;
        }
    range->black = high > low ? low : 0;
    range->white = high > low ? high : picture->depth == TRIPOD_F32 ? 1 : 65535;
    tripod_image_destroy(ctx, &host);
    return result;
}

outcome gray_of(follower *with, const tripod_image *picture, tripod_image *gray) {
    tripod_context *ctx = with->ctx;
    *gray = *picture;
    if (picture->depth != TRIPOD_U8) {
        const tripod_pyramid_params *range = &with->settings->pyramid;
        const double scale = 255 / (range->white - range->black);
        TRY(reserve_image(ctx, &with->narrowed, picture->width, picture->height, TRIPOD_U8, picture->channels));
        TRY(check_call(ctx, tripod_convert(ctx, picture, scale, -scale * range->black, &with->narrowed)));
        *gray = with->narrowed;
    }
    if (picture->channels == 1)
        return DONE;
    TRY(reserve_image(ctx, &with->gray, picture->width, picture->height, TRIPOD_U8, 1));
    TRY(check_call(ctx, tripod_gray(ctx, gray, TRIPOD_BGR, &with->gray)));
    *gray = with->gray;
    return DONE;
}

/* Leaves out a square around each point. */
static outcome mask_points(follower *with, const tripod_image *gray, point_list points) {
    tripod_context *ctx = with->ctx;
    const double reach = with->settings->corners.min_distance;
    TRY(reserve_image(ctx, &with->mask, gray->width, gray->height, TRIPOD_U8, 1));
    TRY(reserve_on_host(ctx, &with->mask, &with->host_mask));
    memset(with->host_mask.memory, 1, with->host_mask.stride * gray->height);
    for (size_t i = 0; i < points.count; i++) {
        const tripod_point at = points.items[i];
        const int left = (int)fmax(round(at.x - reach), 0),
                  right = (int)fmin(round(at.x + reach), (double)gray->width - 1);
        for (int y = (int)fmax(round(at.y - reach), 0);
             y <= (int)fmin(round(at.y + reach), (double)gray->height - 1) && left <= right; y++)
            memset((uint8_t *)with->host_mask.memory + y * with->host_mask.stride + left, 0, right - left + 1);
    }
    return check_call(ctx, tripod_copy(ctx, &with->host_mask, &with->mask));
}

outcome add_corners(follower *with, const tripod_image *picture, point_list *points) {
    tripod_corner_params params = with->settings->corners;
    if (points->count >= (size_t)params.count)
        return DONE;
    params.count -= (int)points->count;
    tripod_image gray;
    const tripod_point *corners;
    size_t count;
    TRY(gray_of(with, picture, &gray));
    TRY(points->count ? mask_points(with, &gray, *points) : DONE);
    TRY(check_call(with->ctx, tripod_find_corners(with->ctx, &gray, points->count ? &with->mask : NULL, &params,
                                                  &corners, &count)));
    tripod_point *more = realloc(points->items, (points->count + count + 1) * sizeof *more);
    if (!more)
        return out_of_memory();
    points->items = more;
    for (size_t i = 0; i < count; i++)
        more[points->count++] = corners[i];
    return DONE;
}

void release_follower(follower *with) {
    tripod_image *images[] = {&with->gray, &with->narrowed, &with->mask, &with->host_mask};
    for (int i = 0; i < 4; i++) {
        tripod_image_destroy(with->ctx, images[i]);
        tripod_image_destroy(with->ctx, &with->lists[i]);
        tripod_image_destroy(with->ctx, &with->host_lists[i]);
    }
    tripod_pyramid_destroy(with->pyramids[0]);
    tripod_pyramid_destroy(with->pyramids[1]);
}
