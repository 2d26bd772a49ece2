/* The calibration file, which docs/formats.md describes. It is little-endian, like every host that tripod runs on. */
#include "core/hash.h"
#include "flatfield/flatfield.h"

#include <string.h>

enum { FORMAT = 1 };

typedef struct header {
    char mark[20];
    u32 format;
    tp_calibration facts;
} header;
_Static_assert(sizeof(header) == 88, "stored files have this layout");

static const char mark[] = "tripod flat-field\n";

static size_t plane_bytes(const tp_calibration *facts) {
    return sizeof(float) * facts->width * facts->height * facts->channels;
}
static size_t file_size(const tp_calibration *facts) { return sizeof(header) + 2 * plane_bytes(facts) + sizeof(u64); }

/* As bytes, since the caller's memory may not be aligned. */
static tripod_status copy_means(tripod_flatfield *field, u8 *file, bool to_file) {
    for (int i = 0; i < 2; i++) {
        tripod_image mean = i ? field->dark : field->flat;
        mean.width = tp_row_bytes(&mean);
        mean.depth = TRIPOD_U8;
        mean.channels = 1;
        const tripod_image stored = tripod_image_wrap(file + sizeof(header) + i * plane_bytes(&field->facts),
                                                      mean.width, mean.height, TRIPOD_U8, 1);
        TP_TRY(tripod_copy(field->ctx, to_file ? &mean : &stored, to_file ? &stored : &mean));
    }
    return tripod_wait(field->ctx);
}

tripod_status tripod_flatfield_save(tripod_flatfield *field, const void **bytes, size_t *size) {
    tripod_context *ctx = field ? field->ctx : NULL;
    TP_TRY(TP_CLEAR_OUT(ctx, bytes));
    if (!size)
        return TP_REFUSE(ctx, "size is NULL");
    if (!tp_has_flat(field) && !field->facts.darks)
        return TP_REFUSE(ctx, "the calibration has no flat and no dark yet");
    *size = file_size(&field->facts);
    TP_TRY(tp_reserve(ctx, &field->file, TP_ON_HOST, *size));
    u8 *file = field->file.memory;
    header start = {.format = FORMAT, .facts = field->facts};
    memcpy(start.mark, mark, sizeof mark);
    memcpy(file, &start, sizeof start);
    TP_TRY(copy_means(field, file, true));
    const u64 hash = tp_hash_bytes(TP_EMPTY_HASH, file, *size - sizeof hash);
    memcpy(file + *size - sizeof hash, &hash, sizeof hash);
    *bytes = file;
    return TRIPOD_OK;
}

static bool is_narrow(u32 depth) { return depth <= TRIPOD_F32 && TP_BIT(depth) & TP_NARROW_DEPTHS; }
static bool is_count(s64 count) { return count >= 0 && count < TP_MOST_BYTES; }

static bool is_possible(const tp_calibration *facts) {
    return facts->width - 1 < TRIPOD_MAX_SIDE && facts->height - 1 < TRIPOD_MAX_SIDE && facts->channels - 1 < 4 &&
           facts->channels != 2 && is_narrow(facts->flat_depth) && is_narrow(facts->dark_depth) &&
           is_count(facts->flats) && is_count(facts->darks) && is_count(facts->scenes) && facts->defect_ratio >= 1.1 &&
           facts->defect_ratio <= 1e6;
}

static tripod_status read_header(tripod_context *ctx, const u8 *file, size_t size, header *start) {
    if (!file || size < sizeof mark || memcmp(file, mark, sizeof mark) != 0)
        return TP_ERROR(ctx, TRIPOD_BAD_FILE, "this is not a flat-field calibration");
    if (size < sizeof *start)
        return TP_ERROR(ctx, TRIPOD_BAD_FILE, "the calibration is cut short, at %zu bytes", size);
    memcpy(start, file, sizeof *start);
    if (start->format != FORMAT)
        return TP_ERROR(ctx, TRIPOD_BAD_FILE, "the calibration has format %u, and tripod %s reads format %d",
                        start->format, TRIPOD_VERSION, FORMAT);
    if (!is_possible(&start->facts))
        return TP_ERROR(ctx, TRIPOD_BAD_FILE, "the calibration is damaged: its header is impossible");
    if (size != file_size(&start->facts))
        return TP_ERROR(ctx, TRIPOD_BAD_FILE, "the calibration is %s: it has %zu bytes, and should have %zu",
                        size < file_size(&start->facts) ? "cut short" : "damaged", size, file_size(&start->facts));
    const u64 hash = tp_hash_bytes(TP_EMPTY_HASH, file, size - sizeof hash);
    if (memcmp(&hash, file + size - sizeof hash, sizeof hash) != 0)
        return TP_ERROR(ctx, TRIPOD_BAD_FILE, "the calibration is damaged: its checksum is wrong");
    return TRIPOD_OK;
}

static tripod_status restore(tripod_flatfield *field, const header *start, const u8 *file) {
    field->facts = start->facts;
    TP_TRY(tp_reserve_floats(field, &field->flat, TP_ON_DEVICE));
    TP_TRY(tp_reserve_floats(field, &field->dark, TP_ON_DEVICE));
    return copy_means(field, (u8 *)file, false);
}

tripod_status tripod_flatfield_load(tripod_context *ctx, const void *bytes, size_t size, tripod_flatfield **out) {
    TP_TRY(TP_CLEAR_OUT(ctx, out));
    header start;
    TP_TRY(read_header(ctx, bytes, size, &start));
    TP_TRY(tripod_flatfield_create(ctx, NULL, out));
    const tripod_status status = restore(*out, &start, bytes);
    if (status != TRIPOD_OK) {
        tripod_flatfield_destroy(*out);
        *out = NULL;
    }
    return status;
}
