/* How a stored picture is turned upright. */
#ifndef MEDIA_ORIENTATION_H
#define MEDIA_ORIENTATION_H

#include <stdbool.h>

/* It is transposed first. */
typedef struct orientation {
    bool transposed, flipped_x, flipped_y;
} orientation;

static inline bool is_upright(orientation turn) { return !turn.transposed && !turn.flipped_x && !turn.flipped_y; }

struct AVFrame;

/* A frame has it as its display matrix. Setting it gives false if there is no memory. */
orientation orientation_of(const struct AVFrame *frame);
bool set_orientation(struct AVFrame *frame, orientation turn);

#endif
