/* The model file, which is little-endian, and what every model must satisfy. */
#include "detect/model.h"

#include "core/hash.h"

#include <stdlib.h>
#include <string.h>

enum { FORMAT = 1 };

typedef struct header {
    char mark[16];
    u32 format, channels, classifiers;
    float zero;
} header;
_Static_assert(sizeof(header) == 32 && sizeof(tp_window) == 20 && sizeof(tp_tree) == 68, "stored files have these");

static const char mark[16] = "tripod cascade\n";

#define BAD_MODEL(...) TP_FAIL(why, TRIPOD_BAD_FILE, __VA_ARGS__)

void tp_free_model(tp_model *model) {
    for (size_t i = 0; i < MOST_CLASSIFIERS; i++)
        free(model->classifiers[i].trees);
    *model = (tp_model){0};
}

static bool is_score(float value) { return fabsf(value) <= 1e6F; }

static tripod_status check_tree(const tp_window *window, const tp_tree *tree, u32 octave, u32 number,
                                tripod_message *why) {
    for (const tp_test *test = tree->tests; test < tree->tests + 3; test++) {
        if (test->channel >= TRIPOD_CHANNEL_COUNT)
            return BAD_MODEL("tree %u of octave %u reads channel %d, but there are %d", number, octave, test->channel,
                             TRIPOD_CHANNEL_COUNT);
        if (!test->width || !test->height || (u32)test->left + test->width > window->width ||
            (u32)test->top + test->height > window->height)
            return BAD_MODEL("tree %u of octave %u has a feature of %dx%d at %d,%d, outside the window of %ux%u cells",
                             number, octave, test->width, test->height, test->left, test->top, window->width,
                             window->height);
        if (!isfinite(test->threshold))
            return BAD_MODEL("tree %u of octave %u has a threshold of %g", number, octave, test->threshold);
    }
    for (int i = 0; i < 4; i++)
        if (!is_score(tree->leaves[i]))
            return BAD_MODEL("tree %u of octave %u has a leaf of %g", number, octave, tree->leaves[i]);
    return isnan(tree->reject) ? BAD_MODEL("tree %u of octave %u has no rejection threshold", number, octave)
                               : TRIPOD_OK;
}

static tripod_status check_window(const tp_window *window, u32 octave, tripod_message *why) {
    if (window->width - 1 >= MOST_WINDOW_CELLS || window->height - 1 >= MOST_WINDOW_CELLS)
        return BAD_MODEL("octave %u has a window of %ux%u cells, but a side must be 1 to %d", octave, window->width,
                         window->height, MOST_WINDOW_CELLS);
    if (!(window->object_width >= 1 && window->object_width <= (float)window->width && window->object_height >= 1 &&
          window->object_height <= (float)window->height))
        return BAD_MODEL("octave %u has an object of %gx%g cells, in a window of %ux%u", octave, window->object_width,
                         window->object_height, window->width, window->height);
    if (window->trees - 1 >= MOST_TREES)
        return BAD_MODEL("octave %u has %u trees, but must have 1 to %d", octave, window->trees, MOST_TREES);
    return TRIPOD_OK;
}

static tripod_status check_count(u32 count, tripod_message *why) {
    return count - 1 < MOST_CLASSIFIERS
               ? TRIPOD_OK
               : BAD_MODEL("the model has %u octaves, but must have 1 to %d", count, MOST_CLASSIFIERS);
}

static tripod_status check_model(const tp_model *model, tripod_message *why) {
    if (model->channels > TRIPOD_CHANNELS_OPENCV)
        return BAD_MODEL("the model has channels of the unknown kind %u", model->channels);
    if (!is_score(model->zero))
        return BAD_MODEL("the model's scores start from %g", model->zero);
    TP_TRY(check_count(model->count, why));
    for (u32 i = 0; i < model->count; i++) {
        const tp_classifier *classifier = &model->classifiers[i];
        TP_TRY(check_window(&classifier->window, i + 1, why));
        if (i && classifier->window.object_height != 2 * classifier[-1].window.object_height)
            return BAD_MODEL("octave %u is not twice as tall as the one before it", i + 1);
        for (u32 k = 0; k < classifier->window.trees; k++)
            TP_TRY(check_tree(&classifier->window, &classifier->trees[k], i + 1, k + 1, why));
    }
    return TRIPOD_OK;
}

typedef struct reader {
    const u8 *bytes;
    size_t size, at;
} reader;

static tripod_status take(reader *file, void *to, size_t size, tripod_message *why) {
    if (size > file->size - file->at)
        return BAD_MODEL("the model is cut short, at %zu bytes", file->size);
    memcpy(to, file->bytes + file->at, size);
    file->at += size;
    return TRIPOD_OK;
}

static tripod_status read_own_model(reader *file, tp_model *model, tripod_message *why) {
    header start;
    TP_TRY(take(file, &start, sizeof start, why));
    if (start.format != FORMAT)
        return BAD_MODEL("the model has format %u, and tripod %s reads format %d", start.format, TRIPOD_VERSION,
                         FORMAT);
    TP_TRY(check_count(start.classifiers, why));
    *model = (tp_model){.channels = start.channels, .count = start.classifiers, .zero = start.zero};
    for (u32 i = 0; i < model->count; i++) {
        tp_classifier *classifier = &model->classifiers[i];
        TP_TRY(take(file, &classifier->window, sizeof(tp_window), why));
        TP_TRY(check_window(&classifier->window, i + 1, why));
        classifier->trees = malloc(classifier->window.trees * sizeof(tp_tree));
        if (!classifier->trees)
            return TP_FAIL(why, TRIPOD_OUT_OF_MEMORY, "no memory for the model");
        TP_TRY(take(file, classifier->trees, classifier->window.trees * sizeof(tp_tree), why));
    }
    /* Before the checksum, since this names the fault more exactly. */
    TP_TRY(check_model(model, why));
    const u64 hash = tp_hash_bytes(TP_EMPTY_HASH, file->bytes, file->at);
    u64 stored;
    TP_TRY(take(file, &stored, sizeof stored, why));
    if (file->at != file->size)
        return BAD_MODEL("the model is damaged: %zu bytes follow its end", file->size - file->at);
    return stored == hash ? TRIPOD_OK : BAD_MODEL("the model is damaged: its checksum is wrong");
}

tripod_status tp_read_model(const void *bytes, size_t size, tp_model *model, tripod_message *why) {
    *model = (tp_model){0};
    if (!size)
        return BAD_MODEL("the model is empty");
    if (size > MOST_MODEL_BYTES)
        return BAD_MODEL("the model has %zu bytes, more than the limit of %d", size, MOST_MODEL_BYTES);
    if (memcmp(bytes, mark, TP_MIN(size, sizeof mark)) == 0)
        return read_own_model(&(reader){bytes, size, 0}, model, why);
    TP_TRY(tp_read_opencv_model(bytes, size, model, why));
    return check_model(model, why);
}

size_t tp_model_file_size(const tp_model *model) {
    size_t size = sizeof(header) + sizeof(u64);
    for (u32 i = 0; i < model->count; i++)
        size += sizeof(tp_window) + model->classifiers[i].window.trees * sizeof(tp_tree);
    return size;
}

void tp_write_model(const tp_model *model, u8 *file) {
    header start = {.format = FORMAT, .channels = model->channels, .classifiers = model->count, .zero = model->zero};
    memcpy(start.mark, mark, sizeof mark);
    u8 *at = mempcpy(file, &start, sizeof start);
    for (const tp_classifier *each = model->classifiers; each < model->classifiers + model->count; each++) {
        at = mempcpy(at, &each->window, sizeof each->window);
        at = mempcpy(at, each->trees, each->window.trees * sizeof(tp_tree));
    }
    const u64 hash = tp_hash_bytes(TP_EMPTY_HASH, file, at - file);
    memcpy(at, &hash, sizeof hash);
}
