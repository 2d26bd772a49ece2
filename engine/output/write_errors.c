#include "output/write_errors.h"

#include "base/clock.h"

static const double report_every_s = 600;

outcome tolerate_write_error(write_errors *errors, outcome result, warning_handler warnings) {
    if (code_of(result) != TRIPOD_FAILED)
        return result;
    errors->count++;
    if (seconds_now() >= errors->report_due_s) {
        send_warning(warnings, "%s; the camera goes on, and is written again when that is possible", result->text);
        errors->report_due_s = seconds_now() + report_every_s;
        errors->is_reported = true;
    }
    free_outcome(result, NULL);
    return DONE;
}

void check_for_recovery(write_errors *errors, const char *folder, warning_handler warnings) {
    if (errors->is_reported && errors->count == errors->count_at_check) {
        send_warning(warnings, "%s can be written again", folder);
        *errors = (write_errors){.count = errors->count};
    }
    errors->count_at_check = errors->count;
}
