/* What the unit tests share. They see only the public API. */
#ifndef SUPPORT_H
#define SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <tripod/tripod.h>

#include <cmocka.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* A test with a CPU context in *state. */
#define WITH_CONTEXT(test) cmocka_unit_test_setup_teardown(test, open_cpu, close_context)
int open_cpu(void **state);
int close_context(void **state);

/* NULL if the device is not there. */
tripod_context *open_device(const char *device, int threads, void *stream);

#define assert_ok(call) assert_int_equal(call, TRIPOD_OK)
#define assert_contains(text, part)                         \
    do {                                                    \
        if (!strstr(text, part))                            \
            fail_msg("'%s' does not say '%s'", text, part); \
    } while (0)
#define assert_refused(ctx, call, cause)                     \
    do {                                                     \
        assert_int_equal(call, TRIPOD_BAD_ARGUMENT);         \
        assert_contains(tripod_context_message(ctx), cause); \
    } while (0)

/* Fills an 8-bit host image. */
void fill(const tripod_image *image, int value);
void fill_box(const tripod_image *image, int left, int top, int width, int height, int value);
/* A textured scene with noise, and a bright square that moves with `frame`. */
void draw_scene(const tripod_image *image, int frame);

int count_nonzero(const tripod_image *image);

#endif
