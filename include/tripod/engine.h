/* libtripod-engine: all that `tripod watch` does, and the program's video input. Link to it and to libtripod.
 *
 * The engine never prints or exits, and handles no signals; with "mqtt", libmosquitto makes the process ignore SIGPIPE.
 * Runs and videos share nothing, so any number may go on at once. One thread at a time may use a handle, except that
 * any thread may stop it. Handles do not work after fork. */
#ifndef TRIPOD_ENGINE_H
#define TRIPOD_ENGINE_H

#include <tripod/watch.h>

#define TRIPOD_ENGINE_API TRIPOD_API

/* How a piece of work ended. These are the program's exit codes. */
typedef enum tripod_exit_code {
    TRIPOD_DONE = 0,
    TRIPOD_FAILED = 1,       /* While running: a full disk, a lost device. */
    TRIPOD_WRONG_USAGE = 2,  /* A bad setting, or results that may not be overwritten. */
    TRIPOD_UNREADABLE = 3,   /* An input cannot be read. */
    TRIPOD_PARTLY_READ = 4,  /* An input is damaged. The results cover the rest. */
    TRIPOD_INTERRUPTED = 130 /* It was stopped. The results cover what was read. */
} tripod_exit_code;

/* Takes over the logs of FFmpeg and libtiff, which each have one for the whole process. Call it once, before you start
 * threads, unless you need those logs yourself. Without it they print to standard error, tripod's messages name causes
 * less exactly, and damage that only a log reveals (a hole in a Matroska file, a TIFF cut short) is not reported. */
TRIPOD_ENGINE_API void tripod_engine_capture_logs(void);

/* Watches one camera or many, on threads of its own, and gives records. */
typedef struct tripod_run tripod_run;

/* `inputs` are what the program takes: files, folders, URLs and cameras. `config` is the JSON of a config file, whose
 * keys are the options of `tripod watch`, or NULL. Without the key "output", no file is written. Both are copied.
 * This only checks the settings: the work starts with the first tripod_run_wait or tripod_run_next.
 * You own *out. On failure it is NULL, and `why`, unless that is NULL, holds the cause. */
TRIPOD_ENGINE_API tripod_exit_code tripod_run_create(const char *const *inputs, size_t input_count, const char *config,
                                                     tripod_run **out, tripod_message *why);

/* Waits for the next record, and gives NULL once the run has ended. A record is one line of JSON, as `--jsonl` prints
 * it, and lasts until the next call. The key "records" chooses their types. Warnings and failures are records too, of
 * the type "message". Pass over the types and keys that you do not know. If you fall far behind, a recording waits for
 * you, while a live camera drops records and says how many. */
TRIPOD_ENGINE_API const char *tripod_run_next(tripod_run *run);

/* Waits at most `seconds`, and gives 1 if tripod_run_next would now return at once. */
TRIPOD_ENGINE_API int tripod_run_wait(tripod_run *run, double seconds);

/* Asks the run to end as it does at Ctrl-C. The last records still come. Safe in a signal handler. */
TRIPOD_ENGINE_API void tripod_run_stop(tripod_run *run);

/* Stops the run if it has not ended, waits until its files are whole, and frees it. Gives the most serious code of all
 * its cameras, and writes the cause to `why` unless that is NULL. NULL is allowed. */
TRIPOD_ENGINE_API tripod_exit_code tripod_run_destroy(tripod_run *run, tripod_message *why);

/* The frames of one input, upright and in 8 bits, as a run analyses them. A thread decodes a few frames ahead. */
typedef struct tripod_video tripod_video;

/* Later releases may add fields at the end. */
typedef struct tripod_video_frame {
    tripod_frame picture; /* In host memory, as it was decoded: YUV planes, gray or BGR. */
    int64_t number;       /* From 1, at the start of the input. */
    double time_s;        /* Since the input's first frame. */
    double unix_time;     /* NaN if the wall clock is not known. */
    double pixel_aspect;  /* A pixel's width divided by its height, for tripod_watcher_params. */
} tripod_video_frame;

/* `config` is NULL, or a JSON object with any of "fps", "start", "end", "frames", "live", "once", "timeout",
 * "tls_verify", "tls_ca" and "threads".
 * This does not wait for the input: one that cannot be read gives no frames, and tripod_video_destroy says why.
 * You own *out. On failure it is NULL, and `why`, unless that is NULL, holds the cause. */
TRIPOD_ENGINE_API tripod_exit_code tripod_video_create(const char *input, const char *config, tripod_video **out,
                                                       tripod_message *why);

/* Waits for the next frame, and gives NULL at the end. The frame lasts until the next call. */
TRIPOD_ENGINE_API const tripod_video_frame *tripod_video_next(tripod_video *video);

/* The oldest warning that you have not taken yet, such as that a camera is away, or NULL. It never waits. The text
 * lasts until the next call. */
TRIPOD_ENGINE_API const char *tripod_video_warning(tripod_video *video);

/* These three work as they do for a run. The last one says whether all of the input was read. */
TRIPOD_ENGINE_API int tripod_video_wait(tripod_video *video, double seconds);
TRIPOD_ENGINE_API void tripod_video_stop(tripod_video *video);
TRIPOD_ENGINE_API tripod_exit_code tripod_video_destroy(tripod_video *video, tripod_message *why);

/* A neural detector, in ONNX Runtime. docs/objects.md says which models it reads. */
typedef struct tripod_network tripod_network;

/* Later releases may add fields at the end. */
typedef struct tripod_network_info {
    int width, height;          /* Of its input, for a watcher's finder_width and finder_height. */
    const char *const *classes; /* The names of those that it finds. */
    size_t class_count;
} tripod_network_info;

/* `config` is NULL, or a JSON object with any of "model", "objects", "labels", "device" and "threads". Without
 * "objects" it finds all classes. You own *out. On failure it is NULL, and `why`, unless that is NULL, holds the cause.
 */
TRIPOD_ENGINE_API tripod_exit_code tripod_network_create(const char *config, tripod_network **out, tripod_message *why);

/* It lasts as long as the network. */
TRIPOD_ENGINE_API const tripod_network_info *tripod_network_describe(const tripod_network *network);

/* A tripod_finder, whose `user` is the network. It also takes pictures of other sizes. People, vehicles and animals
 * that are not among its "objects" get TRIPOD_NO_CLASS. */
TRIPOD_ENGINE_API int tripod_network_find(void *network, const tripod_image *picture, tripod_found *found);

/* Why that last failed. */
TRIPOD_ENGINE_API const char *tripod_network_message(const tripod_network *network);

/* NULL is allowed. */
TRIPOD_ENGINE_API void tripod_network_destroy(tripod_network *network);

#endif
