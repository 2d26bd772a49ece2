/* Makes V_WORDS output rows at a time. After the vertical pass they are transposed, so that a vector is
 * one column of them, and the horizontal pass needs no gathers at any ratio. */
#include "pixel/resize.h"
#include "simd/depth.h"

typedef struct workspace {
    vf32 rows[V_WORDS][RESIZE_WINDOW / V_WORDS];
    vf32 columns[RESIZE_WINDOW];
    resize_taps across[RESIZE_TILE];
} workspace;
_Static_assert(sizeof(workspace) <= RESIZE_SCRATCH, "the scratch memory holds the workspace");

/* The output rows in hand, and the source pixels start..end-1 that `columns` holds for them. */
typedef struct strip {
    s64 y;
    int rows;
    resize_taps down[V_WORDS];
    s64 start, end;
} strip;

INLINE void sum_down(const resize_job *job, const resize_taps taps, s64 first, int count, vf32 *sums, int depth) {
    const int bytes = tp_depth_bytes(depth);
    const s64 stride = job->src.stride;
    const u8 *top = tp_row(&job->src, taps.first) + first * bytes;
    for (int i = 0; i < count; i += 4 * V_WORDS) {
        vf32 sum[4] = {0};
        const u8 *row = top + i * bytes;
        for (int y = taps.first; y <= taps.last; y++, row += stride) {
            v_tail tail;
            __builtin_prefetch((const void *)((uintptr_t)row + RESIZE_WINDOW * bytes));
            const u8 *values = v_readable(row, (count - i) * bytes, 4 * V_WORDS * bytes, &tail);
            const float weight = resize_weight(&taps, y);
            UNROLL
            for (int k = 0; k < 4; k++)
                sum[k] += weight * v_load_narrow(values + k * V_WORDS * bytes, depth);
        }
        UNROLL
        for (int k = 0; k < 4; k++)
            sums[i / V_WORDS + k] = sum[k];
    }
}

static void fill_window(const resize_job *job, workspace *work, strip *at, s64 start) {
    at->start = start;
    at->end = TP_MIN(start + RESIZE_WINDOW / job->channels, job->across.source);
    const int count = (int)(at->end - start) * job->channels;
    for (int row = 0; row < at->rows; row++)
        TP_FOR_NARROW_DEPTH(job->depth,
                            sum_down(job, at->down[row], start * job->channels, count, work->rows[row], DEPTH));
    for (int i = 0; i < count; i += V_WORDS)
        v_load_transposed(&work->rows[0][i / V_WORDS], sizeof work->rows[0], (vu8 *)&work->columns[i]);
}

INLINE void store_columns(const resize_job *job, const strip *at, const vf32 *columns, s64 first, int count,
                          int depth) {
    const s64 stride = job->dst.stride;
    const float normalizer = job->normalizer;
    u8 *to = tp_row(&job->dst, at->y) + first * tp_depth_bytes(depth);
    for (int i = 0, rows = at->rows; i < count; i += V_WORDS) {
        vu8 values[V_WORDS];
        v_load_transposed(columns + i, V_BYTES, values);
        UNROLL
        for (int row = 0; row < V_WORDS; row++)
            if (row < rows)
                v_store_narrow(to + row * stride + i * tp_depth_bytes(depth), count - i, (vf32)values[row] * normalizer,
                               depth);
    }
}

static void store_group(const resize_job *job, const strip *at, const vf32 *columns, s64 first, int count) {
    TP_FOR_NARROW_DEPTH(job->depth, store_columns(job, at, columns, first, count, DEPTH));
}

INLINE void sum_across(const resize_job *job, workspace *work, strip *at, const resize_taps taps, vf32 *out,
                       int channels) {
    vf32 sums[4] = {0};
    for (int x = taps.first; x <= taps.last; x++) {
        /* The next output pixel may start one source pixel back. */
        if (__builtin_expect(x >= at->end || x < at->start, 0))
            fill_window(job, work, at, TP_MAX(x - 1, 0));
        const float weight = resize_weight(&taps, x);
        UNROLL
        for (int c = 0; c < channels; c++)
            sums[c] += weight * work->columns[(x - at->start) * channels + c];
    }
    UNROLL
    for (int c = 0; c < channels; c++)
        out[c] = sums[c];
}

INLINE void resize_strip(const resize_job *job, workspace *work, strip *at, s64 left, int width, int channels) {
    enum { GROUP = 32 };
    vf32 columns[4 * GROUP] = {0};
    for (int group = 0; group < width; group += GROUP) {
        const int count = TP_MIN(GROUP, width - group);
        for (int i = 0; i < count; i++)
            sum_across(job, work, at, work->across[group + i], columns + i * channels, channels);
        store_group(job, at, columns, (left + group) * channels, count * channels);
    }
}

/* Each lane's sum becomes its rounded mean. */
INLINE vu16 normalize_sums(vu16 sums, float normalizer) {
    const vs32 even = (vs32)((vu32)sums & 0xffff), odd = (vs32)((vu32)sums >> 16);
    return (vu16)(v_round(__builtin_convertvector(even, vf32) * normalizer) |
                  v_round(__builtin_convertvector(odd, vf32) * normalizer) << 16);
}

/* Sums down the rows of `parts` vectors. Where that is 3, each three neighbours are added too. The sums at even places
 * are sums[0], and the others sums[1]. */
INLINE void sum_columns(const resize_job *job, const u8 *from, s64 left, int parts, vu16 *sums) {
    sums[0] = sums[1] = (vu16){0};
    for (int row = 0; left > 0 && row < job->down.from; row++, from += job->src.stride) {
        vu8 bytes[3];
        v_prefetch((uintptr_t)from + job->down.from * job->src.stride, parts * V_BYTES);
        v_load_pixels(from, left / parts, parts, bytes);
        UNROLL
        for (int i = 0; i < parts; i++) {
            sums[0] += v_even(bytes[i]);
            sums[1] += v_odd(bytes[i]);
        }
    }
}

/* The sums for V_BYTES / 2 pixels of a plane that shrinks by 2, 4 or 6. */
INLINE vu16 sum_boxes(const resize_job *job, const u8 *row, s64 x, int ratio) {
    vu16 sums[2], more[2];
    const s64 left = (job->width - x) * ratio;
    sum_columns(job, row + TP_MIN(x, job->width) * ratio, left, ratio == 6 ? 3 : 1, sums);
    if (ratio != 4)
        return sums[0] + sums[1];
    sum_columns(job, row + TP_MIN(x + V_BYTES / 4, job->width) * ratio, left - V_BYTES, 1, more);
    return v_pack_u16(v_dot_pairs((vs16)(sums[0] + sums[1]), V_SPLAT(vs16, 1)),
                      v_dot_pairs((vs16)(more[0] + more[1]), V_SPLAT(vs16, 1)));
}

INLINE void shrink_plane(const resize_job job, s64 top, s64 bottom, int ratio) {
    for (s64 y = top; y < bottom; y++)
        for (s64 x = 0; x < job.width; x += V_BYTES) {
            const u8 *row = tp_row(&job.src, y * job.down.from);
            vu16 sums[2];
            if (ratio == 3) {
                sum_columns(&job, row + 3 * x, 3 * (job.width - x), 3, sums);
            } else {
                sums[0] = sum_boxes(&job, row, x, ratio);
                sums[1] = sum_boxes(&job, row, x + V_BYTES / 2, ratio);
            }
            const vu16 first = normalize_sums(sums[0], job.normalizer),
                       second = normalize_sums(sums[1], job.normalizer);
            v_store_part(tp_row(&job.dst, y) + x, job.width - x,
                         ratio == 3 ? v_join(first, second) : v_pack_u8((vs16)first, (vs16)second));
        }
}

/* For several channels, the compiler finds the shuffles. Whole pieces are summed, whatever lies in the rest of
 * `columns`. */
INLINE void shrink_rows(const resize_job job, s64 top, s64 bottom, int ratio, int channels) {
    enum { PIECE = 128 };
    u16 columns[PIECE * 9] __attribute__((aligned(64))) = {0};
    u8 made[PIECE * 3];
    for (s64 y = top; y < bottom; y++)
        for (s64 left = 0; left < job.width; left += PIECE) {
            const int count = (int)TP_MIN(PIECE, job.width - left) * channels;
            const u8 *first = tp_row(&job.src, y * job.down.from) + left * ratio * channels;
            for (int x = 0; x < count * ratio; x += V_BYTES / 2) {
                vu16 sum = {0};
                for (int row = 0; row < job.down.from; row++) {
                    v_tail tail;
                    const u8 *from = first + row * job.src.stride + x;
                    __builtin_prefetch((const void *)((uintptr_t)from + job.down.from * job.src.stride));
                    sum += v_load_u8_as_u16(v_readable(from, count * ratio - x, V_BYTES / 2, &tail));
                }
                v_store(columns + x, (vu8)sum);
            }
            for (int x = 0; x < PIECE; x++) {
                UNROLL
                for (int c = 0; c < channels; c++) {
                    u16 sum = 0;
                    UNROLL
                    for (int i = 0; i < ratio; i++)
                        sum += columns[(x * ratio + i) * channels + c];
                    made[x * channels + c] = (u8)(s32)((float)sum * job.normalizer + 0x1p23F);
                }
            }
            memcpy(tp_row(&job.dst, y) + left * channels, made, count);
        }
}

void SIMD(tp_resize)(const void *arg, s64 begin, s64 end, void *scratch) {
    const resize_job *job = arg;
    workspace *work = scratch;
    const s64 bottom = TP_MIN(end * RESIZE_BAND, job->height);
#define SHRINK(ratio, count)                                                           \
    if (is_usual_shrink(job) && job->across.from == ratio && job->channels == count) { \
        if (count == 1)                                                                \
            shrink_plane(*job, begin *RESIZE_BAND, bottom, ratio);                     \
        else                                                                           \
            shrink_rows(*job, begin *RESIZE_BAND, bottom, ratio, count);               \
        return;                                                                        \
    }
    RESIZE_USUAL_SHAPES(SHRINK)
    for (s64 left = 0; left < job->width; left += RESIZE_TILE) {
        const int width = (int)TP_MIN(RESIZE_TILE, job->width - left);
        for (int x = 0; x < width; x++)
            work->across[x] = resize_taps_at(job->across, (int)left + x);
        for (s64 y = begin * RESIZE_BAND; y < bottom; y += V_WORDS) {
            strip at = {.y = y, .rows = (int)TP_MIN(V_WORDS, bottom - y)};
            for (int row = 0; row < at.rows; row++)
                at.down[row] = resize_taps_at(job->down, (int)y + row);
            switch (job->channels) {
            case 1: resize_strip(job, work, &at, left, width, 1); break;
            case 2: resize_strip(job, work, &at, left, width, 2); break;
            case 3: resize_strip(job, work, &at, left, width, 3); break;
            default: resize_strip(job, work, &at, left, width, 4);
            }
        }
    }
}
