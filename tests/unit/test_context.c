#include "support.h"

#include <sys/wait.h>
#include <unistd.h>

static void assert_not_created(tripod_context_params params, tripod_status status, const char *cause) {
    tripod_context *ctx;
    tripod_message why;
    params.struct_size = sizeof params;
    assert_int_equal(tripod_context_create(&params, &ctx, &why), status);
    assert_null(ctx);
    assert_contains(why.text, cause);
}

static void a_context_that_cannot_be_made_says_why(void **state) {
    assert_not_created((tripod_context_params){.device = "tpu"}, TRIPOD_BAD_ARGUMENT, "tpu");
    assert_not_created((tripod_context_params){.device = "cuda:99"}, TRIPOD_NO_DEVICE, "cuda:99");
    assert_not_created((tripod_context_params){.threads = -1}, TRIPOD_BAD_ARGUMENT, "threads is -1");
    assert_not_created((tripod_context_params){.cpu_level = "mmx"}, TRIPOD_BAD_ARGUMENT, "mmx");
}

static void the_environment_sets_the_defaults(void **state) {
    setenv("TRIPOD_THREADS", "3", true);
    setenv("TRIPOD_CPU", "scalar", true);
    tripod_context *ctx = open_device("cpu", 0, NULL);
    unsetenv("TRIPOD_THREADS");
    unsetenv("TRIPOD_CPU");
    assert_int_equal(tripod_context_threads(ctx), 3);
    assert_contains(tripod_context_device(ctx)->description, "scalar");
    tripod_context_destroy(ctx);
}

static void an_older_callers_shorter_struct_keeps_the_later_defaults(void **state) {
    tripod_context_params params;
    memset(&params, 0xff, sizeof params);
    assert_ok(tripod_context_defaults(&params, offsetof(tripod_context_params, threads)));
    assert_int_equal(params.threads, -1);
    tripod_context *ctx;
    assert_ok(tripod_context_create(&params, &ctx, NULL));
    tripod_context_destroy(ctx);
}

static void bad_views_are_refused(void **state) {
    uint32_t words[64] = {0};
    const tripod_image good = tripod_image_wrap(words, 4, 4, TRIPOD_U16, 1);
    tripod_image bad = good;
    bad.stride = 6;
    assert_refused(*state, tripod_copy(*state, &good, &bad), "stride");
    bad = good;
    bad.offset = 129;
    assert_refused(*state, tripod_copy(*state, &good, &bad), "aligned");
    bad = tripod_image_crop(&good, 2, 2, 3, 1);
    assert_refused(*state, tripod_copy(*state, &good, &bad), "empty");
    bad = good;
    bad.device = TRIPOD_CUDA;
    assert_refused(*state, tripod_copy(*state, &good, &bad), "CUDA memory");
    assert_refused(*state, tripod_copy(*state, NULL, &good), "src is NULL");
    assert_int_equal(tripod_copy(NULL, &good, &good), TRIPOD_BAD_ARGUMENT);
}

/* Large enough to wake the pool. */
static bool converts_on_threads(tripod_context *ctx, int value) {
    static uint8_t colour[1000 * 1000 * 3], gray[1000 * 1000];
    const tripod_image src = tripod_image_wrap(colour, 1000, 1000, TRIPOD_U8, 3);
    const tripod_image dst = tripod_image_wrap(gray, 1000, 1000, TRIPOD_U8, 1);
    fill(&src, value);
    return tripod_gray(ctx, &src, TRIPOD_BGR, &dst) == TRIPOD_OK && memcmp(gray, colour, sizeof gray) == 0;
}

static void a_context_works_on_both_sides_of_a_fork(void **state) {
#ifdef __SANITIZE_THREAD__
    skip(); /* ThreadSanitizer cannot start threads after a fork. */
#endif
    assert_true(converts_on_threads(*state, 10));
    const pid_t child = fork();
    if (!child) {
        alarm(30);
        const bool worked = converts_on_threads(*state, 20);
        tripod_context_destroy(*state);
        _exit(!worked);
    }
    int status = -1;
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
    assert_true(converts_on_threads(*state, 30));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_context_that_cannot_be_made_says_why),
        cmocka_unit_test(the_environment_sets_the_defaults),
        cmocka_unit_test(an_older_callers_shorter_struct_keeps_the_later_defaults),
        WITH_CONTEXT(bad_views_are_refused),
        WITH_CONTEXT(a_context_works_on_both_sides_of_a_fork),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
