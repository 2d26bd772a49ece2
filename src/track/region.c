#include "track/region.h"

#include "background/flags.h"

#include <stdlib.h>
#include <string.h>

static const double thin_share = 0.15;

/* Pixels of the mask, along x and y. */
typedef struct window {
    int first[2], end[2];
} window;

tripod_status tp_fit_regions(tp_regions *regions, s64 width, s64 height) {
    free(regions->profiles[0]);
    regions->profiles[0] = calloc(width + height, sizeof(int));
    if (!regions->profiles[0])
        return TP_ERROR(regions->ctx, TRIPOD_OUT_OF_MEMORY, "no memory for the tracker");
    regions->profiles[1] = regions->profiles[0] + width;
    return TRIPOD_OK;
}

void tp_release_regions(tp_regions *regions) { free(regions->profiles[0]); }

static int pixel_at(double position, s64 side) { return (int)TP_CLAMP(position + 0.5, 0, (double)side); }

static window window_of(const tp_regions *regions, tp_box box) {
    const s64 width = regions->mask ? regions->mask->width : 0, height = regions->mask ? regions->mask->height : 0;
    return (window){{pixel_at(left_of(box) * regions->to_x, width), pixel_at(top_of(box) * regions->to_y, height)},
                    {pixel_at(right_of(box) * regions->to_x, width), pixel_at(bottom_of(box) * regions->to_y, height)}};
}

static tp_box box_of_window(const tp_regions *regions, window at) {
    return box_from_sides(at.first[0] / regions->to_x, at.first[1] / regions->to_y, at.end[0] / regions->to_x,
                          at.end[1] / regions->to_y);
}

tp_region tp_measure_region(const tp_regions *regions, tp_box box) {
    const window at = window_of(regions, box);
    tp_region sums = {0};
    for (int y = at.first[1]; y < at.end[1]; y++) {
        const u8 *row = tp_host_row(regions->mask, y);
        u16 area = 0, changed = 0, sharp = 0, soft = 0;
        u32 contrast = 0;
        for (int x = at.first[0]; x < at.end[0]; x++) {
            area += row[x] != 0;
            changed += (row[x] & TP_HAS_CHANGED) != 0;
            sharp += (row[x] & TP_SHARP_OUTLINE) != 0;
            soft += (row[x] & TP_SOFT_OUTLINE) != 0;
            contrast += row[x] & TP_CONTRAST;
        }
        sums = (tp_region){sums.area + area, sums.changed + changed, sums.sharp + sharp, sums.soft + soft,
                           sums.contrast + contrast};
    }
    const double pixel = 1 / (regions->to_x * regions->to_y);
    return (tp_region){sums.area * pixel, sums.changed * pixel, sums.sharp * pixel, sums.soft * pixel,
                       sums.contrast / fmax(sums.area, 1)};
}

static void fill_profiles(const tp_regions *regions, window at) {
    int *restrict columns = regions->profiles[0];
    memset(columns + at.first[0], 0, (size_t)(at.end[0] - at.first[0]) * sizeof *columns);
    for (int y = at.first[1]; y < at.end[1]; y++) {
        const u8 *restrict row = tp_host_row(regions->mask, y);
        int count = 0;
        for (int x = at.first[0]; x < at.end[0]; x++) {
            columns[x] += row[x] != 0;
            count += row[x] != 0;
        }
        regions->profiles[1][y] = count;
    }
}

static int highest_of(const int *profile, int first, int end) {
    int highest = 0;
    for (int i = first; i < end; i++)
        highest = TP_MAX(highest, profile[i]);
    return highest;
}

/* The second pass removes what the first has cut off from the body. */
static window trimmed(const tp_regions *regions, window at) {
    for (int pass = 0; pass < 2; pass++) {
        fill_profiles(regions, at);
        for (int axis = 0; axis < 2; axis++) {
            const int *profile = regions->profiles[axis];
            const double least = thin_share * highest_of(profile, at.first[axis], at.end[axis]);
            while (at.first[axis] < at.end[axis] && profile[at.first[axis]] < least)
                at.first[axis]++;
            while (at.first[axis] < at.end[axis] && profile[at.end[axis] - 1] < least)
                at.end[axis]--;
        }
    }
    return at;
}

tp_box tp_trim_region(const tp_regions *regions, tp_box box) {
    return box_of_window(regions, trimmed(regions, window_of(regions, box)));
}

tp_cut tp_find_neck(const tp_regions *regions, tp_box box, int axis, double shortest) {
    const window at = window_of(regions, box);
    const int first = at.first[axis], end = at.end[axis], *profile = regions->profiles[axis];
    const int margin = (int)TP_CLAMP(shortest * (axis ? regions->to_y : regions->to_x), 2, TRIPOD_MAX_SIDE);
    tp_cut cut = {.neck = 1};
    if (end - first <= 2 * margin)
        return cut;
    fill_profiles(regions, at);
    int place = 0;
    for (int i = first + margin; i < end - margin; i++) {
        if (profile[i] > profile[i - 1] || profile[i] > profile[i + 1])
            continue;
        const int narrower = TP_MIN(highest_of(profile, first, i), highest_of(profile, i, end));
        const double neck = (profile[i - 1] + profile[i] + profile[i + 1]) / (3.0 * TP_MAX(narrower, 1));
        place = narrower && neck < cut.neck ? i : place;
        cut.neck = place == i ? neck : cut.neck;
    }
    for (int part = 0; place && part < 2; part++) {
        window half = at;
        (part ? half.first : half.end)[axis] = place;
        cut.parts[part] = box_of_window(regions, trimmed(regions, half));
    }
    return cut;
}
