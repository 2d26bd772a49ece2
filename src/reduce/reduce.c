#include "reduce/reduce.h"

#define FAST_KERNELS(name, op, bytes, floating)               \
    {{op, bytes, floating, floating && op != REDUCE_HIGHEST}, \
     {TP_GPU_KERNEL(reduce, runs_##name, reduce_job, 3), TP_GPU_KERNEL(reduce, columns_##name, reduce_job, 3)}},

static const struct {
    reduce_mode mode;
    tp_gpu_kernel forms[2];
} fast_kernels[] = {REDUCE_FAST_MODES(FAST_KERNELS)};

/* -1 if it has no fast kernels. */
static int find_fast_mode(reduce_mode mode) {
    for (size_t i = 0; i < TP_COUNT(fast_kernels); i++) {
        const reduce_mode *known = &fast_kernels[i].mode;
        if (known->op == mode.op && known->bytes == mode.bytes && known->floating == mode.floating &&
            known->real == mode.real)
            return (int)i;
    }
    return -1;
}

static reduce_rule make_rule(tripod_reduction reduction, tripod_depth from, tripod_depth to, s64 count) {
    static const int ops[] = {[TRIPOD_SUM] = REDUCE_ADD,          [TRIPOD_MEAN] = REDUCE_ADD,
                              [TRIPOD_MIN] = REDUCE_HIGHEST,      [TRIPOD_MAX] = REDUCE_HIGHEST,
                              [TRIPOD_PRODUCT] = REDUCE_MULTIPLY, [TRIPOD_SUM_OF_SQUARES] = REDUCE_ADD_SQUARES};
    reduce_mode mode = make_mode(ops[reduction], tp_depth_bytes(from), tp_is_floating(from));
    /* These outgrow a total, which matters only where the result does not saturate. */
    mode.real |=
        tp_is_floating(to) && (mode.op == REDUCE_MULTIPLY || (mode.op == REDUCE_ADD_SQUARES && mode.bytes >= 4));
    const u64 sign = tp_sign_bit(from), highest = tp_all_bits(tp_depth_bytes(to)) ^ tp_sign_bit(to);
    return (reduce_rule){.mode = mode,
                         .src_depth = from,
                         .dst_depth = to,
                         .dst_bytes = tp_depth_bytes(to),
                         .mean = reduction == TRIPOD_MEAN,
                         .flip = sign ^ (reduction == TRIPOD_MIN ? tp_all_bits(mode.bytes) : 0),
                         .bias = (s64)(mode.op == REDUCE_ADD       ? sign * (u64)count
                                       : mode.op == REDUCE_HIGHEST ? sign
                                                                   : 0),
                         .lowest = (s64)(0 - tp_sign_bit(to)),
                         .highest = (s64)TP_MIN(highest, INT64_MAX)};
}

static s64 find_direct_step(const reduce_job *job) {
    const reduce_rule *rule = &job->rule;
    const bool keeps_kind =
        rule->mode.floating == tp_is_floating(rule->dst_depth) && (rule->mode.floating || !rule->mean);
    return job->splits > 1 || job->axes.kept > 1 || !keeps_kind ? 0 : job->axes.kept ? job->axes.items[0].dst_step : 1;
}

static bool runs_are_vectors(const reduce_job *job) {
    return !job->rule.mode.floating && job->direct_step && job->layout.lines == 1 &&
           job->layout.length * job->rule.mode.bytes == 16;
}

tripod_status tripod_reduce_tensor(tripod_context *ctx, const tripod_tensor *src, tripod_reduction reduction,
                                   const tripod_tensor *dst) {
    static const tp_gpu_kernel general = TP_GPU_KERNEL(reduce, reduce_general, reduce_job, 3),
                               join = TP_GPU_KERNEL(reduce, reduce_join, reduce_job, 3);
    reduce_job job = {0};
    TP_TRY(tp_fold_axes(ctx, src, dst, false, &job.axes, &job.src, &job.dst));
    TP_TRY(TP_CHECK_RANGE(ctx, "reduction", reduction, TRIPOD_SUM, TRIPOD_SUM_OF_SQUARES));
    TP_TRY(tp_check_features(ctx, tp_features_for(TP_BIT(src->depth) | TP_BIT(dst->depth),
                                                  tp_is_floating(src->depth) || tp_is_floating(dst->depth))));
    job.rule = make_rule(reduction, src->depth, dst->depth, job.axes.count);

    job.fast_mode = find_fast_mode(job.rule.mode);
    s64 work;
    const reduce_form form =
        tp_plan_reduction(ctx, &job, job.fast_mode >= 0 && (tp_on_gpu(ctx) || ctx->cpu_level), &work);
    TP_TRY(tp_reserve(ctx, &ctx->scratch, TP_ON_DEVICE,
                      (job.splits > 1 ? job.splits * job.axes.outputs : 1) * sizeof(reduce_total)));
    job.direct_step = find_direct_step(&job);
    job.runs_are_vectors = tp_on_gpu(ctx) && form == REDUCE_RUNS && runs_are_vectors(&job);
    if (job.runs_are_vectors)
        work = TP_CEIL_DIV(work, REDUCE_LOADS);
    job.partials = tp_plane_in(&ctx->scratch, 0, 0);
    const s64 bytes = job.axes.outputs * job.axes.count * job.rule.mode.bytes;
    if (tp_on_gpu(ctx))
        TP_TRY(
            tp_launch(ctx, form == REDUCE_GENERAL ? &general : &fast_kernels[job.fast_mode].forms[form], work, &job));
    else if (form == REDUCE_GENERAL)
        TP_TRY(tp_parallel(ctx, tp_reduce_ref, &job, work, 8 * bytes / work, 0));
    else
        TP_TRY(tp_parallel(ctx, TP_PICK(ctx, tp_reduce), &job, work, bytes / work, REDUCE_CPU_SCRATCH));
    if (job.splits == 1)
        return TRIPOD_OK;
    work = tp_plan_joining(ctx, &job);
    if (tp_on_gpu(ctx))
        return tp_launch(ctx, &join, work, &job);
    return tp_parallel(ctx, tp_reduce_join, &job, work, job.splits * (s64)sizeof(reduce_total), 0);
}

tripod_status tripod_reduce(tripod_context *ctx, const tripod_image *src, tripod_reduction reduction,
                            const tripod_image *dst) {
    TP_TRY(tp_check_image(ctx, "src", src, TP_ANY_DEPTH, TP_ANY_CHANNELS));
    TP_TRY(tp_check_image(ctx, "dst", dst, TP_ANY_DEPTH, TP_BIT(src->channels)));
    TP_TRY(tp_check_size(ctx, "dst", dst, dst->width == 1 ? 1 : src->width, dst->height == 1 ? 1 : src->height));
    const tripod_tensor from = tripod_image_as_tensor(src), to = tripod_image_as_tensor(dst);
    return tripod_reduce_tensor(ctx, &from, reduction, &to);
}

static tripod_tensor channel_of(const tripod_image *image, int channel) {
    tripod_tensor tensor = tripod_image_as_tensor(image);
    tensor.shape[2] = 1;
    tensor.offset += channel * tripod_depth_size(image->depth);
    return tensor;
}

tripod_status tripod_copy_channel(tripod_context *ctx, const tripod_image *src, int from, const tripod_image *dst,
                                  int to) {
    TP_TRY(tp_check_image(ctx, "src", src, TP_ANY_DEPTH, TP_ANY_CHANNELS));
    TP_TRY(tp_check_image(ctx, "dst", dst, TP_BIT(src->depth), TP_ANY_CHANNELS));
    TP_TRY(tp_check_size(ctx, "dst", dst, src->width, src->height));
    TP_TRY(TP_CHECK_RANGE(ctx, "from", from, 0, src->channels - 1));
    TP_TRY(TP_CHECK_RANGE(ctx, "to", to, 0, dst->channels - 1));
    const tripod_tensor source = channel_of(src, from), target = channel_of(dst, to);
    return tripod_reduce_tensor(ctx, &source, TRIPOD_MAX, &target);
}
