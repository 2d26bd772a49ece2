#include "track/clutter.h"

static const double halving_s = 5, full_count = 4;

static int cell_at(double share) { return (int)TP_CLAMP(share * CLUTTER_SIDE, 0, CLUTTER_SIDE - 1); }

static tp_clutter_cell faded(tp_clutter_cell cell, double time_s) {
    const double kept = cell.count > 0 ? 1 / (1 + (time_s - cell.time_s) / halving_s) : 0;
    return (tp_clutter_cell){kept * cell.count, kept * cell.area, time_s};
}

void tp_add_clutter(tp_clutter *clutter, tp_box box, double area, double time_s) {
    for (int y = cell_at(top_of(box)); y <= cell_at(bottom_of(box)); y++)
        for (int x = cell_at(left_of(box)); x <= cell_at(right_of(box)); x++) {
            const tp_clutter_cell cell = faded(clutter->cells[y][x], time_s);
            clutter->cells[y][x] = (tp_clutter_cell){cell.count + 1, cell.area + area, time_s};
        }
}

double tp_clutter_at(const tp_clutter *clutter, tp_box box, double area, double time_s) {
    const tp_clutter_cell cell = faded(clutter->cells[cell_at(box.y)][cell_at(box.x)], time_s);
    return fmin(fmin(cell.count, cell.area / fmax(area, 1)) / full_count, 1);
}
