#include "bench/bench.h"
#include "cli.h"
#include "media/prefetch.h"

#include <stdlib.h>

static outcome keep_frame(bench *b, int index, tripod_frame picture) {
    TRY(upload_frame(b->ctx, &b->video[index], &picture));
    return check_call(b->ctx, tripod_wait(b->ctx));
}

static outcome load_video(bench *b, const char *name) {
    input_options options = whole_input();
    options.frames = b->count;
    options.size[0] = b->width;
    options.size[1] = b->height;
    options.formats = YUV420_FORMAT;
    options.threads = 1;
    input *in;
    TRY(open_input(&name, 1, &options, &in));
    outcome result = DONE;
    b->count = 0;
    for (input_frame *frame; result == DONE && read_input(in, &frame);)
        result = keep_frame(b, b->count++, view_planes(frame));
    return worse(result, close_input(in, NULL));
}

static uint32_t scramble(uint32_t x) { return (x ^ x >> 15) * 0x9e3779b1U >> 24; }

/* Patches of gray with sensor noise, crossed by eight dark figures that cover 3% of the picture. */
static void paint_scene(const tripod_frame *picture, int frame) {
    for (int plane = 0; plane < 3; plane++) {
        const tripod_image *pixels = &picture->planes[plane];
        const int width = (int)pixels->width, height = (int)pixels->height;
        for (int y = 0; y < height; y++) {
            const int lane = 8 * y / height, figure = (lane * 37 + frame) % 200 * width / 200;
            for (int x = 0; x < width; x++) {
                const int still =
                    100 + (int)scramble(0x85ebca6bU * (40 * x / width + 64 * (24 * y / height) + plane)) / 4;
                const int noise = (int)scramble(0xc2b2ae35U * (x + 32771U * y + 1000003U * frame)) / 64;
                const bool in_figure = frame > 0 && x >= figure && x < figure + width / 32;
                ((uint8_t *)pixels->memory)[y * pixels->stride + x] = (uint8_t)(noise + (in_figure ? 30 : still));
            }
        }
    }
}

static outcome generate_video(bench *b) {
    tripod_frame picture = {.color = TRIPOD_YUV_601};
    outcome result = DONE;
    for (int plane = 0; result == DONE && plane < 3; plane++) {
        const int halves = plane > 0;
        const tripod_image shape =
            tripod_image_wrap(NULL, (b->width + halves) >> halves, (b->height + halves) >> halves, TRIPOD_U8, 1);
        result = reserve_on_host(b->ctx, &shape, &picture.planes[plane]);
    }
    for (int i = 0; result == DONE && i < b->count; i++) {
        paint_scene(&picture, i);
        result = keep_frame(b, i, picture);
    }
    for (int plane = 0; plane < 3; plane++)
        tripod_image_destroy(b->ctx, &picture.planes[plane]);
    return result;
}

outcome load_frames(bench *b, const char *video) {
    b->video = calloc(b->count, sizeof *b->video);
    b->inputs = calloc(b->count, sizeof *b->inputs);
    if (!b->video || !b->inputs)
        return out_of_memory();
    return video ? load_video(b, video) : generate_video(b);
}

void free_frames(bench *b) {
    for (int i = 0; b->video && i < b->count; i++)
        release_upload(b->ctx, &b->video[i]);
    free(b->video);
    free(b->inputs);
}

static tripod_status make_stage(bench *b, int frame, bench_input stage, const tripod_image *before,
                                const tripod_image *out) {
    switch (stage) {
    case BGR_FRAMES: return tripod_from_yuv(b->ctx, &b->video[frame].frame, TRIPOD_BGR, out);
    case GRAY_FRAMES: return tripod_gray(b->ctx, before, TRIPOD_BGR, out);
    case RAW_MASKS: return tripod_background_apply(b->models[0], before, out);
    case FLOAT_FRAMES: return tripod_convert(b->ctx, &b->images[GRAY_FRAMES], 1, 0, out);
    default: return tripod_clean_mask(b->ctx, before, NULL, 2, out);
    }
}

outcome make_inputs(bench *b, bench_input kind) {
    tripod_background_params vibe;
    tripod_background_defaults(&vibe, sizeof vibe);
    vibe.model = TRIPOD_VIBE;
    TRY(check_call(b->ctx, tripod_background_create(b->ctx, &vibe, &b->models[0])));
    for (int frame = 0; frame < b->count; frame++)
        for (bench_input stage = BGR_FRAMES; stage <= kind;
             stage = stage == GRAY_FRAMES && kind == FLOAT_FRAMES ? kind : stage + 1) {
            tripod_image *out = stage == kind ? &b->inputs[frame] : &b->images[stage];
            TRY(reserve_image(b->ctx, out, b->width, b->height, stage == FLOAT_FRAMES ? TRIPOD_F32 : TRIPOD_U8,
                              stage == BGR_FRAMES ? 3 : 1));
            TRY(check_call(b->ctx, make_stage(b, frame, stage, &b->images[stage - 1], out)));
        }
    free_round(b);
    return DONE;
}

void free_inputs(bench *b) {
    for (int i = 0; i < b->count; i++)
        tripod_image_destroy(b->ctx, &b->inputs[i]);
}

void free_round(bench *b) {
    for (int i = 0; i < BENCH_CAMERAS; i++) {
        tripod_image_destroy(b->ctx, &b->images[i]);
        tripod_background_destroy(b->models[i]);
        b->models[i] = NULL;
    }
    tripod_watcher_destroy(b->watcher);
    b->watcher = NULL;
    tripod_flatfield_destroy(b->flatfield);
    b->flatfield = NULL;
    tripod_flow_destroy(b->flow);
    b->flow = NULL;
    tripod_detector_destroy(b->detector);
    b->detector = NULL;
    free_cameras(b);
    for (int i = 0; i < 2; i++) {
        tripod_pyramid_destroy(b->pyramids[i]);
        b->pyramids[i] = NULL;
    }
}
