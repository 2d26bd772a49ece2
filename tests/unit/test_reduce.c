#include "support.h"

static void each_channel_is_reduced_to_a_value_a_row_or_a_column(void **state) {
    int16_t pixels[2][3][2] = {{{1, -10}, {2, -20}, {3, -30}}, {{4, -40}, {5, -50}, {6, -60}}};
    const tripod_image src = tripod_image_wrap(pixels, 3, 2, TRIPOD_S16, 2);
    int8_t results[6];
    tripod_image dst = tripod_image_wrap(results, 1, 1, TRIPOD_S8, 2);
    assert_ok(tripod_reduce(*state, &src, TRIPOD_SUM, &dst));
    assert_memory_equal(results, ((int8_t[]){21, -128}), 2);
    dst = tripod_image_wrap(results, 3, 1, TRIPOD_S8, 2);
    assert_ok(tripod_reduce(*state, &src, TRIPOD_MEAN, &dst));
    assert_memory_equal(results, ((int8_t[]){2, -25, 4, -35, 4, -45}), 6);
    dst = tripod_image_wrap(results, 1, 2, TRIPOD_S8, 2);
    assert_ok(tripod_reduce(*state, &src, TRIPOD_MIN, &dst));
    assert_memory_equal(results, ((int8_t[]){1, -30, 4, -60}), 4);
    dst.width = 2;
    dst.stride = 4;
    assert_refused(*state, tripod_reduce(*state, &src, TRIPOD_MIN, &dst), "2x2, but must be 3x2");
}

static void bad_tensors_are_refused(void **state) {
    float values[6] = {0}, result[3];
    const tripod_tensor src = {TRIPOD_CPU, TRIPOD_F32, 2, values, 0, {2, 3}, {12, 4}};
    tripod_tensor dst = {TRIPOD_CPU, TRIPOD_F32, 2, result, 0, {1, 2}, {0, 4}};
    assert_refused(*state, tripod_reduce_tensor(*state, &src, TRIPOD_SUM, &dst), "axis 1 of dst has the size 2");
    dst.shape[1] = 0;
    assert_refused(*state, tripod_reduce_tensor(*state, &src, TRIPOD_SUM, &dst), "empty");
    dst.shape[1] = 3;
    assert_refused(*state, tripod_reduce_tensor(*state, &src, 6, &dst), "reduction is 6");
    dst.depth = 10;
    assert_refused(*state, tripod_reduce_tensor(*state, &src, TRIPOD_SUM, &dst), "depth is 10");
}

/* Each value is the map x -> high * x + low on 16 bits. Composing them is associative, but does not commute. */
static void compose(void *a, const void *b, void *user) {
    const uint32_t first = *(uint32_t *)a, second = *(const uint32_t *)b;
    *(uint32_t *)a = (first >> 16) * (second >> 16) << 16 | (((first & 0xffff) * (second >> 16) + second) & 0xffff);
}

static void an_operator_keeps_the_order_of_the_indices(void **state) {
    enum { ROWS = 70, COLUMNS = 50 };
    uint32_t values[COLUMNS][ROWS], expected = 1 << 16, result;
    for (int i = 0; i < ROWS * COLUMNS; i++) {
        uint32_t *value = &values[COLUMNS - 1 - i % COLUMNS][i / COLUMNS];
        *value = i * 0x9e3779b1U | 1 << 16;
        compose(&expected, value, NULL);
    }
    const tripod_tensor src = {TRIPOD_CPU, TRIPOD_U32, 2, values[COLUMNS - 1], 0, {ROWS, COLUMNS}, {4, -4 * ROWS}};
    const tripod_tensor dst = {TRIPOD_CPU, TRIPOD_U32, 2, &result, 0, {1, 1}, {0}};
    tripod_operator_params params;
    tripod_operator_defaults(&params, sizeof params);
    tripod_operator *op;
    assert_refused(*state, tripod_operator_create(*state, &params, &op), "no function");
    params.depth = TRIPOD_U32;
    params.function = compose;
    assert_ok(tripod_operator_create(*state, &params, &op));
    assert_ok(tripod_operator_reduce(op, &src, &dst));
    assert_int_equal(result, expected);
    tripod_operator_destroy(op);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_CONTEXT(each_channel_is_reduced_to_a_value_a_row_or_a_column),
        WITH_CONTEXT(bad_tensors_are_refused),
        WITH_CONTEXT(an_operator_keeps_the_order_of_the_indices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
