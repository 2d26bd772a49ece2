#include "track/senses.h"

#include "track/colors.h"

#include <stdlib.h>
#include <string.h>

/* The lists lie one after the other, so that those from COLORS on come back in one copy. Offsets are for each place. */
enum { PLACES = 0, COLORS = 8, FOUND = 12, STATUS = 20, PLACE_BYTES = 21 };
enum { FLOW_WINDOW = 9, FLOW_LEVELS = 2, FLOW_ITERATIONS = 8 };

tripod_status tp_show_frame(tp_senses *senses, const tripod_image *picture, const tripod_image *mask, bool kept) {
    tripod_context *ctx = senses->ctx;
    senses->picture = picture;
    senses->mask = mask;
    const int slot = (int)(++senses->frames % 2);
    if (!kept)
        return TRIPOD_OK;
    tripod_image *gray = &senses->grays[slot];
    TP_TRY(tp_reserve_image(ctx, gray, TP_ON_DEVICE, picture->width, picture->height, TRIPOD_U8, 1));
    senses->gray_frames[slot] = senses->frames;
    return picture->channels == 1 ? tripod_copy(ctx, picture, gray) : tripod_gray(ctx, picture, TRIPOD_BGR, gray);
}

static tripod_image list_at(const tp_senses *senses, int offset, tripod_depth depth, int channels) {
    tripod_image list = tripod_image_wrap(senses->lists.memory, (s64)senses->places.count, 1, depth, channels);
    list.device = senses->ctx->device.info.kind;
    list.offset = offset * senses->places.count;
    return list;
}

static tripod_status upload_places(tp_senses *senses) {
    const size_t count = senses->places.count, bytes = PLACE_BYTES * senses->places.room;
    TP_TRY(tp_reserve(senses->ctx, &senses->lists, TP_ON_DEVICE, bytes));
    TP_TRY(tp_reserve(senses->ctx, &senses->host_lists, TP_PINNED, bytes));
    tripod_point *scaled = senses->host_lists.memory;
    for (size_t i = 0; i < count; i++)
        scaled[i] = (tripod_point){(float)(senses->places.items[i].x * senses->to_x - 0.5),
                                   (float)(senses->places.items[i].y * senses->to_y - 0.5)};
    return tp_upload(senses->ctx, scaled, &senses->lists, count * sizeof *scaled);
}

static void read_colors_on_cpu(const void *arg, s64 begin, s64 end, void *scratch) {
    const colors_job *job = arg;
    for (s64 i = begin; i < end; i++)
        ((u32 *)tp_row(&job->colors, 0))[i] = color_at(job, tp_row(&job->picture, 0), tp_row(&job->mask, 0),
                                                       (const float *)tp_row(&job->places, 0) + 2 * i);
}

/* Reads at the list `from`, then brings the lists from COLORS up to `end` to the host. */
static tripod_status read_colors(tp_senses *senses, int from, int end) {
    static const tp_gpu_kernel kernel = TP_GPU_KERNEL(colors, read_colors, colors_job, 4);
    tripod_context *ctx = senses->ctx;
    const tripod_image *picture = senses->picture;
    const s64 count = (s64)senses->places.count;
    const colors_job job = {tp_plane_of(picture),
                            tp_plane_of(senses->mask),
                            tp_plane_in(&senses->lists, from * count, 0),
                            tp_plane_in(&senses->lists, COLORS * count, 0),
                            (int)picture->width,
                            (int)picture->height,
                            picture->channels,
                            (int)count};
    senses->places.count = 0;
    TP_TRY(tp_on_gpu(ctx) ? tp_launch(ctx, &kernel, count, &job)
                          : tp_parallel(ctx, read_colors_on_cpu, &job, count, 1, 0));
    TP_TRY(tp_download(ctx, job.colors, (u8 *)senses->host_lists.memory + COLORS * count, (end - COLORS) * count));
    return tripod_wait(ctx);
}

tripod_status tp_read_colors(tp_senses *senses, const u32 **colors) {
    *colors = NULL;
    if (!senses->places.count)
        return TRIPOD_OK;
    TP_TRY(upload_places(senses));
    *colors = (const u32 *)((u8 *)senses->host_lists.memory + COLORS * senses->places.count);
    return read_colors(senses, PLACES, FOUND);
}

static tripod_status build_pyramids(tp_senses *senses) {
    tripod_pyramid_params params;
    tripod_pyramid_defaults(&params, sizeof params);
    params.levels = FLOW_LEVELS;
    for (int slot = 0; slot < 2; slot++) {
        if (!senses->pyramids[slot])
            TP_TRY(tripod_pyramid_create(senses->ctx, &params, &senses->pyramids[slot]));
        if (senses->pyramid_frames[slot] != senses->gray_frames[slot])
            TP_TRY(tripod_pyramid_build(senses->pyramids[slot], &senses->grays[slot]));
        senses->pyramid_frames[slot] = senses->gray_frames[slot];
    }
    return TRIPOD_OK;
}

tripod_status tp_follow_places(tp_senses *senses, const tripod_point **moves) {
    const size_t count = senses->places.count;
    const int slot = (int)(senses->frames % 2);
    *moves = NULL;
    if (!count || senses->frames < 2 || senses->gray_frames[slot] != senses->frames ||
        senses->gray_frames[!slot] != senses->frames - 1) {
        senses->places.count = 0;
        return TRIPOD_OK;
    }
    tripod_point_params params;
    tripod_point_defaults(&params, sizeof params);
    params.window_width = params.window_height = FLOW_WINDOW;
    params.iterations = FLOW_ITERATIONS;
    params.stop_distance = 0.05;
    params.check_distance = 1;
    TP_TRY(build_pyramids(senses));
    TP_TRY(upload_places(senses));
    const tripod_image places = list_at(senses, PLACES, TRIPOD_F32, 2), found = list_at(senses, FOUND, TRIPOD_F32, 2);
    const tripod_image status = list_at(senses, STATUS, TRIPOD_U8, 1);
    TP_TRY(
        tripod_track_points(senses->pyramids[!slot], senses->pyramids[slot], &params, &places, &found, &status, NULL));
    TP_TRY(read_colors(senses, FOUND, PLACE_BYTES));
    u8 *lists = senses->host_lists.memory;
    tripod_point *from = (tripod_point *)lists;
    const tripod_point *to = (const tripod_point *)(lists + FOUND * count);
    for (size_t i = 0; i < count; i++)
        from[i] = lists[STATUS * count + i] && lists[COLORS * count + 4 * i + 3]
                      ? (tripod_point){(float)((to[i].x - from[i].x) / senses->to_x),
                                       (float)((to[i].y - from[i].y) / senses->to_y)}
                      : (tripod_point){NAN, NAN};
    *moves = from;
    return TRIPOD_OK;
}

tripod_status tp_add_look_places(tp_senses *senses, tp_box box) {
    const int rows = LOOK_PLACES / LOOK_COLUMNS;
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < LOOK_COLUMNS; column++)
            TP_APPEND(senses->ctx, senses->places,
                      (tripod_point){(float)(box.x + box.width * 0.7 * ((column + 0.5) / LOOK_COLUMNS - 0.5)),
                                     (float)(box.y + box.height * 0.85 * ((row + 0.5) / rows - 0.5))});
    return TRIPOD_OK;
}

/* Background counts a little, for an object that does not move. */
tp_look tp_look_from(const u32 *colors) {
    tp_look look = {0};
    for (int strip = 0; strip < LOOK_STRIPS; strip++) {
        double sums[3] = {0}, total = 0;
        for (int i = 0; i < LOOK_PLACES / LOOK_STRIPS; i++, colors++) {
            const double weight = *colors >> 24 ? 16 : 1;
            for (int c = 0; c < 3; c++)
                sums[c] += weight * (*colors >> 8 * c & 255);
            total += weight;
        }
        look.strips[strip][0] = (sums[0] + 2 * sums[1] + sums[2]) / 4 / total;
        look.strips[strip][1] = (sums[0] - sums[1]) / total;
        look.strips[strip][2] = (sums[2] - sums[1]) / total;
    }
    return look;
}

/* Brightness varies with the box's fit far more than colour does. */
double tp_look_distance(const tp_look *a, const tp_look *b) {
    double sum = 0;
    for (int strip = 0; strip < LOOK_STRIPS; strip++)
        for (int c = 0; c < 3; c++)
            sum += fabs(a->strips[strip][c] - b->strips[strip][c]) * (c ? 1 : 0.4);
    return sum / LOOK_STRIPS;
}

void tp_release_senses(tp_senses *senses) {
    for (int slot = 0; slot < 2; slot++) {
        tripod_image_destroy(senses->ctx, &senses->grays[slot]);
        tripod_pyramid_destroy(senses->pyramids[slot]);
    }
    tp_release(senses->ctx, &senses->lists);
    tp_release(senses->ctx, &senses->host_lists);
    free(senses->places.items);
}
