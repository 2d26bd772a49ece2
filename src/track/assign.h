/* Optimal assignment, by shortest augmenting paths (Jonker and Volgenant, 1987). */
#ifndef TP_ASSIGN_H
#define TP_ASSIGN_H

#include "device/list.h"

typedef struct tp_column {
    double potential, distance;
    int row, before;
    bool reached;
} tp_column;

/* Starts zeroed, and keeps its memory. */
typedef struct tp_assignment {
    TP_LIST(float) costs; /* Row by row. Only a pair whose cost is negative is worth making. */
    TP_LIST(tp_column) columns;
    TP_LIST(double) row_potentials;
} tp_assignment;

/* Makes the pairs with the least sum of costs. Column i then has columns.items[i].row, or -1. */
tripod_status tp_assign(tripod_context *ctx, tp_assignment *work, int rows, int columns);
void tp_release_assignment(tp_assignment *work);

#endif
