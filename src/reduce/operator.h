/* Reductions with the caller's operator. A pass joins each OPERATOR_GROUP values in a row, from left to right, and
 * passes follow each other until one value is left. */
#ifndef TP_OPERATOR_H
#define TP_OPERATOR_H

#include "reduce/axes.h"

enum { OPERATOR_GROUP = 32 };

typedef struct operator_job {
    tp_plane src, dst;
    s64 groups;       /* For each output. If several, `dst` gets each group's outputs in turn. */
    u64 cpu_operator; /* Its address. */
    reduce_axes axes;
} operator_job;

INLINE s64 operator_target(const operator_job *job, s64 item, int bytes) {
    return job->groups > 1 ? item * bytes : axes_target(&job->axes, item);
}

#endif
