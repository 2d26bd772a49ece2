#include "watch/stillness.h"

#include <stdlib.h>

static const double calming_s = 1.2, harmless_after_s = TRIPOD_EVENT_DELAY_S + 0.5, apart_s = 4, memory_s = 900;
static const double most_growth = 1.5, least_cover = 0.8, most_grain = 1.25;
/* Rain and leaves would mark so much of the picture that a small object could hide there. */
enum { HARMLESS_TIMES = 2, MOST_HARMLESS_CELLS = STILLNESS_ROWS * STILLNESS_COLUMNS / 8 };

bool tp_has_traffic(const tp_tracker *tracker) {
    TP_EACH(track, tracker->tracks) {
        if (is_followed(track) && track->rest.active_frame &&
            (!is_parked(tracker, track) || !is_updated(tracker, track)))
            return true;
    }
    return false;
}

void tp_note_traffic(tp_stillness *still, double time_s) {
    still->open_count = 0;
    still->now.count = 0;
    still->news_s = fmax(still->news_s, time_s - calming_s);
}

bool tp_has_calmed(const tp_stillness *still, double time_s) { return time_s >= still->news_s + calming_s; }

typedef struct cell_range {
    int left, top, right, bottom; /* All inside. */
} cell_range;

static int cell_at(double place, double side, int cells) { return (int)TP_CLAMP(place / side * cells, 0, cells - 1); }

static cell_range cells_of(const tp_tracker *tracker, tp_box box) {
    return (cell_range){cell_at(left_of(box), tracker->width, STILLNESS_COLUMNS),
                        cell_at(top_of(box), tracker->height, STILLNESS_ROWS),
                        cell_at(right_of(box) - 1, tracker->width, STILLNESS_COLUMNS),
                        cell_at(bottom_of(box) - 1, tracker->height, STILLNESS_ROWS)};
}

static bool is_remembered(const tp_harmless_cell *cell, double time_s) {
    return cell->times && time_s - cell->time_s < memory_s;
}

static bool is_known(const tp_harmless_cell *cell, double time_s) {
    return is_remembered(cell, time_s) && cell->times == HARMLESS_TIMES;
}

static void mark_harmless(tp_stillness *still, const tp_tracker *tracker, tp_news old) {
    const cell_range at = cells_of(tracker, old.box);
    for (int y = at.top; y <= at.bottom; y++)
        for (tp_harmless_cell *cell = &still->cells[y][at.left]; cell <= &still->cells[y][at.right]; cell++) {
            if (!is_remembered(cell, old.time_s))
                *cell = (tp_harmless_cell){.time_s = -INFINITY};
            cell->area = (float)fmax(cell->area, old.area);
            if (old.time_s - cell->time_s >= apart_s)
                *cell = (tp_harmless_cell){cell->area, TP_MIN(cell->times + 1, HARMLESS_TIMES), old.time_s};
        }
}

static void close_old_news(tp_stillness *still, const tp_tracker *tracker, double time_s) {
    const int count = still->open_count;
    still->open_count = 0;
    for (const tp_news *one = still->open; one < still->open + count; one++)
        if (time_s - one->time_s >= harmless_after_s)
            mark_harmless(still, tracker, *one);
        else
            still->open[still->open_count++] = *one;
    if (still->open_count == count)
        return;
    still->harmless_count = 0;
    for (int y = 0; y < STILLNESS_ROWS; y++)
        for (int x = 0; x < STILLNESS_COLUMNS; x++)
            still->harmless_count += is_known(&still->cells[y][x], time_s);
}

static bool is_harmless(const tp_stillness *still, const tp_tracker *tracker, tp_news one) {
    const cell_range at = cells_of(tracker, one.box);
    int known = 0;
    for (int y = at.top; y <= at.bottom; y++)
        for (const tp_harmless_cell *cell = &still->cells[y][at.left]; cell <= &still->cells[y][at.right]; cell++)
            known += is_known(cell, one.time_s) && one.area <= most_growth * cell->area;
    return still->harmless_count <= MOST_HARMLESS_CELLS &&
           known >= least_cover * (at.right - at.left + 1) * (at.bottom - at.top + 1);
}

static bool is_on_a_track(const tp_tracker *tracker, tp_box box) {
    TP_EACH(track, tracker->tracks) {
        if (is_followed(track) && track->rest.active_frame && fraction_inside(box_of_track(track), box) > 0.3)
            return true;
    }
    return false;
}

/* What is harmless only renews its place, so that nothing grows from there step by step. */
static bool add_news(tp_stillness *still, const tp_tracker *tracker, tp_news one, bool may_mark) {
    const bool is_news = !is_harmless(still, tracker, one) || is_on_a_track(tracker, one.box);
    if (is_news)
        still->news_s = fmax(still->news_s, one.time_s);
    if ((may_mark || !is_news) && still->open_count < MOST_NEWS)
        still->open[still->open_count++] = (tp_news){one.box, is_news ? one.area : 0, one.time_s};
    return is_news;
}

/* A key frame brings out grain that the frames after it smooth over. That makes small, faint blobs without an outline.
 */
static bool is_grain(const tp_stillness *still, const tp_tracker *tracker, tp_region region) {
    return region.soft > region.sharp &&
           region.area * region.contrast < most_grain * tracker->least_area * still->least_contrast;
}

tripod_status tp_find_news(tp_stillness *still, const tp_tracker *tracker, const tp_motion *motion, double time_s,
                           bool doubts_flags, bool *has_news) {
    *has_news = false;
    still->now.count = 0;
    close_old_news(still, tracker, time_s);
    TP_EACH(blob, motion->blobs) {
        const tp_news one = {box_from_sides(blob->left, blob->top, blob->left + blob->width, blob->top + blob->height),
                             blob->area, time_s};
        const tp_region region = tp_measure_region(tracker->regions, one.box);
        if (is_grain(still, tracker, region))
            continue;
        TP_APPEND(tracker->ctx, still->now, one);
        /* Only the frames before and after a glance show whether its news comes to nothing. */
        if (doubts_flags || region.changed > 0)
            *has_news |= add_news(still, tracker, one, time_s <= tracker->time_s);
    }
    TP_EACH(last, still->seen) {
        if (last->area - tp_measure_region(tracker->regions, last->box).area >= tracker->least_area)
            *has_news |= add_news(still, tracker, (tp_news){last->box, last->area, time_s}, false);
    }
    return TRIPOD_OK;
}

void tp_keep_blobs(tp_stillness *still) {
    const tp_news_list last = still->seen;
    still->seen = still->now;
    still->now = last;
}

void tp_release_stillness(tp_stillness *still) {
    free(still->seen.items);
    free(still->now.items);
}
