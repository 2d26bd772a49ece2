/* Comparisons for qsort. */
#ifndef TP_ORDER_H
#define TP_ORDER_H

#include "core/portable.h"

#include <stddef.h>

static inline int tp_compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

/* The sign of the first difference that is not 0, so that each key breaks the ties of those before it. */
INLINE int tp_order_by(const double *differences, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (differences[i] != 0)
            return differences[i] < 0 ? -1 : 1;
    return 0;
}

#endif
