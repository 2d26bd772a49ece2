#include "core/pool.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

typedef enum worker_state { IDLE, ASKED, WORKING, STOPPING } worker_state;

/* A worker always has the same number, so that it keeps its part of the picture in its cache from stage to stage. */
typedef struct worker {
    _Atomic worker_state state;
    atomic_int sleepers; /* The worker while it is idle, or the caller while it works. */
    pthread_mutex_t lock;
    pthread_cond_t has_changed;
    tp_pool *pool;
    int number;
    pthread_t thread;
} worker;

struct tp_pool {
    pid_t owner;
    void (*work)(void *arg, int thread);
    void *arg;
    int started;
    worker *workers[TP_MOST_THREADS];
};

/* Waking a thread takes as long as a small stage, so one that expects another stays awake about that long. It gives way
 * to any thread that has work. */
static void wait_while(worker *one, worker_state state) {
    enum { LONGEST_NS = 100000 };
    struct timespec start, now;
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (now = start;
         one->state == state && (now.tv_sec - start.tv_sec) * 1000000000 + now.tv_nsec - start.tv_nsec < LONGEST_NS;
         clock_gettime(CLOCK_MONOTONIC, &now))
        sched_yield();
    if (one->state != state)
        return;
    pthread_mutex_lock(&one->lock);
    for (one->sleepers++; one->state == state;)
        pthread_cond_wait(&one->has_changed, &one->lock);
    one->sleepers--;
    pthread_mutex_unlock(&one->lock);
}

static void set_state(worker *one, worker_state state) {
    one->state = state;
    if (!one->sleepers)
        return;
    pthread_mutex_lock(&one->lock);
    pthread_mutex_unlock(&one->lock);
    pthread_cond_broadcast(&one->has_changed);
}

static bool change_state(worker *one, worker_state from, worker_state to) {
    return atomic_compare_exchange_strong(&one->state, &from, to);
}

static void *run_worker(void *arg) {
    worker *self = arg;
    for (; self->state != STOPPING; wait_while(self, IDLE))
        if (change_state(self, ASKED, WORKING)) {
            self->pool->work(self->pool->arg, self->number);
            set_state(self, IDLE);
        }
    return NULL;
}

static bool start_worker(tp_pool *pool) {
    worker *added = malloc(sizeof *added);
    if (!added)
        return false;
    *added = (worker){.lock = PTHREAD_MUTEX_INITIALIZER,
                      .has_changed = PTHREAD_COND_INITIALIZER,
                      .pool = pool,
                      .number = pool->started + 1};
    if (pthread_create(&added->thread, NULL, run_worker, added) != 0) {
        free(added);
        return false;
    }
    pool->workers[pool->started++] = added;
    return true;
}

static void start_workers(tp_pool *pool, int count) {
    /* Signals are the program's business, so ours take none. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    while (pool->started < count && start_worker(pool))
        continue;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

/* Makes *slot a pool of this process. */
static bool ensure_pool(tp_pool **slot) {
    if (!*slot || (*slot)->owner != getpid()) {
        tp_pool_destroy(*slot);
        if ((*slot = calloc(1, sizeof **slot)))
            (*slot)->owner = getpid();
    }
    return *slot != NULL;
}

void tp_pool_run(tp_pool **slot, int threads, void (*work)(void *arg, int thread), void *arg) {
    if (threads <= 1 || !ensure_pool(slot)) {
        work(arg, 0);
        return;
    }
    tp_pool *pool = *slot;
    if (pool->started < threads - 1)
        start_workers(pool, threads - 1);
    const int helpers = pool->started < threads - 1 ? pool->started : threads - 1;
    pool->work = work;
    pool->arg = arg;
    for (int i = 0; i < helpers; i++)
        set_state(pool->workers[i], ASKED);
    work(arg, 0);
    /* One that has not begun by now is not waited for. */
    for (int i = 0; i < helpers; i++)
        change_state(pool->workers[i], ASKED, IDLE);
    for (int i = 0; i < helpers; i++)
        wait_while(pool->workers[i], WORKING);
}

void tp_pool_destroy(tp_pool *pool) {
    for (int i = 0; pool && i < pool->started; i++) {
        /* After fork the threads are gone, and a lock may be held for ever: only the memory is ours. */
        if (pool->owner == getpid()) {
            set_state(pool->workers[i], STOPPING);
            pthread_join(pool->workers[i]->thread, NULL);
        }
        free(pool->workers[i]);
    }
    free(pool);
}
