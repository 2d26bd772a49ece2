/* tripod bench */
#include "bench/bench.h"

#include "base/json.h"
#include "options.h"

#include <fnmatch.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_ROUNDS = 100, FEWEST_FRAMES = 6 };

typedef struct bench_options {
    const char *video;
    int size[2], frames, rounds;
    bool json;
} bench_options;

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values, int count) {
    qsort(values, count, sizeof *values, compare_doubles);
    return (values[count / 2] + values[(count - 1) / 2]) / 2;
}

/* Bytes read and written in a second, by a copy that outgrows the caches. */
static outcome measure_memory(bench *b, double *speed) {
    enum { SIDE = 1 << 14, COPIES = 6 };
    tripod_context *ctx = b->ctx;
    double times[COPIES];
    for (int i = 0; i < 2; i++)
        TRY(reserve_image(ctx, &b->images[i], SIDE, SIDE, TRIPOD_U8, 1));
    for (int i = 0; i < COPIES; i++) {
        TRY(check_call(ctx, tripod_stopwatch_start(ctx)));
        for (int from = 0; from < 2; from++)
            TRY(check_call(ctx, tripod_copy(ctx, &b->images[from], &b->images[1 - from])));
        TRY(check_call(ctx, tripod_stopwatch_stop(ctx, &times[i])));
    }
    free_round(b);
    *speed = 4.0 * SIDE * SIDE / median(times + 1, COPIES - 1);
    return DONE;
}

/* A round sees each frame once, and times all but the first sixth of them. */
static outcome time_round(bench *b, const bench_case *timed, double *seconds, double *bytes) {
    const int warm_up = b->count / 6;
    b->variant = timed->variant;
    TRY(check_call(b->ctx, timed->prepare(b, bytes)));
    for (int frame = 0; frame < b->count; frame++) {
        if (frame == warm_up)
            TRY(check_call(b->ctx, tripod_stopwatch_start(b->ctx)));
        TRY(check_call(b->ctx, timed->run(b, frame)));
    }
    TRY(check_call(b->ctx, tripod_stopwatch_stop(b->ctx, seconds)));
    *seconds /= b->count - warm_up;
    free_round(b);
    return DONE;
}

static bool matches(const char *pattern, const bench_case *candidate) {
    return fnmatch(pattern, candidate->name, 0) == 0;
}

static bool is_chosen(const common_options *common, const bench_case *candidate) {
    bool chosen = !common->operand_count;
    for (int i = 0; i < common->operand_count; i++)
        chosen |= matches(common->operands[i], candidate);
    return chosen;
}

static outcome time_cases(bench *b, const common_options *common, const bench_options *options, json_t *kernels) {
    double speed;
    TRY(measure_memory(b, &speed));
    TRY(load_frames(b, options->video));
    if (b->count < FEWEST_FRAMES)
        return fail(TRIPOD_WRONG_USAGE, "%s has %d frames, and the benchmark needs %d", options->video, b->count,
                    FEWEST_FRAMES);
    const tripod_device_info *device = tripod_context_device(b->ctx);
    const char *scene = options->video ? options->video : "a generated scene";
    if (!options->json)
        printf("%s: %s\n%d frames of %s at %dx%d; CPU threads: %d; memory: %.1f GB/s\n\n%-24s %12s %10s %10s\n",
               device->name, device->description, b->count, scene, b->width, b->height, tripod_context_threads(b->ctx),
               speed / 1e9, "kernel", "microseconds", "GB/s", "of memory");

    for (const bench_case *timed = bench_cases; timed->name; timed++) {
        if (!is_chosen(common, timed))
            continue;
        double times[MOST_ROUNDS], bytes = 0;
        TRY(make_inputs(b, timed->input));
        for (int round = 0; round < options->rounds; round++)
            TRY(time_round(b, timed, &times[round], &bytes));
        free_inputs(b);
        const double seconds = median(times, options->rounds), share = bytes / seconds / speed;
        json_object_set_new(
            kernels, timed->name,
            json_pack("{s:f, s:f, s:f}", "microseconds", 1e6 * seconds, "bytes", bytes, "memory_share", share));
        if (!options->json)
            printf("%-24s %12.1f %10.1f %9.0f%%\n", timed->name, 1e6 * seconds, bytes / seconds / 1e9, 100 * share);
        fflush(stdout);
    }
    if (options->json) {
        json_t *all = json_pack(
            "{s:i, s:s, s:s, s:i, s:i, s:i, s:i, s:b, s:f, s:O}", "format", 1, "device", device->name, "hardware",
            device->description, "threads", tripod_context_threads(b->ctx), "width", b->width, "height", b->height,
            "frames", b->count, "generated", !options->video, "memory_bytes_per_s", speed, "kernels", kernels);
        write_json(all, stdout);
    }
    return DONE;
}

static outcome list_cases(void) {
    for (const bench_case *candidate = bench_cases; candidate->name; candidate++)
        puts(candidate->name);
    return DONE;
}

outcome run_bench(int argc, char **argv) {
    bench_options options = {.size = {1920, 1080}, .frames = 120, .rounds = 5};
    bool list = false;
    const option table[] = {
        {"--input", "VIDEO", "take the frames from this, instead of generating them", &text_option,
         .target = &options.video},
        {"--size", "WxH", "scale the frames to this (default 1920x1080)", &size_option, .target = options.size},
        {"--frames", "N", "frames in a round; a sixth of them warm up (default 120)", &int_option, &options.frames,
         FEWEST_FRAMES, .high = 100000},
        {"--rounds", "N", "report the median of this many (default 5)", &int_option, &options.rounds, 1,
         .high = MOST_ROUNDS},
        {"--json", NULL, "print JSON", &flag_option, .target = &options.json},
        {"--list", NULL, "print the kernels' names", &flag_option, .target = &list},
        {0},
    };
    const command_line command = {
        "bench [KERNEL...] [OPTION...]",
        "Times kernels on frames that are already on the device. Compares the bytes that each must move\n"
        "with the device's measured copying speed; caches can lift that past 100%. KERNEL may be a pattern.",
        "bench 'vibe*' --input door.mp4 --device cpu --threads 1",
        {table}};
    common_options common = {0};
    TRY(parse_options(&command, argc, argv, &common));
    if (list)
        return list_cases();
    for (int i = 0; i < common.operand_count; i++) {
        const bench_case *candidate = bench_cases;
        while (candidate->name && !matches(common.operands[i], candidate))
            candidate++;
        if (!candidate->name)
            return fail(TRIPOD_WRONG_USAGE, "there is no kernel '%s'; see 'tripod bench --list'", common.operands[i]);
    }

    bench b = {.seed = common.seed, .width = options.size[0], .height = options.size[1], .count = options.frames};
    TRY(open_context(&common, "auto", &b.ctx));
    json_t *kernels = json_object();
    outcome result = kernels ? time_cases(&b, &common, &options, kernels) : out_of_memory();
    json_decref(kernels);
    free_round(&b);
    if (b.inputs)
        free_inputs(&b);
    free_frames(&b);
    tripod_context_destroy(b.ctx);
    return result;
}
