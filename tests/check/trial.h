/* One run of a check on one version. A check draws its case from the trial, calls the library and records
 * what came out. The same seed draws the same case, so two versions must record the same bytes. */
#ifndef TRIAL_H
#define TRIAL_H

#include "device/context.h"

#include <tripod/tripod.h>

enum { TRIAL_MOST_IMAGES = 512 };

typedef struct trial {
    tripod_context *ctx;
    u64 seed, draws;
    int longest; /* No picture's side is longer. */
    tp_buffer buffers[TRIAL_MOST_IMAGES];
    int buffer_count;
    u8 *record;
    size_t record_size;
    char description[256];
} trial;

typedef tripod_status check(trial *t);

/* A number from low to high. Call it once a statement: C leaves the order within one open. */
int pick(trial *t, int low, int high);
int pick_of(trial *t, const int *choices, size_t count);
#define PICK_OF(t, ...) pick_of(t, (const int[]){__VA_ARGS__}, sizeof((const int[]){__VA_ARGS__}) / sizeof(int))
#define PICK_NARROW_DEPTH(t) PICK_OF(t, TRIPOD_U8, TRIPOD_U8, TRIPOD_S8, TRIPOD_U16, TRIPOD_S16, TRIPOD_F32)

typedef struct size {
    int width, height;
} size;

/* Tiny, skinny, near a multiple of a vector, or large. */
size pick_size(trial *t);

/* An image of random values on the device, at a random offset and stride in memory that ends with it. */
tripod_image random_image(trial *t, size extent, tripod_depth depth, int channels);

/* Sets each value of an image of any depth, rounding and saturating. */
typedef double painter(trial *t, const void *arg, int x, int y, int channel);
tripod_status paint(trial *t, const tripod_image *image, painter *value, const void *arg);

/* Says what the case is, for the report of a failure. */
void describe(trial *t, const char *format, ...) __attribute__((format(printf, 2, 3)));

void record(trial *t, const void *bytes, size_t count);
/* Records the memory around the pixels too, to catch stray writes. */
tripod_status record_image(trial *t, const tripod_image *image);

/* Frees the images. The record is the caller's to free. */
void end_trial(trial *t);

#endif
