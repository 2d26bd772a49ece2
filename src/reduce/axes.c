#include "reduce/axes.h"

#include <inttypes.h>

_Static_assert(TP_COUNT(((reduce_axes *)NULL)->items) == TRIPOD_MAX_RANK, "every axis has a place");

tripod_tensor tripod_image_as_tensor(const tripod_image *image) {
    if (!image)
        return (tripod_tensor){0};
    return (tripod_tensor){image->device,
                           image->depth,
                           3,
                           image->memory,
                           image->offset,
                           {image->height, image->width, image->channels},
                           {image->stride, tp_pixel_bytes(image), (s64)tripod_depth_size(image->depth)}};
}

static tripod_status check_tensor(tripod_context *ctx, const char *name, const tripod_tensor *tensor) {
    if (!tensor)
        return TP_REFUSE(ctx, "%s is NULL", name);
    TP_TRY(TP_CHECK_RANGE(ctx, "a tensor's rank", tensor->rank, 0, TRIPOD_MAX_RANK));
    TP_TRY(TP_CHECK_RANGE(ctx, "a tensor's depth", tensor->depth, TRIPOD_U8, TRIPOD_U64));
    const s64 bytes = (s64)tripod_depth_size(tensor->depth);
    u64 alignment = tensor->offset + (tensor->device == TRIPOD_OPENCL ? 0 : (uintptr_t)tensor->memory);
    double values = 1;
    s64 first = 0, end = bytes;
    for (int i = 0; i < tensor->rank; i++) {
        const s64 size = tensor->shape[i], stride = size > 1 ? tensor->strides[i] : 0;
        if (size < 1)
            return TP_REFUSE(ctx, "%s is empty: axis %d has the size %" PRId64, name, i, size);
        values *= (double)size;
        if (values > (double)TP_MOST_BYTES || fabs((double)stride) * (double)size > (double)TP_MOST_BYTES)
            return TP_REFUSE(ctx, "%s is larger than any memory, from axis %d on", name, i);
        *(stride < 0 ? &first : &end) += (size - 1) * stride;
        alignment |= (u64)stride;
    }
    if (!tensor->memory)
        return TP_REFUSE(ctx, "%s has no memory", name);
    if (alignment % bytes)
        return TP_REFUSE(ctx, "%s is not aligned to its %s values", name, tp_depth_name(tensor->depth));
    return tp_check_memory(ctx, name, tensor->device, tensor->memory, tensor->offset, first, end);
}

static tripod_status check_tensors(tripod_context *ctx, const tripod_tensor *src, const tripod_tensor *dst) {
    if (!ctx)
        return TRIPOD_BAD_ARGUMENT;
    TP_TRY(check_tensor(ctx, "src", src));
    TP_TRY(check_tensor(ctx, "dst", dst));
    if (dst->rank != src->rank)
        return TP_REFUSE(ctx, "dst has %d axes, but must have the %d of src", dst->rank, src->rank);
    for (int i = 0; i < src->rank; i++) {
        if (dst->shape[i] != 1 && dst->shape[i] != src->shape[i])
            return TP_REFUSE(ctx, "axis %d of dst has the size %" PRId64 ", but must have 1 or %" PRId64, i,
                             dst->shape[i], src->shape[i]);
        if (dst->shape[i] > 1 && !dst->strides[i])
            return TP_REFUSE(ctx, "axis %d of dst has a stride of 0", i);
    }
    return TRIPOD_OK;
}

/* By rising step, with broadcast axes last. */
static void sort_axes(reduce_axis *items, int count) {
    for (int i = 1; i < count; i++)
        for (int k = i; k && (u64)items[k].src_step - 1 < (u64)items[k - 1].src_step - 1; k--) {
            const reduce_axis earlier = items[k - 1];
            items[k - 1] = items[k];
            items[k] = earlier;
        }
}

/* Joins each axis that carries on where the one before it ends. Returns how many are left. */
static int merge_axes(reduce_axis *items, int count) {
    int last = 0;
    for (int i = 1; i < count; i++) {
        reduce_axis *inner = &items[last];
        if (items[i].src_step == inner->size * inner->src_step && items[i].dst_step == inner->size * inner->dst_step)
            inner->size *= items[i].size;
        else
            items[++last] = items[i];
    }
    return count ? last + 1 : 0;
}

tripod_status tp_fold_axes(tripod_context *ctx, const tripod_tensor *src, const tripod_tensor *dst, bool in_order,
                           reduce_axes *axes, tp_plane *src_plane, tp_plane *dst_plane) {
    TP_TRY(check_tensors(ctx, src, dst));
    *src_plane = (tp_plane){(uintptr_t)src->memory, (s64)src->offset, 0};
    *dst_plane = (tp_plane){(uintptr_t)dst->memory, (s64)dst->offset, 0};
    *axes = (reduce_axes){.outputs = 1, .count = 1};
    for (int reduced = 0; reduced < 2; reduced++) {
        reduce_axis *group = axes->items + axes->rank;
        const bool may_reorder = !reduced || !in_order;
        int count = 0;
        for (int i = src->rank - 1; i >= 0; i--) {
            if (src->shape[i] == 1 || (dst->shape[i] == 1) != reduced)
                continue;
            reduce_axis axis = {src->shape[i], src->strides[i], reduced ? 0 : dst->strides[i]};
            if (axis.src_step < 0 && may_reorder) {
                src_plane->offset += (axis.size - 1) * axis.src_step;
                dst_plane->offset += (axis.size - 1) * axis.dst_step;
                axis = (reduce_axis){axis.size, -axis.src_step, -axis.dst_step};
            }
            *(reduced ? &axes->count : &axes->outputs) *= axis.size;
            group[count++] = axis;
        }
        if (may_reorder)
            sort_axes(group, count);
        axes->kept = axes->rank;
        axes->rank += merge_axes(group, count);
    }
    return TRIPOD_OK;
}
