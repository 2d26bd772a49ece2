#include "track/sizes.h"

#include "track/median.h"

enum { NEIGHBOURS = 11, FEWEST = 3 };

/* Perspective changes sizes from top to bottom, and hardly from side to side. */
static double distance_between(tp_box a, tp_box b) { return fabs(a.y - b.y) + 0.15 * fabs(a.x - b.x); }

tp_box tp_usual_size(const tp_sizes *sizes, tp_box box) {
    tp_box nearest[NEIGHBOURS + 1];
    int count = 0;
    for (const tp_box *known = sizes->boxes; known < sizes->boxes + TP_MIN(sizes->count, SIZES_REMEMBERED); known++) {
        const double distance = distance_between(*known, box);
        if (distance > 2 * known->height)
            continue;
        int at = count;
        for (; at && distance_between(nearest[at - 1], box) > distance; at--)
            nearest[at] = nearest[at - 1];
        nearest[at] = *known;
        count = TP_MIN(count + 1, NEIGHBOURS);
    }
    if (count < FEWEST)
        return (tp_box){0};
    float widths[NEIGHBOURS], heights[NEIGHBOURS];
    for (int i = 0; i < count; i++) {
        widths[i] = (float)nearest[i].width;
        heights[i] = (float)nearest[i].height;
    }
    return (tp_box){box.x, box.y, median_of(widths, count), median_of(heights, count)};
}
