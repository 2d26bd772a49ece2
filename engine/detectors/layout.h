/* The ways in which detectors take a picture and give their boxes. */
#ifndef DETECTORS_LAYOUT_H
#define DETECTORS_LAYOUT_H

#include "detectors/session.h"

/* What a row of the main output holds. A centre is followed by the width and the height. */
typedef enum row_form {
    GRID_ROWS,   /* YOLOX: a centre and logarithms of sizes in cells of a grid, objectness, and the classes' scores. */
    OBJECT_ROWS, /* YOLOv5: the same in pixels. */
    SCORE_COLUMNS, /* YOLOv8: a centre and the classes' scores, with a column for each box. */
    SCORE_ROWS,    /* Ultralytics' first RT-DETR: the same in rows. */
    CHOSEN_ROWS,   /* After suppression: a box, its score and its class. */
    LISTED_ROWS,   /* YOLOv7 after suppression: the picture's number, two corners, the class and the score. */
    SOFTMAX_ROWS,  /* DETR: logits, of which the last is for no object. The boxes are another output. */
    SIGMOID_ROWS,  /* Its successors: a logit for each class. */
    LABEL_ROWS,    /* RT-DETR's and D-FINE's own: a score. The classes and the boxes are other outputs. */
} row_form;

typedef enum pixel_form { BGR_LEVELS, RGB_SHARES, IMAGENET_RGB } pixel_form;

typedef struct layout {
    int width, height;
    int picture; /* Which input that is. */
    pixel_form pixels;
    row_form rows;
    int main, boxes, labels; /* Which outputs they are. */
    bool has_centres;        /* Rather than two corners. */
    bool has_shares;         /* Of the picture's sides, rather than pixels. */
    int classes;             /* 0 if the shapes do not tell. */
    bool takes_batches;
} layout;

/* From the inputs that the model declares. */
outcome recognise_inputs(const session *model, layout *out);
/* From its outputs for a blank picture. `named` is how many classes have names, or 0. */
outcome recognise_outputs(const session *model, const tensor_list *outputs, int named, layout *out);

/* Writes three planes of floats. The picture is BGR, and lies in the top left corner. */
void fill_input(const layout *form, const tripod_image *picture, float *planes);
/* Runs the model on `count` such inputs, which lie one after the other. */
outcome run_on_pictures(const session *model, const layout *form, float *planes, int count, tensor_list *outputs);

#endif
