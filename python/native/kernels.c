/* The calls that keep no state. */
#include "native.h"

/* Those that take (ctx, src, a number, dst). */
#define IMAGE_FUNCTION(name)                                                        \
    FUNCTION(name) {                                                                \
        handle on;                                                                  \
        tripod_image src, dst;                                                      \
        long long number;                                                           \
        PARSE("O&O&LO&", as_context, &on, as_image, &src, &number, as_image, &dst); \
        CALL(on.ctx, tripod_##name(on.ctx, &src, number, &dst));                    \
        Py_RETURN_NONE;                                                             \
    }
IMAGE_FUNCTION(gray)
IMAGE_FUNCTION(luv)
IMAGE_FUNCTION(resize)
IMAGE_FUNCTION(integral)

#define PLAIN_IMAGE_FUNCTION(name)                                        \
    FUNCTION(name) {                                                      \
        handle on;                                                        \
        tripod_image src, dst;                                            \
        PARSE("O&O&O&", as_context, &on, as_image, &src, as_image, &dst); \
        CALL(on.ctx, tripod_##name(on.ctx, &src, &dst));                  \
        Py_RETURN_NONE;                                                   \
    }
PLAIN_IMAGE_FUNCTION(pyr_down)
PLAIN_IMAGE_FUNCTION(transpose)

FUNCTION(from_yuv) {
    handle on;
    tripod_frame frame;
    tripod_image dst;
    int order;
    PARSE("O&iO&O&O&iO&", as_context, &on, &frame.color, as_image, &frame.planes[0], as_image, &frame.planes[1],
          as_optional_image, &frame.planes[2], &order, as_image, &dst);
    CALL(on.ctx, tripod_from_yuv(on.ctx, &frame, order, &dst));
    Py_RETURN_NONE;
}

FUNCTION(convert) {
    handle on;
    tripod_image src, dst;
    double scale, offset;
    PARSE("O&O&ddO&", as_context, &on, as_image, &src, &scale, &offset, as_image, &dst);
    CALL(on.ctx, tripod_convert(on.ctx, &src, scale, offset, &dst));
    Py_RETURN_NONE;
}

FUNCTION(multiply) {
    handle on;
    tripod_image a, b, dst;
    double scale;
    PARSE("O&O&O&dO&", as_context, &on, as_image, &a, as_image, &b, &scale, as_image, &dst);
    CALL(on.ctx, tripod_multiply(on.ctx, &a, &b, scale, &dst));
    Py_RETURN_NONE;
}

FUNCTION(fill) {
    handle on;
    tripod_image dst;
    double values[4] = {0};
    PARSE("O&O&d|ddd", as_context, &on, as_image, &dst, &values[0], &values[1], &values[2], &values[3]);
    CALL(on.ctx, tripod_fill(on.ctx, values, &dst));
    Py_RETURN_NONE;
}

FUNCTION(reduce) {
    handle on;
    tripod_tensor src, dst;
    int reduction;
    PARSE("O&O&iO&", as_context, &on, as_tensor, &src, &reduction, as_tensor, &dst);
    CALL(on.ctx, tripod_reduce_tensor(on.ctx, &src, reduction, &dst));
    Py_RETURN_NONE;
}

PyMethodDef kernel_functions[] = {ENTRY(gray),     ENTRY(luv),       ENTRY(resize),   ENTRY(integral),
                                  ENTRY(pyr_down), ENTRY(transpose), ENTRY(from_yuv), ENTRY(convert),
                                  ENTRY(multiply), ENTRY(fill),      ENTRY(reduce),   {0}};
