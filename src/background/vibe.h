/* ViBe (Barnich and Van Droogenbroeck, 2011): the jobs and the model's layout. vibe_ref.c defines it.
 *
 * The model is `samples` + 1 planes, of which one is spare. Three choices are made once a frame, for all pixels: the
 * `own` plane, in which a pixel may replace its own sample; the `shared` plane, in which it may replace a neighbour's;
 * and which neighbour that is. Only whether to update is drawn for each pixel.
 *
 * The neighbour may be reading the shared plane, so its update goes into a copy of that plane in the spare one, and
 * the two swap roles after the frame. A frame is thus one pass with no race. */
#ifndef TP_VIBE_H
#define TP_VIBE_H

#include "core/random.h"
#include "device/job.h"

typedef struct vibe_job {
    tp_plane model; /* Its stride is that of one colour's row; a picture row has each colour's in turn. */
    tp_plane frame; /* The picture job writes to it. */
    tp_plane mask;
    int width, height;
    u32 row_units;              /* Of a picture row with all its colours: see vibe_row_units. */
    u32 own_key, neighbour_key; /* Of the random bytes. Seeding uses the first alone. */
    u16 update_chance;          /* A pixel updates if its random byte is below this. */
    u8 channels, samples, matches, radius;
    u8 own, shared, spare; /* Three different planes. */
    u8 taken[3];           /* The same three, in rising order. */
    s8 dx, dy;             /* From a pixel to the neighbour that it updates. */
} vibe_job;

/* Rows are padded to whole vectors and by this much more, and the model starts with as much. */
enum { VIBE_PADDING = 64 };
enum { VIBE_MOST_SAMPLES = 64 };

INLINE int vibe_colors(int channels) { return channels == 1 ? 1 : 3; }

/* Where a plane's row y starts in the model, in units of VIBE_PADDING. That fits 32 bits, which halves a GPU's work. */
INLINE u32 vibe_row_units(const vibe_job *job, int plane, int y) {
    return (u32)(plane * job->height + y) * job->row_units;
}
/* The same in bytes. */
INLINE s64 vibe_row(const vibe_job *job, int plane, int y) { return (s64)vibe_row_units(job, plane, y) * VIBE_PADDING; }

/* The ith of the `samples` - 2 planes that are neither own, shared nor spare. */
INLINE int vibe_other_plane(const vibe_job *job, int i) {
    i += i >= job->taken[0];
    i += i >= job->taken[1];
    return i + (i >= job->taken[2]);
}

/* The row of the spare plane that row y writes. A row whose neighbours lie past the edge updates nothing, and instead
 * copies the row at the other edge, which no other row writes. */
INLINE int vibe_target_row(const vibe_job *job, int y) {
    const int target = y + job->dy;
    return target < 0 ? job->height - 1 : target == job->height ? 0 : target;
}

/* A sample is seeded from place `byte * 9 >> 8` of the 3x3 neighbourhood: this byte and those above it. */
INLINE int vibe_first_byte_of_place(int place) { return TP_CEIL_DIV(256 * place, 9); }
INLINE u32 vibe_seed_key(const vibe_job *job, int sample) { return tp_mix(job->own_key + sample); }

/* A multiplier that divides a sum of samples by their number: exact up to 64 * 256, with a shift of 20. */
INLINE u32 vibe_reciprocal(int samples) { return TP_CEIL_DIV(1U << 20, (u32)samples); }

#ifdef TP_HOST
#include "device/context.h"

tp_cpu_kernel TP_CPU_VERSIONS(tp_vibe_seed), TP_CPU_VERSIONS(tp_vibe_step), TP_CPU_VERSIONS(tp_vibe_picture);
extern const tp_gpu_program tp_vibe_gpu;

/* A picture row's colours and a count for each pixel, or three rows' colours, with a list of vectors. */
INLINE size_t vibe_scratch_bytes(const vibe_job *job) { return 10 * (size_t)job->model.stride + VIBE_PADDING; }

INLINE u8 *vibe_samples(const vibe_job *job, int plane, int y) {
    return tp_row(&job->model, 0) + vibe_row(job, plane, y);
}
#endif

#endif
