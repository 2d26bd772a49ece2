#include "support.h"

#include <math.h>

enum { WIDTH = 120, HEIGHT = 90, RATE = 10 };

typedef struct events {
    tripod_event items[4];
    int count;
} events;

/* Shows a 20-pixel square at (30, 40) in the frames where `script` has '#', and lights the scene at '*'. */
static events watch(tripod_context *ctx, const tripod_watcher_params *params, const char *script) {
    static uint8_t pixels[HEIGHT][WIDTH];
    const tripod_frame frame = {TRIPOD_BGR, {tripod_image_wrap(pixels, WIDTH, HEIGHT, TRIPOD_U8, 1)}};
    events found = {0};
    tripod_watcher *watcher;
    const tripod_watch_result *result;
    assert_ok(tripod_watcher_create(ctx, params, &watcher));
    for (size_t i = 0; i <= strlen(script); i++) {
        fill(frame.planes, script[i] == '*' ? 180 : 60);
        if (script[i] == '#')
            fill_box(frame.planes, 30, 40, 20, 20, 200);
        assert_ok(script[i] ? tripod_watcher_push(watcher, &frame, (double)i / RATE, &result)
                            : tripod_watcher_flush(watcher, &result));
        if (result->ended)
            found.items[found.count++] = *result->ended;
    }
    tripod_watcher_destroy(watcher);
    return found;
}

static tripod_watcher_params defaults(void) {
    tripod_watcher_params params;
    tripod_watcher_defaults(&params, sizeof params);
    return params;
}

static void the_first_frame_raises_no_event(void **state) {
    tripod_watcher_params params = defaults();
    params.min_event_length = 0;
    assert_int_equal(watch(*state, &params, "#").count, 0);
    assert_int_equal(watch(*state, &params, "#####").count, 0);
    assert_int_equal(watch(*state, &params, ".#").count, 1);
}

static void an_event_has_the_motions_own_times_and_box(void **state) {
    const events found = watch(*state, NULL, "...####...");
    assert_int_equal(found.count, 1);
    const tripod_event *event = found.items;
    assert_true(event->start_s == 0.3 && event->end_s == 0.6);
    assert_true(event->number == 1 && event->first_frame == 4 && event->last_frame == 7 && event->most_objects == 1);
    assert_true(event->left == 30 && event->top == 40 && event->width == 20 && event->height == 20);
}

static void stillness_ends_an_event_and_short_ones_are_dropped(void **state) {
    tripod_watcher_params params = defaults();
    params.time_post_event = 0.5;
    assert_int_equal(watch(*state, &params, ".##..##").count, 1);
    assert_int_equal(watch(*state, &params, ".##......##").count, 2);
    params.min_event_length = 0.3;
    const events found = watch(*state, &params, ".##......####");
    assert_int_equal(found.count, 1);
    assert_true(found.items->number == 1 && found.items->first_frame == 10);
}

static void ignored_and_small_things_do_not_count(void **state) {
    const tripod_polygon around = {(double[]){25, 35, 55, 35, 55, 65, 25, 65}, 4};
    tripod_watcher_params params = defaults();
    params.ignore = &around;
    params.ignore_count = 1;
    assert_int_equal(watch(*state, &params, ".###").count, 0);
    params = defaults();
    params.min_size = 23;
    assert_int_equal(watch(*state, &params, ".###").count, 0);
    params.min_size = 21;
    assert_int_equal(watch(*state, &params, ".###").count, 1);
}

static void a_light_coming_on_is_no_event(void **state) {
    assert_int_equal(watch(*state, NULL, "...************").count, 0);
}

static void time_must_not_go_back(void **state) {
    uint8_t pixel = 0;
    const tripod_frame frame = {TRIPOD_BGR, {tripod_image_wrap(&pixel, 1, 1, TRIPOD_U8, 1)}};
    tripod_watcher *watcher;
    const tripod_watch_result *result;
    assert_ok(tripod_watcher_create(*state, NULL, &watcher));
    assert_ok(tripod_watcher_push(watcher, &frame, 2, &result));
    assert_refused(*state, tripod_watcher_push(watcher, &frame, 1, &result), "time_s is 1");
    assert_refused(*state, tripod_watcher_push(watcher, &frame, NAN, &result), "time_s is nan");
    assert_ok(tripod_watcher_push(watcher, &frame, 2, &result));
    assert_int_equal(result->frame, 2);
    tripod_watcher_destroy(watcher);
}

/* Checks that the watcher is refused, either when it is created or at its first frame. */
static void assert_shapes_refused(tripod_context *ctx, const tripod_watcher_params *params, const char *message) {
    static uint8_t pixels[HEIGHT][WIDTH];
    const tripod_frame frame = {TRIPOD_BGR, {tripod_image_wrap(pixels, WIDTH, HEIGHT, TRIPOD_U8, 1)}};
    tripod_watcher *watcher;
    const tripod_watch_result *result;
    tripod_status status = tripod_watcher_create(ctx, params, &watcher);
    if (status == TRIPOD_OK)
        status = tripod_watcher_push(watcher, &frame, 0, &result);
    assert_int_equal(status, TRIPOD_BAD_ARGUMENT);
    assert_string_equal(tripod_context_message(ctx), message);
    tripod_watcher_destroy(watcher);
}

static void refusals_name_or_number_the_line(void **state) {
    tripod_line lines[] = {{0, 0, 50, 50}, {5, 5, 5, 5}};
    tripod_watcher_params params = defaults();
    params.lines = lines;
    params.line_count = 2;
    assert_shapes_refused(*state, &params, "line 2 has both ends at 5,5");
    params.line_names = (const char *[]){NULL, "door"};
    assert_shapes_refused(*state, &params, "the line 'door' has both ends at 5,5");
    lines[1] = (tripod_line){200, 0, 300, 100};
    assert_shapes_refused(*state, &params, "the line 'door', from 200,0 to 300,100, lies outside the 120x90 picture");
    lines[0] = lines[1];
    assert_shapes_refused(*state, &params, "line 1, from 200,0 to 300,100, lies outside the 120x90 picture");
}

static void refusals_name_or_number_the_zone(void **state) {
    tripod_polygon zone = {(double[]){200, 0, 300, 0, 300, 50}, 3};
    tripod_watcher_params numbered = defaults();
    numbered.zones = &zone;
    numbered.zone_count = 1;
    tripod_watcher_params named = numbered;
    named.zone_names = (const char *[]){"hall"};
    assert_shapes_refused(*state, &numbered, "zone 1 lies outside the 120x90 picture");
    assert_shapes_refused(*state, &named, "the zone 'hall' lies outside the 120x90 picture");
    zone.corners = 2;
    assert_shapes_refused(*state, &numbered, "zone polygon 1 has 2 corners, but needs 3 to 10000");
    assert_shapes_refused(*state, &named, "the zone 'hall' has 2 corners, but needs 3 to 10000");
}

static void names_are_copied(void **state) {
    uint8_t pixel = 0;
    const tripod_frame frame = {TRIPOD_BGR, {tripod_image_wrap(&pixel, 1, 1, TRIPOD_U8, 1)}};
    char name[] = "door";
    tripod_watcher_params params = defaults();
    params.lines = &(tripod_line){200, 0, 300, 100};
    params.line_names = (const char *[]){name};
    params.line_count = 1;
    tripod_watcher *watcher;
    const tripod_watch_result *result;
    assert_ok(tripod_watcher_create(*state, &params, &watcher));
    name[0] = 'p';
    assert_refused(*state, tripod_watcher_push(watcher, &frame, 0, &result), "the line 'door'");
    tripod_watcher_destroy(watcher);
}

static void a_glance_needs_rest_and_sees_what_is_new(void **state) {
    static uint8_t pixels[HEIGHT][WIDTH];
    const tripod_frame frame = {TRIPOD_BGR, {tripod_image_wrap(pixels, WIDTH, HEIGHT, TRIPOD_U8, 1)}};
    tripod_watcher *watcher;
    const tripod_watch_result *result;
    int has_changed, frames = 0;
    assert_ok(tripod_watcher_create(*state, NULL, &watcher));
    fill(frame.planes, 60);
    assert_refused(*state, tripod_watcher_glance(watcher, &frame, 0, &has_changed), "not at rest");
    do
        assert_ok(tripod_watcher_push(watcher, &frame, (double)frames / RATE, &result));
    while (++frames < 20 * RATE && !result->is_at_rest);
    assert_ok(tripod_watcher_glance(watcher, &frame, 100, &has_changed));
    assert_false(has_changed);
    assert_refused(*state, tripod_watcher_push(watcher, &frame, 99, &result), "not before the last");
    fill_box(frame.planes, 30, 40, 20, 20, 200);
    assert_ok(tripod_watcher_glance(watcher, &frame, 102, &has_changed));
    assert_true(has_changed);
    fill(frame.planes, 60);
    assert_ok(tripod_watcher_push(watcher, &frame, 100.1, &result));
    assert_true(result->frame == frames + 1 && !result->object_count && !result->is_at_rest);
    tripod_watcher_destroy(watcher);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_CONTEXT(the_first_frame_raises_no_event),
        WITH_CONTEXT(an_event_has_the_motions_own_times_and_box),
        WITH_CONTEXT(stillness_ends_an_event_and_short_ones_are_dropped),
        WITH_CONTEXT(ignored_and_small_things_do_not_count),
        WITH_CONTEXT(a_light_coming_on_is_no_event),
        WITH_CONTEXT(time_must_not_go_back),
        WITH_CONTEXT(refusals_name_or_number_the_line),
        WITH_CONTEXT(refusals_name_or_number_the_zone),
        WITH_CONTEXT(names_are_copied),
        WITH_CONTEXT(a_glance_needs_rest_and_sees_what_is_new),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
