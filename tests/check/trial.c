#include "trial.h"

#include "core/depth.h"
#include "core/random.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *or_exit(void *memory) {
    if (!memory) {
        fputs("out of memory\n", stderr);
        exit(1);
    }
    return memory;
}

static u32 draw(trial *t) { return tp_random(t->seed, t->draws++, 0); }

int pick(trial *t, int low, int high) { return low + (int)tp_random_below(draw(t), high - low + 1); }

int pick_of(trial *t, const int *choices, size_t count) { return choices[pick(t, 0, (int)count - 1)]; }

static int pick_side(trial *t) {
    const int kind = pick(t, 0, 9);
    if (kind < 2)
        return pick(t, 1, 4);
    if (kind < 5) {
        const int vectors = pick(t, 1, 9);
        return 16 * vectors + PICK_OF(t, -1, 0, 0, 1);
    }
    return pick(t, 1, kind < 8 ? 100 : t->longest);
}

size pick_size(trial *t) {
    const int width = pick_side(t), height = pick_side(t);
    /* Wide and tall both matter, but together they only take time. */
    const int tallest = TP_MIN(t->longest, 200 * t->longest / width);
    return (size){TP_MIN(width, t->longest), TP_MIN(height, tallest)};
}

static tripod_image bytes_of(const trial *t, const tp_buffer *buffer) {
    tripod_image bytes = tripod_image_wrap(buffer->memory, (s64)buffer->size, 1, TRIPOD_U8, 1);
    bytes.device = t->ctx->device.info.kind;
    return bytes;
}

static tripod_status copy_and_wait(trial *t, const tripod_image *from, const tripod_image *to) {
    TP_TRY(tripod_copy(t->ctx, from, to));
    return tripod_wait(t->ctx);
}

/* Mostly moderate numbers, in some images with those among them that break arithmetic. */
static double random_real(u32 random, bool with_extremes) {
    static const double extremes[] = {NAN, INFINITY, -INFINITY, -0.0, 1e-42, 3e38, -3e38, 0.5, 1.5, 2147483648.0};
    if (with_extremes && random % 61 == 0)
        return extremes[(random >> 8) % TP_COUNT(extremes)];
    return ldexp((s32)random, -(int)(14 + random % 16));
}

static void fill_randomly(trial *t, u8 *bytes, size_t count, tripod_depth depth) {
    const u32 key = draw(t);
    const bool with_extremes = pick(t, 0, 2) == 0;
    const size_t step = tripod_depth_size(depth);
    for (size_t i = 0; i < count; i += step) {
        const u32 random[] = {tp_mix(key + i), tp_mix(~key - i)};
        if (depth == TRIPOD_F32)
            *(float *)(bytes + i) = (float)random_real(*random, with_extremes);
        else if (depth == TRIPOD_F64)
            *(double *)(bytes + i) = random_real(*random, with_extremes);
        else
            memcpy(bytes + i, random, step);
    }
}

tripod_image random_image(trial *t, size extent, tripod_depth depth, int channels) {
    tripod_image image = tripod_image_wrap(NULL, extent.width, extent.height, depth, channels);
    const s64 row_bytes = image.stride, step = (s64)tripod_depth_size(depth);
    const int layout = pick(t, 0, 5);
    if (layout < 2) {
        image.stride = TP_ROUND_UP(row_bytes, 64);
    } else if (layout > 2) {
        image.offset = step * pick(t, 0, 20);
        image.stride += step * pick(t, 0, 20);
    }
    const size_t bytes = image.offset + (extent.height - 1) * image.stride + row_bytes;
    if (layout == 5) {
        image.offset += (extent.height - 1) * image.stride;
        image.stride = -image.stride;
    }

    /* On failure the image has no memory, and the call that gets it refuses it. */
    if (t->buffer_count == TRIAL_MOST_IMAGES)
        return image;
    tp_buffer *buffer = &t->buffers[t->buffer_count++];
    const tripod_image host = tripod_image_wrap(or_exit(malloc(bytes)), (s64)bytes, 1, TRIPOD_U8, 1);
    fill_randomly(t, host.memory, bytes, depth);
    if (tp_reserve(t->ctx, buffer, TP_ON_DEVICE, bytes) == TRIPOD_OK) {
        const tripod_image whole = bytes_of(t, buffer);
        image.device = whole.device;
        image.memory = copy_and_wait(t, &host, &whole) == TRIPOD_OK ? buffer->memory : NULL;
    }
    free(host.memory);
    return image;
}

tripod_status paint(trial *t, const tripod_image *image, painter *value, const void *arg) {
    u8 *pixels = or_exit(malloc(tp_row_bytes(image) * image->height)), *next = pixels;
    const int bytes = tp_depth_bytes(image->depth);
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            for (int c = 0; c < image->channels; c++, next += bytes)
                tp_store_bits(next, tp_wide_bits(value(t, arg, x, y, c), image->depth), bytes);
    const tripod_image host = tripod_image_wrap(pixels, image->width, image->height, image->depth, image->channels);
    const tripod_status status = copy_and_wait(t, &host, image);
    free(pixels);
    return status;
}

void describe(trial *t, const char *format, ...) {
    va_list args;
    va_start(args, format);
    vsnprintf(t->description, sizeof t->description, format, args);
    va_end(args);
}

static u8 *extend_record(trial *t, size_t count) {
    t->record = or_exit(realloc(t->record, t->record_size + count + 1));
    t->record_size += count;
    return t->record + t->record_size - count;
}

void record(trial *t, const void *bytes, size_t count) {
    if (count)
        memcpy(extend_record(t, count), bytes, count);
}

tripod_status record_image(trial *t, const tripod_image *image) {
    for (int i = 0; i < t->buffer_count; i++)
        if (t->buffers[i].memory == image->memory) {
            const tripod_image whole = bytes_of(t, &t->buffers[i]);
            const tripod_image host = tripod_image_wrap(extend_record(t, whole.width), whole.width, 1, TRIPOD_U8, 1);
            return copy_and_wait(t, &whole, &host);
        }
    return TP_REFUSE(t->ctx, "the recorded image is not one of the trial's");
}

void end_trial(trial *t) {
    while (t->buffer_count)
        tp_release(t->ctx, &t->buffers[--t->buffer_count]);
}
