#include "support.h"

enum { WIDTH = 12, HEIGHT = 7 };

static tripod_image from_text(const char *text, uint8_t *pixels) {
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        pixels[i] = text[i] == '#' ? 255 : 0;
    return tripod_image_wrap(pixels, WIDTH, HEIGHT, TRIPOD_U8, 1);
}

static void blobs_join_at_corners_and_come_sorted(void **state) {
    uint8_t pixels[WIDTH * HEIGHT];
    const tripod_image mask = from_text("....#.#....#"
                                        "#...#.#...#."
                                        "....###..#.."
                                        "............"
                                        ".#####......"
                                        ".#...#......"
                                        ".#.#.#......",
                                        pixels);
    const tripod_blob expected[] = {
        {4, 0, 3, 3, 7}, {9, 0, 3, 3, 3}, {0, 1, 1, 1, 1}, {1, 4, 5, 3, 9}, {3, 6, 1, 1, 1}};
    const tripod_blob *blobs;
    size_t count;
    assert_ok(tripod_find_blobs(*state, &mask, 0, &blobs, &count));
    assert_int_equal(count, COUNT(expected));
    assert_memory_equal(blobs, expected, sizeof expected);
    assert_ok(tripod_find_blobs(*state, &mask, 7, &blobs, &count));
    assert_int_equal(count, 2);
}

static void cleaning_drops_specks_and_fills_holes(void **state) {
    uint8_t pixels[WIDTH * HEIGHT], expected[WIDTH * HEIGHT], got[WIDTH * HEIGHT];
    const tripod_image out = tripod_image_wrap(got, WIDTH, HEIGHT, TRIPOD_U8, 1);
    const tripod_image mask = from_text("............"
                                        ".#####....#."
                                        ".#####......"
                                        ".##.##......"
                                        ".#####..##.."
                                        ".#####..##.."
                                        "............",
                                        pixels);
    from_text("............"
              "..###......."
              ".#####......"
              ".#####......"
              ".#####......"
              "..###......."
              "............",
              expected);
    assert_ok(tripod_clean_mask(*state, &mask, NULL, 0, &out));
    assert_memory_equal(got, expected, sizeof got);
    assert_refused(*state, tripod_clean_mask(*state, &mask, NULL, 16, &out), "close_radius is 16");
}

static void counts_stop_at_their_limit(void **state) {
    uint8_t pixels[] = {0, 1, 255};
    uint32_t counts[] = {5, 5, UINT32_MAX};
    const tripod_image mask = tripod_image_wrap(pixels, 3, 1, TRIPOD_U8, 1);
    const tripod_image heat = tripod_image_wrap(counts, 3, 1, TRIPOD_U32, 1);
    assert_ok(tripod_count_mask(*state, &mask, &heat));
    assert_memory_equal(counts, ((uint32_t[]){5, 6, UINT32_MAX}), sizeof counts);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_CONTEXT(blobs_join_at_corners_and_come_sorted),
        WITH_CONTEXT(cleaning_drops_specks_and_fills_holes),
        WITH_CONTEXT(counts_stop_at_their_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
