#include "detectors/network.h"

#include "detectors/default_model.h"
#include "media/upload.h"
#include "settings/common.h"

#include <libavutil/common.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_IN_BATCH = 16 };

typedef struct request {
    network *net;
    outcome result;
    bool is_done;
    struct request *next;
} request;

typedef struct shared_model {
    session loaded;
    path labels_file;
    layout form;
    labels names;
    struct shared_model *next;

    pthread_mutex_t lock; /* For the rest. */
    pthread_cond_t finished;
    request *waiting;
    bool is_running;
} shared_model;

static size_t input_size(const layout *form) { return 3 * (size_t)form->width * form->height; }

/* Shapes alone do not tell all layouts apart, so the model is shown a blank picture. */
static outcome recognise(shared_model *model, int named) {
    TRY(recognise_inputs(&model->loaded, &model->form));
    float *blank = calloc(input_size(&model->form), sizeof *blank);
    tensor_list outputs = {0};
    outcome result = blank ? run_on_pictures(&model->loaded, &model->form, blank, 1, &outputs) : out_of_memory();
    if (result == DONE)
        result = recognise_outputs(&model->loaded, &outputs, named, &model->form);
    release_outputs(&model->loaded, &outputs);
    free(blank);
    return result;
}

static outcome name_classes(shared_model *model) {
    const int classes = model->form.classes;
    const char *file = model->loaded.file.text, *labels_file = model->labels_file.text;
    if (!model->names.count && *labels_file) {
        TRY(read_labels(labels_file, &model->names));
        if (classes && classes != model->names.count)
            return fail(TRIPOD_WRONG_USAGE, "%s has %d names, but %s has %d classes", labels_file, model->names.count,
                        file, classes);
    }
    if (model->names.count)
        return DONE;
    if (classes && classes != COCO_CLASSES && classes != COCO_IDS)
        return fail(TRIPOD_WRONG_USAGE,
                    "%s has %d classes and does not name them; give --labels FILE, with a name on each line", file,
                    classes);
    return list_coco_labels(classes == COCO_IDS, &model->names);
}

static outcome load_model(shared_model *model, const char *file, const char *device, int threads) {
    const bool may_use_gpu = !device || strcmp(device, "auto") == 0 || strncmp(device, "cuda", 4) == 0;
    const char *number = device ? strchr(device, ':') : NULL;
    TRY(open_session(file, threads,
                     !may_use_gpu ? -1
                     : number     ? (int)strtol(number + 1, NULL, 10)
                                  : 0,
                     &model->loaded));
    char *names = read_metadata(&model->loaded, "names");
    outcome parsed = names ? parse_labels(names, &model->names) : DONE;
    free(names);
    TRY(parsed);
    TRY(recognise(model, model->names.count));
    return name_classes(model);
}

static void free_model(shared_model *model) {
    close_session(&model->loaded);
    free_labels(&model->names);
    free(model);
}

static outcome find_model(model_store *store, const object_settings *settings, const char *device, int threads,
                          shared_model **out) {
    path file = as_path(settings->model_file ? settings->model_file : "");
    const path labels_file = as_path(settings->labels_file ? settings->labels_file : "");
    TRY(*file.text ? DONE : find_default_model(&file));
    for (*out = store->first; *out; *out = (*out)->next)
        if (strcmp((*out)->loaded.file.text, file.text) == 0 && strcmp((*out)->labels_file.text, labels_file.text) == 0)
            return DONE;
    shared_model *model = malloc(sizeof *model);
    if (!model)
        return out_of_memory();
    *model = (shared_model){.labels_file = labels_file,
                            .next = store->first,
                            .lock = PTHREAD_MUTEX_INITIALIZER,
                            .finished = PTHREAD_COND_INITIALIZER};
    outcome result = load_model(model, file.text, device, threads);
    if (result == DONE)
        *out = store->first = model;
    else
        free_model(model);
    return result;
}

void free_model_store(model_store *store) {
    for (shared_model *model; (model = store->first); free_model(model))
        store->first = model->next;
}

/* A person is often a faint dog too, so what else moves must be able to outvote the wanted classes. A rider and a
 * bicycle share their box, and are no rivals. Nor is a class that cannot move, such as the phone that a car is from
 * above. */
static void add_rivals(network *net) {
    static const char *const movers[] = {"person", "car", "bus",   "truck", "bird",
                                         "cat",    "dog", "horse", "sheep", "cow"};
    const bool wants_cycles = find_label(&net->classes, "bicycle") >= 0 || find_label(&net->classes, "motorcycle") >= 0;
    net->wanted.wanted = net->wanted.count;
    for (size_t i = wants_cycles; i < COUNT(movers); i++) {
        const int index = find_label(&net->model->names, movers[i]);
        if (index >= 0 && find_label(&net->classes, movers[i]) < 0)
            net->wanted.indices[net->wanted.count++] = index;
    }
}

static outcome choose_classes(network *net, const shape_list *objects) {
    const labels *names = &net->model->names;
    const int count = objects->count ? (int)objects->count : names->count;
    if (!(net->wanted.indices = calloc(count + names->count, sizeof(int))))
        return out_of_memory();
    for (int i = 0; i < count; i++) {
        const int index = objects->count ? find_label(names, objects->names[i]) : i;
        if (index < 0 && !is_other(objects->names[i]))
            return refuse_label(names, objects->names[i], net->model->loaded.file.text);
        if (index < 0 || !*names->names[index])
            continue;
        net->wanted.indices[net->wanted.count++] = index;
        TRY(add_label(&net->classes, names->names[index]));
    }
    add_rivals(net);
    return DONE;
}

outcome open_network(model_store *store, const object_settings *settings, const char *device, int threads,
                     network *out) {
    pthread_mutex_lock(&store->lock);
    outcome result = find_model(store, settings, device, threads, &out->model);
    pthread_mutex_unlock(&store->lock);
    TRY(result);
    out->width = out->model->form.width;
    out->height = out->model->form.height;
    out->least_score = 0.1;
    out->input = calloc(input_size(&out->model->form), sizeof(float));
    return out->input ? choose_classes(out, &settings->classes) : out_of_memory();
}

static void run_batch(const shared_model *model, request *const *batch, int count) {
    const size_t size = input_size(&model->form);
    float *inputs = count > 1 ? reallocarray(NULL, count * size, sizeof(float)) : (*batch)->net->input;
    for (int i = 0; count > 1 && inputs && i < count; i++)
        memcpy(inputs + i * size, batch[i]->net->input, size * sizeof(float));
    tensor_list outputs = {0};
    outcome result = inputs ? run_on_pictures(&model->loaded, &model->form, inputs, count, &outputs) : out_of_memory();
    for (int i = 0; i < count; i++) {
        network *net = batch[i]->net;
        batch[i]->result = result ? fail(result->code, "%s", result->text)
                                  : decode_boxes(&model->form, &outputs, i, net->wanted, net->least_score, &net->found);
    }
    free_outcome(result, NULL);
    release_outputs(&model->loaded, &outputs);
    if (count > 1)
        free(inputs);
}

/* Whoever finds the GPU idle runs the pictures of all who wait, so none waits for a batch to fill. */
static void run_with_others(shared_model *model, request *own) {
    pthread_mutex_lock(&model->lock);
    request **last = &model->waiting;
    while (*last)
        last = &(*last)->next;
    *last = own;
    while (!own->is_done) {
        if (model->is_running) {
            pthread_cond_wait(&model->finished, &model->lock);
            continue;
        }
        request *batch[MOST_IN_BATCH];
        int count = 0;
        do
            batch[count++] = model->waiting;
        while ((model->waiting = model->waiting->next) && count < MOST_IN_BATCH);
        model->is_running = true;
        pthread_mutex_unlock(&model->lock);
        run_batch(model, batch, count);
        pthread_mutex_lock(&model->lock);
        while (count--)
            batch[count]->is_done = true;
        model->is_running = false;
        pthread_cond_broadcast(&model->finished);
    }
    pthread_mutex_unlock(&model->lock);
}

static outcome fit_picture(network *net, const tripod_image *picture, double scale) {
    TRY(net->scaling ? DONE : open_context(&(common_options){.threads = 1}, "cpu", &net->scaling));
    TRY(reserve_image(net->scaling, &net->scaled, FFMAX(lround(scale * (double)picture->width), 1),
                      FFMAX(lround(scale * (double)picture->height), 1), TRIPOD_U8, 3));
    return check_call(net->scaling,
                      tripod_resize(net->scaling, picture, scale < 1 ? TRIPOD_AREA : TRIPOD_BILINEAR, &net->scaled));
}

/* What lies in the padding is dropped. */
static void scale_boxes(found_boxes *found, const tripod_image *from, const tripod_image *to) {
    const float across = (float)to->width / (float)from->width, down = (float)to->height / (float)from->height;
    size_t kept = 0;
    for (size_t i = 0; i < found->count; i++) {
        const tripod_detection box = found->boxes[i];
        const float width = fminf(box.width, (float)from->width - box.left),
                    height = fminf(box.height, (float)from->height - box.top);
        found->boxes[kept] =
            (tripod_detection){across * box.left, down * box.top, across * width, down * height, box.score};
        found->classes[kept] = found->classes[i];
        kept += width >= 1 && height >= 1;
    }
    found->count = kept;
}

outcome find_with_network(network *net, const tripod_image *picture, tripod_found *found) {
    if (picture->device != TRIPOD_CPU || picture->depth != TRIPOD_U8 || picture->channels != 3 || picture->width < 1 ||
        picture->height < 1)
        return fail(TRIPOD_WRONG_USAGE, "a network takes a picture of 8-bit BGR, in host memory");
    const double scale = fmin(net->width / (double)picture->width, net->height / (double)picture->height);
    TRY(scale != 1 ? fit_picture(net, picture, scale) : DONE);
    const tripod_image *shown = scale != 1 ? &net->scaled : picture;
    fill_input(&net->model->form, shown, net->input);
    request own = {.net = net};
    if (net->model->loaded.is_on_gpu && net->model->form.takes_batches)
        run_with_others(net->model, &own);
    else
        run_batch(net->model, &(request *){&own}, 1);
    TRY(own.result);
    scale_boxes(&net->found, shown, picture);
    *found = (tripod_found){net->found.boxes, net->found.classes, net->found.count};
    return DONE;
}

int network_as_finder(void *user, const tripod_image *picture, tripod_found *found) {
    network *net = user;
    free_outcome(net->failure, NULL);
    net->failure = find_with_network(net, picture, found);
    return net->failure != DONE;
}

void close_network(network *net) {
    free_outcome(net->failure, NULL);
    tripod_image_destroy(net->scaling, &net->scaled);
    tripod_context_destroy(net->scaling);
    free_labels(&net->classes);
    free(net->wanted.indices);
    free(net->input);
}
