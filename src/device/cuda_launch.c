/* Launches, one by one or gathered into graphs. The driver takes one launch at a time from all threads together, so
 * with many cameras their number is what counts. A graph is looked up by its sequence of kernels, and gets new jobs
 * each time.
 */
#include "device/cuda_api.h"

#include <stdlib.h>
#include <string.h>

enum { FEWEST_STEPS = 3, MOST_STEPS = 48, MOST_GRAPHS = 12, JOB_WORDS = 64 };

typedef struct step {
    cuda_function function;
    unsigned blocks;
    u64 job[JOB_WORDS];
} step;

typedef struct graph {
    int count;
    step steps[MOST_STEPS];
    void *nodes[MOST_STEPS], *plan, *ready;
} graph;

struct cuda_graphs {
    graph gathered, known[MOST_GRAPHS];
    int made;
};

static tripod_status launch_now(tp_device *device, cuda_function function, unsigned blocks, unsigned count,
                                void *jobs) {
    cuda_launch_attribute early = {.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION, .value = {1}};
    const cuda_launch_config config = {.grid = {blocks, count, 1},
                                       .block = {TP_BLOCK, 1, 1},
                                       .stream = device->stream,
                                       .attributes = &early,
                                       .attribute_count = function.early_launch};
    return CALL_IN_CONTEXT(cuLaunchKernelEx, &config, function.handle, &jobs, NULL);
}

static void forget_graph(tp_device *device, graph *old) {
    const cuda_api *api = &((cuda_driver *)device->driver)->api;
    if (old->ready)
        api->cuGraphExecDestroy(old->ready);
    if (old->plan)
        api->cuGraphDestroy(old->plan);
    old->ready = old->plan = NULL;
}

void tp_cuda_forget_graphs(tp_device *device) {
    cuda_driver *driver = device->driver;
    for (int i = 0; driver->graphs && i < MOST_GRAPHS; i++)
        forget_graph(device, &driver->graphs->known[i]);
    free(driver->graphs);
    driver->graphs = NULL;
}

static tripod_status set_step(tp_device *device, graph *in, int index, step *next) {
    const cuda_node_params params = {
        next->function.handle, {next->blocks, 1, 1}, {TP_BLOCK, 1, 1}, .arguments = (void *[]){next->job}};
    void **node = in->nodes + index;
    TP_TRY(in->ready
               ? CALL_IN_CONTEXT(cuGraphExecKernelNodeSetParams_v2, in->ready, *node, &params)
               : CALL_IN_CONTEXT(cuGraphAddKernelNode_v2, node, in->plan, index ? node - 1 : NULL, index > 0, &params));
    in->steps[index] = *next;
    return TRIPOD_OK;
}

static bool has_kernels(const graph *known, const step *steps, int count) {
    bool same = known->ready && known->count == count;
    for (int i = 0; same && i < count; i++)
        same = known->steps[i].function.handle == steps[i].function.handle;
    return same;
}

static tripod_status launch_as_graph(tp_device *device, struct cuda_graphs *all, step *steps, int count) {
    graph *known = all->known;
    while (known < all->known + MOST_GRAPHS && !has_kernels(known, steps, count))
        known++;
    if (known == all->known + MOST_GRAPHS) {
        known = &all->known[all->made = (all->made + 1) % MOST_GRAPHS];
        forget_graph(device, known);
        known->count = count;
        TP_TRY(CALL_IN_CONTEXT(cuGraphCreate, &known->plan, 0));
    }
    for (int i = 0; i < count; i++)
        if (!known->ready || known->steps[i].blocks != steps[i].blocks ||
            memcmp(known->steps[i].job, steps[i].job, sizeof steps->job) != 0)
            TP_TRY(set_step(device, known, i, &steps[i]));
    if (!known->ready)
        TP_TRY(CALL_IN_CONTEXT(cuGraphInstantiateWithFlags, &known->ready, known->plan, 0));
    return CALL_IN_CONTEXT(cuGraphLaunch, known->ready, device->stream);
}

tripod_status tp_cuda_flush(tp_device *device) {
    struct cuda_graphs *all = ((cuda_driver *)device->driver)->graphs;
    if (!all)
        return TRIPOD_OK;
    const int count = all->gathered.count;
    step *steps = all->gathered.steps;
    all->gathered.count = 0;
    if (count >= FEWEST_STEPS)
        return launch_as_graph(device, all, steps, count);
    for (int i = 0; i < count; i++)
        TP_TRY(launch_now(device, steps[i].function, steps[i].blocks, 1, steps[i].job));
    return TRIPOD_OK;
}

tripod_status tp_cuda_gather(tp_device *device, bool gathers) {
    cuda_driver *driver = device->driver;
    driver->gathers = gathers;
    if (gathers && !driver->graphs && !(driver->graphs = calloc(1, sizeof *driver->graphs)))
        return TP_FAIL(&device->message, TRIPOD_OUT_OF_MEMORY, "no memory for CUDA graphs");
    return tp_cuda_flush(device);
}

tripod_status tp_cuda_launch(tp_device *device, void *function, const tp_gpu_kernel *kernel, size_t blocks,
                             const void *jobs, size_t count) {
    const cuda_driver *driver = device->driver;
    graph *gathered = driver->gathers && driver->graphs ? &driver->graphs->gathered : NULL;
    if (gathered && !kernel->batch && kernel->job_size <= sizeof gathered->steps->job) {
        step *next = &gathered->steps[gathered->count++];
        *next = (step){*(cuda_function *)function, .blocks = (unsigned)blocks};
        memcpy(next->job, jobs, kernel->job_size);
        return gathered->count == MOST_STEPS ? tp_cuda_flush(device) : TRIPOD_OK;
    }
    TP_TRY(tp_cuda_flush(device));
    /* The driver reads a whole batch, however few jobs are in it. */
    u64 batch[(size_t)TP_CUDA_BATCH * TP_BATCH_JOB_BYTES / sizeof(u64)];
    return launch_now(device, *(cuda_function *)function, (unsigned)blocks, (unsigned)count,
                      kernel->batch ? memcpy(batch, jobs, count * kernel->job_size) : (void *)jobs);
}
