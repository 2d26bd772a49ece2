#include "checks.h"
#include "core/depth.h"

typedef struct reduction_case {
    tripod_reduction reduction;
    tripod_depth from, to;
    int rarity; /* Of the values that decide a product, or that are not finite. */
} reduction_case;

/* Values whose floating-point sums and products are exact, so that no order of work can change them. */
static double exact_value(trial *t, const void *arg, int x, int y, int channel) {
    const reduction_case *chosen = arg;
    const int rare = pick(t, 0, chosen->rarity);
    if (chosen->reduction == TRIPOD_PRODUCT)
        return rare < 6 ? (double[]){2, -2, 0.5, 4, -1, 2}[rare] : 1;
    return rare == 0 && pick(t, 0, 7) == 0 ? (double[]){NAN, INFINITY}[x & 1] * tp_is_floating(chosen->from)
                                           : pick(t, -999, 999) / 8.0;
}

/* With the reduction, which goes by the seed too, any 42 seeds in a row reach every fast kernel. */
static int depth_of_seed(const trial *t) { return (int)(t->seed / 6 % 7); }

static tripod_status make_values(trial *t, size extent, int channels, bool any_depth, reduction_case *chosen,
                                 tripod_image *values) {
    chosen->reduction = t->seed % 6;
    chosen->from = any_depth && pick(t, 0, 2) == 0 ? pick(t, TRIPOD_U32, TRIPOD_U64) : depth_of_seed(t);
    chosen->to = pick(t, 0, 1) ? PICK_OF(t, TRIPOD_S64, TRIPOD_F64) : pick(t, TRIPOD_U8, TRIPOD_U64);
    chosen->rarity = 8 + extent.width * extent.height * channels / 4;
    describe(t, "%dx%dx%d %s to %s, reduction %d", extent.width, extent.height, channels, tp_depth_name(chosen->from),
             tp_depth_name(chosen->to), chosen->reduction);
    *values = random_image(t, extent, chosen->from, channels);
    const bool may_round = tp_is_floating(chosen->from) || (chosen->reduction == TRIPOD_SUM_OF_SQUARES &&
                                                            chosen->from >= TRIPOD_S32 && tp_is_floating(chosen->to));
    const bool is_extreme = chosen->reduction == TRIPOD_MIN || chosen->reduction == TRIPOD_MAX;
    return (may_round && !is_extreme) || chosen->reduction == TRIPOD_PRODUCT ? paint(t, values, exact_value, chosen)
                                                                             : TRIPOD_OK;
}

/* Now and then large enough to be split on the CPU too. */
static size pick_reduced_size(trial *t) {
    const size extent = pick_size(t);
    if (pick(t, 0, 7))
        return extent;
    const int other = 1 + t->longest * t->longest / 4 / extent.width;
    return pick(t, 0, 1) ? (size){extent.width, other} : (size){other, extent.width};
}

static tripod_status reduce_each_way(trial *t, size extent, int channels) {
    reduction_case chosen;
    tripod_image src;
    TP_TRY(make_values(t, extent, channels, false, &chosen, &src));
    for (int kept = 0; kept < 3; kept++) {
        const tripod_image dst =
            random_image(t, (size){kept == 1 ? extent.width : 1, kept == 2 ? extent.height : 1}, chosen.to, channels);
        TP_TRY(tripod_reduce(t->ctx, &src, chosen.reduction, &dst));
        TP_TRY(record_image(t, &dst));
    }
    return TRIPOD_OK;
}

tripod_status check_reduce_image(trial *t) {
    const size extent = pick_reduced_size(t);
    TP_TRY(reduce_each_way(t, extent, PICK_OF(t, 1, 1, 1, 2, 3, 4)));
    /* Rows of one GPU vector have a path of their own. */
    return reduce_each_way(t, (size){16 / tp_depth_bytes(depth_of_seed(t)), pick(t, 1, 5 * t->longest)}, 1);
}

/* Cuts an image's axes into more, and steps, flips, repeats and swaps some of them. */
static tripod_tensor pick_view(trial *t, const tripod_image *image) {
    tripod_tensor view = tripod_image_as_tensor(image);
    for (int cuts = pick(t, 0, 3); cuts; cuts--) {
        const int axis = pick(t, 0, view.rank - 1), inner = pick(t, 1, (int)TP_MIN(view.shape[axis], 40));
        view.shape[view.rank] = inner;
        view.strides[view.rank++] = view.strides[axis];
        view.shape[axis] /= inner;
        view.strides[axis] *= inner;
    }
    for (int axis = 0; axis < view.rank; axis++) {
        const int change = pick(t, 0, 19), other = pick(t, 0, axis);
        const s64 length = change == 0 ? (view.shape[axis] + 1) / 2 : view.shape[axis];
        const s64 stride = view.strides[axis] * (change == 0                 ? 2
                                                 : change == 1               ? -1
                                                 : change == 2 && length < 9 ? 0
                                                                             : 1);
        view.offset += change == 1 ? (length - 1) * view.strides[axis] : 0;
        view.shape[axis] = view.shape[other];
        view.strides[axis] = view.strides[other];
        view.shape[other] = length;
        view.strides[other] = stride;
    }
    return view;
}

/* A tensor that keeps some axes of `src`, in the memory of *results. */
static tripod_tensor pick_results(trial *t, const tripod_tensor *src, tripod_depth depth, tripod_image *results) {
    tripod_tensor dst = {.device = src->device, .depth = depth, .rank = src->rank};
    s64 count = 1;
    for (int axis = src->rank - 1; axis >= 0; axis--) {
        dst.shape[axis] = pick(t, 0, 1) ? src->shape[axis] : 1;
        dst.strides[axis] = count * tp_depth_bytes(depth);
        count *= dst.shape[axis];
    }
    *results = random_image(t, (size){(int)count, 1}, depth, 1);
    dst.memory = results->memory;
    dst.offset = results->offset;
    return dst;
}

tripod_status check_reduce_tensor(trial *t) {
    const size extent = pick_size(t);
    reduction_case chosen;
    tripod_image values, results;
    TP_TRY(make_values(t, extent, pick(t, 1, 4), true, &chosen, &values));
    for (int views = 0; views < 4; views++) {
        const tripod_tensor src = pick_view(t, &values), dst = pick_results(t, &src, chosen.to, &results);
        TP_TRY(tripod_reduce_tensor(t->ctx, &src, chosen.reduction, &dst));
        TP_TRY(record_image(t, &results));
    }
    return TRIPOD_OK;
}

/* Neither associative nor commutative, so that any other order or grouping shows. */
static void mix_in_order(void *a, const void *b, void *user) { *(u32 *)a = *(u32 *)a * 31 + (*(const u32 *)b ^ 5); }

tripod_status check_operator(trial *t) {
    const size extent = pick_size(t);
    describe(t, "%dx%d", extent.width, extent.height);
    tripod_image results;
    const tripod_image values = random_image(t, extent, TRIPOD_U32, pick(t, 1, 4));
    const tripod_tensor src = pick_view(t, &values), dst = pick_results(t, &src, TRIPOD_U32, &results);
    const tripod_operator_params params = {sizeof params, TRIPOD_U32, mix_in_order, NULL, "a * 31 +\n(b ^ 5)"};
    tripod_operator *op;
    TP_TRY(tripod_operator_create(t->ctx, &params, &op));
    const tripod_status status = tripod_operator_reduce(op, &src, &dst);
    tripod_operator_destroy(op);
    return status ? status : record_image(t, &results);
}

tripod_status check_integral(trial *t) {
    size extent = pick_reduced_size(t);
    /* Taller than what a GPU does in one go. */
    if (t->longest > 500 && pick(t, 0, 5) == 0)
        extent = (size){1 + extent.width % 300, 4090 + extent.height % 5000};
    const int planes = PICK_OF(t, 1, 1, 2, 3), depth = PICK_OF(t, TRIPOD_U32, TRIPOD_S32, TRIPOD_U64);
    describe(t, "%d of %dx%d to %s", planes, extent.width, extent.height, tp_depth_name(depth));
    const tripod_image src = random_image(t, (size){extent.width, extent.height * planes}, TRIPOD_U8, 1);
    const tripod_image sums = random_image(t, (size){extent.width + 1, (extent.height + 1) * planes}, depth, 1);
    TP_TRY(tripod_integral(t->ctx, &src, planes, &sums));
    return record_image(t, &sums);
}
