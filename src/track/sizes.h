/* The usual size of one object at each place in the picture, from the tracks that have passed alone. */
#ifndef TP_SIZES_H
#define TP_SIZES_H

#include "track/box.h"

enum { SIZES_REMEMBERED = 256 };

/* Starts zeroed. */
typedef struct tp_sizes {
    tp_box boxes[SIZES_REMEMBERED];
    s64 count;
} tp_sizes;

INLINE void tp_remember_size(tp_sizes *sizes, tp_box box) { sizes->boxes[sizes->count++ % SIZES_REMEMBERED] = box; }

/* A box of the usual size for an object where `box` is, or an empty one if too few were seen near there. */
tp_box tp_usual_size(const tp_sizes *sizes, tp_box box);

#endif
