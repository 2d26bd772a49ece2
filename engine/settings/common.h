/* The options that a run shares with the program's other commands. */
#ifndef SETTINGS_COMMON_H
#define SETTINGS_COMMON_H

#include "media/input.h"
#include "settings/option.h"

/* Starts zeroed. */
typedef struct common_options {
    const char *device; /* NULL is "auto". */
    int threads;
    uint64_t seed;
    bool overwrite, quiet;
    char **operands; /* The arguments that are not options. */
    int operand_count;
    tripod_context *kernels_from; /* No option sets this. */
} common_options;

/* The tables point into their argument. */
option_table common_option_table(common_options *common);
/* --fps, --start, --end and --frames */
option_table input_option_table(input_options *reading);
/* --live, --once, --timeout, --tls-verify and --tls-ca */
option_table live_option_table(input_options *reading);

bool chooses_device(const common_options *common);
/* `automatic` is the device that "auto" stands for in this work. */
outcome open_context(const common_options *common, const char *automatic, tripod_context **ctx);
outcome count_threads(const common_options *common, int *threads);

#endif
