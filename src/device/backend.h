/* What a kind of device must provide. Algorithms never call a driver: they go through context.h. */
#ifndef TP_BACKEND_H
#define TP_BACKEND_H

#include "core/status.h"
#include "device/job.h"

#include <tripod/device.h>

/* One .gpu file, which the build embeds as `tp_<name>_gpu`. */
typedef struct tp_gpu_program {
    const char *name;
    const char *source;    /* With its includes in place. */
    const void *fatbin;    /* NULL for a program that is made at run time. */
    tripod_status refusal; /* If the compiler refuses it. */
} tp_gpu_program;

typedef struct tp_gpu_kernel {
    const tp_gpu_program *program;
    const char *name;
    size_t job_size;
    int planes; /* How many the job starts with. */
    bool batch; /* Declared with BATCH_KERNEL. */
} tp_gpu_kernel;

/* What OpenCL leaves optional. */
enum { TP_HAS_F64 = 1, TP_HAS_DENORMALS = 2, TP_HAS_EXACT_DIVISION = 4, TP_HAS_EVERYTHING = 7 };

/* An open device. */
typedef struct tp_device {
    const struct tp_backend *backend;
    void *driver; /* The back end's own state. */
    void *stream;
    tripod_device_info info;
    unsigned features;
    int compute_units;
    bool kernels_reach_pinned; /* A plane may lie in pinned memory. */
    size_t batch;              /* Jobs that one launch of a batch kernel takes. */
    tripod_message message;
} tp_device;

/* Rows of bytes to copy. Strides are at least `row_bytes`. */
typedef struct tp_transfer {
    tp_plane from, to;
    bool from_host, to_host;
    size_t row_bytes, rows;
} tp_transfer;

enum { TP_ANY_INDEX = -1 };

typedef struct tp_backend {
    const char *name;
    /* Loads the driver, and counts at least one device. `close` follows, whatever the result. */
    tripod_status (*connect)(tp_device *device, int *count);
    /* Sets the description, is_gpu and the features. */
    tripod_status (*describe)(tp_device *device, int index);
    /* Makes a device ready for work, on device->stream if that is set. The stream may change *index. */
    tripod_status (*open)(tp_device *device, int *index);
    void (*close)(tp_device *device);

    tripod_status (*allocate)(tp_device *device, size_t bytes, bool pinned, void **memory);
    void (*release)(tp_device *device, void *memory, bool pinned);
    tripod_status (*zero)(tp_device *device, void *memory, size_t bytes);
    tripod_status (*copy)(tp_device *device, const tp_transfer *transfer);
    tripod_status (*wait)(tp_device *device);

    /* Optional: the size of an allocation, where the driver knows it. */
    tripod_status (*measure)(tp_device *device, void *memory, size_t *bytes);
    /* Optional: moves to another stream, in order after the work on the present one. */
    tripod_status (*switch_stream)(tp_device *device, void *stream);
    /* Optional: marks the present end of the stream, and waits for the work before the last mark. */
    tripod_status (*mark)(tp_device *device);
    tripod_status (*wait_for_mark)(tp_device *device);
    /* Optional: a clock on the device. Without it, the host's is used. */
    tripod_status (*start_clock)(tp_device *device);
    tripod_status (*stop_clock)(tp_device *device, double *seconds);

    /* GPUs only. A launch runs `blocks` blocks for each of `count` jobs. Closing needs all modules unloaded. */
    tripod_status (*load)(tp_device *device, const tp_gpu_program *program, void **module);
    void (*unload)(tp_device *device, void *module);
    tripod_status (*find)(tp_device *device, void *module, const char *name, void **function);
    void (*forget)(tp_device *device, void *function);
    tripod_status (*launch)(tp_device *device, void *function, const tp_gpu_kernel *kernel, size_t blocks,
                            const void *jobs, size_t count);
    /* Optional: while this is on, launches may be held back until the next copy or wait, and sent together. */
    tripod_status (*gather)(tp_device *device, bool gathers);
} tp_backend;

extern const tp_backend tp_cpu_backend, tp_cuda_backend, tp_opencl_backend;

/* Describes the CPU as it runs at this level. */
void tp_describe_cpu(tripod_device_info *info, int level);

/* Opens "cpu", "cuda[:N]" or "opencl[:N]". On failure nothing is left to close. */
tripod_status tp_open_device(tp_device *device, const char *name, void *stream);

/* Opens the first GPU that has every feature and for which `works` holds once it is open, or else the CPU. */
tripod_status tp_open_best_device(tp_device *device, bool (*works)(void *user), void *user);

#endif
