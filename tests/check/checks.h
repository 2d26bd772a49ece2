/* Every check, a line each. X(name) stands for the function check_name. */
#ifndef CHECKS_H
#define CHECKS_H

#include "trial.h"

#define CHECKS(X)    \
    X(copy)          \
    X(gray)          \
    X(from_yuv)      \
    X(luv)           \
    X(arithmetic)    \
    X(fill)          \
    X(transpose)     \
    X(pyr_down)      \
    X(reduce_image)  \
    X(reduce_tensor) \
    X(operator)      \
    X(integral)      \
    X(flatfield)     \
    X(resize)        \
    X(vibe)          \
    X(vibe_batch)    \
    X(adaptive)      \
    X(clean_mask)    \
    X(count_mask)    \
    X(blobs)         \
    X(corners)       \
    X(points)        \
    X(dense_flow)    \
    X(channels)      \
    X(cascade)       \
    X(watch)

#define DECLARE_CHECK(name) check check_##name;
CHECKS(DECLARE_CHECK)

#endif
