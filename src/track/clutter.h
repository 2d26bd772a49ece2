/* Where blobs have lately come and gone without becoming objects, as they do in leaves, on water and in rain. */
#ifndef TP_CLUTTER_H
#define TP_CLUTTER_H

#include "track/box.h"

enum { CLUTTER_SIDE = 32 };

/* The count and the summed area of such blobs, as they had faded by `time_s`. */
typedef struct tp_clutter_cell {
    double count, area, time_s;
} tp_clutter_cell;

/* Starts zeroed. Boxes are given in shares of the picture's width and height. */
typedef struct tp_clutter {
    tp_clutter_cell cells[CLUTTER_SIDE][CLUTTER_SIDE];
} tp_clutter;

void tp_add_clutter(tp_clutter *clutter, tp_box box, double area, double time_s);
/* From 0 to 1: have there been several at this box's centre, that were not far smaller than `area`? */
double tp_clutter_at(const tp_clutter *clutter, tp_box box, double area, double time_s);

#endif
