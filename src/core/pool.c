#include "core/pool.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

struct tp_pool {
    pid_t owner;
    pthread_mutex_t lock;
    pthread_cond_t work_posted, work_done;
    void (*work)(void *arg, int thread);
    void *arg;
    int next_number; /* Thread numbers from here up to `thread_count` are still free. */
    int thread_count;
    atomic_int has_work, busy; /* Changed under the lock. The first says whether any number is free. */
    bool stopping;
    int started;
    pthread_t threads[TP_MOST_THREADS];
};

/* Waking a thread takes as long as a small stage, so one that expects another stays awake about that long. It gives way
 * to any thread that has work. */
static void spin_while(const atomic_int *value, bool is_set) {
    enum { LONGEST_NS = 100000 };
    struct timespec start, now;
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (now = start;
         (*value != 0) == is_set && (now.tv_sec - start.tv_sec) * 1000000000 + now.tv_nsec - start.tv_nsec < LONGEST_NS;
         clock_gettime(CLOCK_MONOTONIC, &now))
        sched_yield();
}

static void *run_worker(void *arg) {
    tp_pool *pool = arg;
    pthread_mutex_lock(&pool->lock);
    while (!pool->stopping) {
        if (!pool->has_work) {
            pthread_cond_wait(&pool->work_posted, &pool->lock);
            continue;
        }
        const int number = pool->next_number++;
        pool->has_work = pool->next_number < pool->thread_count;
        pool->busy++;
        pthread_mutex_unlock(&pool->lock);
        pool->work(pool->arg, number);
        pthread_mutex_lock(&pool->lock);
        if (--pool->busy == 0)
            pthread_cond_signal(&pool->work_done);
        pthread_mutex_unlock(&pool->lock);
        spin_while(&pool->has_work, false);
        pthread_mutex_lock(&pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

static tp_pool *create_pool(void) {
    tp_pool *pool = calloc(1, sizeof *pool);
    if (pool) {
        pool->owner = getpid();
        pthread_mutex_init(&pool->lock, NULL);
        pthread_cond_init(&pool->work_posted, NULL);
        pthread_cond_init(&pool->work_done, NULL);
    }
    return pool;
}

static void start_threads(tp_pool *pool, int count) {
    /* Signals are the program's business, so ours take none. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    while (pool->started < count && pthread_create(&pool->threads[pool->started], NULL, run_worker, pool) == 0)
        pool->started++;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

/* Makes *slot a pool of this process. */
static bool ensure_pool(tp_pool **slot) {
    if (!*slot || (*slot)->owner != getpid()) {
        tp_pool_destroy(*slot);
        *slot = create_pool();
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
        start_threads(pool, threads - 1);

    pthread_mutex_lock(&pool->lock);
    pool->work = work;
    pool->arg = arg;
    pool->next_number = 1;
    pool->thread_count = threads;
    pool->has_work = true;
    pthread_mutex_unlock(&pool->lock);
    for (int i = 1; i < threads; i++)
        pthread_cond_signal(&pool->work_posted);

    work(arg, 0);

    pthread_mutex_lock(&pool->lock);
    pool->has_work = false;
    pthread_mutex_unlock(&pool->lock);
    spin_while(&pool->busy, true);
    pthread_mutex_lock(&pool->lock);
    while (pool->busy)
        pthread_cond_wait(&pool->work_done, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

void tp_pool_destroy(tp_pool *pool) {
    /* After fork the threads are gone, and the lock may be held for ever: only the memory is ours. */
    if (pool && pool->owner == getpid()) {
        pthread_mutex_lock(&pool->lock);
        pool->stopping = true;
        pthread_cond_broadcast(&pool->work_posted);
        pthread_mutex_unlock(&pool->lock);
        for (int i = 0; i < pool->started; i++)
            pthread_join(pool->threads[i], NULL);
        pthread_cond_destroy(&pool->work_done);
        pthread_cond_destroy(&pool->work_posted);
        pthread_mutex_destroy(&pool->lock);
    }
    free(pool);
}
