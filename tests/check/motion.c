/* Checks of the background model and of the whole pipeline, on a noisy scene that a block crosses. */
#include "background/background.h"
#include "checks.h"
#include "core/random.h"

typedef struct scene {
    size extent;
    u32 key;
    int noise, frame;
    int dx, dy, brightening, is_gray; /* What has happened to the whole picture. */
} scene;

static double paint_scene(trial *t, const void *arg, int x, int y, int channel) {
    const scene *at = arg;
    x += at->dx;
    y += at->dy;
    channel *= !at->is_gray;
    const int block_x = x - at->frame * at->extent.width / 8, block_y = y - at->extent.height / 3;
    const bool in_block =
        block_x >= 0 && block_x <= at->extent.width / 4 && block_y >= 0 && block_y <= at->extent.height / 3;
    const int still =
        (int)tp_random_byte(at->key + 77777 * (channel + 4 * in_block), (x + 99) / 5, (y + 99) / 3) + at->brightening;
    const int noise = (int)tp_random_byte(tp_mix(at->key + 4 * at->frame + channel), x, y) * at->noise / 256;
    return (u8)TP_CLAMP(still + noise - at->noise / 2, 0, 255);
}

typedef struct camera {
    scene scene;
    tripod_background_params params;
} camera;

enum { MOST_CAMERAS = 100 };

static tripod_status add_camera(trial *t, size extent, camera *added, tripod_background **model, tripod_image *frame,
                                tripod_image *mask) {
    tripod_background_params *params = &added->params;
    tripod_background_defaults(params, sizeof *params);
    params->seed = pick(t, 0, 1000);
    params->model = extent.height < 10 && pick(t, 0, 7) == 0 ? TRIPOD_ADAPTIVE : TRIPOD_VIBE;
    if (pick(t, 0, 2)) {
        params->samples = PICK_OF(t, 2, 3, 4, 9, 20, 33, 64);
        params->matches = pick(t, 1, pick(t, 0, 3) ? 2 : params->samples);
        params->radius = PICK_OF(t, 1, 7, 20, 85, 86, 128, 129, 255);
        params->update_interval = PICK_OF(t, 1, 2, 3, 16, 300);
    }
    added->scene = (scene){extent, pick(t, 0, 1 << 30), .noise = TP_MIN(3 * params->radius, 500)};
    *frame = random_image(t, extent, TRIPOD_U8, PICK_OF(t, 1, 1, 3, 3, 4));
    *mask = random_image(t, extent, TRIPOD_U8, 1);
    describe(t, "%dx%dx%d, %d of %d samples within %d, interval %d", extent.width, extent.height, frame->channels,
             params->matches, params->samples, params->radius, params->update_interval);
    return tripod_background_create(t->ctx, params, model);
}

static tripod_status run_cameras(trial *t, int count, tripod_background **models) {
    camera cameras[MOST_CAMERAS];
    tripod_image frames[MOST_CAMERAS], masks[MOST_CAMERAS];
    for (int i = 0; i < count; i++) {
        const size extent = pick_size(t);
        TP_TRY(add_camera(t, count > 1 ? (size){1 + extent.width % 70, 1 + extent.height % 9} : extent, &cameras[i],
                          &models[i], &frames[i], &masks[i]));
    }
    for (int frame = 0; frame < (count > 1 ? 3 : 7); frame++) {
        for (int i = 0; i < count; i++) {
            cameras[i].scene.frame = frame;
            TP_TRY(paint(t, &frames[i], paint_scene, &cameras[i].scene));
            if (pick(t, 0, 15) == 0)
                tripod_background_reset(models[i]);
        }
        TP_TRY(tripod_background_apply_batch(models, frames, masks, count));
        for (int i = 0; i < count; i++)
            TP_TRY(record_image(t, &masks[i]));
    }
    for (int i = 0; i < count; i++) {
        TP_TRY(tripod_background_picture(models[i], &frames[i]));
        TP_TRY(record_image(t, &frames[i]));
    }
    return TRIPOD_OK;
}

static tripod_status check_cameras(trial *t, int count) {
    tripod_background *models[MOST_CAMERAS] = {0};
    const tripod_status status = run_cameras(t, count, models);
    for (int i = 0; i < count; i++)
        tripod_background_destroy(models[i]);
    return status;
}

tripod_status check_vibe(trial *t) { return check_cameras(t, 1); }

tripod_status check_vibe_batch(trial *t) {
    const int count = PICK_OF(t, 2, 3, 5, 8, 20, MOST_CAMERAS);
    return check_cameras(t, TP_MIN(count, 2 + t->longest / 4));
}

static void change_scene(trial *t, scene *at) {
    const int kind = pick(t, 0, 11), reach = kind < 3 ? TP_MIN(at->extent.width, at->extent.height) / 8 : 0;
    at->dx = pick(t, -reach, reach);
    at->dy = pick(t, -reach, reach);
    at->brightening = kind == 3 ? pick(t, -60, 60) : at->brightening;
    at->is_gray ^= kind == 4;
    at->key += kind == 5 && pick(t, 0, 3) == 0;
    at->frame = (at->frame + (kind > 6)) % 9;
}

static tripod_status adapt_to_scene(trial *t, tripod_background *model, scene *at, int frames) {
    const tripod_image frame = random_image(t, at->extent, TRIPOD_U8, PICK_OF(t, 1, 3, 3, 4));
    const tripod_image mask = random_image(t, at->extent, TRIPOD_U8, 1);
    describe(t, "%dx%dx%d, %d frames", at->extent.width, at->extent.height, frame.channels, frames);
    for (int i = 0; i < frames; i++) {
        change_scene(t, at);
        TP_TRY(paint(t, &frame, paint_scene, at));
        TP_TRY(tripod_background_apply(model, &frame, &mask));
        TP_TRY(record_image(t, &mask));
    }
    TP_TRY(tripod_background_picture(model, &frame));
    return record_image(t, &frame);
}

tripod_status check_adaptive(trial *t) {
    scene at = {.extent = pick_size(t)};
    if (t->longest > 500 && pick(t, 0, 15) == 0)
        at.extent = (size){600 + at.extent.width % 70, 600 + at.extent.height % 9};
    at.key = pick(t, 0, 1 << 30);
    at.noise = PICK_OF(t, 0, 6, 6, 30);
    tripod_background_params params;
    tripod_background_defaults(&params, sizeof params);
    params.seed = pick(t, 0, 1000);
    params.update_interval = PICK_OF(t, 1, 16, 16, 100);
    params.radius = PICK_OF(t, 1, 20, 20, 20, 255);
    params.hold_frames = PICK_OF(t, 5, 3000);
    tripod_background *model;
    TP_TRY(tripod_background_create(t->ctx, &params, &model));
    model->has_flags = pick(t, 0, 1);
    const int frames = TP_CLAMP(400000 / (at.extent.width * at.extent.height), 4, TP_MIN(t->longest / 4, 45));
    const tripod_status status = adapt_to_scene(t, model, &at, frames);
    tripod_background_destroy(model);
    return status;
}

static void record_result(trial *t, const tripod_watch_result *result) {
    record(t, result->objects, result->object_count * sizeof *result->objects);
    record(t, &result->frame, sizeof result->frame);
    for (size_t i = 0; i < result->sighting_count; i++)
        record(t, &result->sightings[i], offsetof(tripod_sighting, was_seen));
    if (result->ended)
        record(t, result->ended, offsetof(tripod_event, most_objects));
}

static tripod_status watch_scene(trial *t, tripod_watcher *watcher, scene *at, bool is_given) {
    tripod_frame frame = {.color = PICK_OF(t, TRIPOD_BGR, TRIPOD_YUV_601, TRIPOD_YUV_709_FULL)};
    const int planes = frame.color == TRIPOD_BGR ? 1 : pick(t, 2, 3);
    const size chroma = {(at->extent.width + 1) / 2, (at->extent.height + 1) / 2};
    frame.planes[0] = random_image(t, at->extent, TRIPOD_U8, planes == 1 ? PICK_OF(t, 1, 3, 4) : 1);
    for (int i = 1; i < planes; i++)
        frame.planes[i] = random_image(t, chroma, TRIPOD_U8, planes == 2 ? 2 : 1);
    describe(t, "%dx%d in %d planes", at->extent.width, at->extent.height, planes);

    const tripod_watch_result *result;
    for (; at->frame < (at->extent.width * at->extent.height < 20000 && t->longest > 20 ? 8 : 3); at->frame++) {
        /* Two boxes on the block, so that flow is asked about them. */
        const float width = (float)at->extent.width / 4, height = (float)at->extent.height / 3;
        const float left = (float)at->frame * width / 2;
        const tripod_detection boxes[] = {{left, height, width, height, 1},
                                          {left + width / 2, 1.4F * height, width, height, 1}};
        TP_TRY(is_given ? tripod_watcher_give(watcher, boxes, 2) : TRIPOD_OK);
        TP_TRY(paint(t, &frame.planes[0], paint_scene, at));
        TP_TRY(tripod_watcher_push(watcher, &frame, at->frame * 0.2, &result));
        record_result(t, result);
    }
    TP_TRY(tripod_watcher_flush(watcher, &result));
    record_result(t, result);
    tripod_image pictures[2];
    TP_TRY(tripod_watcher_heat(watcher, &pictures[0], &pictures[1]));
    for (int i = 0; i < 2; i++)
        for (int y = 0; y < pictures[i].height; y++)
            record(t, tp_host_row(&pictures[i], y), tp_row_bytes(&pictures[i]));
    return TRIPOD_OK;
}

tripod_status check_watch(trial *t) {
    scene at = {.extent = pick_size(t), .noise = 10};
    if (t->longest > 500 && pick(t, 0, 7) == 0)
        at.extent = (size){361 + at.extent.width % 140, 361 + at.extent.height % 140};
    const double corners[] = {-1, -1, at.extent.width + 2, -1, -1, at.extent.height + 2};
    tripod_watcher_params params;
    tripod_watcher_defaults(&params, sizeof params);
    params.ignore = &(tripod_polygon){corners, 3};
    params.ignore_count = pick(t, 0, 1) && at.extent.width > 4 && at.extent.height > 4;
    params.source = pick(t, 0, 1) ? TRIPOD_TRACK_GIVEN : TRIPOD_TRACK_MOTION;
    tripod_watcher *watcher;
    TP_TRY(tripod_watcher_create(t->ctx, &params, &watcher));
    const tripod_status status = watch_scene(t, watcher, &at, params.source == TRIPOD_TRACK_GIVEN);
    tripod_watcher_destroy(watcher);
    return status;
}
