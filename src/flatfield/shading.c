#include "flatfield/shading.h"

#include "core/order.h"

#include <stdlib.h>
#include <string.h>

enum { TERMS = SHADING_TERMS, UNKNOWNS = TERMS * TERMS, ROUNDS = 16, STEP_SAMPLES = 4096 };

void tp_legendre(s64 at, s64 size, double *terms) {
    const double x = (double)(2 * at + 1) / (double)size - 1;
    terms[0] = 1;
    terms[1] = x;
    for (int n = 2; n < TERMS; n++)
        terms[n] = ((2 * n - 1) * x * terms[n - 1] - (n - 1) * terms[n - 2]) / n;
}

void tp_shading_row(const shading *fit, const double *down, double *across) {
    for (int i = 0; i < TERMS; i++) {
        across[i] = 0;
        for (int j = 0; j < TERMS; j++)
            across[i] += down[j] * fit->weights[j][i];
    }
}

/* The polynomials at a pixel, or their steps to the next. */
static void terms_at(int at, int size, bool as_step, double *terms) {
    double next[TERMS];
    tp_legendre(at, size, terms);
    tp_legendre(at + 1, size, next);
    for (int i = 0; as_step && i < TERMS; i++)
        terms[i] = next[i] - terms[i];
}

/* The last column is the right-hand side. */
typedef struct equations {
    double rows[UNKNOWNS][UNKNOWNS + 1];
} equations;

/* Adds the steps from row y to the right, or downwards. */
static void add_steps(const shading_input *in, const shading *fit, int y, bool downwards, float variance,
                      equations *normal) {
    const int count = in->width - !downwards, next = downwards ? in->width : 1;
    double down[TERMS], row[TERMS], across[SHADING_SIDE][TERMS];
    float expected[SHADING_SIDE], weights[SHADING_SIDE] = {0}, pulls[SHADING_SIDE] = {0};
    terms_at(y, in->height, downwards, down);
    tp_shading_row(fit, down, row);
    for (int x = 0; x < count; x++) {
        terms_at(x, in->width, !downwards, across[x]);
        expected[x] = (float)tp_shading_dot(row, across[x]);
    }
    for (s64 picture = 0; picture < in->count; picture++) {
        const float *logs = in->logs + (picture * in->height + y) * in->width, *noise = in->noise + (logs - in->logs);
        for (int x = 0; x < count; x++) {
            const float residual = logs[x + next] - logs[x] - expected[x];
            const float weight = 1 / (variance + noise[x] + noise[x + next] + residual * residual),
                        pull = weight * residual;
            weights[x] += residual == residual ? weight : 0;
            pulls[x] += residual == residual ? pull : 0;
        }
    }
    double moments[TERMS][TERMS + 1] = {0};
    for (int x = 0; x < count; x++)
        for (int i = 0; i < TERMS; i++) {
            for (int k = 0; k < TERMS; k++)
                moments[i][k] += weights[x] * across[x][i] * across[x][k];
            moments[i][TERMS] += pulls[x] * across[x][i];
        }
    for (int a = 0; a < UNKNOWNS; a++) {
        for (int b = 0; b < UNKNOWNS; b++)
            normal->rows[a][b] += down[a / TERMS] * down[b / TERMS] * moments[a % TERMS][b % TERMS];
        normal->rows[a][UNKNOWNS] += down[a / TERMS] * moments[a % TERMS][TERMS];
    }
}

/* Adds the solution to the fit. Terms of too high a degree, and those that the pictures do not settle, stay. */
static void solve(const shading_input *in, equations *normal, shading *fit) {
    double largest = 0;
    bool is_free[UNKNOWNS];
    for (int a = 0; a < UNKNOWNS; a++)
        largest = fmax(largest, normal->rows[a][a]);
    for (int a = 0; a < UNKNOWNS; a++) {
        is_free[a] = a / TERMS + a % TERMS < TERMS && 2 * (a / TERMS) < in->height && 2 * (a % TERMS) < in->width &&
                     normal->rows[a][a] > 1e-9 * largest;
        for (int b = 0; is_free[a] && b < UNKNOWNS; b++) {
            const double factor = b == a ? 0 : normal->rows[b][a] / normal->rows[a][a];
            for (int k = a; k <= UNKNOWNS; k++)
                normal->rows[b][k] -= factor * normal->rows[a][k];
        }
    }
    for (int a = 0; a < UNKNOWNS; a++)
        fit->weights[a / TERMS][a % TERMS] += is_free[a] ? normal->rows[a][UNKNOWNS] / normal->rows[a][a] : 0;
}

static float median_step(const shading_input *in) {
    const s64 values = (s64)in->count * in->height * in->width;
    float steps[STEP_SAMPLES] = {0};
    int count = 0;
    for (s64 i = 0; i < STEP_SAMPLES; i++) {
        /* A large prime visits every part of every picture. */
        const float *at = in->logs + i * 2654435761 % (values - 1);
        steps[count] = fabsf(at[1] - at[0]);
        count += !isnan(steps[count]);
    }
    qsort(steps, count, sizeof *steps, tp_compare_floats);
    return count ? steps[count / 2] : 0;
}

shading tp_fit_shading(const shading_input *in) {
    shading fit = {0};
    const float usual_step = fmaxf(median_step(in), 1e-4F);
    for (int round = 0; round < ROUNDS; round++) {
        const float width = usual_step * fmaxf(ldexpf(2, -round), 0.06F);
        equations normal = {0};
        for (int y = 0; y < in->height; y++) {
            add_steps(in, &fit, y, false, width * width, &normal);
            if (y + 1 < in->height)
                add_steps(in, &fit, y, true, width * width, &normal);
        }
        solve(in, &normal, &fit);
    }
    return fit;
}
