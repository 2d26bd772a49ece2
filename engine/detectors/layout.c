#include "detectors/layout.h"

#include "detectors/labels.h"

#include <libavutil/bprint.h>
#include <libavutil/common.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { USUAL_SIDE = 640, LEAST_SIDE = 32, MOST_SIDE = 4096, PADDING = 114 };

static outcome refuse(const session *model, const char *side, const tensor_list *found) {
    AVBPrint text;
    av_bprint_init(&text, 0, AV_BPRINT_SIZE_AUTOMATIC);
    for (const tensor *one = found->items; one < found->items + found->count; one++) {
        av_bprintf(&text, "%s'%.30s' %s", one > found->items ? ", " : "", one->name,
                   one->type == ONNX_FLOAT     ? ""
                   : one->type == ONNX_FLOAT16 ? "float16 "
                                               : "non-float ");
        for (int i = 0; i < one->axes; i++)
            av_bprintf(&text, one->shape[i] < 0 ? "%s?" : "%s%" PRId64, i ? "x" : "", one->shape[i]);
    }
    return fail(
        TRIPOD_UNREADABLE,
        "%s has a layout that tripod does not know: its %s are %s. It reads float32 exports of YOLOX, YOLOv5 to 11 "
        "with or without suppression, and the DETR family",
        model->file.text, side, text.str);
}

static bool has_metadata(const session *model, const char *key, const char *part) {
    char *value = read_metadata(model, key);
    const bool has = value && strcasestr(value, part);
    free(value);
    return has;
}

static bool is_mask(const tensor *input) { return input->type == ONNX_INT64 && input->axes == 3; }
static bool is_size(const tensor *input) {
    return input->type == ONNX_INT64 && input->axes == 2 && input->shape[1] == 2;
}

outcome recognise_inputs(const session *model, layout *out) {
    int pictures = 0, others = 0;
    *out = (layout){USUAL_SIDE, USUAL_SIDE, .takes_batches = true};
    for (size_t i = 0; i < model->inputs.count; i++) {
        const tensor *input = &model->inputs.items[i];
        const bool is_picture =
            input->type == ONNX_FLOAT && input->axes == 4 && (input->shape[1] == 3 || input->shape[1] < 1);
        out->picture = is_picture ? (int)i : out->picture;
        out->takes_batches &= input->shape[0] < 1;
        pictures += is_picture;
        others += (!is_picture && !is_mask(input) && !is_size(input)) || input->shape[0] > 1;
    }
    /* Ultralytics notes the size that a model was trained at, as "[480, 640]". */
    char *trained = read_metadata(model, "imgsz"), *rest = trained;
    const int64_t *shape = model->inputs.items[out->picture].shape;
    int64_t sides[2];
    for (int i = 0; i < 2; i++) {
        const int64_t noted = rest && *rest ? strtol(rest + 1, &rest, 10) : 0;
        sides[i] = shape[2 + i] > 0 ? shape[2 + i] : noted > 0 ? noted : USUAL_SIDE;
        others += sides[i] < LEAST_SIDE || sides[i] > MOST_SIDE;
    }
    free(trained);
    out->height = (int)sides[0];
    out->width = (int)sides[1];
    return pictures == 1 && !others ? DONE : refuse(model, "inputs", &model->inputs);
}

/* YOLO's grids have cells of 8, 16 and 32 pixels, and some of 4 or 64 too. */
static bool fills_grids(const layout *form, int64_t rows, int finest) {
    int64_t cells = 0;
    for (int side = finest; side <= 64; side *= 2) {
        cells += (int64_t)((form->width + side - 1) / side) * ((form->height + side - 1) / side);
        if (side >= 32 && cells == rows)
            return true;
    }
    return false;
}

static bool has_a_row_a_cell(const layout *form, int64_t rows) {
    return fills_grids(form, rows, 8) || fills_grids(form, rows, 4);
}

static float largest_in_column(const tensor *rows, int64_t column) {
    float largest = -INFINITY;
    for (int64_t i = 0; i < rows->shape[1]; i++)
        largest = fmaxf(largest, ((const float *)rows->values)[i * rows->shape[2] + column]);
    return largest;
}

/* Masks and key points follow the classes, so their names say how many those are. */
static bool recognise_yolo(const session *model, const tensor *main, int named, layout *out) {
    const int64_t rows = main->shape[1], columns = main->shape[2];
    const bool has_more = named && (has_metadata(model, "task", "segment") || has_metadata(model, "task", "pose"));
    const bool is_rt_detr = has_metadata(model, "head", "RTDETR") || has_metadata(model, "description", "rt-detr") ||
                            has_metadata(model, "description", "rtdetr");
    out->has_centres = true;
    if (has_a_row_a_cell(out, columns) && rows > 4) {
        out->rows = SCORE_COLUMNS;
        out->classes = has_more ? FFMIN(named, (int)rows - 4) : (int)rows - 4;
    } else if (columns > 5 && fills_grids(out, rows, 8)) {
        out->rows = largest_in_column(main, 0) > (float)out->width / 2 ? OBJECT_ROWS : GRID_ROWS;
        out->pixels = BGR_LEVELS;
        out->classes = (int)columns - 5;
    } else if (columns > 5 && rows % 3 == 0 && has_a_row_a_cell(out, rows / 3)) {
        out->rows = OBJECT_ROWS;
        out->classes = named ? FFMIN(named, (int)columns - 5) : (int)columns - 5;
    } else if (is_rt_detr && columns > 4 && (columns != 6 || (named == 2 && !has_metadata(model, "head", "")))) {
        out->rows = SCORE_ROWS;
        out->classes = (int)columns - 4;
    } else if (columns == 6 || (columns > 6 && has_more)) {
        out->rows = CHOSEN_ROWS;
        out->has_centres = is_rt_detr;
    } else {
        return false;
    }
    out->has_shares = is_rt_detr;
    return true;
}

static int find_output(const tensor_list *outputs, const char *name, int axes) {
    for (size_t i = 0; i < outputs->count; i++)
        if (strstr(outputs->items[i].name, name) && outputs->items[i].axes == axes)
            return (int)i;
    return -1;
}

/* In a blank picture, DETR is sure of its last class, no object. Its successors have none, so all logits are low. */
static bool recognise_detr(const session *model, const tensor_list *outputs, layout *out) {
    const bool is_roboflows = find_output(outputs, "dets", 3) >= 0;
    out->boxes = find_output(outputs, is_roboflows ? "dets" : "boxes", 3);
    out->labels = find_output(outputs, "labels", 2);
    out->main = out->labels >= 0 ? find_output(outputs, "scores", 2)
                                 : find_output(outputs, is_roboflows ? "labels" : "logits", 3);
    if (out->boxes < 0 || out->main < 0)
        return false;
    const tensor *main = &outputs->items[out->main], *boxes = &outputs->items[out->boxes];
    if (main->type != ONNX_FLOAT || boxes->type != ONNX_FLOAT || boxes->shape[2] != 4 ||
        boxes->shape[1] != main->shape[1])
        return false;
    if (out->labels >= 0) {
        out->rows = LABEL_ROWS;
        return outputs->items[out->labels].type == ONNX_INT64 && model->inputs.count == 2;
    }
    const int logits = (int)main->shape[2];
    out->rows = logits > 1 && largest_in_column(main, logits - 1) > 1 ? SOFTMAX_ROWS : SIGMOID_ROWS;
    out->classes = logits - (out->rows == SOFTMAX_ROWS);
    out->has_centres = out->has_shares = true;
    /* Only RT-DETR and D-FINE take plain shares. */
    if (out->rows == SOFTMAX_ROWS || is_roboflows || logits == COCO_IDS || model->inputs.count > 1)
        out->pixels = IMAGENET_RGB;
    return logits > 0;
}

outcome recognise_outputs(const session *model, const tensor_list *outputs, int named, layout *out) {
    const tensor *first = outputs->items;
    out->pixels = RGB_SHARES;
    if (has_metadata(model, "task", "obb") || has_metadata(model, "task", "classify"))
        return fail(TRIPOD_UNREADABLE,
                    "%s classifies pictures or finds rotated boxes; export a model whose task is 'detect'",
                    model->file.text);
    if (recognise_detr(model, outputs, out))
        return DONE;
    out->main = out->boxes = 0;
    if (first->type == ONNX_FLOAT && first->axes == 2 && first->shape[1] == 7) {
        out->rows = LISTED_ROWS;
        out->takes_batches = false;
        return DONE;
    }
    return first->type == ONNX_FLOAT && first->axes == 3 && first->shape[0] == 1 &&
                   recognise_yolo(model, first, named, out)
               ? DONE
               : refuse(model, "outputs", outputs);
}

void fill_input(const layout *form, const tripod_image *picture, float *planes) {
    static const float means[] = {0.485F, 0.456F, 0.406F}, deviations[] = {0.229F, 0.224F, 0.225F};
    for (int c = 0; c < 3; c++) {
        const bool is_standardised = form->pixels == IMAGENET_RGB;
        const float gain = form->pixels == BGR_LEVELS ? 1 : 1 / (255 * (is_standardised ? deviations[c] : 1));
        const float offset = is_standardised ? -means[c] / deviations[c] : 0;
        const uint8_t *first =
            (const uint8_t *)picture->memory + picture->offset + (form->pixels == BGR_LEVELS ? c : 2 - c);
        for (int y = 0; y < form->height; y++, planes += form->width) {
            const int64_t shown = y < picture->height ? picture->width : 0;
            for (int64_t x = 0; x < shown; x++)
                planes[x] = (float)first[y * picture->stride + 3 * x] * gain + offset;
            for (int64_t x = shown; x < form->width; x++)
                planes[x] = PADDING * gain + offset;
        }
    }
}

outcome run_on_pictures(const session *model, const layout *form, float *planes, int count, tensor_list *outputs) {
    tensor_list inputs = model->inputs;
    bool has_memory = true;
    for (tensor *input = inputs.items; input < inputs.items + inputs.count; input++) {
        input->shape[0] = count;
        if (input == &inputs.items[form->picture]) {
            *input = (tensor){input->name, ONNX_FLOAT, 4, {count, 3, form->height, form->width}, planes};
            continue;
        }
        if (is_mask(input)) {
            input->shape[1] = input->shape[1] > 0 ? input->shape[1] : form->height;
            input->shape[2] = input->shape[2] > 0 ? input->shape[2] : form->width;
        }
        int64_t *values = input->values = reallocarray(NULL, value_count(input), sizeof *values);
        has_memory &= values != NULL;
        for (size_t i = 0; values && i < value_count(input); i++)
            values[i] = is_mask(input) ? 1 : i % 2 ? form->height : form->width;
    }
    outcome result = has_memory ? run_session(model, &inputs, outputs) : out_of_memory();
    for (size_t i = 0; i < inputs.count; i++)
        if ((int)i != form->picture)
            free(inputs.items[i].values);
    return result;
}
