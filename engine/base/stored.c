#include "base/stored.h"

#include <libavutil/error.h>
#include <libavutil/file.h>
#include <sys/stat.h>

typedef struct mapped {
    uint8_t *bytes;
    size_t size;
} mapped;

static outcome map_file(const char *name, const char *kind, mapped *file) {
    struct stat facts;
    if (stat(name, &facts) == 0 && S_ISDIR(facts.st_mode))
        return fail(TRIPOD_UNREADABLE, "cannot read %s: it is a folder, not a %s", name, kind);
    const int error = av_file_map(name, &file->bytes, &file->size, 0, NULL);
    return error < 0 ? fail(TRIPOD_UNREADABLE, "cannot read %s: %s", name, av_err2str(error)) : DONE;
}

outcome load_calibration(tripod_context *ctx, const char *name, tripod_flatfield **field) {
    mapped file;
    TRY(map_file(name, "flat-field calibration", &file));
    const tripod_status status = tripod_flatfield_load(ctx, file.bytes, file.size, field);
    av_file_unmap(file.bytes, file.size);
    return check_call_on(name, ctx, status);
}

outcome load_detector(tripod_context *ctx, const char *name, tripod_detector **detector) {
    if (!name)
        return check_call(ctx, tripod_detector_create(ctx, NULL, 0, detector));
    mapped file;
    TRY(map_file(name, "model", &file));
    /* An empty file maps to NULL, which would mean the built-in model. */
    const tripod_status status =
        tripod_detector_create(ctx, file.size ? file.bytes : (uint8_t *)"", file.size, detector);
    av_file_unmap(file.bytes, file.size);
    return check_call_on(name, ctx, status);
}
