#include "media/input.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

input_options default_input_options(void) { return (input_options){.end_s = INFINITY, .timeout_s = 10}; }

outcome check_input_options(const input_options *options) {
    if (options->end_s <= options->start_s)
        return fail(TRIPOD_WRONG_USAGE, "--end is %g s, which is not after --start", options->end_s);
    if (options->timeout_s < 0.1)
        return fail(TRIPOD_WRONG_USAGE, "--timeout is %g s, but must be at least 0.1 s", options->timeout_s);
    if (options->is_live && options->reads_once)
        return fail(TRIPOD_WRONG_USAGE, "--once cannot go with --live: an input is a recording or a camera");
    if (options->tls_ca && access(options->tls_ca, R_OK) != 0)
        return fail(TRIPOD_WRONG_USAGE, "cannot read --tls-ca %s: %s", options->tls_ca, strerror(errno));
    return DONE;
}

bool may_be_live_input(const char *name, const input_options *options) {
    return options->is_live || is_v4l2(name) || (is_url(name) && !options->reads_once);
}

void report_kind(const input_options *options, input_kind kind) {
    if (options->scheduler.note_kind)
        options->scheduler.note_kind(options->scheduler.user, kind);
}
