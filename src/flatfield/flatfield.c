/* Learning a calibration, and applying it. */
#include "flatfield/flatfield.h"

#include "pixel/arithmetic.h"

#include <inttypes.h>
#include <stdlib.h>
#include <tripod/pixel.h>
#include <tripod/reduce.h>

static const tripod_flatfield_params default_params = {.struct_size = sizeof default_params, .defect_ratio = 3};

tripod_status tripod_flatfield_defaults(tripod_flatfield_params *params, size_t size) {
    return tp_give_defaults(params, size, &default_params);
}

tripod_status tripod_flatfield_create(tripod_context *ctx, const tripod_flatfield_params *given,
                                      tripod_flatfield **out) {
    TP_TRY(TP_CLEAR_OUT(ctx, out));
    tripod_flatfield_params params = default_params;
    TP_TRY(tp_take_params(&ctx->device.message, &params, given));
    TP_TRY(TP_CHECK_RANGE(ctx, "defect_ratio", params.defect_ratio, 1.1, 1e6));
    TP_TRY(tp_check_features(ctx, TP_HAS_DENORMALS | TP_HAS_EXACT_DIVISION));
    *out = malloc(sizeof **out);
    if (!*out)
        return TP_ERROR(ctx, TRIPOD_OUT_OF_MEMORY, "no memory for a calibration");
    **out = (tripod_flatfield){.ctx = ctx, .facts.defect_ratio = params.defect_ratio};
    return TRIPOD_OK;
}

void tripod_flatfield_destroy(tripod_flatfield *field) {
    if (!field)
        return;
    tripod_image *images[] = {&field->flat,        &field->dark,       &field->scenes.full, &field->scenes.small,
                              &field->scenes.host, &field->state.flat, &field->state.dark,  &field->state.gain};
    for (size_t i = 0; i < TP_COUNT(images); i++)
        tripod_image_destroy(field->ctx, images[i]);
    for (int i = 0; i < 4; i++) {
        tripod_image_destroy(field->ctx, &field->tables[i / 2][i % 2].gain);
        tripod_image_destroy(field->ctx, &field->tables[i / 2][i % 2].offset);
    }
    tp_release(field->ctx, &field->estimate);
    tp_release(field->ctx, &field->sums.device);
    tp_release(field->ctx, &field->sums.host);
    tp_release(field->ctx, &field->defects);
    tp_release(field->ctx, &field->file);
    free(field->scenes.pixels);
    free(field);
}

tripod_status tripod_flatfield_set_tag(tripod_flatfield *field, uint32_t tag) {
    if (!field)
        return TRIPOD_BAD_ARGUMENT;
    field->facts.tag = tag;
    return TRIPOD_OK;
}

tripod_status tp_reserve_floats(tripod_flatfield *field, tripod_image *image, tp_place place) {
    const tp_calibration *facts = &field->facts;
    return tp_reserve_image(field->ctx, image, place, facts->width, facts->height, TRIPOD_F32, (int)facts->channels);
}

static tripod_status check_depths(tripod_context *ctx, tripod_depth dark, const char *name, tripod_depth other) {
    if (dark == other || dark == TRIPOD_F32 || other == TRIPOD_F32)
        return TRIPOD_OK;
    return TP_REFUSE(ctx, "the darks are %s and %s %s, so their levels do not compare", tp_depth_name(dark), name,
                     tp_depth_name(other));
}

static tripod_status check_frame(const tripod_flatfield *field, const tripod_image *frame, bool spreads_gray) {
    tripod_context *ctx = field->ctx;
    const tp_calibration *facts = &field->facts;
    TP_TRY(tp_check_image(ctx, "the frame", frame, TP_NARROW_DEPTHS, TP_BIT(1) | TP_BIT(3) | TP_BIT(4)));
    TP_TRY(tp_check_sides(ctx, "the frame", frame, TRIPOD_MAX_SIDE));
    if (!facts->width)
        return TRIPOD_OK;
    if (frame->width != facts->width || frame->height != facts->height)
        return TP_REFUSE(ctx, "the frame is %" PRId64 "x%" PRId64 ", but the calibration is for %ux%u", frame->width,
                         frame->height, facts->width, facts->height);
    if (frame->channels != (int)facts->channels && !(spreads_gray && facts->channels == 1 && frame->channels == 3))
        return TP_REFUSE(ctx, "the frame has %d channels, but the calibration has %u", frame->channels,
                         facts->channels);
    return facts->darks ? check_depths(ctx, facts->dark_depth, "the frame is", frame->depth) : TRIPOD_OK;
}

tripod_status tp_accept_frame(tripod_flatfield *field, const tripod_image *frame, bool is_dark) {
    if (!field)
        return TRIPOD_BAD_ARGUMENT;
    tp_calibration *facts = &field->facts;
    TP_TRY(check_frame(field, frame, false));
    if (is_dark && (tp_has_flat(field) || field->scenes.seen))
        TP_TRY(check_depths(field->ctx, frame->depth, "the flats are",
                            tp_has_flat(field) ? facts->flat_depth : field->scenes.depth));
    TP_TRY(tp_reserve_image(field->ctx, &field->flat, TP_ON_DEVICE, frame->width, frame->height, TRIPOD_F32,
                            frame->channels));
    TP_TRY(tp_reserve_image(field->ctx, &field->dark, TP_ON_DEVICE, frame->width, frame->height, TRIPOD_F32,
                            frame->channels));
    facts->width = (u32)frame->width;
    facts->height = (u32)frame->height;
    facts->channels = frame->channels;
    return TRIPOD_OK;
}

void tp_forget_gain(tripod_flatfield *field) {
    field->has_block_sums = false;
    for (int i = 0; i < 4; i++)
        field->tables[i / 2][i % 2].is_current = false;
}

static tripod_status add_to_mean(tripod_flatfield *field, const tripod_image *frame, const tripod_image *mean,
                                 s64 *count) {
    const double share = 1 / (double)(*count + 1);
    tp_forget_gain(field);
    if (!*count)
        TP_TRY(tripod_convert(field->ctx, frame, 1, 0, mean));
    else if (mean == &field->flat && tp_estimates_levels(field))
        TP_TRY(tp_sum_signals(field, frame, share));
    else
        TP_TRY(tp_blend(field->ctx, frame, share, mean));
    ++*count;
    return TRIPOD_OK;
}

tripod_status tripod_flatfield_add_flat(tripod_flatfield *field, const tripod_image *frame) {
    TP_TRY(tp_accept_frame(field, frame, false));
    if (field->facts.flats && field->facts.flat_depth != frame->depth && field->facts.flat_depth != TRIPOD_F32 &&
        frame->depth != TRIPOD_F32)
        return TP_REFUSE(field->ctx, "the frame is %s, but the flats before it are %s", tp_depth_name(frame->depth),
                         tp_depth_name(field->facts.flat_depth));
    field->facts.flat_depth = frame->depth;
    field->facts.scenes = 0;
    field->facts.scene_change = 0;
    return add_to_mean(field, frame, &field->flat, &field->facts.flats);
}

tripod_status tripod_flatfield_add_dark(tripod_flatfield *field, const tripod_image *frame) {
    TP_TRY(tp_accept_frame(field, frame, true));
    /* Once any dark was a float, the mean may lie outside the integers' range. */
    if (!field->facts.darks || frame->depth == TRIPOD_F32)
        field->facts.dark_depth = frame->depth;
    return add_to_mean(field, frame, &field->dark, &field->facts.darks);
}

gain_job tp_gain_job(const tripod_flatfield *field) {
    const tp_calibration *facts = &field->facts;
    return (gain_job){.flat = tp_plane_of(&field->flat),
                      .dark = tp_plane_of(&field->dark),
                      .width = (int)(facts->width * facts->channels),
                      .height = (int)facts->height,
                      .channels = (int)facts->channels,
                      .has_flat = tp_has_flat(field),
                      .ratio = (float)facts->defect_ratio};
}

static tripod_status make_gains(tripod_context *ctx, const gain_job *job) {
    static const tp_gpu_kernel kernel = TP_GPU_KERNEL(gain, make_gains, gain_job, 6);
    if (tp_on_gpu(ctx))
        return tp_launch(ctx, &kernel, TP_CEIL_DIV((s64)job->width, 4) * TP_CEIL_DIV(job->height, 2), job);
    return tp_parallel(ctx, TP_PICK(ctx, tp_make_gain), job, job->height, 32L * job->width, job->width * sizeof(float));
}

static tripod_status make_tables(tripod_flatfield *field, const tp_gain_tables *tables) {
    gain_job job = tp_gain_job(field);
    job.gain = tp_plane_of(&tables->gain);
    job.offset = tp_plane_of(&tables->offset);
    job.table_depth = tables->gain.depth;
    job.makes_offset = tables->darks != field->facts.darks;
    /* The estimate nearly always holds, so the GPU goes on with it while the host checks. */
    if (job.has_flat && tp_estimates_levels(field)) {
        gain_job early = job;
        bool holds;
        early.is_estimated = true;
        TP_TRY(tp_estimate_levels(field, &early));
        TP_TRY(make_gains(field->ctx, &early));
        TP_TRY(tp_check_estimate(field, &holds));
        if (holds)
            return TRIPOD_OK;
    }
    double levels[3] = {0};
    if (job.has_flat)
        TP_TRY(tp_define_levels(field, levels));
    for (int c = 0; c < 3; c++)
        job.levels[c] = (float)levels[c];
    return make_gains(field->ctx, &job);
}

static tripod_status spread_tables(tripod_context *ctx, const tp_gain_tables *gray, const tp_gain_tables *tables) {
    for (int c = 0; c < tables->gain.channels; c++) {
        TP_TRY(tripod_copy_channel(ctx, &gray->gain, 0, &tables->gain, c));
        if (tables->darks != gray->darks)
            TP_TRY(tripod_copy_channel(ctx, &gray->offset, 0, &tables->offset, c));
    }
    return TRIPOD_OK;
}

tripod_status tp_find_tables(tripod_flatfield *field, tripod_depth depth, int channels, const tp_gain_tables **out) {
    tripod_context *ctx = field->ctx;
    const tp_calibration *facts = &field->facts;
    tp_gain_tables *of_depth = field->tables[depth == TRIPOD_U16];
    for (int spreads = 0; spreads <= (channels != (int)facts->channels); spreads++) {
        tp_gain_tables *tables = &of_depth[spreads];
        *out = tables;
        if (tables->is_current)
            continue;
        const int count = spreads ? channels : (int)facts->channels;
        TP_TRY(tp_reserve_image(ctx, &tables->gain, TP_ON_DEVICE, facts->width, facts->height, depth, count));
        TP_TRY(tp_reserve_image(ctx, &tables->offset, TP_ON_DEVICE, facts->width, facts->height, depth, count));
        TP_TRY(spreads ? spread_tables(ctx, of_depth, tables) : make_tables(field, tables));
        tables->is_current = true;
        tables->darks = facts->darks;
    }
    return TRIPOD_OK;
}

tripod_status tripod_flatfield_apply(tripod_flatfield *field, const tripod_image *frame, const tripod_image *out) {
    static const tp_gpu_kernel bytes = TP_GPU_KERNEL(gain, correct_bytes, correct_job, 4),
                               values = TP_GPU_KERNEL(gain, correct_values, correct_job, 4);
    if (!field)
        return TRIPOD_BAD_ARGUMENT;
    tripod_context *ctx = field->ctx;
    const tp_calibration *facts = &field->facts;
    TP_TRY(check_frame(field, frame, true));
    TP_TRY(tp_check_matching(ctx, "out", out, frame, frame->depth, frame->channels));
    TP_TRY(tp_check_not_in_place(ctx, frame, out));
    if (!facts->width)
        return tripod_copy(ctx, frame, out);

    const bool is_fixed = frame->depth == TRIPOD_U8 && (!facts->darks || facts->dark_depth == TRIPOD_U8);
    const tp_gain_tables *tables;
    TP_TRY(tp_find_tables(field, is_fixed ? TRIPOD_U16 : TRIPOD_F32, frame->channels, &tables));
    const correct_job job = {tp_plane_of(frame),
                             tp_plane_of(out),
                             tp_plane_of(&tables->gain),
                             tp_plane_of(&tables->offset),
                             (int)frame->width * frame->channels,
                             (int)frame->height,
                             frame->channels,
                             frame->depth,
                             is_fixed,
                             facts->darks > 0};
    if (tp_on_gpu(ctx))
        return tp_launch(ctx, is_fixed ? &bytes : &values, TP_CEIL_DIV((s64)job.width, is_fixed ? 16 : 8) * job.height,
                         &job);
    return tp_parallel(ctx, TP_PICK(ctx, tp_correct), &job, job.height, 6 * tp_row_bytes(frame), 0);
}
