/* The public calls that read one input's frames. */
#include "base/text_queue.h"
#include "media/prefetch.h"
#include "media/upload.h"
#include "settings/common.h"
#include "settings/config.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_WARNING_BYTES = 64 << 10 };

struct tripod_video {
    char *name;
    stop_flag stop;
    text_queue warnings;
    input *in;
    bool has_ended;
    tripod_video_frame frame;
};

/* A caller who takes no warnings loses those past the limit. */
static void keep_warning(void *arg, const char *text) {
    queue_item *item = text_item(text);
    if (item && !offer_item(&((tripod_video *)arg)->warnings.items, item, 0))
        free(item);
}

static outcome open_with(tripod_video *video, config *settings) {
    input_options reading = default_input_options();
    common_options common = {0};
    const option_table for_input = input_option_table(&reading), for_live = live_option_table(&reading),
                       shared = common_option_table(&common);
    const option threads[] = {*find_option((const option *[]){shared.entries, NULL}, "--threads", strlen("--threads")),
                              {0}};
    TRY(apply_config(settings, NULL, (const option *[]){for_input.entries, for_live.entries, NULL},
                     (const option *[]){threads, NULL}));
    TRY(count_threads(&common, &reading.threads));
    reading.keeps_sizes = true;
    reading.stop = &video->stop;
    reading.warnings = (warning_handler){keep_warning, video};
    return open_input((const char *const *)&video->name, 1, &reading, &video->in);
}

static outcome open_video_handle(tripod_video *video, const char *name, const char *config_text) {
    start_text_queue(&video->warnings, MOST_WARNING_BYTES);
    if (!name)
        return fail(TRIPOD_WRONG_USAGE, "the input is NULL");
    if (!(video->name = strdup(name)))
        return out_of_memory();
    config settings;
    outcome result = parse_config(config_text, &settings);
    result = result == DONE ? open_with(video, &settings) : result;
    free_config(&settings);
    return result;
}

tripod_exit_code tripod_video_create(const char *name, const char *config_text, tripod_video **out,
                                     tripod_message *why) {
    tripod_video *video = calloc(1, sizeof *video);
    const locale_t callers = use_c_locale();
    const tripod_exit_code code =
        free_outcome(video ? open_video_handle(video, name, config_text) : out_of_memory(), why);
    uselocale(callers);
    if (code != TRIPOD_DONE)
        tripod_video_destroy(video, NULL);
    *out = code == TRIPOD_DONE ? video : NULL;
    return code;
}

const tripod_video_frame *tripod_video_next(tripod_video *video) {
    input_frame *next;
    video->has_ended = !read_input(video->in, &next);
    if (video->has_ended)
        return NULL;
    video->frame =
        (tripod_video_frame){view_planes(next), next->number, next->time_s, next->clock, pixel_aspect_of(next)};
    return &video->frame;
}

const char *tripod_video_warning(tripod_video *video) { return take_text(&video->warnings, 0); }

int tripod_video_wait(tripod_video *video, double seconds) { return wait_for_input(video->in, seconds); }

void tripod_video_stop(tripod_video *video) { video->stop.is_set = true; }

tripod_exit_code tripod_video_destroy(tripod_video *video, tripod_message *why) {
    if (!video)
        return free_outcome(DONE, why);
    if (!video->has_ended)
        tripod_video_stop(video);
    const locale_t callers = use_c_locale();
    const tripod_exit_code code = free_outcome(close_input(video->in, NULL), why);
    uselocale(callers);
    destroy_text_queue(&video->warnings);
    free(video->name);
    free(video);
    return code;
}
