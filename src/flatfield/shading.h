/* Fits a smooth shading to small pictures of varied scenes.
 *
 * The mean of such pictures is no good: skies are bright and at the top. But most neighbouring pixels are nearly
 * equal in any scene, so the steps of the logarithm peak sharply at the shading's own. The fit seeks that peak, by
 * least squares that is reweighted with an ever narrower Cauchy kernel. */
#ifndef TP_SHADING_H
#define TP_SHADING_H

#include "core/portable.h"

enum { SHADING_SIDE = 160, SHADING_TERMS = 9 };

/* One channel of the pictures. */
typedef struct shading_input {
    const float *logs;  /* count x height x width logarithms; NaN where a value is of no use. */
    const float *noise; /* For each, the square of what one level changes it by. */
    int width, height, count;
} shading_input;

/* The shading's logarithm, in Legendre polynomials down and across the picture, of a total degree up to 8. */
typedef struct shading {
    double weights[SHADING_TERMS][SHADING_TERMS];
} shading;

shading tp_fit_shading(const shading_input *input);

/* The polynomials at the centre of pixel `at` of `size`. */
void tp_legendre(s64 at, s64 size, double *terms);

/* The weights of the polynomials across, in a row where those down are `down`. */
void tp_shading_row(const shading *fit, const double *down, double *across);

INLINE double tp_shading_dot(const double *a, const double *b) {
    double sum = 0;
    for (int i = 0; i < SHADING_TERMS; i++)
        sum += a[i] * b[i];
    return sum;
}

#endif
