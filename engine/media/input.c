#include "media/input.h"

#include <math.h>

input_options default_input_options(void) { return (input_options){.end_s = INFINITY, .timeout_s = 10}; }

outcome check_input_options(const input_options *options) {
    if (options->end_s <= options->start_s)
        return fail(TRIPOD_WRONG_USAGE, "--end is %g s, which is not after --start", options->end_s);
    if (options->timeout_s < 0.1)
        return fail(TRIPOD_WRONG_USAGE, "--timeout is %g s, but must be at least 0.1 s", options->timeout_s);
    return DONE;
}
