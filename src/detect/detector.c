#include "detect/detector.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIRST_CAPACITY = 4096, /* Of hits. A search that overflows it is done again with more. */
    FIRST_DOWNLOAD = 200,  /* Most pictures have fewer boxes, which then come back with their count. */
    BATCH_BYTES = 1 << 27, /* Of the tiles that a GPU holds at a time. */
    REST_BLOCKS = 24,      /* For a tile. With few windows for each block, the GPU itself evens out the long ones. */
};

static const tripod_search default_search = {
    .struct_size = sizeof default_search, .max_height = TRIPOD_MAX_SIDE, .overlap = 0.65};

tripod_status tripod_search_defaults(tripod_search *search, size_t size) {
    return tp_give_defaults(search, size, &default_search);
}

tripod_status tp_create_detector(tripod_context *ctx, const tp_model *model, tripod_detector **out) {
    tripod_detector *detector = calloc(1, sizeof *detector);
    if (!detector)
        return TP_ERROR(ctx, TRIPOD_OUT_OF_MEMORY, "no memory for a detector");
    detector->ctx = ctx;
    detector->job.capacity = FIRST_CAPACITY;
    const tripod_status status = tp_compile_model(detector, model);
    if (status == TRIPOD_OK)
        *out = detector;
    else
        tripod_detector_destroy(detector);
    return status;
}

tripod_status tripod_detector_create(tripod_context *ctx, const void *model, size_t size, tripod_detector **out) {
    TP_TRY(TP_CLEAR_OUT(ctx, out));
    if (!model) {
        model = tp_person_model;
        size = (uintptr_t)tp_person_model_end - (uintptr_t)tp_person_model;
    }
    tp_model read;
    tripod_status status = tp_read_model(model, size, &read, &ctx->device.message);
    if (status == TRIPOD_OK)
        status = tp_create_detector(ctx, &read, out);
    tp_free_model(&read);
    return status;
}

const tripod_model_info *tripod_detector_model(const tripod_detector *detector) {
    return detector ? &detector->info : NULL;
}

void tripod_detector_destroy(tripod_detector *detector) {
    if (!detector)
        return;
    tp_buffer *buffers[] = {&detector->trees, &detector->host_tiles, &detector->tiles,
                            &detector->hits,  &detector->kept,       &detector->resampled,
                            &detector->queue, &detector->host_kept,  &detector->found};
    for (size_t i = 0; i < TP_COUNT(buffers); i++)
        tp_release(detector->ctx, buffers[i]);
    tp_release_octaves(detector->ctx, &detector->octaves);
    free(detector);
}

/* Points the job at the tiles from `first` that share its octave, up to `end`. */
static void take_octave(tripod_detector *detector, int first, int end) {
    const cascade_tile *tiles = tp_tiles(detector);
    cascade_job *job = &detector->job;
    job->sums = tp_plane_of(&detector->octaves.sums[tiles[first].octave]);
    job->first_tile = first;
    job->tile_count = 0;
    while (first + job->tile_count < end && tiles[first + job->tile_count].octave == tiles[first].octave)
        job->tile_count++;
}

static tripod_status scan_on_cpu(tripod_detector *detector) {
    cascade_job *job = &detector->job;
    ((cascade_counts *)detector->kept.memory)->hits = 0;
    for (int first = 0; first < detector->tile_count; first += job->tile_count) {
        take_octave(detector, first, detector->tile_count);
        TP_TRY(tp_parallel(detector->ctx, TP_PICK(detector->ctx, tp_scan_tiles), job, job->tile_count, tile_bytes(job),
                           tile_bytes(job)));
    }
    return TRIPOD_OK;
}

static tripod_status scan_on_gpu(tripod_detector *detector) {
    static const tp_gpu_kernel start = TP_GPU_KERNEL(cascade, start_tiles, cascade_job, 8),
                               resample = TP_GPU_KERNEL(cascade, resample_tiles, cascade_job, 8),
                               front = TP_GPU_KERNEL(cascade, scan_front, cascade_job, 8),
                               middle = TP_GPU_KERNEL(cascade, scan_middle, cascade_job, 8),
                               rest = TP_GPU_KERNEL(cascade, scan_rest, cascade_job, 8);
    tripod_context *ctx = detector->ctx;
    cascade_job *job = &detector->job;
    const s64 stride = TILE_HEADER + TP_ROUND_UP(tile_bytes(job), 128), windows = (s64)TILE_COLUMNS * TILE_ROWS;
    const int batch = (int)TP_MIN(BATCH_BYTES / stride, detector->tile_count);
    TP_TRY(tp_reserve(ctx, &detector->resampled, TP_ON_DEVICE, batch * stride));
    TP_TRY(tp_reserve(ctx, &detector->queue, TP_ON_DEVICE,
                      TP_MAX(2 * batch * windows * sizeof(queued_window), job->capacity * sizeof(cascade_hit))));
    job->resampled = tp_plane_in(&detector->resampled, 0, stride);
    job->queue = tp_plane_in(&detector->queue, 0, batch * windows * (s64)sizeof(queued_window));
    for (job->batch_start = 0; job->batch_start < detector->tile_count; job->batch_start += batch) {
        const int end = TP_MIN(job->batch_start + batch, detector->tile_count);
        const s64 count = end - job->batch_start;
        take_octave(detector, job->batch_start, end);
        TP_TRY(tp_launch(ctx, &start, count * TP_BLOCK, job));
        for (int first = job->batch_start; first < end; first += job->tile_count) {
            take_octave(detector, first, end);
            TP_TRY(tp_launch(ctx, &resample, job->tile_count * TP_ROUND_UP((s64)job->tile_rows * job->pitch, TP_BLOCK),
                             job));
        }
        TP_TRY(tp_launch(ctx, &front, count * windows, job));
        TP_TRY(tp_launch(ctx, &middle, count * REST_BLOCKS * TP_BLOCK, job));
        TP_TRY(tp_launch(ctx, &rest, count * REST_BLOCKS * TP_BLOCK, job));
    }
    return TRIPOD_OK;
}

static size_t kept_bytes(s64 count) { return sizeof(cascade_counts) + count * sizeof(kept_hit); }

static tripod_status download_kept(tripod_detector *detector, s64 count) {
    TP_TRY(tp_reserve(detector->ctx, &detector->host_kept, TP_PINNED, kept_bytes(count)));
    return tp_download(detector->ctx, detector->job.kept, detector->host_kept.memory, kept_bytes(count));
}

static tripod_status scan(tripod_detector *detector) {
    tripod_context *ctx = detector->ctx;
    cascade_job *job = &detector->job;
    TP_TRY(tp_reserve(ctx, &detector->hits, TP_ON_DEVICE, job->capacity * sizeof(cascade_hit)));
    TP_TRY(tp_reserve(ctx, &detector->kept, TP_ON_DEVICE, kept_bytes(job->capacity)));
    job->tiles = tp_plane_in(&detector->tiles, 0, 0);
    job->trees = tp_plane_in(&detector->trees, 0, 0);
    job->hits = tp_plane_in(&detector->hits, 0, 0);
    job->kept = tp_plane_in(&detector->kept, 0, 0);
    TP_TRY(tp_on_gpu(ctx) ? scan_on_gpu(detector) : scan_on_cpu(detector));
    TP_TRY(tp_suppress_overlaps(ctx, job));
    return download_kept(detector, FIRST_DOWNLOAD);
}

static tripod_status plan_search(tripod_detector *detector, const tripod_search *given, s64 width, s64 height,
                                 int octaves) {
    tripod_context *ctx = detector->ctx;
    tripod_search search = default_search;
    TP_TRY(tp_take_params(&ctx->device.message, &search, given));
    TP_TRY(TP_CHECK_RANGE(ctx, "min_height", search.min_height, 0, TRIPOD_MAX_SIDE));
    TP_TRY(TP_CHECK_RANGE(ctx, "max_height", search.max_height, TP_MAX(search.min_height, 1), TRIPOD_MAX_SIDE));
    TP_TRY(TP_CHECK_RANGE(ctx, "min_score", search.min_score, -INFINITY, INFINITY));
    TP_TRY(TP_CHECK_RANGE(ctx, "overlap", search.overlap, 0, 1));
    if (search.max_height < detector->info.object_height)
        return TP_REFUSE(ctx, "max_height is %d, but the model finds nothing under %d pixels", search.max_height,
                         detector->info.object_height);
    const tripod_image mask = search.mask ? *search.mask : (tripod_image){0};
    if (search.mask) {
        TP_TRY(tp_check_image(ctx, "mask", &mask, TP_BIT(TRIPOD_U8), TP_BIT(1)));
        TP_TRY(tp_check_sides(ctx, "mask", &mask, TRIPOD_MAX_SIDE));
    }
    cascade_job *job = &detector->job;
    job->mask = tp_plane_of(&mask);
    job->mask_width = (int)mask.width;
    job->mask_height = (int)mask.height;
    job->width = (int)width;
    job->height = (int)height;
    job->overlap = (int)lround(search.overlap * 1024);
    detector->min_score = search.min_score;
    detector->has_searched = false;
    return tp_plan_tiles(detector, (tp_extent){job->width, job->height, search.min_height, search.max_height, octaves});
}

static tripod_status start_search(tripod_detector *detector) {
    if (detector->tile_count)
        TP_TRY(scan(detector));
    detector->has_searched = true;
    return TRIPOD_OK;
}

tripod_status tripod_detect(tripod_detector *detector, const tripod_image *picture, tripod_color order,
                            const tripod_search *search) {
    if (!detector)
        return TRIPOD_BAD_ARGUMENT;
    tripod_context *ctx = detector->ctx;
    TP_TRY(tp_check_picture(ctx, picture, order));
    TP_TRY(plan_search(detector, search, picture->width, picture->height, MOST_OCTAVES));
    const cascade_tile *tiles = tp_tiles(detector);
    if (detector->tile_count)
        TP_TRY(tp_build_octaves(ctx, &detector->octaves, picture, order, detector->info.channels, tiles->octave,
                                tiles[detector->tile_count - 1].octave + 1));
    return start_search(detector);
}

tripod_status tripod_detect_in_channels(tripod_detector *detector, const tripod_image *sums, size_t octaves,
                                        int64_t width, int64_t height, const tripod_search *search) {
    if (!detector)
        return TRIPOD_BAD_ARGUMENT;
    tripod_context *ctx = detector->ctx;
    TP_TRY(TP_CHECK_RANGE(ctx, "octaves", (double)octaves, 1, MOST_OCTAVES));
    TP_TRY(TP_CHECK_RANGE(ctx, "width", (double)width, 1, TRIPOD_MAX_SIDE));
    TP_TRY(TP_CHECK_RANGE(ctx, "height", (double)height, 1, TRIPOD_MAX_SIDE));
    for (size_t i = 0; i < octaves; i++)
        TP_TRY(tp_check_sums(ctx, sums ? &sums[i] : NULL, detector->job.cell, width >> i, height >> i));
    TP_TRY(plan_search(detector, search, width, height, (int)octaves));
    memcpy(detector->octaves.sums, sums, octaves * sizeof *sums);
    return start_search(detector);
}

static tripod_status wait_for_kept(tripod_detector *detector, s32 *count) {
    TP_TRY(tripod_wait(detector->ctx));
    const cascade_counts *counts = detector->host_kept.memory;
    if (counts->hits > detector->job.capacity) {
        detector->job.capacity = counts->hits + counts->hits / 4;
        TP_TRY(scan(detector));
        TP_TRY(tripod_wait(detector->ctx));
    }
    *count = counts->kept;
    if (*count > FIRST_DOWNLOAD)
        TP_TRY(download_kept(detector, *count));
    return tripod_wait(detector->ctx);
}

static tripod_detection as_detection(const tripod_detector *detector, const kept_hit *kept) {
    float sides[4];
    for (int i = 0; i < 4; i++)
        sides[i] =
            ((float)kept->hit.sides[i] + rintf((float)kept->shift_sums[i] / (float)kept->weight)) / (1 << BOX_BITS);
    return (tripod_detection){sides[0], sides[1], sides[2] - sides[0], sides[3] - sides[1],
                              (float)kept->hit.score * detector->score_unit - detector->zero};
}

tripod_status tripod_detector_results(tripod_detector *detector, const tripod_detection **found, size_t *count) {
    tripod_context *ctx = detector ? detector->ctx : NULL;
    TP_TRY(TP_CLEAR_OUT(ctx, found));
    if (!count || !detector->has_searched)
        return TP_REFUSE(ctx, "%s", count ? "the detector has not searched yet" : "count is NULL");
    *count = 0;
    s32 kept = 0;
    if (detector->tile_count)
        TP_TRY(wait_for_kept(detector, &kept));
    TP_TRY(tp_reserve(ctx, &detector->found, TP_ON_HOST, TP_MAX(kept, FIRST_DOWNLOAD) * sizeof **found));
    tripod_detection *boxes = detector->found.memory;
    for (; (s32)*count < kept; ++*count)
        if ((boxes[*count] = as_detection(detector, tp_kept_hits(detector) + *count)).score < detector->min_score)
            break;
    *found = boxes;
    return TRIPOD_OK;
}
