/* Draws on pictures of BGR, or of planar YUV 4:2:0, in host memory. What lies outside the picture is left out. */
#ifndef OUTPUT_CANVAS_H
#define OUTPUT_CANVAS_H

#include "base/outcome.h"

typedef struct pen {
    const tripod_frame *on;
    uint8_t bgr[3];
    int thickness;
} pen;

/* As thick as suits the picture's size, in one of a few colours that are easy to tell apart. */
pen numbered_pen(const tripod_frame *on, int64_t number);

void draw_line(pen with, double x0, double y0, double x1, double y1);
void draw_box(pen with, double left, double top, double width, double height);
/* Capitals on a patch of the pen's colour, which stands on (x, y) and is moved into the picture. Returns its height. */
int draw_label(pen with, double x, double y, const char *format, ...) __attribute__((format(printf, 4, 5)));

#endif
