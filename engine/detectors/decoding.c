#include "detectors/decoding.h"

#include <libavutil/common.h>
#include <math.h>
#include <stdlib.h>

static const float most_overlap = 0.45F;

typedef struct candidate {
    tripod_detection box;
    int32_t class_index;
    int64_t row;
} candidate;

/* One picture's part of an output. */
typedef struct matrix {
    const float *values;
    int64_t rows, columns, row_step, column_step;
} matrix;

static matrix view_output(const layout *form, const tensor *output, int picture) {
    const int64_t *shape = output->shape + (form->rows != LISTED_ROWS);
    const int64_t rows = shape[0], columns = output->axes == 3 || form->rows == LISTED_ROWS ? shape[1] : 1;
    const float *values = (const float *)output->values + picture * rows * columns;
    return form->rows == SCORE_COLUMNS ? (matrix){values, columns, rows, 1, columns}
                                       : (matrix){values, rows, columns, columns, 1};
}

static float at(const matrix *of, int64_t row, int64_t column) {
    return column < of->columns ? of->values[row * of->row_step + column * of->column_step] : 0;
}

static void take_label(class_choice wanted, double label, float score, candidate *out) {
    for (int i = 0; i < wanted.count; i++)
        if (wanted.indices[i] == label) {
            out->box.score = score;
            out->class_index = i;
        }
}

static void take_best(const matrix *main, int first, class_choice wanted, candidate *out) {
    out->box.score = -INFINITY;
    for (int i = 0; i < wanted.count; i++)
        if (at(main, out->row, first + wanted.indices[i]) > out->box.score) {
            out->box.score = at(main, out->row, first + wanted.indices[i]);
            out->class_index = i;
        }
}

static void score_row(const layout *form, const matrix *main, const int64_t *labels, class_choice wanted,
                      candidate *out) {
    const int64_t row = out->row;
    float sum = 0;
    switch (form->rows) {
    case GRID_ROWS:
    case OBJECT_ROWS:
        take_best(main, 5, wanted, out);
        out->box.score *= at(main, row, 4);
        break;
    case SCORE_COLUMNS:
    case SCORE_ROWS: take_best(main, 4, wanted, out); break;
    case CHOSEN_ROWS: take_label(wanted, at(main, row, 5), at(main, row, 4), out); break;
    case LISTED_ROWS: take_label(wanted, at(main, row, 5), at(main, row, 6), out); break;
    case LABEL_ROWS: take_label(wanted, (double)labels[row], at(main, row, 0), out); break;
    case SIGMOID_ROWS:
        take_best(main, 0, wanted, out);
        out->box.score = 1 / (1 + expf(-out->box.score));
        break;
    case SOFTMAX_ROWS:
        take_best(main, 0, wanted, out);
        for (int64_t i = 0; i < main->columns; i++)
            sum += expf(at(main, row, i) - out->box.score);
        out->box.score = 1 / sum;
    }
}

static void from_grid(const layout *form, int64_t row, float *box) {
    for (int64_t side = 8; side <= 64; side *= 2) {
        const int64_t across = (form->width + side - 1) / side, cells = across * ((form->height + side - 1) / side);
        if (row < cells) {
            const int64_t place[] = {row % across, row / across};
            for (int i = 0; i < 4; i++)
                box[i] = (i < 2 ? box[i] + (float)place[i] : expf(box[i])) * (float)side;
            return;
        }
        row -= cells;
    }
}

/* False if it is no box in the picture. */
static bool place_row(const layout *form, const matrix *boxes, candidate *out) {
    const float sides[] = {(float)form->width, (float)form->height};
    float box[4], low[2], high[2];
    for (int i = 0; i < 4; i++)
        box[i] = at(boxes, out->row, i + (form->rows == LISTED_ROWS)) * (form->has_shares ? sides[i % 2] : 1);
    if (form->rows == GRID_ROWS)
        from_grid(form, out->row, box);
    for (int i = 0; i < 2; i++) {
        low[i] = fmaxf(form->has_centres ? box[i] - box[2 + i] / 2 : box[i], 0);
        high[i] = fminf(form->has_centres ? box[i] + box[2 + i] / 2 : box[2 + i], sides[i]);
    }
    out->box = (tripod_detection){low[0], low[1], high[0] - low[0], high[1] - low[1], fminf(out->box.score, 1)};
    return isfinite(box[0] + box[1] + box[2] + box[3]) && out->box.width >= 1 && out->box.height >= 1;
}

static int best_first(const void *first, const void *second) {
    const candidate *a = first, *b = second;
    return a->box.score != b->box.score ? FFDIFFSIGN(b->box.score, a->box.score) : FFDIFFSIGN(a->row, b->row);
}

/* Of any class, since one object often gets a box for each of two similar ones. */
static bool overlaps_better(const found_boxes *kept, tripod_detection a) {
    for (const tripod_detection *b = kept->boxes; b < kept->boxes + kept->count; b++) {
        const float shared = fmaxf(fminf(a.left + a.width, b->left + b->width) - fmaxf(a.left, b->left), 0) *
                             fmaxf(fminf(a.top + a.height, b->top + b->height) - fmaxf(a.top, b->top), 0);
        if (shared > most_overlap * (a.width * a.height + b->width * b->height - shared))
            return true;
    }
    return false;
}

outcome decode_boxes(const layout *form, const tensor_list *outputs, int picture, class_choice wanted,
                     double least_score, found_boxes *out) {
    const tensor *first = &outputs->items[form->main];
    const matrix main = view_output(form, first, picture),
                 boxes = view_output(form, &outputs->items[form->boxes], picture);
    const tensor *labels = &outputs->items[form->rows == LABEL_ROWS ? form->labels : form->main];
    if ((form->rows != LISTED_ROWS && first->shape[0] <= picture) || boxes.rows != main.rows ||
        labels->shape[1] != first->shape[1])
        return fail(TRIPOD_FAILED, "the model's outputs have changed their shapes");
    candidate *all = calloc(main.rows + 1, sizeof *all), *end = all;
    if (!all)
        return out_of_memory();
    for (int64_t row = 0; row < main.rows; row++) {
        *end = (candidate){.box.score = -1, .row = row};
        score_row(form, &main, form->rows == LABEL_ROWS ? (const int64_t *)labels->values + picture * main.rows : NULL,
                  wanted, end);
        end += end->box.score > 0 && end->box.score >= least_score && place_row(form, &boxes, end);
    }
    qsort(all, end - all, sizeof *all, best_first);
    out->count = 0;
    for (const candidate *one = all; one < end && out->count < MOST_FOUND; one++)
        if (!overlaps_better(out, one->box)) {
            out->classes[out->count] = one->class_index < wanted.wanted ? one->class_index : TRIPOD_NO_CLASS;
            out->boxes[out->count++] = one->box;
        }
    free(all);
    return DONE;
}
