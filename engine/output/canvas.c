#include "output/canvas.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

pen numbered_pen(const tripod_frame *on, int64_t number) {
    static const uint8_t colours[][3] = {{80, 220, 60},  {40, 170, 255}, {255, 190, 70},  {200, 120, 255},
                                         {60, 235, 245}, {230, 235, 90}, {110, 110, 255}, {255, 150, 170}};
    pen made = {on, .thickness = 1 + (int)(on->planes->height / 500)};
    memcpy(made.bgr, colours[number % COUNT(colours)], 3);
    return made;
}

static int within(double place, int64_t size) { return (int)lround(fmin(fmax(place, 0), (double)size)); }

static uint8_t *row_of(const tripod_image *plane, int y) {
    return (uint8_t *)plane->memory + plane->offset + y * plane->stride;
}

static void fill(pen with, double left, double top, double width, double height) {
    const tripod_image *planes = with.on->planes;
    const int first = within(left, planes->width), end = within(left + width, planes->width);
    const int blue = with.bgr[0], green = with.bgr[1], red = with.bgr[2];
    /* BT.601, in the limited range. */
    const int luma = (66 * red + 129 * green + 25 * blue + 4224) >> 8,
              chroma[] = {(112 * blue - 38 * red - 74 * green + 32896) >> 8,
                          (112 * red - 94 * green - 18 * blue + 32896) >> 8};
    for (int y = within(top, planes->height); first < end && y < within(top + height, planes->height); y++) {
        for (ptrdiff_t x = first; with.on->color == TRIPOD_BGR && x < end; x++)
            memcpy(row_of(planes, y) + 3 * x, with.bgr, 3);
        if (with.on->color == TRIPOD_BGR)
            continue;
        memset(row_of(planes, y) + first, luma, end - first);
        for (int i = 0; i < 2; i++)
            memset(row_of(&planes[i + 1], y / 2) + first / 2, chroma[i], (end + 1) / 2 - first / 2);
    }
}

void draw_line(pen with, double x0, double y0, double x1, double y1) {
    const int steps = (int)fmin(hypot(x1 - x0, y1 - y0), 4 * TRIPOD_MAX_SIDE) + 1;
    for (int i = 0; i <= steps; i++)
        fill(with, floor(x0 + (x1 - x0) * i / steps - (with.thickness - 1) / 2.0),
             floor(y0 + (y1 - y0) * i / steps - (with.thickness - 1) / 2.0), with.thickness, with.thickness);
}

void draw_box(pen with, double left, double top, double width, double height) {
    fill(with, left, top, width, with.thickness);
    fill(with, left, top + height - with.thickness, width, with.thickness);
    fill(with, left, top, with.thickness, height);
    fill(with, left + width - with.thickness, top, with.thickness, height);
}

/* Five rows of three dots, as an octal digit each. */
static int glyph_of(char letter) {
    static const char letters[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ .-:_/";
    static const int glyphs[] = {075557, 026227, 071747, 071717, 055711, 074717, 074757, 071122, 075757, 075717, 025755,
                                 065656, 034443, 065556, 074647, 074644, 034553, 055755, 072227, 011152, 055655, 044447,
                                 057755, 065555, 025552, 065644, 025563, 065655, 034216, 072222, 055557, 055552, 055775,
                                 055255, 055222, 071247, 0,      02,     0700,   02020,  07,     011244};
    const char *found = strchr(letters, toupper((unsigned char)letter));
    return found ? glyphs[found - letters] : 061202;
}

int draw_label(pen with, double x, double y, const char *format, ...) {
    char text[128];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    const int dot = with.thickness + (with.on->planes->height > 200 && with.on->planes->height < 500), height = 7 * dot;
    const int width = (4 * (int)strlen(text) + 1) * dot;
    const int left = within(fmin(x, (double)with.on->planes->width - width), with.on->planes->width),
              top = within(y - height, with.on->planes->height);
    fill(with, left, top, width, height);
    memset(with.bgr, 0, 3);
    for (int i = 0; text[i]; i++)
        for (int bit = 0; bit < 15; bit++) {
            const int row = bit / 3;
            if (glyph_of(text[i]) >> (14 - bit) & 1)
                fill(with, left + (1 + 4 * i + bit % 3) * dot, top + (1 + row) * dot, dot, dot);
        }
    return height;
}
