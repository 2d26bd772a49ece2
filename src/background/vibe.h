/* ViBe (Barnich and Van Droogenbroeck, 2011): the jobs and the model's layout. vibe_ref.c defines it.
 *
 * The model is `samples` + 1 planes, of which one is spare. Each frame picks, for all pixels alike, the
 * plane in which a pixel replaces its own sample, the plane in which it gives one to a neighbour, and which
 * neighbour. Only the coins are tossed per pixel. Gifts do not go into the shared plane, which the neighbour
 * may be reading, but into a copy of it in the spare plane; the two then change roles. So a frame is one
 * pass with no race, and the two planes that it must touch anyway settle most pixels. */
#ifndef TP_VIBE_H
#define TP_VIBE_H

#include "core/random.h"
#include "device/job.h"

typedef struct vibe_job {
    tp_plane model; /* Its stride is that of one colour's row; a picture row has each colour's in turn. */
    tp_plane frame; /* The picture job writes to it. */
    tp_plane mask;
    int width, height;
    u32 own_key, gift_key; /* Of the coins. Seeding uses the first alone. */
    u16 heads;             /* A coin is a random byte, and shows heads below this. */
    u8 channels, samples, matches, radius;
    u8 own, shared, spare; /* Three different planes. */
    u8 taken[3];           /* The same three, in rising order. */
    s8 dx, dy;             /* From a pixel to the neighbour that it gives to. */
} vibe_job;

/* Rows are padded to whole vectors and by this much more, and the model starts with as much. */
enum { VIBE_PADDING = 64 };

INLINE int vibe_colors(int channels) { return channels == 1 ? 1 : 3; }

INLINE s64 vibe_plane_bytes(const vibe_job *job) {
    return job->model.stride * vibe_colors(job->channels) * job->height;
}

/* Where a plane's row y starts in the model. */
INLINE s64 vibe_row(const vibe_job *job, int plane, int y) {
    return plane * vibe_plane_bytes(job) + y * job->model.stride * vibe_colors(job->channels);
}

/* The ith of the `samples` - 2 planes that are neither own, shared nor spare. */
INLINE int vibe_other_plane(const vibe_job *job, int i) {
    i += i >= job->taken[0];
    i += i >= job->taken[1];
    return i + (i >= job->taken[2]);
}

/* The row that y gives to. One that would give past the edge gives nothing, and instead copies the row at
 * the other edge, to which nobody gives. */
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
