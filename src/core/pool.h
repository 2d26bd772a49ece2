/* A pool of threads that sleep when idle, and that a child process starts anew after fork. */
#ifndef TP_POOL_H
#define TP_POOL_H

typedef struct tp_pool tp_pool;

/* Calls work(arg, i) on up to `threads` threads, with i from 0, and waits for them. The caller is thread 0.
 * A thread that cannot start or wakes too late is left out, so `work` must share out its items as it goes.
 * *pool starts as NULL, and grows as needed. */
void tp_pool_run(tp_pool **pool, int threads, void (*work)(void *arg, int thread), void *arg);

void tp_pool_destroy(tp_pool *pool);

enum { TP_MOST_THREADS = 1024 };

#endif
