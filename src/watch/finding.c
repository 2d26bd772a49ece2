#include "watch/finding.h"

#include <stdlib.h>
#include <tripod/reduce.h>

enum { PADDING = 114 /* The gray with which networks are trained. */, CUT_PX = 2 };

tripod_status tp_start_finding(tripod_context *ctx, const tripod_watcher_params *params, tp_finding *finding) {
    *finding =
        (tp_finding){ctx, params->finder, params->finder_user,
                     .mosaic = {params->finder_width, params->finder_height, .stretch_x = fmax(params->pixel_aspect, 1),
                                .stretch_y = fmax(1 / params->pixel_aspect, 1)}};
    TP_TRY(TP_CHECK_RANGE(ctx, "finder_width", params->finder_width, 32, 4096));
    return TP_CHECK_RANGE(ctx, "finder_height", params->finder_height, 32, 4096);
}

/* The frame may have another size than the first had. */
static tripod_frame crop_frame(const tripod_frame *frame, const tp_tracker *tracker, tp_box box) {
    const s64 full_width = frame->planes->width, full_height = frame->planes->height;
    const double across = (double)full_width / tracker->width, down = (double)full_height / tracker->height;
    const s64 left = (s64)(left_of(box) * across) & ~1, top = (s64)(top_of(box) * down) & ~1;
    const s64 width = TP_CLAMP(lround(box.width * across), 1, full_width - left);
    const s64 height = TP_CLAMP(lround(box.height * down), 1, full_height - top);
    tripod_frame part = *frame;
    for (int i = 0; i < tp_plane_count(frame); i++)
        part.planes[i] = i ? tripod_image_crop(&frame->planes[i], left / 2, top / 2, (width + 1) / 2, (height + 1) / 2)
                           : tripod_image_crop(frame->planes, left, top, width, height);
    return part;
}

/* The scaler only shrinks, since an area's mean would enlarge in blocks. */
static tripod_status draw_tile(tp_finding *finding, const tripod_frame *part, const tp_tile *tile, bool is_first) {
    tripod_context *ctx = finding->ctx;
    tripod_image picture;
    finding->scaler.width = TP_MIN(tile->width, part->planes->width);
    finding->scaler.height = TP_MIN(tile->height, part->planes->height);
    TP_TRY(tp_scale_frame(ctx, &finding->scaler, part, &picture));
    TP_TRY(tp_reserve_image(ctx, &finding->page, TP_ON_DEVICE, finding->mosaic.width, finding->mosaic.height, TRIPOD_U8,
                            picture.channels));
    if (is_first)
        TP_TRY(tripod_fill(ctx, (const double[]){PADDING, PADDING, PADDING, PADDING}, &finding->page));
    const tripod_image place = tripod_image_crop(&finding->page, tile->left, tile->top, tile->width, tile->height);
    return picture.width == place.width && picture.height == place.height
               ? tripod_copy(ctx, &picture, &place)
               : tripod_resize(ctx, &picture, TRIPOD_BILINEAR, &place);
}

static tripod_status fetch_page(tp_finding *finding, bool is_rgb) {
    tripod_context *ctx = finding->ctx;
    const tripod_image *page = &finding->page;
    if (page->channels != 3 || is_rgb) {
        TP_TRY(tp_reserve_image(ctx, &finding->bgr_page, TP_ON_DEVICE, page->width, page->height, TRIPOD_U8, 3));
        for (int c = 0; c < 3; c++)
            TP_TRY(tripod_copy_channel(ctx, page, page->channels == 1 ? 0 : is_rgb ? 2 - c : c, &finding->bgr_page, c));
        page = &finding->bgr_page;
    }
    TP_TRY(tp_reserve_image(ctx, &finding->host_page, TP_PINNED, page->width, page->height, TRIPOD_U8, 3));
    TP_TRY(tripod_copy(ctx, page, &finding->host_page));
    return tripod_wait(ctx);
}

/* To a quarter of a pixel and a thousandth, so that a table can hold them exactly. */
static tripod_detection rounded(tp_box box, float score) {
    const double left = rint(4 * left_of(box)), top = rint(4 * top_of(box));
    return (tripod_detection){(float)(left / 4), (float)(top / 4), (float)(fmax(rint(4 * right_of(box)) - left, 1) / 4),
                              (float)(fmax(rint(4 * bottom_of(box)) - top, 1) / 4),
                              (float)(rint(1000.0 * TP_CLAMP(score, 0, 1)) / 1000)};
}

/* A box that reaches its tile's edge is only a part of something, unless the frame ends there too. */
static tripod_status add_candidate(tp_finding *finding, const tp_tracker *tracker, const tp_tile *tile,
                                   tp_observation found) {
    const tp_box place = box_from_sides(tile->left, tile->top, tile->left + tile->width, tile->top + tile->height);
    if (fraction_inside(found.box, place) < 0.7)
        return TRIPOD_OK;
    const tp_box on_page = box_shared(found.box, place);
    if ((left_of(on_page) < left_of(place) + CUT_PX && left_of(tile->box) > 1) ||
        (top_of(on_page) < top_of(place) + CUT_PX && top_of(tile->box) > 1) ||
        (right_of(on_page) > right_of(place) - CUT_PX && right_of(tile->box) < tracker->width - 2) ||
        (bottom_of(on_page) > bottom_of(place) - CUT_PX && bottom_of(tile->box) < tracker->height - 2))
        return TRIPOD_OK;
    const double across = tile->box.width / place.width, down = tile->box.height / place.height;
    found.box = (tp_box){tile->box.x + (on_page.x - place.x) * across, tile->box.y + (on_page.y - place.y) * down,
                         on_page.width * across, on_page.height * down};
    TP_APPEND(finding->ctx, finding->candidates, found);
    return TRIPOD_OK;
}

static tripod_status search_page(tp_finding *finding, const tripod_frame *frame, const tp_tracker *tracker, int page) {
    int drawn = 0;
    TP_EACH(tile, finding->mosaic.tiles) {
        if (tile->page != page)
            continue;
        const tripod_frame part = crop_frame(frame, tracker, tile->box);
        TP_TRY(draw_tile(finding, &part, tile, !drawn++));
    }
    TP_TRY(fetch_page(finding, frame->color == TRIPOD_RGB));
    tripod_found found = {0};
    if (finding->finder(finding->user, &finding->host_page, &found) != 0)
        return TP_ERROR(finding->ctx, TRIPOD_DEVICE_FAILED, "the finder failed");
    TP_TRY(tp_check_boxes(finding->ctx, found));
    for (size_t i = 0; i < found.count; i++) {
        const tp_observation one = {box_of(found.boxes[i]), found.boxes[i].score,
                                    .class_index = found.classes ? found.classes[i] : 0};
        TP_EACH(tile, finding->mosaic.tiles) {
            TP_TRY(tile->page == page ? add_candidate(finding, tracker, tile, one) : TRIPOD_OK);
        }
    }
    return TRIPOD_OK;
}

/* Tiles may overlap, and so show an object twice. */
static bool is_repeated(const tp_boxes *found, tp_box box) {
    TP_EACH(better, found->boxes) {
        if (overlap_of(box, box_of(*better)) > 0.5)
            return true;
    }
    return false;
}

tripod_status tp_find_objects(tp_finding *finding, const tripod_frame *frame, const tp_tracker *tracker,
                              tp_boxes *found) {
    finding->candidates.count = 0;
    for (int page = 0; page < finding->mosaic.pages; page++)
        TP_TRY(search_page(finding, frame, tracker, page));
    tp_sort_observations(finding->candidates.items, &finding->candidates.count);
    TP_EACH(one, finding->candidates) {
        if (!is_repeated(found, one->box))
            TP_TRY(tp_add_box(finding->ctx, found, rounded(one->box, one->score), one->class_index));
    }
    return TRIPOD_OK;
}

void tp_release_finding(tp_finding *finding) {
    tp_release_scaler(finding->ctx, &finding->scaler);
    tripod_image_destroy(finding->ctx, &finding->page);
    tripod_image_destroy(finding->ctx, &finding->host_page);
    tripod_image_destroy(finding->ctx, &finding->bgr_page);
    free(finding->mosaic.tiles.items);
    free(finding->mosaic.tile_of_wish.items);
    free(finding->candidates.items);
}
