#include "support.h"

#include <pthread.h>

enum { WIDTH = 70, HEIGHT = 20, FRAMES = 40 };

static tripod_background_params defaults(void) {
    tripod_background_params params;
    tripod_background_defaults(&params, sizeof params);
    params.model = TRIPOD_VIBE;
    return params;
}

/* Is a pixel of `second` foreground, after a frame that is all 100? */
static bool stands_out(tripod_context *ctx, const uint8_t *second, int channels) {
    uint8_t pixel[4] = {100, 100, 100, 100}, found = 1;
    const tripod_image frame = tripod_image_wrap(pixel, 1, 1, TRIPOD_U8, channels);
    const tripod_image mask = tripod_image_wrap(&found, 1, 1, TRIPOD_U8, 1);
    tripod_background *bg;
    const tripod_background_params params = defaults();
    assert_ok(tripod_background_create(ctx, &params, &bg));
    assert_ok(tripod_background_apply(bg, &frame, &mask));
    assert_int_equal(found, 0);
    memcpy(pixel, second, channels);
    assert_ok(tripod_background_apply(bg, &frame, &mask));
    tripod_background_destroy(bg);
    return found == 255;
}

static void the_radius_is_exclusive_and_colour_distance_rounds_down(void **state) {
    assert_false(stands_out(*state, (uint8_t[]){119}, 1));
    assert_true(stands_out(*state, (uint8_t[]){120}, 1));
    assert_true(stands_out(*state, (uint8_t[]){80}, 1));
    assert_false(stands_out(*state, (uint8_t[]){159, 100, 100}, 3));
    assert_true(stands_out(*state, (uint8_t[]){130, 80, 110}, 3));
    assert_false(stands_out(*state, (uint8_t[]){100, 100, 100, 0}, 4));
}

/* Each frame replaces a given sample with chance 2 / (16 * 20), so after n the old value keeps (1 - 1/160)^n. */
static void samples_are_replaced_at_the_stated_rate(void **state) {
    static uint8_t pixels[200][200], found[200][200];
    const tripod_image frame = tripod_image_wrap(pixels, 200, 200, TRIPOD_U8, 1);
    const tripod_image mask = tripod_image_wrap(found, 200, 200, TRIPOD_U8, 1);
    tripod_background_params params = defaults();
    params.radius = 255;
    tripod_background *bg;
    assert_ok(tripod_background_create(*state, &params, &bg));
    for (int i = 0; i <= 160; i++) {
        fill(&frame, i ? 0 : 200);
        assert_ok(tripod_background_apply(bg, &frame, &mask));
    }
    assert_ok(tripod_background_picture(bg, &frame));
    long sum = 0;
    for (int i = 0; i < 200 * 200; i++)
        sum += pixels[i / 200][i % 200];
    assert_in_range(sum / 200 / 200, 73 - 5, 73 + 5);
    tripod_background_destroy(bg);
}

typedef struct camera {
    tripod_background_params params;
    tripod_background *model;
    uint8_t masks[FRAMES][HEIGHT][WIDTH];
} camera;

static void step(camera *cam, int number) {
    uint8_t pixels[HEIGHT][WIDTH][3];
    const tripod_image frame = tripod_image_wrap(pixels, WIDTH, HEIGHT, TRIPOD_U8, 3);
    const tripod_image mask = tripod_image_wrap(cam->masks[number], WIDTH, HEIGHT, TRIPOD_U8, 1);
    draw_scene(&frame, number);
    tripod_background_apply(cam->model, &frame, &mask);
}

static void *run_alone(void *arg) {
    camera *cam = arg;
    tripod_context *ctx = open_device("cpu", 1, NULL);
    tripod_background_create(ctx, &cam->params, &cam->model);
    for (int i = 0; i < FRAMES; i++)
        step(cam, i);
    tripod_background_destroy(cam->model);
    tripod_context_destroy(ctx);
    return NULL;
}

static void models_do_not_disturb_each_other(void **state) {
    static camera alone[2], interleaved[2], threaded[2];
    pthread_t threads[2];
    alone[0].params = defaults();
    alone[1].params = (tripod_background_params){sizeof(tripod_background_params), 7, TRIPOD_ADAPTIVE, 9, 3, 8, 2, 10};
    for (int i = 0; i < 2; i++) {
        interleaved[i].params = threaded[i].params = alone[i].params;
        run_alone(&alone[i]);
        assert_ok(tripod_background_create(*state, &alone[i].params, &interleaved[i].model));
    }
    for (int i = 0; i < 2; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, run_alone, &threaded[i]), 0);
    for (int i = 0; i < 2 * FRAMES; i++)
        step(&interleaved[i % 2], i / 2);
    assert_memory_not_equal(alone[0].masks, alone[1].masks, sizeof alone->masks);
    for (int i = 0; i < 2; i++) {
        pthread_join(threads[i], NULL);
        assert_memory_equal(interleaved[i].masks, alone[i].masks, sizeof alone->masks);
        assert_memory_equal(threaded[i].masks, alone[i].masks, sizeof alone->masks);
        tripod_background_destroy(interleaved[i].model);
    }
}

static void a_reset_model_acts_like_a_new_one(void **state) {
    static camera used, fresh;
    fresh.params = defaults();
    for (fresh.params.model = TRIPOD_ADAPTIVE; fresh.params.model <= TRIPOD_VIBE; fresh.params.model++) {
        run_alone(&fresh);
        assert_ok(tripod_background_create(*state, &fresh.params, &used.model));
        for (int i = 0; i < 7; i++)
            step(&used, FRAMES - 1 - i);
        tripod_background_reset(used.model);
        for (int i = 0; i < FRAMES; i++)
            step(&used, i);
        assert_memory_equal(used.masks, fresh.masks, sizeof used.masks);
        tripod_background_destroy(used.model);
    }
}

static void bad_arguments_are_refused_with_their_cause(void **state) {
    tripod_context *ctx = *state;
    tripod_background *bg;
    tripod_background_params params = defaults();
    params.matches = 21;
    assert_refused(ctx, tripod_background_create(ctx, &params, &bg), "matches is 21");
    assert_null(bg);

    uint8_t pixels[48] = {0}, found[16];
    tripod_image frame = tripod_image_wrap(pixels, 4, 4, TRIPOD_U8, 2);
    const tripod_image mask = tripod_image_wrap(found, 4, 4, TRIPOD_U8, 1);
    assert_ok(tripod_background_create(ctx, NULL, &bg));
    assert_refused(ctx, tripod_background_picture(bg, &mask), "no frame");
    assert_refused(ctx, tripod_background_apply(bg, &frame, &mask), "2 channels");
    assert_refused(ctx, tripod_background_apply(bg, &mask, &mask), "in place");
    frame = tripod_image_wrap(pixels, 40000, 1, TRIPOD_U8, 1);
    assert_refused(ctx, tripod_background_apply(bg, &frame, &mask), "32768");
    frame = tripod_image_wrap(pixels, 4, 4, TRIPOD_U8, 3);
    assert_ok(tripod_background_apply(bg, &frame, &mask));
    frame.height = 3;
    assert_refused(ctx, tripod_background_apply(bg, &frame, &mask), "4x3, but must be 4x4");
    tripod_background_destroy(bg);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_CONTEXT(the_radius_is_exclusive_and_colour_distance_rounds_down),
        WITH_CONTEXT(samples_are_replaced_at_the_stated_rate),
        WITH_CONTEXT(models_do_not_disturb_each_other),
        WITH_CONTEXT(a_reset_model_acts_like_a_new_one),
        WITH_CONTEXT(bad_arguments_are_refused_with_their_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
