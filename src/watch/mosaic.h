/* Packs the parts of a frame that are to be searched into a few pictures of the size that a detector takes. */
#ifndef TP_MOSAIC_H
#define TP_MOSAIC_H

#include "watch/searches.h"

enum { MOST_PAGES = 8 };

typedef struct tp_tile {
    tp_box box;   /* In the source's pixels. */
    double scale; /* From square ones of those to the page's. */
    bool is_due, is_survey;
    int page;                     /* Or -1, if there was no room. */
    int left, top, width, height; /* On that. */
} tp_tile;

/* Starts zeroed, but for the first part. */
typedef struct tp_mosaic {
    int width, height;           /* Of a page. */
    double stretch_x, stretch_y; /* They make the source's pixels square. */
    int pages;
    TP_LIST(tp_tile) tiles;
    TP_LIST(int) tile_of_wish;
} tp_mosaic;

/* Wishes that are not due get only the room that is left over. Notes which tracks will be searched for. */
tripod_status tp_pack_wishes(tp_mosaic *mosaic, const tp_searches *searches, const tp_tracker *tracker);

#endif
