/* Statuses, messages and image views. The library never prints, exits or aborts. */
#ifndef TRIPOD_CORE_H
#define TRIPOD_CORE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define TRIPOD_API extern "C" __attribute__((visibility("default")))
#else
#define TRIPOD_API __attribute__((visibility("default")))
#endif

#define TRIPOD_VERSION "0.2.0"

/* The longest side, in pixels, of a video frame or a model. Pixel operations have no such limit. */
#define TRIPOD_MAX_SIDE 32768

typedef enum tripod_status {
    TRIPOD_OK = 0,
    TRIPOD_BAD_ARGUMENT = 1,  /* The call was refused, and changed nothing. */
    TRIPOD_OUT_OF_MEMORY = 2, /* On the host or on the device. */
    TRIPOD_NO_DEVICE = 3,     /* The device that was asked for is not there. */
    TRIPOD_UNSUPPORTED = 4,   /* The device lacks something that the call needs. */
    TRIPOD_DEVICE_FAILED = 5, /* The driver reported an error. Destroy the context. */
    TRIPOD_BAD_FILE = 6,      /* Stored bytes are damaged, of another kind, or from a newer release. */
    TRIPOD_CANCELLED = 7,     /* Your callback asked to stop. */
} tripod_status;

/* One line that names the cause of a failure and the value at fault. */
typedef struct tripod_message {
    char text[512];
} tripod_message;

typedef enum tripod_device_kind { TRIPOD_CPU = 0, TRIPOD_CUDA = 1, TRIPOD_OPENCL = 2 } tripod_device_kind;

typedef enum tripod_depth {
    TRIPOD_U8 = 0,
    TRIPOD_S8 = 1,
    TRIPOD_U16 = 2,
    TRIPOD_S16 = 3,
    TRIPOD_S32 = 4,
    TRIPOD_F32 = 5,
    TRIPOD_F64 = 6,
    TRIPOD_U32 = 7, /* This depth and those after it hold sums. */
    TRIPOD_S64 = 8,
    TRIPOD_U64 = 9,
} tripod_depth;

/* A view of pixels, which owns nothing. Row y starts `offset + y * stride` bytes into `memory`, and
 * holds `width` pixels of `channels` interleaved values. Every value is aligned to its own size. */
typedef struct tripod_image {
    tripod_device_kind device; /* Where the memory is. */
    tripod_depth depth;
    int channels; /* 1 to 4. */
    void *memory; /* A host pointer, a CUDA device pointer or a cl_mem. */
    size_t offset;
    int64_t width, height;
    int64_t stride; /* Bytes from one row to the next. Negative for a picture stored bottom up. */
} tripod_image;

/* The version of the library that is running, which may be newer than TRIPOD_VERSION. */
TRIPOD_API const char *tripod_version(void);

/* Bytes in one value, or 0 if `depth` is none. */
TRIPOD_API size_t tripod_depth_size(tripod_depth depth);

/* A view of host memory whose rows follow each other without gaps. */
TRIPOD_API tripod_image tripod_image_wrap(void *pixels, int64_t width, int64_t height, tripod_depth depth,
                                          int channels);

/* A view of a rectangle of `image`. It is empty, so that calls refuse it, if the rectangle sticks out. */
TRIPOD_API tripod_image tripod_image_crop(const tripod_image *image, int64_t left, int64_t top, int64_t width,
                                          int64_t height);

#endif
