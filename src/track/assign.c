#include "track/assign.h"

#include <stdlib.h>

/* Spare columns, which cost nothing, make sure that every row finds one. The last is where a path starts. */
static void add_row(tp_assignment *work, int new_row, int real_columns, int count) {
    tp_column *columns = work->columns.items;
    for (int i = 0; i <= count; i++) {
        columns[i].distance = INFINITY;
        columns[i].reached = false;
    }
    int at = count;
    for (columns[at].row = new_row; columns[at].row >= 0;) {
        const int row = columns[at].row, from = at;
        const float *costs = work->costs.items + (size_t)row * real_columns;
        columns[from].reached = true;
        double step = INFINITY;
        for (int i = 0; i < count; i++) {
            if (columns[i].reached)
                continue;
            const double cost = i < real_columns && costs[i] < 0 ? costs[i] : 0;
            const double distance = cost - work->row_potentials.items[row] - columns[i].potential;
            if (distance < columns[i].distance) {
                columns[i].distance = distance;
                columns[i].before = from;
            }
            /* Among equals, a free column ends the path. */
            if (columns[i].distance < step || (columns[i].distance == step && columns[i].row < 0)) {
                step = columns[i].distance;
                at = i;
            }
        }
        for (tp_column *column = columns; column <= columns + count; column++)
            if (column->reached) {
                work->row_potentials.items[column->row] += step;
                column->potential -= step;
            } else {
                column->distance -= step;
            }
    }
    for (; at != count; at = columns[at].before)
        columns[at].row = columns[columns[at].before].row;
}

tripod_status tp_assign(tripod_context *ctx, tp_assignment *work, int rows, int columns) {
    const int count = TP_MAX(rows, columns);
    TP_TRY(TP_MAKE_ROOM(ctx, work->columns, count + 1));
    TP_TRY(TP_MAKE_ROOM(ctx, work->row_potentials, rows));
    for (int i = 0; i <= count; i++)
        work->columns.items[i] = (tp_column){.row = -1};
    for (int row = 0; row < rows; row++) {
        work->row_potentials.items[row] = 0;
        add_row(work, row, columns, count);
    }
    for (int i = 0; i < columns; i++) {
        int *row = &work->columns.items[i].row;
        *row = *row >= 0 && work->costs.items[(size_t)*row * columns + i] < 0 ? *row : -1;
    }
    return TRIPOD_OK;
}

void tp_release_assignment(tp_assignment *work) {
    free(work->costs.items);
    free(work->columns.items);
    free(work->row_potentials.items);
}
