#ifndef TP_BOX_H
#define TP_BOX_H

#include "core/portable.h"

#include <tripod/watch.h>

typedef struct tp_box {
    double x, y; /* The centre. */
    double width, height;
} tp_box;

INLINE tp_box box_from_sides(double left, double top, double right, double bottom) {
    return (tp_box){(left + right) / 2, (top + bottom) / 2, right - left, bottom - top};
}
INLINE tp_box box_of(tripod_detection found) {
    return box_from_sides(found.left, found.top, (double)found.left + found.width, (double)found.top + found.height);
}

INLINE double left_of(tp_box box) { return box.x - box.width / 2; }
INLINE double right_of(tp_box box) { return box.x + box.width / 2; }
INLINE double top_of(tp_box box) { return box.y - box.height / 2; }
INLINE double bottom_of(tp_box box) { return box.y + box.height / 2; }
/* Feet are a little above the box's edge, so that those on the picture's bottom edge are in a zone that ends there. */
INLINE double anchor_y(tp_box box, tripod_anchor anchor) {
    return anchor == TRIPOD_ANCHOR_CENTRE ? box.y : bottom_of(box) - 0.01;
}
INLINE double box_area(tp_box box) { return box.width * box.height; }
/* What errors and speeds are measured in. */
INLINE double box_size(tp_box box) { return TP_MAX(box.width, box.height); }

INLINE double centre_distance(tp_box a, tp_box b) {
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

/* Negative for a gap. */
INLINE double overlap_width(tp_box a, tp_box b) {
    return TP_MIN(right_of(a), right_of(b)) - TP_MAX(left_of(a), left_of(b));
}
INLINE double overlap_height(tp_box a, tp_box b) {
    return TP_MIN(bottom_of(a), bottom_of(b)) - TP_MAX(top_of(a), top_of(b));
}

/* The fraction of the area of `a` that lies in `b`. */
INLINE double fraction_inside(tp_box a, tp_box b) {
    const double width = overlap_width(a, b), height = overlap_height(a, b);
    return width > 0 && height > 0 ? width * height / box_area(a) : 0;
}

/* The area that they share, over the area that they cover. */
INLINE double overlap_of(tp_box a, tp_box b) {
    const double shared = fraction_inside(a, b) * box_area(a);
    return shared / (box_area(a) + box_area(b) - shared);
}

/* Its sides are negative if they do not meet. */
INLINE tp_box box_shared(tp_box a, tp_box b) {
    return box_from_sides(fmax(left_of(a), left_of(b)), fmax(top_of(a), top_of(b)), fmin(right_of(a), right_of(b)),
                          fmin(bottom_of(a), bottom_of(b)));
}

INLINE bool touches_edge(tp_box box, double width, double height) {
    return left_of(box) < 1 || top_of(box) < 1 || right_of(box) > width - 1 || bottom_of(box) > height - 1;
}

INLINE tp_box box_around(tp_box a, tp_box b) {
    return box_from_sides(fmin(left_of(a), left_of(b)), fmin(top_of(a), top_of(b)), fmax(right_of(a), right_of(b)),
                          fmax(bottom_of(a), bottom_of(b)));
}

INLINE tp_box box_grown(tp_box box, double share) {
    const double more = 2 * share * box_size(box);
    return (tp_box){box.x, box.y, box.width + more, box.height + more};
}

#endif
