/* What a .gpu file uses so that it builds as both CUDA and OpenCL C 1.2.
 *
 *   KERNEL(name, job_type) { ... }    runs in blocks of TP_BLOCK threads, with its job in `job`
 *   BOUNDED_KERNEL(name, job_type, n) a KERNEL with so few registers that n blocks fit a multiprocessor
 *   EARLY_KERNEL(name, job_type, n)   a BOUNDED_KERNEL that calls wait_for_stream itself. Until then it may compute,
 *                                     but not read or write global memory.
 *   BATCH_KERNEL(name, job_type, shared_type, n)
 *                                     an EARLY_KERNEL for many jobs in one launch; `shared` points at its SHARED memory
 *   VIEW(field)                       the memory of one of the job's planes
 *
 * TP_PTX is defined where inline PTX works: on CUDA, and on NVIDIA's OpenCL. */
#ifndef TP_DIALECT_H
#define TP_DIALECT_H

#include "device/job.h"

typedef struct view {
    GLOBAL u8 *data;
    s64 stride;
} view;

INLINE view make_view(GLOBAL u8 *memory, tp_plane plane) {
    const view made = {memory + plane.offset, plane.stride};
    return made;
}
INLINE GLOBAL u8 *row_of(view image, s64 y) { return image.data + y * image.stride; }

#define BATCH_TYPE(name, type, capacity)                                       \
    typedef char name##_job_fits[sizeof(type) <= TP_BATCH_JOB_BYTES ? 1 : -1]; \
    typedef struct {                                                           \
        type item[capacity];                                                   \
    } name##_batch;

#ifdef __CUDACC__

#define TP_PTX 1
#define SHARED __shared__
#define THREAD_IN_BLOCK ((int)threadIdx.x)
#define BLOCK_INDEX ((int)blockIdx.x)
#define BLOCK_COUNT ((int)gridDim.x)
#define VIEW(field) make_view(global_memory(job.field.memory), job.field)

/* __cvta_global_to_generic would say the same, but can send the optimiser of CUDA 13.0 into an endless loop. */
INLINE u8 *global_memory(u64 address) {
    __builtin_assume(__isGlobal((u8 *)address));
    return (u8 *)address;
}

/* On Hopper a kernel may start early (see cuda.c). It then has to wait for the work before it. */
#if __CUDA_ARCH__ >= 90 * 10
INLINE void let_next_start() { __asm__ volatile("griddepcontrol.launch_dependents;"); }
INLINE void wait_for_stream() { __asm__ volatile("griddepcontrol.wait;" ::: "memory"); }
#else
INLINE void let_next_start() {}
INLINE void wait_for_stream() {}
#endif

/* A multiprocessor of Turing holds only four blocks. */
#define ENTRY(blocks) \
    extern "C" __global__ void __launch_bounds__(TP_BLOCK, __CUDA_ARCH__ < 80 * 10 ? TP_MIN(blocks, 4) : blocks)
#define ANY_KERNEL(name, type, blocks, waits)              \
    INLINE void name##_body(const type &job);              \
    ENTRY(blocks) name(const __grid_constant__ type job) { \
        let_next_start();                                  \
        if (waits)                                         \
            wait_for_stream();                             \
        name##_body(job);                                  \
    }                                                      \
    INLINE void name##_body(const type &job)
#define KERNEL(name, type) ANY_KERNEL(name, type, 0, true)
#define BOUNDED_KERNEL(name, type, blocks) ANY_KERNEL(name, type, blocks, true)
#define EARLY_KERNEL(name, type, blocks) ANY_KERNEL(name, type, blocks, false)
#define BATCH_KERNEL(name, type, shared_type, blocks)               \
    BATCH_TYPE(name, type, TP_CUDA_BATCH)                           \
    INLINE void name##_body(const type &job, shared_type *shared);  \
    ENTRY(blocks) name(const __grid_constant__ name##_batch jobs) { \
        SHARED shared_type shared;                                  \
        let_next_start();                                           \
        name##_body(jobs.item[blockIdx.y], &shared);                \
    }                                                               \
    INLINE void name##_body(const type &job, shared_type *shared)

INLINE void block_barrier() { __syncthreads(); }
INLINE int popcount(u32 bits) { return __popc(bits); }
INLINE int clz(u32 bits) { return __clz((int)bits); }
INLINE uint4 words_to_vector(const u32 *w) { return make_uint4(w[0], w[1], w[2], w[3]); }

/* For what should be the first to leave the cache. */
#define load_once __ldcs
#define store_once __stcs

#define atomic_add atomicAdd
#define atomic_min atomicMin
#define atomic_max atomicMax
#define atomic_cmpxchg atomicCAS

#else

#define SHARED __local
#define THREAD_IN_BLOCK ((int)get_local_id(0))
#define BLOCK_INDEX ((int)get_group_id(0))
#define BLOCK_COUNT ((int)get_num_groups(0))

/* A struct cannot hold a buffer, so the nth plane's comes as an argument of its own. */
#define FOUR_BUFFERS(n) \
    GLOBAL u8 *buffer##n##0, GLOBAL u8 *buffer##n##1, GLOBAL u8 *buffer##n##2, GLOBAL u8 *buffer##n##3
#define ONE_OF_FOUR(i, n) ((i) == 0 ? buffer##n##0 : (i) == 1 ? buffer##n##1 : (i) == 2 ? buffer##n##2 : buffer##n##3)
#define PLANE_INDEX(field) (__builtin_offsetof(__typeof__(job), field) / sizeof(tp_plane))
#define VIEW(field)                                                                                                 \
    make_view(PLANE_INDEX(field) < 4 ? ONE_OF_FOUR(PLANE_INDEX(field), 0) : ONE_OF_FOUR(PLANE_INDEX(field) - 4, 1), \
              job.field)

#define ENTRY __kernel __attribute__((reqd_work_group_size(TP_BLOCK, 1, 1))) void
#define KERNEL(name, type) ENTRY name(const type job, FOUR_BUFFERS(0), FOUR_BUFFERS(1))
#define BOUNDED_KERNEL(name, type, blocks) KERNEL(name, type)
#define EARLY_KERNEL BOUNDED_KERNEL
INLINE void wait_for_stream(void) {}
#define BY_JOB(a, b, c, d, e, f) \
    (which == 0 ? (a) : which == 1 ? (b) : which == 2 ? (c) : which == 3 ? (d) : which == 4 ? (e) : (f))
#define JOB_BUFFER(i) BY_JOB(buffer0##i, buffer1##i, buffer2##i, buffer3##i, buffer4##i, buffer5##i)
#define BATCH_KERNEL(name, type, shared_type, blocks)                                                               \
    BATCH_TYPE(name, type, TP_OPENCL_BATCH)                                                                         \
    INLINE void name##_body(const type job, LOCAL shared_type *shared, FOUR_BUFFERS(0), FOUR_BUFFERS(1));           \
    ENTRY name(const name##_batch jobs, FOUR_BUFFERS(0), FOUR_BUFFERS(1), FOUR_BUFFERS(2), FOUR_BUFFERS(3),         \
               FOUR_BUFFERS(4), FOUR_BUFFERS(5)) {                                                                  \
        SHARED shared_type shared;                                                                                  \
        const int which = get_group_id(1);                                                                          \
        name##_body(jobs.item[which], &shared, JOB_BUFFER(0), JOB_BUFFER(1), JOB_BUFFER(2), JOB_BUFFER(3), 0, 0, 0, \
                    0);                                                                                             \
    }                                                                                                               \
    INLINE void name##_body(const type job, LOCAL shared_type *shared, FOUR_BUFFERS(0), FOUR_BUFFERS(1))

#define load_once(from) (*(from))
#define store_once(to, value) (*(to) = (value))

/* A macro, since some compilers lose a barrier's meaning inside a function. */
#define block_barrier() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
INLINE uint4 words_to_vector(const u32 *w) { return (uint4)(w[0], w[1], w[2], w[3]); }

#endif

#define THREAD_INDEX ((s64)BLOCK_INDEX * TP_BLOCK + THREAD_IN_BLOCK)

/* Reads a value that other threads change with atomics. */
INLINE int atomic_read(GLOBAL int *value) {
#ifdef TP_PTX
    return *(volatile GLOBAL int *)value;
#else
    return atomic_or(value, 0);
#endif
}

INLINE int atomic_read_local(LOCAL int *value) {
#ifdef TP_PTX
    return *(volatile LOCAL int *)value;
#else
    return atomic_or(value, 0);
#endif
}

INLINE int lowest_bit(u32 bits) { return 31 - (int)clz(bits & (0U - bits)); }

/* A thread's share of a picture, when rows are cut into pieces of `length` pixels. */
typedef struct span {
    s64 x, y;
    int count; /* Pixels in it: fewer at the end of a row, and none past the last row. */
} span;

INLINE span thread_span(s64 width, s64 height, int length) {
    const s64 index = THREAD_INDEX, per_row = (s64)TP_CEIL_DIV((u64)width, length);
    span mine;
    mine.y = tp_divide(index, per_row);
    mine.x = (index - mine.y * per_row) * length;
    mine.count = mine.y < height ? (int)TP_MIN(width - mine.x, length) : 0;
    return mine;
}

/* The same in a third of the instructions, where there are fewer than 2^32 threads. A thread takes so many rows. */
INLINE span thread_rectangle(int width, int height, int length, int rows) {
    const u32 index = (u32)THREAD_INDEX, per_row = TP_CEIL_DIV((u32)width, length), down = index / per_row;
    const int x = (int)(index - down * per_row) * length, y = (int)down * rows;
    const span mine = {x, y, y < height ? TP_MIN(width - x, length) : 0};
    return mine;
}

#endif
