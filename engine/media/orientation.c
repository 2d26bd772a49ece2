/* The display matrix maps (x, y) to (m[0] x + m[3] y, m[1] x + m[4] y). */
#include "media/orientation.h"

#include <libavutil/frame.h>
#include <stdlib.h>
#include <string.h>

orientation orientation_of(const AVFrame *frame) {
    const AVFrameSideData *side = av_frame_get_side_data(frame, AV_FRAME_DATA_DISPLAYMATRIX);
    if (!side || (size_t)side->size < 9 * sizeof(int32_t))
        return (orientation){0};
    const int32_t *m = (const int32_t *)side->data;
    const bool transposed = llabs(m[1]) > llabs(m[0]);
    return (orientation){transposed, m[transposed ? 3 : 0] < 0, m[transposed ? 1 : 4] < 0};
}

bool set_orientation(AVFrame *frame, orientation turn) {
    enum { ONE = 1 << 16 };
    int32_t m[9] = {[8] = 1 << 30};
    m[turn.transposed ? 3 : 0] = turn.flipped_x ? -ONE : ONE;
    m[turn.transposed ? 1 : 4] = turn.flipped_y ? -ONE : ONE;
    const AVFrameSideData *side = av_frame_new_side_data(frame, AV_FRAME_DATA_DISPLAYMATRIX, sizeof m);
    if (side)
        memcpy(side->data, m, sizeof m);
    return side;
}
