#include "reduce/operator.h"

#include "core/depth.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern const tp_gpu_program tp_operator_gpu;

struct tripod_operator {
    tripod_context *ctx;
    tripod_operator_params params;
    char *source;
    tp_gpu_program program;
    tp_gpu_kernel kernel;
};

static const tripod_operator_params default_params = {.struct_size = sizeof default_params, .depth = TRIPOD_F32};

tripod_status tripod_operator_defaults(tripod_operator_params *params, size_t size) {
    return tp_give_defaults(params, size, &default_params);
}

static tripod_status compile(tripod_operator *op) {
    tripod_context *ctx = op->ctx;
    const tripod_depth depth = op->params.depth;
    const char *expression = op->params.expression;
    if (!expression || !*expression)
        return TP_REFUSE(ctx, "the operator has no expression, which %s needs", ctx->device.info.name);
    TP_TRY(tp_check_features(ctx, tp_features_for(TP_BIT(depth), depth == TRIPOD_F64)));
    static const char start[] = "#define EXPRESSION ";
    const size_t size = strlen(expression) + strlen(tp_operator_gpu.source) + 64;
    if (!(op->source = malloc(size)))
        return TP_ERROR(ctx, TRIPOD_OUT_OF_MEMORY, "no memory for an operator");
    snprintf(op->source, size, "%s%s\n#define VALUE %s\n%s", start, expression,
             depth == TRIPOD_F32 ? "float" : tp_depth_name(depth), tp_operator_gpu.source);
    /* A macro is one line. */
    for (char *c = op->source + strlen(start), *end = c + strlen(expression); c < end; c++)
        *c = *c == '\n' || *c == '\r' ? ' ' : *c;
    op->program = (tp_gpu_program){"operator", op->source, NULL, TRIPOD_BAD_ARGUMENT};
    op->kernel = (tp_gpu_kernel){&op->program, "join_groups", sizeof(operator_job), 2, false};
    return tp_load_kernel(ctx, &op->kernel);
}

tripod_status tripod_operator_create(tripod_context *ctx, const tripod_operator_params *given, tripod_operator **out) {
    TP_TRY(TP_CLEAR_OUT(ctx, out));
    tripod_operator_params params = default_params;
    TP_TRY(tp_take_params(&ctx->device.message, &params, given));
    TP_TRY(TP_CHECK_RANGE(ctx, "depth", params.depth, TRIPOD_U8, TRIPOD_U64));
    if (!tp_on_gpu(ctx) && !params.function)
        return TP_REFUSE(ctx, "the operator has no function, which the CPU needs");
    tripod_operator *op = malloc(sizeof *op);
    if (!op)
        return TP_ERROR(ctx, TRIPOD_OUT_OF_MEMORY, "no memory for an operator");
    *op = (tripod_operator){.ctx = ctx, .params = params};
    const tripod_status status = tp_on_gpu(ctx) ? compile(op) : TRIPOD_OK;
    if (status == TRIPOD_OK) {
        *out = op;
    } else {
        free(op->source);
        free(op);
    }
    return status;
}

void tripod_operator_destroy(tripod_operator *op) {
    if (!op)
        return;
    tripod_wait(op->ctx);
    tp_unload_kernels(op->ctx, &op->program);
    free(op->source);
    free(op);
}

static void join_groups(const void *arg, s64 begin, s64 end, void *joined) {
    const operator_job *job = arg;
    const tripod_operator_params *params = &((const tripod_operator *)(uintptr_t)job->cpu_operator)->params;
    const int bytes = tp_depth_bytes(params->depth);
    for (s64 item = begin; item < end; item++) {
        const s64 first = item / job->axes.outputs * OPERATOR_GROUP;
        const u8 *src = tp_row(&job->src, 0) + axes_source(&job->axes, item % job->axes.outputs);
        memcpy(joined, src + axes_value(&job->axes, first), bytes);
        for (s64 n = first + 1; n < TP_MIN(first + OPERATOR_GROUP, job->axes.count); n++)
            params->function(joined, src + axes_value(&job->axes, n), params->user);
        memcpy(tp_row(&job->dst, 0) + operator_target(job, item, bytes), joined, bytes);
    }
}

/* Makes the job read what it has just written. */
static void take_own_output(operator_job *job, int bytes) {
    reduce_axes *axes = &job->axes;
    s64 step = bytes;
    for (int i = 0; i < axes->kept; i++) {
        axes->items[i].src_step = step;
        step *= axes->items[i].size;
    }
    axes->items[axes->kept] = (reduce_axis){job->groups, step, 0};
    axes->rank = axes->kept + 1;
    axes->count = job->groups;
    job->src = job->dst;
}

tripod_status tripod_operator_reduce(tripod_operator *op, const tripod_tensor *src, const tripod_tensor *dst) {
    if (!op)
        return TRIPOD_BAD_ARGUMENT;
    tripod_context *ctx = op->ctx;
    operator_job job = {.cpu_operator = (uintptr_t)op};
    tp_plane results;
    TP_TRY(tp_fold_axes(ctx, src, dst, true, &job.axes, &job.src, &results));
    if (src->depth != op->params.depth || dst->depth != op->params.depth)
        return TP_REFUSE(ctx, "src is %s and dst is %s, but the operator takes %s", tp_depth_name(src->depth),
                         tp_depth_name(dst->depth), tp_depth_name(op->params.depth));
    /* Each pass writes after the one before it, and at most half as much. */
    const int bytes = tp_depth_bytes(src->depth);
    TP_TRY(tp_reserve(ctx, &ctx->scratch, TP_ON_DEVICE,
                      2 * ((job.axes.count - 1) / OPERATOR_GROUP + (job.axes.count > OPERATOR_GROUP)) *
                          job.axes.outputs * bytes));
    for (s64 used = 0;; take_own_output(&job, bytes)) {
        job.groups = TP_CEIL_DIV(job.axes.count, OPERATOR_GROUP);
        job.dst = job.groups > 1 ? tp_plane_in(&ctx->scratch, used, 0) : results;
        const s64 items = job.groups * job.axes.outputs;
        TP_TRY(tp_on_gpu(ctx) ? tp_launch(ctx, &op->kernel, items, &job)
                              : tp_parallel(ctx, join_groups, &job, items, 16 * OPERATOR_GROUP, bytes));
        if (job.groups == 1)
            return TRIPOD_OK;
        used += items * bytes;
    }
}
