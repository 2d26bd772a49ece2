/* The definition: a flood fill from each foreground pixel that no earlier one reached. */
#include "blobs/label.h"

#include <string.h>

static label_box flood(const tripod_image *mask, int start, u8 *reached, int *stack) {
    const int width = (int)mask->width, height = (int)mask->height;
    label_box box = {width, height, 0, 0, 0};
    int depth = 0;
    stack[depth++] = start;
    reached[start] = 1;
    while (depth) {
        const int at = stack[--depth], x = at % width, y = at / width;
        label_grow(&box, (label_box){x, y, x, y, 1});
        for (int near_y = TP_MAX(y - 1, 0); near_y <= TP_MIN(y + 1, height - 1); near_y++)
            for (int near_x = TP_MAX(x - 1, 0); near_x <= TP_MIN(x + 1, width - 1); near_x++) {
                const int near = near_y * width + near_x;
                if (tp_host_row(mask, near_y)[near_x] && !reached[near]) {
                    reached[near] = 1;
                    stack[depth++] = near;
                }
            }
    }
    return box;
}

tripod_status tp_label_ref(label_list *list, const tripod_image *mask) {
    const int width = (int)mask->width, pixels = width * (int)mask->height;
    TP_TRY(tp_reserve(list->ctx, &list->ctx->scratch, TP_ON_DEVICE, pixels * (sizeof(int) + 1)));
    int *stack = list->ctx->scratch.memory;
    u8 *reached = memset(stack + pixels, 0, pixels);
    for (int y = 0; y < mask->height; y++)
        for (int x = 0; x < width; x++)
            if (tp_host_row(mask, y)[x] && !reached[y * width + x])
                TP_TRY(tp_label_add(list, flood(mask, y * width + x, reached, stack)));
    return TRIPOD_OK;
}
