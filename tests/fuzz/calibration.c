/* A calibration that is accepted must be safe to apply. */
#include "input.h"

#include <tripod/flatfield.h>

static void apply(tripod_context *ctx, tripod_flatfield *field, const tripod_flatfield_state *state) {
    tripod_image images[2];
    for (int i = 0; i < 2; i++)
        if (tripod_image_create(ctx, state->width, state->height, state->depth, state->channels, &images[i]))
            abort();
    memset(images->memory, 100, images->stride * images->height);
    if (tripod_flatfield_apply(field, &images[0], &images[1]) > TRIPOD_BAD_ARGUMENT)
        abort();
    for (int i = 0; i < 2; i++)
        tripod_image_destroy(ctx, &images[i]);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    void *copy = with_checksum(bytes, size);
    tripod_context *ctx;
    tripod_flatfield *field;
    const tripod_flatfield_state *state;
    if (tripod_context_create(NULL, &ctx, NULL))
        abort();
    const tripod_status status = tripod_flatfield_load(ctx, copy, size, &field);
    if (status != TRIPOD_OK && status != TRIPOD_BAD_FILE)
        abort();
    if (status == TRIPOD_OK && tripod_flatfield_describe(field, &state) == TRIPOD_OK)
        apply(ctx, field, state);
    tripod_flatfield_destroy(field);
    tripod_context_destroy(ctx);
    free(copy);
    return 0;
}
