#include "track/sampler.h"

#include "track/colors.h"

#include <stdlib.h>
#include <string.h>

/* The lists share a buffer, so that one copy downloads the results. Each starts at this many bytes for each point. */
enum { POINTS = 0, COLORS = 8, FOUND = 12, STATUS = 20, POINT_BYTES = 21 };
enum { FLOW_WINDOW = 9, FLOW_LEVELS = 2, FLOW_ITERATIONS = 8 };

tripod_status tp_set_sampler_frame(tp_sampler *sampler, const tripod_image *picture, const tripod_image *mask,
                                   bool kept) {
    tripod_context *ctx = sampler->ctx;
    sampler->picture = picture;
    sampler->mask = mask;
    const int slot = (int)(++sampler->frames % 2);
    if (!kept)
        return TRIPOD_OK;
    tripod_image *gray = &sampler->grays[slot];
    TP_TRY(tp_reserve_image(ctx, gray, TP_ON_DEVICE, picture->width, picture->height, TRIPOD_U8, 1));
    sampler->gray_frames[slot] = sampler->frames;
    return picture->channels == 1 ? tripod_copy(ctx, picture, gray) : tripod_gray(ctx, picture, TRIPOD_BGR, gray);
}

static tripod_image list_at(const tp_sampler *sampler, int offset, tripod_depth depth, int channels) {
    tripod_image list = tripod_image_wrap(sampler->lists.memory, (s64)sampler->points.count, 1, depth, channels);
    list.device = sampler->ctx->device.info.kind;
    list.offset = offset * sampler->points.count;
    return list;
}

static tripod_status upload_points(tp_sampler *sampler) {
    const size_t count = sampler->points.count, bytes = POINT_BYTES * sampler->points.room;
    TP_TRY(tp_reserve(sampler->ctx, &sampler->lists, TP_ON_DEVICE, bytes));
    TP_TRY(tp_reserve(sampler->ctx, &sampler->host_lists, TP_PINNED, bytes));
    tripod_point *scaled = sampler->host_lists.memory;
    for (size_t i = 0; i < count; i++)
        scaled[i] = (tripod_point){(float)(sampler->points.items[i].x * sampler->to_x - 0.5),
                                   (float)(sampler->points.items[i].y * sampler->to_y - 0.5)};
    return tp_upload(sampler->ctx, scaled, &sampler->lists, count * sizeof *scaled);
}

static void read_colors_on_cpu(const void *arg, s64 begin, s64 end, void *scratch) {
    const colors_job *job = arg;
    for (s64 i = begin; i < end; i++)
        ((u32 *)tp_row(&job->colors, 0))[i] = color_at(job, tp_row(&job->picture, 0), tp_row(&job->mask, 0),
                                                       (const float *)tp_row(&job->points, 0) + 2 * i);
}

/* Reads the colours at the points of the list `from`, then downloads the lists from COLORS up to `end`. */
static tripod_status read_colors(tp_sampler *sampler, int from, int end) {
    static const tp_gpu_kernel kernel = TP_GPU_KERNEL(colors, read_colors, colors_job, 4);
    tripod_context *ctx = sampler->ctx;
    const tripod_image *picture = sampler->picture;
    const s64 count = (s64)sampler->points.count;
    const colors_job job = {tp_plane_of(picture),
                            tp_plane_of(sampler->mask),
                            tp_plane_in(&sampler->lists, from * count, 0),
                            tp_plane_in(&sampler->lists, COLORS * count, 0),
                            (int)picture->width,
                            (int)picture->height,
                            picture->channels,
                            (int)count};
    sampler->points.count = 0;
    TP_TRY(tp_on_gpu(ctx) ? tp_launch(ctx, &kernel, count, &job)
                          : tp_parallel(ctx, read_colors_on_cpu, &job, count, 1, 0));
    TP_TRY(tp_download(ctx, job.colors, (u8 *)sampler->host_lists.memory + COLORS * count, (end - COLORS) * count));
    return tripod_wait(ctx);
}

tripod_status tp_read_colors(tp_sampler *sampler, const u32 **colors) {
    *colors = NULL;
    if (!sampler->points.count)
        return TRIPOD_OK;
    TP_TRY(upload_points(sampler));
    *colors = (const u32 *)((u8 *)sampler->host_lists.memory + COLORS * sampler->points.count);
    return read_colors(sampler, POINTS, FOUND);
}

static tripod_status build_pyramids(tp_sampler *sampler) {
    tripod_pyramid_params params;
    tripod_pyramid_defaults(&params, sizeof params);
    params.levels = FLOW_LEVELS;
    for (int slot = 0; slot < 2; slot++) {
        if (!sampler->pyramids[slot])
            TP_TRY(tripod_pyramid_create(sampler->ctx, &params, &sampler->pyramids[slot]));
        if (sampler->pyramid_frames[slot] != sampler->gray_frames[slot])
            TP_TRY(tripod_pyramid_build(sampler->pyramids[slot], &sampler->grays[slot]));
        sampler->pyramid_frames[slot] = sampler->gray_frames[slot];
    }
    return TRIPOD_OK;
}

tripod_status tp_follow_points(tp_sampler *sampler, const tp_displacement **displacements) {
    const size_t count = sampler->points.count;
    const int slot = (int)(sampler->frames % 2);
    *displacements = NULL;
    if (!count || sampler->frames < 2 || sampler->gray_frames[slot] != sampler->frames ||
        sampler->gray_frames[!slot] != sampler->frames - 1) {
        sampler->points.count = 0;
        return TRIPOD_OK;
    }
    tripod_point_params params;
    tripod_point_defaults(&params, sizeof params);
    params.window_width = params.window_height = FLOW_WINDOW;
    params.iterations = FLOW_ITERATIONS;
    params.stop_distance = 0.05;
    params.check_distance = 1;
    TP_TRY(build_pyramids(sampler));
    TP_TRY(upload_points(sampler));
    const tripod_image points = list_at(sampler, POINTS, TRIPOD_F32, 2), found = list_at(sampler, FOUND, TRIPOD_F32, 2);
    const tripod_image status = list_at(sampler, STATUS, TRIPOD_U8, 1);
    TP_TRY(tripod_track_points(sampler->pyramids[!slot], sampler->pyramids[slot], &params, &points, &found, &status,
                               NULL));
    TP_TRY(read_colors(sampler, FOUND, POINT_BYTES));
    u8 *lists = sampler->host_lists.memory;
    const tripod_point *from = (const tripod_point *)lists, *to = (const tripod_point *)(lists + FOUND * count);
    TP_TRY(TP_MAKE_ROOM(sampler->ctx, sampler->displacements, count));
    for (size_t i = 0; i < count; i++)
        sampler->displacements.items[i] = (tp_displacement){
            (float)((to[i].x - from[i].x) / sampler->to_x), (float)((to[i].y - from[i].y) / sampler->to_y),
            lists[STATUS * count + i], lists[COLORS * count + 4 * i + 3]};
    *displacements = sampler->displacements.items;
    return TRIPOD_OK;
}

tripod_status tp_add_appearance_points(tp_sampler *sampler, tp_box box) {
    const int rows = APPEARANCE_POINTS / APPEARANCE_COLUMNS;
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < APPEARANCE_COLUMNS; column++)
            TP_APPEND(sampler->ctx, sampler->points,
                      (tripod_point){(float)(box.x + box.width * 0.7 * ((column + 0.5) / APPEARANCE_COLUMNS - 0.5)),
                                     (float)(box.y + box.height * 0.85 * ((row + 0.5) / rows - 0.5))});
    return TRIPOD_OK;
}

/* Background pixels get a small weight, so that an object that does not move still has an appearance. */
tp_appearance tp_appearance_from(const u32 *colors) {
    tp_appearance appearance = {0};
    for (int strip = 0; strip < APPEARANCE_STRIPS; strip++) {
        double sums[3] = {0}, total = 0;
        for (int i = 0; i < APPEARANCE_POINTS / APPEARANCE_STRIPS; i++, colors++) {
            const double weight = *colors >> 24 ? 6 : 1;
            for (int c = 0; c < 3; c++)
                sums[c] += weight * (*colors >> 8 * c & 255);
            total += weight;
        }
        appearance.strips[strip][0] = (sums[0] + 2 * sums[1] + sums[2]) / 4 / total;
        appearance.strips[strip][1] = (sums[0] - sums[1]) / total;
        appearance.strips[strip][2] = (sums[2] - sums[1]) / total;
    }
    return appearance;
}

/* Brightness varies with the box's fit far more than colour does. */
double tp_appearance_distance(const tp_appearance *a, const tp_appearance *b) {
    double sum = 0;
    for (int strip = 0; strip < APPEARANCE_STRIPS; strip++)
        for (int c = 0; c < 3; c++)
            sum += fabs(a->strips[strip][c] - b->strips[strip][c]) * (c ? 1 : 0.4);
    return sum / APPEARANCE_STRIPS;
}

void tp_release_sampler(tp_sampler *sampler) {
    for (int slot = 0; slot < 2; slot++) {
        tripod_image_destroy(sampler->ctx, &sampler->grays[slot]);
        tripod_pyramid_destroy(sampler->pyramids[slot]);
    }
    tp_release(sampler->ctx, &sampler->lists);
    tp_release(sampler->ctx, &sampler->host_lists);
    free(sampler->points.items);
    free(sampler->displacements.items);
}
