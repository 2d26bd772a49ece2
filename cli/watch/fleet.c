/* A worker has a context, and so on a GPU a stream, and takes one camera after another. Live ones never end, so each
 * has a worker of its own. */
#include "media/gpu_decoding.h"
#include "report/results.h"
#include "watch/camera.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { GPU_JOBS = 32 };

typedef struct worker {
    fleet *all;
    atomic_int *next;
    camera *own; /* Its live camera, or NULL. */
    tripod_context *ctx;
    pthread_t thread;
    bool has_thread;
} worker;

static bool may_be_live(const camera *one) { return one->settings->reading.is_live || is_camera(*one->inputs); }

static void watch_one(const worker *self, camera *one) {
    if (self->all->resumes && has_finished(one)) {
        if (!self->all->common.quiet)
            say("%s is finished already", one->folder);
        return;
    }
    one->result = interrupted() ? INTERRUPTED : watch_camera(self->all, one, self->ctx);
}

static void *work(void *arg) {
    const worker *self = arg;
    if (self->own)
        watch_one(self, self->own);
    for (int index; !self->own && (index = (*self->next)++) < self->all->count;)
        if (!may_be_live(&self->all->cameras[index]))
            watch_one(self, &self->all->cameras[index]);
    return NULL;
}

/* For one camera's motion, a GPU does not repay its start. */
static const char *automatic_device(const fleet *all) {
    const watch_settings *first = all->cameras->settings;
    return all->count > 1 || first->people || first->model_file || strcmp(first->decoder, "nvdec") == 0 ? "auto"
                                                                                                        : "cpu";
}

static outcome run_workers(fleet *all, worker *workers, int count, common_options common) {
    atomic_int next = 0;
    for (int i = 0, live = 0; i < count; i++) {
        while (live < all->count && !may_be_live(&all->cameras[live]))
            live++;
        workers[i] = (worker){all, &next, .own = live < all->count ? &all->cameras[live++] : NULL};
        TRY(open_context(&common, common.device, &workers[i].ctx));
    }
    catch_interrupts();
    int error = 0;
    for (int i = 1; i < count && !error; i++)
        workers[i].has_thread = !(error = pthread_create(&workers[i].thread, NULL, work, &workers[i]));
    if (error)
        interrupt();
    if (count > 0)
        work(workers);
    for (int i = 1; i < count; i++)
        if (workers[i].has_thread)
            pthread_join(workers[i].thread, NULL);
    return error ? FAIL(FAILED, "cannot start a thread: %s", strerror(error)) : DONE;
}

static outcome share_out(fleet *all, const tripod_context *first) {
    int live = 0;
    for (int i = 0; i < all->count; i++)
        live += may_be_live(&all->cameras[i]);
    const int threads = tripod_context_threads(first);
    const int jobs = all->jobs ? all->jobs : tripod_context_device(first)->is_gpu ? GPU_JOBS : threads;
    const int count = live + FFMIN(all->count - live, jobs);
    common_options common = all->common;
    common.device = tripod_context_device(first)->name;
    common.threads = FFMAX(threads / count, 1);
    worker *workers = calloc(count, sizeof *workers);
    if (!workers)
        return OUT_OF_MEMORY();
    outcome result = run_workers(all, workers, count, common);
    for (int i = 0; i < count; i++)
        tripod_context_destroy(workers[i].ctx);
    free(workers);
    for (int i = 0; i < all->count; i++)
        result = worse(result, all->cameras[i].result);
    return result;
}

outcome watch_fleet(fleet *all) {
    /* A camera holds several files open. */
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    const char *device = strcmp(all->common.device, "auto") == 0 ? automatic_device(all) : all->common.device;
    AVBufferRef *claim = claim_gpu_for_decoding(device);
    tripod_context *first;
    outcome result = open_context(&all->common, device, &first);
    const bool has_index = all->count > 1 || strcmp(all->cameras->folder, all->output) != 0;
    if (result == DONE && has_index)
        result = write_index(all, false);
    if (result == DONE) {
        result = share_out(all, first);
        result = worse(result, has_index ? write_index(all, true) : DONE);
    }
    tripod_context_destroy(first);
    av_buffer_unref(&claim);
    return result;
}
