/* The level of a channel is the mean of flat - dark. It is defined by sums in a fixed order, which is slow on a GPU.
 * But the gain needs it only as a float. So a GPU adds in any order, and that serves whenever the bound on its error
 * leaves no doubt about the float, and all values are finite. */
#include "flatfield/flatfield.h"

static int colours_of(const tripod_flatfield *field) { return TP_MIN((int)field->facts.channels, 3); }

static s64 band_stride(const gain_job *job) { return TP_ROUND_UP(4 * (s64)job->width, 64); }
static size_t band_bytes(const gain_job *job) { return 3 * TP_CEIL_DIV(job->height, LEVEL_BAND) * band_stride(job); }

/* With room for either kind of sums, so that a rare frame that needs the definition allocates nothing. */
static tripod_status reserve_sums(tripod_flatfield *field, gain_job *job) {
    TP_TRY(tp_reserve_results(field->ctx, &field->sums, band_bytes(job), &job->sums));
    job->sums.stride = band_stride(job);
    return TRIPOD_OK;
}

tripod_status tp_define_levels(tripod_flatfield *field, double *levels) {
    static const tp_gpu_kernel kernel = TP_GPU_KERNEL(gain, sum_levels, gain_job, 3);
    tripod_context *ctx = field->ctx;
    gain_job job = tp_gain_job(field);
    const s64 bands = TP_CEIL_DIV(job.height, LEVEL_BAND);
    TP_TRY(reserve_sums(field, &job));
    TP_TRY(tp_on_gpu(ctx) ? tp_launch(ctx, &kernel, job.width * bands, &job)
                          : tp_parallel(ctx, TP_PICK(ctx, tp_sum_levels), &job, bands, 8 * LEVEL_BAND * job.width, 0));
    TP_TRY(tp_request_results(ctx, &field->sums, band_bytes(&job)));
    TP_TRY(tp_wait_for_results(ctx));
    const tp_plane sums = tp_plane_in(&field->sums.host, 0, job.sums.stride);
    for (int c = 0; c < colours_of(field); c++) {
        double parts[3] = {0};
        for (int y = 0; y < 3 * bands; y += 3)
            for (int x = c; x < job.width; x += job.channels) {
                UNROLL
                for (int i = 0; i < 3; i++)
                    parts[i] += float_row(&sums, y + i)[x];
            }
        levels[c] = (parts[0] + parts[1]) / parts[2];
        if (!((float)levels[c] > 0 && is_finite((float)levels[c])))
            return TP_REFUSE(ctx,
                             "the flats must be brighter than the darks, but flat - dark averages %g in channel %d",
                             levels[c], c);
    }
    return TRIPOD_OK;
}

bool tp_estimates_levels(const tripod_flatfield *field) {
    const gain_job job = tp_gain_job(field);
    return tp_on_gpu(field->ctx) && field->ctx->device.features & TP_HAS_F64 && has_padded_rows(&job);
}

static tripod_status reserve_estimate(tripod_flatfield *field, gain_job *job) {
    job->blocks = (int)TP_CEIL_DIV(TP_CEIL_DIV((s64)job->width, 4) * TP_CEIL_DIV(job->height, SIGNAL_ROWS), TP_BLOCK);
    TP_TRY(tp_reserve(field->ctx, &field->estimate, TP_ON_DEVICE,
                      sizeof job->levels + sizeof(signal_sum) * job->blocks * colours_of(field)));
    job->estimate = tp_plane_in(&field->estimate, 0, 0);
    return TRIPOD_OK;
}

tripod_status tp_sum_signals(tripod_flatfield *field, const tripod_image *frame, double share) {
    static const tp_gpu_kernel kernel = TP_GPU_KERNEL(gain, sum_signals, gain_job, 7);
    gain_job job = tp_gain_job(field);
    TP_TRY(reserve_estimate(field, &job));
    if (frame) {
        job.frame = tp_plane_of(frame);
        job.frame_depth = frame->depth;
        job.share = (float)share;
    }
    TP_TRY(tp_launch(field->ctx, &kernel, (s64)job.blocks * TP_BLOCK, &job));
    field->has_block_sums = true;
    return TRIPOD_OK;
}

tripod_status tp_estimate_levels(tripod_flatfield *field, gain_job *job) {
    static const tp_gpu_kernel kernel = TP_GPU_KERNEL(gain, estimate_levels, gain_job, 6);
    if (!field->has_block_sums)
        TP_TRY(tp_sum_signals(field, NULL, 0));
    TP_TRY(reserve_estimate(field, job));
    TP_TRY(reserve_sums(field, job));
    TP_TRY(tp_launch(field->ctx, &kernel, (s64)colours_of(field) * TP_BLOCK, job));
    return tp_request_results(field->ctx, &field->sums, colours_of(field) * sizeof(signal_sum));
}

static bool is_certain(const tp_calibration *facts, signal_sum total) {
    /* In units of the magnitude, a band's two-sum is off by less than (LEVEL_BAND * 2^-24)^2 (Ogita, Rump and Oishi,
     * 2005), and each addition of doubles by 2^-53. The definition has one for each column of each band, and no value
     * of the estimate goes through more. */
    const u32 bands = TP_CEIL_DIV(facts->height, LEVEL_BAND);
    const double additions = (double)facts->width * facts->channels * bands + 256,
                 count = (double)facts->width * facts->height;
    const double doubt = 1.01 * total.magnitude * (LEVEL_BAND * LEVEL_BAND * 0x1p-48 + 2 * additions * 0x1p-53);
    if (!(total.magnitude < 0x1p120F))
        return false;
    const float least = (float)((total.sum - doubt) / count);
    return least > 0 && least == (float)((total.sum + doubt) / count);
}

tripod_status tp_check_estimate(tripod_flatfield *field, bool *holds) {
    TP_TRY(tp_wait_for_results(field->ctx));
    *holds = true;
    for (int c = 0; c < colours_of(field); c++)
        *holds &= is_certain(&field->facts, ((const signal_sum *)field->sums.host.memory)[c]);
    return TRIPOD_OK;
}
