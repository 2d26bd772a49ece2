#include "base/thread.h"

#include "base/clock.h"

#include <libavutil/time.h>
#include <math.h>
#include <string.h>

bool must_stop(const stop_flag *flag) { return flag && (flag->is_set || must_stop(flag->parent)); }

void pause_until(double time_s, const stop_flag *flag) {
    for (double left_s; (left_s = time_s - seconds_now()) > 0 && !must_stop(flag);)
        av_usleep((unsigned)(1e6 * fmin(left_s, 0.02)));
}

double next_retry_s(double last_s) { return fmin(2 * last_s + 0.25, longest_retry_s); }

/* The C library has this locale ready, so it cannot fail, and need not be freed. */
locale_t use_c_locale(void) { return uselocale(newlocale(LC_ALL_MASK, "C", NULL)); }

static void *run_thread(void *arg) {
    const thread *self = arg;
    use_c_locale();
    self->work(self->arg);
    return NULL;
}

outcome start_thread(thread *started, void (*work)(void *arg), void *arg) {
    *started = (thread){.work = work, .arg = arg};
    const int error = pthread_create(&started->id, NULL, run_thread, started);
    started->is_running = !error;
    return error ? fail(TRIPOD_FAILED, "cannot start a thread: %s", strerror(error)) : DONE;
}

void join_thread(thread *started) {
    if (started->is_running)
        pthread_join(started->id, NULL);
    started->is_running = false;
}
