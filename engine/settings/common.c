#include "settings/common.h"

#include <string.h>

option_table common_option_table(common_options *common) {
    return (option_table){{
        {"--device", "NAME", "auto (the default), cpu, cuda[:N] or opencl[:N]", &text_option,
         .target = &common->device},
        {"--threads", "N", "CPU threads (default: TRIPOD_THREADS, or one a core)", &int_option, &common->threads,
         .high = 1024},
        {"--seed", "N", "seed of the random choices (default 0)", &seed_option, .target = &common->seed},
        {"--yes", NULL, "overwrite existing results", &flag_option, &common->overwrite, .letter = "-y"},
        {"--quiet", NULL, "show no progress and no summary", &flag_option, &common->quiet, .letter = "-q"},
    }};
}

option_table input_option_table(input_options *reading) {
    return (option_table){{
        {"--fps", "RATE", "frames a second of an input without times (default 25)", &number_option, &reading->fps, 1e-6,
         .high = 1e6},
        {"--start", "T", "skip what comes before this time", &duration_option, .target = &reading->start_s},
        {"--end", "T", "stop at this time", &duration_option, .target = &reading->end_s},
        {"--frames", "N", "stop after this many frames", &int_option, &reading->frames, 1, .high = INT32_MAX},
    }};
}

option_table live_option_table(input_options *reading) {
    return (option_table){{
        {"--live", NULL, "treat a pipe or a URL as a camera", &flag_option, .target = &reading->is_live},
        {"--once", NULL, "treat a URL as a recording, though it has no length", &flag_option,
         .target = &reading->reads_once},
        {"--timeout", "T", "reconnect to a camera that is silent for this long (default 10s)", &duration_option,
         .target = &reading->timeout_s},
        {"--tls-verify", NULL, "refuse a server whose certificate is not trusted", &flag_option,
         .target = &reading->tls_verify},
        {"--tls-ca", "FILE", "the same, and trust only the certificates in this PEM file", &file_option,
         .target = &reading->tls_ca},
    }};
}

bool chooses_device(const common_options *common) { return common->device && strcmp(common->device, "auto") != 0; }

outcome open_context(const common_options *common, const char *automatic, tripod_context **ctx) {
    tripod_context_params params;
    tripod_context_defaults(&params, sizeof params);
    params.device = chooses_device(common) ? common->device : automatic;
    params.threads = common->threads;
    params.kernels_from = common->kernels_from;
    tripod_message why;
    const tripod_status status = tripod_context_create(&params, ctx, &why);
    if (status == TRIPOD_OK)
        return DONE;
    return fail(status == TRIPOD_BAD_ARGUMENT || status == TRIPOD_NO_DEVICE ? TRIPOD_WRONG_USAGE : TRIPOD_FAILED, "%s",
                why.text);
}

/* The library knows how many threads the machine and TRIPOD_THREADS allow. */
outcome count_threads(const common_options *common, int *threads) {
    tripod_context *ctx;
    TRY(open_context(common, "cpu", &ctx));
    *threads = tripod_context_threads(ctx);
    tripod_context_destroy(ctx);
    return DONE;
}
