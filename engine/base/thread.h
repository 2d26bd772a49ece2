/* Starting and stopping the engine's threads. */
#ifndef BASE_THREAD_H
#define BASE_THREAD_H

#include "base/outcome.h"

#include <locale.h>
#include <pthread.h>
#include <stdatomic.h>

/* Asks work to end. It also counts as set when its parent is. Starts zeroed. */
typedef struct stop_flag {
    atomic_bool is_set;
    const struct stop_flag *parent;
} stop_flag;

/* NULL is never set. */
bool must_stop(const stop_flag *flag);

/* Sleeps until that time, by seconds_now, or until the flag is set. */
void pause_until(double time_s, const stop_flag *flag);

/* The wait before the next attempt to connect, after a wait of `last_s`. */
static const double longest_retry_s = 15;
double next_retry_s(double last_s);

/* Starts zeroed, and must not move while it runs. */
typedef struct thread {
    pthread_t id;
    bool is_running;
    void (*work)(void *arg);
    void *arg;
} thread;

/* The thread runs in the C locale. */
outcome start_thread(thread *started, void (*work)(void *arg), void *arg);
/* Does nothing if it is not running. */
void join_thread(thread *started);

/* Switches this thread to the C locale, since the caller's may have a decimal comma. Returns the one for uselocale to
 * put back. */
locale_t use_c_locale(void);

#endif
