#include "support.h"

tripod_context *open_device(const char *device, int threads, void *stream) {
    tripod_context_params params;
    tripod_context_defaults(&params, sizeof params);
    params.device = device;
    params.threads = threads;
    params.stream = stream;
    tripod_context *ctx;
    tripod_context_create(&params, &ctx, NULL);
    return ctx;
}

int open_cpu(void **state) {
    *state = open_device("cpu", 2, NULL);
    return !*state;
}

int close_context(void **state) {
    tripod_context_destroy(*state);
    return 0;
}

static uint8_t *row(const tripod_image *image, int y) {
    return (uint8_t *)image->memory + image->offset + y * image->stride;
}

void fill(const tripod_image *image, int value) {
    for (int y = 0; y < image->height; y++)
        memset(row(image, y), value, image->width * image->channels);
}

void fill_box(const tripod_image *image, int left, int top, int width, int height, int value) {
    const tripod_image box = tripod_image_crop(image, left, top, width, height);
    fill(&box, value);
}

void draw_scene(const tripod_image *image, int frame) {
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width * image->channels; x++)
            row(image, y)[x] = (uint8_t)((x / 8 + y / 8) % 5 * 20 + ((x + 977U * y + 31U * frame) * 0x9e3779b1U >> 27));
    fill_box(image, frame % ((int)image->width - 8), 4, 8, 8, 250);
}

int count_nonzero(const tripod_image *image) {
    int count = 0;
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width * image->channels; x++)
            count += row(image, y)[x] != 0;
    return count;
}
