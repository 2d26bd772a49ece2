#include "progress.h"

#include "base/clock.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

progress start_progress(bool quiet) {
    const double now = seconds_now();
    return (progress){quiet, isatty(STDERR_FILENO), now, now, "frame"};
}

void show_progress(progress *bar, int64_t frames, double share) {
    const double now = seconds_now(), elapsed = now - bar->started_s;
    if (bar->quiet || now - bar->shown_s < (bar->on_terminal ? 0.1 : 5))
        return;
    bar->shown_s = now;
    share = fmin(share, 1);
    if (bar->on_terminal)
        fputs("\r\033[K", stderr);
    if (bar->on_terminal && share > 0)
        fprintf(stderr, "[%-24.*s] ", (int)(24 * share), "########################");
    if (share > 0)
        fprintf(stderr, "%3.0f%%, %s left, ", 100 * share, as_clock(elapsed * (1 - share) / share).text);
    fprintf(stderr, "%s %" PRId64 ", %.0f %ss/s%s", bar->unit, frames, (double)frames / elapsed, bar->unit,
            bar->on_terminal ? "" : "\n");
}

void end_progress(progress *bar, int64_t frames, const tripod_device_info *device) {
    const double elapsed = seconds_now() - bar->started_s;
    if (!bar->quiet)
        fprintf(stderr, "%s%" PRId64 " frame%s in %.1f s, %.0f frames/s, on %s (%s)\n",
                bar->on_terminal ? "\r\033[K" : "", frames, frames == 1 ? "" : "s", elapsed, (double)frames / elapsed,
                device->name, device->description);
}
