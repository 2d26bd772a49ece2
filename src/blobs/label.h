/* Connected components: boxes and areas, without a picture of labels. */
#ifndef TP_LABEL_H
#define TP_LABEL_H

#include "device/job.h"

/* Foreground that is known to be connected. Its edges are inclusive. Laid out like tripod_blob, which it
 * becomes. */
typedef struct label_box {
    int left, top, right, bottom;
    int area;
} label_box;

/* The GPU cuts rows into words of 32 pixels, and a block takes a tile of those. A run of foreground within a word is
 * numbered by where it starts: 16 * word + bit / 2, since no two runs start side by side. A "part" is the runs that
 * are connected within one tile, and has the number of its first. */
enum { LABEL_TILE_WORDS = 8, LABEL_TILE_ROWS = TP_BLOCK / LABEL_TILE_WORDS };

typedef struct label_job {
    tp_plane mask;
    tp_plane bits;    /* A u32 for each word. */
    tp_plane parts;   /* The same, with a bit at the start of each part's first run. */
    tp_plane parents; /* An int for each run: a forest whose roots are each tree's lowest run. */
    tp_plane boxes;   /* A label_box for each part. */
    tp_plane found;   /* A tp_list_header, and then the boxes. */
    int width, height, min_area;
} label_job;

#ifdef TP_HOST
#include "device/context.h"

/* Appends to the context's results. */
typedef struct label_list {
    tripod_context *ctx;
    size_t count;
    int min_area;
} label_list;

/* Adds the box if it is large enough. */
tripod_status tp_label_add(label_list *list, label_box box);

INLINE void label_grow(label_box *box, label_box part) {
    *box = (label_box){TP_MIN(box->left, part.left), TP_MIN(box->top, part.top), TP_MAX(box->right, part.right),
                       TP_MAX(box->bottom, part.bottom), box->area + part.area};
}

/* Adds every component of the mask to the list, in any order. */
typedef tripod_status label_finder(label_list *list, const tripod_image *mask);
label_finder TP_CPU_VERSIONS(tp_label);
extern const tp_gpu_program tp_label_gpu;
#endif

#endif
