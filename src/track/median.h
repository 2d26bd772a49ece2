#ifndef TP_MEDIAN_H
#define TP_MEDIAN_H

#include "core/portable.h"

/* Of a few values, which it sorts. */
INLINE double median_of(float *values, int count) {
    for (int i = 1; i < count; i++)
        for (int k = i; k && values[k] < values[k - 1]; k--) {
            const float larger = values[k - 1];
            values[k - 1] = values[k];
            values[k] = larger;
        }
    return ((double)values[(count - 1) / 2] + values[count / 2]) / 2;
}

#endif
