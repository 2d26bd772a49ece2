/* Boxes with their classes, as the parallel arrays of the public interface. */
#ifndef TP_BOXES_H
#define TP_BOXES_H

#include "device/list.h"

#include <tripod/watch.h>

/* Starts zeroed. */
typedef struct tp_boxes {
    TP_LIST(tripod_detection) boxes;
    TP_LIST(int32_t) classes;
} tp_boxes;

/* Refuses boxes from a caller that are not finite, or have no area. */
tripod_status tp_check_boxes(tripod_context *ctx, tripod_found found);
tripod_status tp_add_box(tripod_context *ctx, tp_boxes *list, tripod_detection box, int class_index);
INLINE void tp_clear_boxes(tp_boxes *list) { list->boxes.count = list->classes.count = 0; }
INLINE int tp_class_at(tripod_found found, size_t i) { return found.classes ? found.classes[i] : TRIPOD_NO_CLASS; }
void tp_release_boxes(tp_boxes *list);

#endif
