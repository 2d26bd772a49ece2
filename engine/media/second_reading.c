#include "media/second_reading.h"

#include <libavutil/common.h>
#include <libavutil/frame.h>
#include <string.h>
#include <sys/stat.h>

static const double slack_s = 1e-5;

bool can_read_again(const char *const *names, int count) {
    struct stat facts;
    for (int i = 0; i < count; i++)
        if (strcmp(names[i], "-") == 0 || stat(names[i], &facts) != 0 ||
            !(S_ISREG(facts.st_mode) || S_ISDIR(facts.st_mode)))
            return false;
    return true;
}

static void ignore_warning(void *user, const char *text) {}

outcome open_second_reading(const char *const *names, int count, input_options options, input **out) {
    options.keeps_packets = options.keeps_sound = false;
    options.reads_in_step = true;
    options.threads = FFMIN(options.threads, 4);
    options.gpu = (gpu_decoding){0};
    /* After a stop, the frames that were analysed are still wanted. */
    options.stop = NULL;
    options.warnings = (warning_handler){ignore_warning, NULL};
    options.scheduler = (input_scheduler){0};
    return open_input(names, count, &options, out);
}

AVFrame *read_again(input *in, double time_s) {
    for (input_frame *frame; read_input(in, &frame);) {
        if (frame->time_s >= time_s - slack_s)
            return av_frame_clone(frame->picture);
        while (glimpse_input(in, &frame) && frame->time_s < time_s - slack_s)
            leap_input(in);
    }
    return NULL;
}
