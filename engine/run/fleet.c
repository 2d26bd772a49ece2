/* A worker has a context, and so on a GPU a stream, and takes one camera after another. Only recordings count as jobs.
 * Live cameras never end, so a worker that finds one gives its job to a new worker. */
#include "run/fleet.h"

#include "media/gpu_decoding.h"
#include "output/metrics.h"
#include "output/results_folder.h"
#include "run/camera.h"
#include "run/live_index.h"

#include <libavutil/common.h>
#include <stdlib.h>

enum { GPU_JOBS = 32 };

/* The order of starting, in which what is more likely to be live never waits for what is less so. */
typedef enum rank { CAMERA_RANK, URL_RANK, DOWNLOAD_RANK, RECORDING_RANK, RANKS } rank;

typedef struct worker {
    struct fleet *all;
    tripod_context *ctx;
    thread running;
    int camera; /* The one in hand. */
    bool has_job;
} worker;

typedef struct fleet {
    const run_plan *plan;
    record_handler caller;
    stop_flag stop;
    live_index index;
    output_health *health; /* For each camera. */
    metrics *measured;
    model_store models;
    common_options each; /* For a worker's context. */
    worker *workers;     /* With room for one a camera. */
    int jobs;

    pthread_mutex_t lock; /* For the rest. */
    int worker_count, running_jobs;
    int next; /* Goes through the cameras once for each rank. */
    bool has_recording, has_live;
    outcome failure;
} fleet;

outcome check_overwriting(const run_plan *plan) {
    const run_settings *settings = &plan->settings;
    for (int i = 0; settings->output && i < plan->camera_count; i++)
        TRY(check_results(plan, &plan->cameras[i]));
    TRY(check_metrics_file(plan));
    const bool has_consent = settings->common.overwrite || settings->resumes;
    TRY(plan->has_index ? check_index(settings->output, has_consent) : DONE);
    return plan->has_index ? check_summed(settings->output, has_consent) : DONE;
}

static void pass_record_on(void *arg, const record *next) {
    fleet *all = arg;
    if (next->type == SUMMARY_RECORD)
        refresh_live_index(&all->index);
    take_for_metrics(all->measured, next);
    all->caller.take(all->caller.user, next);
}

static void pass_warning_on(void *all, const char *text) {
    pass_record_on(all, &(record){MESSAGE_RECORD, .message = {TRIPOD_DONE, text}});
}

static rank rank_of(const camera_plan *camera) {
    if (!may_be_live(camera))
        return RECORDING_RANK;
    if (camera->settings.reading.is_live || !is_http(*camera->inputs))
        return CAMERA_RANK;
    return names_a_download(*camera->inputs) ? DOWNLOAD_RANK : URL_RANK;
}

static void work(void *arg);

/* These two need the lock. */
static bool take_camera(fleet *all, worker *taker) {
    const int count = all->plan->camera_count;
    for (; all->next < RANKS * count; all->next++) {
        const rank wanted = (rank)(all->next / count);
        if (rank_of(&all->plan->cameras[all->next % count]) != wanted)
            continue;
        if (wanted != CAMERA_RANK && all->running_jobs >= all->jobs)
            return false;
        taker->camera = all->next++ % count;
        taker->has_job = wanted != CAMERA_RANK;
        all->running_jobs += taker->has_job;
        return true;
    }
    return false;
}

static void add_workers(fleet *all) {
    for (worker added = {.all = all}; !all->failure && take_camera(all, &added);) {
        worker *self = &all->workers[all->worker_count++];
        *self = added;
        all->failure = open_context(&all->each, all->each.device, &self->ctx);
        all->failure = all->failure ? all->failure : start_thread(&self->running, work, self);
    }
    if (all->failure)
        all->stop.is_set = true;
}

static void note_kind(void *arg, input_kind kind) {
    worker *self = arg;
    fleet *all = self->all;
    const rank planned = rank_of(&all->plan->cameras[self->camera]);
    const bool is_job =
        planned == RECORDING_RANK || (planned != CAMERA_RANK && (kind == MAY_BE_RECORDING || kind == IS_RECORDING));
    pthread_mutex_lock(&all->lock);
    all->has_recording |= kind == IS_RECORDING;
    all->has_live |= kind == IS_LIVE;
    all->running_jobs += is_job - self->has_job;
    self->has_job = is_job;
    add_workers(all);
    pthread_mutex_unlock(&all->lock);
}

static bool is_among_recordings(void *arg) {
    fleet *all = ((worker *)arg)->all;
    pthread_mutex_lock(&all->lock);
    const bool is_batch = all->has_recording && !all->has_live;
    pthread_mutex_unlock(&all->lock);
    return is_batch;
}

static tripod_exit_code watch_one(worker *self, const camera_plan *camera) {
    fleet *all = self->all;
    const run_settings *settings = &all->plan->settings;
    if (settings->resumes && has_finished(camera)) {
        note_kind(self, IS_RECORDING);
        return send_failures(all->caller, &(camera_info){.plan = camera},
                             settings->common.quiet ? DONE
                                                    : fail(TRIPOD_DONE, "%s is finished already", camera->folder));
    }
    return must_stop(&all->stop) ? TRIPOD_INTERRUPTED
                                 : watch_camera(all->plan, camera, self->ctx, &all->models, &all->health[self->camera],
                                                &all->stop, (input_scheduler){note_kind, is_among_recordings, self},
                                                (record_handler){pass_record_on, all});
}

static void work(void *arg) {
    worker *self = arg;
    fleet *all = self->all;
    for (bool goes_on = true; goes_on;) {
        note_camera_ended(&all->index, self->camera, watch_one(self, &all->plan->cameras[self->camera]));
        note_camera_down(all->measured, &all->plan->cameras[self->camera]);
        pthread_mutex_lock(&all->lock);
        all->running_jobs -= self->has_job;
        goes_on = take_camera(all, self);
        pthread_mutex_unlock(&all->lock);
    }
    tripod_context_destroy(self->ctx);
    self->ctx = NULL;
}

static outcome share_out(fleet *all, tripod_context *first) {
    const run_plan *plan = all->plan;
    int live = 0;
    for (int i = 0; i < plan->camera_count; i++) {
        const rank planned = rank_of(&plan->cameras[i]);
        live += planned <= URL_RANK;
        all->has_live |= planned == CAMERA_RANK;
    }
    const int threads = tripod_context_threads(first);
    all->jobs = plan->settings.jobs ? plan->settings.jobs : tripod_context_device(first)->is_gpu ? GPU_JOBS : threads;
    const int at_once = live + FFMIN(plan->camera_count - live, all->jobs);
    all->each = (common_options){
        .device = tripod_context_device(first)->name, .threads = FFMAX(threads / at_once, 1), .kernels_from = first};
    if (!(all->workers = calloc(plan->camera_count, sizeof *all->workers)))
        return out_of_memory();
    pthread_mutex_lock(&all->lock);
    add_workers(all);
    /* Only a worker that has not ended adds others. */
    for (int i = 0; i < all->worker_count; i++) {
        pthread_mutex_unlock(&all->lock);
        join_thread(&all->workers[i].running);
        tripod_context_destroy(all->workers[i].ctx);
        pthread_mutex_lock(&all->lock);
    }
    pthread_mutex_unlock(&all->lock);
    free(all->workers);
    return all->failure;
}

/* For one camera's motion, a GPU does not repay its start. */
static const char *choose_device(const run_plan *plan) {
    const camera_settings *first = &plan->cameras->settings;
    if (chooses_device(&plan->settings.common))
        return plan->settings.common.device;
    return plan->camera_count > 1 || first->people || (first->objects.model_file && !needs_network(&first->objects)) ||
                   first->decoder == GPU_DECODER
               ? "auto"
               : "cpu";
}

static outcome watch_all(fleet *all) {
    const char *device = choose_device(all->plan);
    AVBufferRef *claim = claim_gpu_for_decoding(device);
    tripod_context *first;
    outcome result = open_context(&all->plan->settings.common, device, &first);
    if (result == DONE && (result = write_live_index(&all->index)) == DONE) {
        result = share_out(all, first);
        result = worse(result, write_live_index(&all->index));
        if (all->plan->has_index)
            result =
                worse(result, write_summed(all->plan->settings.output, all->index.entries, all->plan->camera_count));
    }
    tripod_context_destroy(first);
    av_buffer_unref(&claim);
    return result;
}

tripod_exit_code watch_fleet(const run_plan *plan, const stop_flag *stop, record_handler caller) {
    fleet all = {plan, caller, .stop.parent = stop, .models.lock = PTHREAD_MUTEX_INITIALIZER,
                 .lock = PTHREAD_MUTEX_INITIALIZER};
    outcome result = start_live_index(&all.index, plan);
    if (result == DONE && !(all.health = calloc(plan->camera_count, sizeof *all.health)))
        result = out_of_memory();
    if (result == DONE)
        result = open_metrics(plan, all.health, (warning_handler){pass_warning_on, &all}, &all.measured);
    result = result == DONE ? watch_all(&all) : result;
    const tripod_exit_code code = send_failures(caller, NULL, worse(result, close_metrics(all.measured)));
    free(all.health);
    free_model_store(&all.models);
    return worse_code(code, free_live_index(&all.index));
}
