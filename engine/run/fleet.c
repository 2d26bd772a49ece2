/* A worker has a context, and so on a GPU a stream, and takes one camera after another. Live ones never end, so each
 * has a worker of its own. */
#include "run/fleet.h"

#include "media/gpu_decoding.h"
#include "output/index.h"
#include "output/outputs.h"
#include "run/camera.h"
#include "run/resume.h"

#include <stdlib.h>

enum { GPU_JOBS = 32, NO_CAMERA = -1 };

typedef struct fleet {
    const run_plan *plan;
    record_handler caller;
    stop_flag stop;
    index_entry *states; /* Of each camera. */
    atomic_int next;     /* The first camera that no worker of recordings has looked at. */
} fleet;

typedef struct worker {
    fleet *all;
    int live_camera;
    tripod_context *ctx;
    thread running;
} worker;

outcome check_overwriting(const run_plan *plan) {
    const run_settings *settings = &plan->settings;
    for (int i = 0; settings->output && i < plan->camera_count; i++)
        TRY(check_results_folder(settings, &plan->cameras[i], plan->cameras[i].folder));
    return plan->has_index && !settings->resumes
               ? check_output(&settings->common, join_path(settings->output, "index.html").text)
               : DONE;
}

static tripod_exit_code watch_one(const worker *self, const camera_plan *camera) {
    const fleet *all = self->all;
    const run_settings *settings = &all->plan->settings;
    if (settings->resumes && has_finished(camera))
        return send_failures(all->caller, &(camera_info){.plan = camera},
                             settings->common.quiet ? DONE
                                                    : fail(TRIPOD_DONE, "%s is finished already", camera->folder));
    return must_stop(&all->stop) ? TRIPOD_INTERRUPTED
                                 : watch_camera(settings, camera, self->ctx, &all->stop, all->caller);
}

static void work(void *arg) {
    const worker *self = arg;
    fleet *all = self->all;
    const camera_plan *cameras = all->plan->cameras;
    if (self->live_camera != NO_CAMERA) {
        all->states[self->live_camera].code = watch_one(self, &cameras[self->live_camera]);
        return;
    }
    for (int index; (index = all->next++) < all->plan->camera_count;)
        if (!may_be_live(&cameras[index]))
            all->states[index].code = watch_one(self, &cameras[index]);
}

static outcome run_workers(fleet *all, worker *workers, int count, const common_options *each) {
    const run_plan *plan = all->plan;
    for (int i = 0, live = 0; i < count; i++) {
        while (live < plan->camera_count && !may_be_live(&plan->cameras[live]))
            live++;
        workers[i] = (worker){all, .live_camera = live < plan->camera_count ? live++ : NO_CAMERA};
        TRY(open_context(each, each->device, &workers[i].ctx));
    }
    outcome result = DONE;
    for (int i = 1; i < count && result == DONE; i++)
        result = start_thread(&workers[i].running, work, &workers[i]);
    if (result != DONE)
        all->stop.is_set = true;
    if (count > 0)
        work(workers);
    for (int i = 1; i < count; i++)
        join_thread(&workers[i].running);
    return result;
}

static outcome share_out(fleet *all, const tripod_context *first) {
    const run_plan *plan = all->plan;
    int live = 0;
    for (int i = 0; i < plan->camera_count; i++)
        live += may_be_live(&plan->cameras[i]);
    const int threads = tripod_context_threads(first);
    const int jobs = plan->settings.jobs                    ? plan->settings.jobs
                     : tripod_context_device(first)->is_gpu ? GPU_JOBS
                                                            : threads;
    const int count = live + FFMIN(plan->camera_count - live, jobs);
    const common_options each = {.device = tripod_context_device(first)->name, .threads = FFMAX(threads / count, 1)};
    worker *workers = calloc(count, sizeof *workers);
    if (!workers)
        return out_of_memory();
    outcome result = run_workers(all, workers, count, &each);
    for (int i = 0; i < count; i++)
        tripod_context_destroy(workers[i].ctx);
    free(workers);
    return result;
}

static outcome update_index(fleet *all, bool has_ended) {
    const run_plan *plan = all->plan;
    for (int i = 0; i < plan->camera_count; i++)
        all->states[i] = (index_entry){plan->cameras[i].name, has_ended, all->states[i].code};
    return plan->has_index ? write_index(plan->settings.output, all->states, plan->camera_count) : DONE;
}

/* For one camera's motion, a GPU does not repay its start. */
static const char *choose_device(const run_plan *plan) {
    const camera_settings *first = &plan->cameras->settings;
    if (chooses_device(&plan->settings.common))
        return plan->settings.common.device;
    return plan->camera_count > 1 || first->people || first->model_file || first->decoder == GPU_DECODER ? "auto"
                                                                                                         : "cpu";
}

static outcome watch_all(fleet *all) {
    const char *device = choose_device(all->plan);
    AVBufferRef *claim = claim_gpu_for_decoding(device);
    tripod_context *first;
    outcome result = open_context(&all->plan->settings.common, device, &first);
    if (result == DONE && (result = update_index(all, false)) == DONE) {
        result = share_out(all, first);
        result = worse(result, update_index(all, true));
    }
    tripod_context_destroy(first);
    av_buffer_unref(&claim);
    return result;
}

tripod_exit_code watch_fleet(const run_plan *plan, const stop_flag *stop, record_handler caller) {
    fleet all = {plan, caller, {.parent = stop}, .states = calloc(plan->camera_count, sizeof *all.states)};
    tripod_exit_code code = send_failures(caller, NULL, all.states ? watch_all(&all) : out_of_memory());
    for (int i = 0; all.states && i < plan->camera_count; i++)
        code = worse_code(code, all.states[i].code);
    free(all.states);
    return code;
}
