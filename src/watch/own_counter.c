/* The public counter, which is the watcher's with checks of its input. */
#include "track/box.h"
#include "watch/counter.h"

#include <inttypes.h>
#include <stdlib.h>

struct tripod_counter {
    tp_counter counting;
    double lost_s, time_s;
    s64 frame;
    TP_LIST(tripod_visit) ongoing;
    tripod_count_result result;
};

static const tripod_counter_params default_params = {.struct_size = sizeof default_params, .lost_time = 3};

tripod_status tripod_counter_defaults(tripod_counter_params *params, size_t size) {
    return tp_give_defaults(params, size, &default_params);
}

static tripod_status set_up(tripod_context *ctx, tripod_counter *counter, const tripod_counter_params *given) {
    tripod_counter_params params = default_params;
    TP_TRY(tp_take_params(&ctx->device.message, &params, given));
    TP_TRY(TP_CHECK_RANGE(ctx, "width", params.width, params.height != 0, TRIPOD_MAX_SIDE));
    TP_TRY(TP_CHECK_RANGE(ctx, "height", params.height, params.width != 0, TRIPOD_MAX_SIDE));
    TP_TRY(TP_CHECK_RANGE(ctx, "anchor", params.anchor, TRIPOD_ANCHOR_FEET, TRIPOD_ANCHOR_CENTRE));
    TP_TRY(TP_CHECK_RANGE(ctx, "lost_time", params.lost_time, 0, INFINITY));
    counter->lost_s = params.lost_time;
    counter->time_s = -INFINITY;
    TP_TRY(tp_start_counter(ctx, &params, &counter->counting));
    return params.width ? tp_fit_counter(&counter->counting, params.width, params.height) : TRIPOD_OK;
}

tripod_status tripod_counter_create(tripod_context *ctx, const tripod_counter_params *params, tripod_counter **out) {
    TP_TRY(TP_CLEAR_OUT(ctx, out));
    tripod_counter *counter = calloc(1, sizeof *counter);
    if (!counter)
        return TP_ERROR(ctx, TRIPOD_OUT_OF_MEMORY, "no memory for a counter");
    const tripod_status status = set_up(ctx, counter, params);
    if (status == TRIPOD_OK)
        *out = counter;
    else
        tripod_counter_destroy(counter);
    return status;
}

void tripod_counter_destroy(tripod_counter *counter) {
    if (!counter)
        return;
    tp_release_counter(&counter->counting);
    free(counter->ongoing.items);
    free(counter);
}

static tripod_status check_frame(const tripod_counter *counter, const tripod_tracked_frame *frame) {
    tripod_context *ctx = counter->counting.ctx;
    if (!frame || (frame->sighting_count && !frame->sightings) || (frame->ended_count && !frame->ended))
        return TP_REFUSE(ctx, "the frame, or one of its lists, is NULL");
    if (!isfinite(frame->time_s) || frame->time_s < counter->time_s || frame->frame < counter->frame)
        return TP_REFUSE(ctx,
                         "frame %" PRId64 " is at %g s, but must have a finite time and not be before the last one",
                         frame->frame, frame->time_s);
    for (size_t i = 0; i < frame->sighting_count; i++) {
        const tripod_sighting *seen = &frame->sightings[i];
        if (!isfinite(seen->time_s + seen->box.left + seen->box.top + seen->box.width + seen->box.height) ||
            seen->box.width < 0 || seen->box.height < 0 || seen->frame < 0)
            return TP_REFUSE(ctx, "the box of track %" PRId64 " must be finite, with no negative size or frame",
                             seen->track);
    }
    return TRIPOD_OK;
}

static tripod_status describe(tripod_counter *counter, const tripod_count_result **result) {
    const tp_counter *from = &counter->counting;
    counter->ongoing.count = 0;
    TP_EACH(counted, from->tracks) {
        for (size_t i = 0; i < from->zone_count; i++)
            if (counted->zone_states[i].is_inside)
                TP_APPEND(from->ctx, counter->ongoing, counted->zone_states[i].visit);
    }
    counter->result = (tripod_count_result){
        from->crossings.items,        from->crossings.count,     from->visits.items,      from->visits.count,
        from->crossing_classes.items, from->visit_classes.items, from->line_totals.items, from->line_totals.count,
        from->zone_totals.items,      from->zone_totals.count,   counter->ongoing.items,  counter->ongoing.count};
    *result = &counter->result;
    return TRIPOD_OK;
}

tripod_status tripod_counter_push(tripod_counter *counter, const tripod_tracked_frame *frame,
                                  const tripod_count_result **result) {
    tripod_context *ctx = counter ? counter->counting.ctx : NULL;
    TP_TRY(TP_CLEAR_OUT(ctx, result));
    TP_TRY(check_frame(counter, frame));
    tp_counter *counting = &counter->counting;
    counter->time_s = frame->time_s;
    counter->frame = frame->frame;
    tp_clear_counted(counting);
    /* An ending moves the last track to its place. */
    for (size_t i = counting->tracks.count; i-- > 0;)
        if (frame->time_s - counting->tracks.items[i].last.time_s > counter->lost_s)
            TP_TRY(tp_count_ending(counting, counting->tracks.items[i].track));
    TP_TRY(tp_count_tracked_frame(counting, frame));
    return describe(counter, result);
}

tripod_status tripod_counter_flush(tripod_counter *counter, const tripod_count_result **result) {
    tripod_context *ctx = counter ? counter->counting.ctx : NULL;
    TP_TRY(TP_CLEAR_OUT(ctx, result));
    tp_clear_counted(&counter->counting);
    TP_TRY(tp_count_end(&counter->counting));
    return describe(counter, result);
}
