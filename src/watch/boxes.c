#include "watch/boxes.h"

#include "watch/polygon.h"

#include <stdlib.h>

tripod_status tp_check_boxes(tripod_context *ctx, tripod_found found) {
    if (found.count && !found.boxes)
        return TP_REFUSE(ctx, "boxes is NULL");
    for (size_t i = 0; i < found.count; i++) {
        const tripod_detection box = found.boxes[i];
        TP_TRY(tp_check_coordinates(ctx, (const double[]){box.left, box.top}, 2));
        TP_TRY(TP_CHECK_RANGE(ctx, "a box's width", box.width, 1e-3, 1e9));
        TP_TRY(TP_CHECK_RANGE(ctx, "a box's height", box.height, 1e-3, 1e9));
        TP_TRY(TP_CHECK_RANGE(ctx, "a box's score", box.score, -1e30, 1e30));
        TP_TRY(TP_CHECK_RANGE(ctx, "a box's class", tp_class_at(found, i), TRIPOD_NO_CLASS, INT32_MAX));
    }
    return TRIPOD_OK;
}

tripod_status tp_add_box(tripod_context *ctx, tp_boxes *list, tripod_detection box, int class_index) {
    TP_TRY(TP_MAKE_ROOM(ctx, list->classes, list->classes.count + 1));
    TP_APPEND(ctx, list->boxes, box);
    list->classes.items[list->classes.count++] = class_index;
    return TRIPOD_OK;
}

void tp_release_boxes(tp_boxes *list) {
    free(list->boxes.items);
    free(list->classes.items);
}
