/* Measures the foreground inside a box, on the host's copy of the mask. */
#ifndef TP_REGION_H
#define TP_REGION_H

#include "device/list.h"
#include "track/box.h"

/* Starts zeroed. Boxes and areas, in and out, are in the source's pixels. */
typedef struct tp_regions {
    tripod_context *ctx;
    const tripod_image *mask; /* With the flags of flags.h, or NULL if there is no foreground. */
    double to_x, to_y;        /* The scale from the source's pixels to the mask's. */
    int *profiles[2];         /* The foreground in each column and each row of the box that was last measured. */
} tp_regions;

typedef struct tp_region {
    double area;
    double changed, sharp, soft; /* The areas that have these flags. */
    double contrast;             /* Its mean distance from the background, in levels. */
} tp_region;

/* A place at which a box could be cut in two. */
typedef struct tp_cut {
    double neck; /* The foreground's breadth there, as a share of the narrower part's. It is 1 if there is no place. */
    tp_box parts[2];
} tp_cut;

tripod_status tp_fit_regions(tp_regions *regions, s64 width, s64 height);
void tp_release_regions(tp_regions *regions);

tp_region tp_measure_region(const tp_regions *regions, tp_box box);
/* Without what sticks out thinly, such as a tail or a long shadow. */
tp_box tp_trim_region(const tp_regions *regions, tp_box box);
/* The narrowest neck along an axis, 0 for x and 1 for y, that leaves each part at least `shortest` long. */
tp_cut tp_find_neck(const tp_regions *regions, tp_box box, int axis, double shortest);

#endif
