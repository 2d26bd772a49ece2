/* Loads GPU kernels on first use, and launches them. */
#include "device/context.h"

#include <inttypes.h>
#include <stdlib.h>

struct tp_loaded_kernel {
    tp_loaded_kernel *next;
    const tp_gpu_kernel *kernel;
    void *module, *function;
    bool owns_module; /* The first kernel of each program does. */
    bool is_borrowed;
};

static tripod_status load_kernel(tripod_context *ctx, const tp_gpu_kernel *kernel, void *module, void **function) {
    tp_device *device = &ctx->device;
    tp_loaded_kernel *entry = malloc(sizeof *entry);
    if (!entry)
        return TP_ERROR(ctx, TRIPOD_OUT_OF_MEMORY, "no memory to load the kernel %s", kernel->name);
    *entry = (tp_loaded_kernel){ctx->kernels, kernel, module, .owns_module = !module};
    tripod_status status = module ? TRIPOD_OK : device->backend->load(device, kernel->program, &entry->module);
    if (status == TRIPOD_OK) {
        status = device->backend->find(device, entry->module, kernel->name, &entry->function);
        if (status != TRIPOD_OK && entry->owns_module)
            device->backend->unload(device, entry->module);
    }
    if (status != TRIPOD_OK) {
        free(entry);
        return status;
    }
    ctx->kernels = entry;
    *function = entry->function;
    return TRIPOD_OK;
}

static tripod_status find_kernel(tripod_context *ctx, const tp_gpu_kernel *kernel, void **function);

static tripod_status borrow_kernel(tripod_context *ctx, const tp_gpu_kernel *kernel, void **function) {
    pthread_mutex_lock(&ctx->lender->lending);
    const tripod_status status = find_kernel(ctx->lender, kernel, function);
    if (status != TRIPOD_OK)
        ctx->device.message = ctx->lender->device.message;
    pthread_mutex_unlock(&ctx->lender->lending);
    /* Without memory, it is borrowed again the next time. */
    tp_loaded_kernel *entry = status == TRIPOD_OK ? malloc(sizeof *entry) : NULL;
    if (entry) {
        *entry = (tp_loaded_kernel){ctx->kernels, kernel, .function = *function, .is_borrowed = true};
        ctx->kernels = entry;
    }
    return status;
}

static tripod_status find_kernel(tripod_context *ctx, const tp_gpu_kernel *kernel, void **function) {
    void *module = NULL;
    for (const tp_loaded_kernel *entry = ctx->kernels; entry; entry = entry->next) {
        if (entry->kernel == kernel) {
            *function = entry->function;
            return TRIPOD_OK;
        }
        if (entry->kernel->program == kernel->program)
            module = entry->module;
    }
    return ctx->lender && kernel->program->fatbin ? borrow_kernel(ctx, kernel, function)
                                                  : load_kernel(ctx, kernel, module, function);
}

tripod_status tp_load_kernel(tripod_context *ctx, const tp_gpu_kernel *kernel) {
    void *function;
    return find_kernel(ctx, kernel, &function);
}

tripod_status tp_launch_batch(tripod_context *ctx, const tp_gpu_kernel *kernel, s64 threads, const void *jobs,
                              size_t count) {
    const s64 blocks = TP_CEIL_DIV(threads, TP_BLOCK);
    if (blocks > INT32_MAX)
        return TP_ERROR(ctx, TRIPOD_UNSUPPORTED, "%s would need %" PRId64 " threads, more than one launch has",
                        kernel->name, threads);
    void *function;
    TP_TRY(find_kernel(ctx, kernel, &function));
    const size_t batch = kernel->batch ? ctx->device.batch : 1;
    for (size_t first = 0; first < count; first += batch)
        TP_TRY(ctx->device.backend->launch(&ctx->device, function, kernel, (size_t)blocks,
                                           (const u8 *)jobs + first * kernel->job_size, TP_MIN(batch, count - first)));
    return TRIPOD_OK;
}

void tp_unload_kernels(tripod_context *ctx, const tp_gpu_program *program) {
    /* Newest first, so a module's owner comes after the kernels that share it. */
    for (tp_loaded_kernel **link = &ctx->kernels; *link;) {
        tp_loaded_kernel *entry = *link;
        if (program && entry->kernel->program != program) {
            link = &entry->next;
            continue;
        }
        *link = entry->next;
        if (!entry->is_borrowed)
            ctx->device.backend->forget(&ctx->device, entry->function);
        if (entry->owns_module)
            ctx->device.backend->unload(&ctx->device, entry->module);
        free(entry);
    }
}
