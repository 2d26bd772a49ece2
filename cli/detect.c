/* tripod detect */
#include "base/csv_writer.h"
#include "base/files.h"
#include "base/stored.h"
#include "detectors/network.h"
#include "frames.h"
#include "media/pictures.h"
#include "options.h"
#include "output/canvas.h"
#include "output_names.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double usual_network_score = 0.3;

typedef struct detecting {
    const char *output, *mask_file;
    object_settings objects;
    model_store models;
    network net;
    const int32_t *classes; /* Of the network's boxes. */
    tripod_search search;
    tripod_context *ctx;
    tripod_detector *detector;
    tripod_image mask, stretched, color, canvas, on_host, host_mask;
    tripod_detection *found; /* In the frame's pixels. */
    FILE *file;
    picture_file drawn;
    int64_t boxes;
} detecting;

static outcome keep_mask(void *arg, const device_frame *frame) {
    detecting *work = arg;
    const tripod_image *picture = &frame->picture;
    TRY(reserve_image(work->ctx, &work->mask, picture->width, picture->height, TRIPOD_U8, 1));
    work->search.mask = &work->mask;
    return check_call(work->ctx, picture->channels == 1 ? tripod_copy(work->ctx, picture, &work->mask)
                                                        : tripod_gray(work->ctx, picture, TRIPOD_BGR, &work->mask));
}

static outcome to_color(detecting *work, const tripod_image **picture) {
    if ((*picture)->channels != 1)
        return DONE;
    TRY(reserve_image(work->ctx, &work->color, (*picture)->width, (*picture)->height, TRIPOD_U8, 3));
    for (int c = 0; c < 3; c++)
        TRY(check_call(work->ctx, tripod_copy_channel(work->ctx, *picture, 0, &work->color, c)));
    *picture = &work->color;
    return DONE;
}

static const char *class_of(const detecting *work, size_t box) { return work->net.classes.names[work->classes[box]]; }

static outcome draw(detecting *work, const device_frame *frame, const tripod_detection *found, size_t count) {
    const tripod_image *picture = &frame->picture;
    TRY(to_color(work, &picture));
    TRY(download_image(work->ctx, picture, &work->canvas));
    for (const tripod_detection *box = found + count; box-- > found;) {
        const pen with =
            numbered_pen(&(tripod_frame){TRIPOD_BGR, {work->canvas}}, work->classes ? work->classes[box - found] : 0);
        draw_box(with, box->left, box->top, box->width, box->height);
        if (work->classes)
            draw_label(with, box->left, box->top, "%s %.2f", class_of(work, box - found), box->score);
        else
            draw_label(with, box->left, box->top, "%.1f", box->score);
    }
    work->drawn.rate = frame->rate;
    work->drawn.pixel_aspect = frame->pixel_aspect;
    return write_picture(&work->drawn, &work->canvas, frame->time_s, frame->more_follow);
}

static int64_t stretch(int64_t length, double factor) {
    return llround(fmin((double)length * factor, TRIPOD_MAX_SIDE));
}

static bool is_wanted(const detecting *work, const tripod_image *picture, const tripod_search *search,
                      tripod_detection box) {
    const tripod_image *mask = &work->host_mask;
    const int64_t x = (int64_t)((box.left + box.width / 2) / (float)picture->width * (float)mask->width),
                  y = (int64_t)((box.top + box.height / 2) / (float)picture->height * (float)mask->height);
    return box.height >= (float)search->min_height && box.height <= (float)search->max_height &&
           (!mask->memory || ((const uint8_t *)mask->memory)[y * mask->stride + x]);
}

static outcome run_network(detecting *work, const tripod_image *picture, const tripod_search *search,
                           const tripod_detection **found, size_t *count) {
    found_boxes *all = &work->net.found;
    TRY(to_color(work, &picture));
    TRY(download_image(work->ctx, picture, &work->on_host));
    TRY(find_with_network(&work->net, &work->on_host, &(tripod_found){0}));
    *count = 0;
    for (size_t i = 0; i < all->count; i++)
        if (is_wanted(work, picture, search, all->boxes[i])) {
            all->classes[*count] = all->classes[i];
            all->boxes[(*count)++] = all->boxes[i];
        }
    *found = all->boxes;
    work->classes = all->classes;
    return DONE;
}

/* Searches the picture in its true shape, with the squeezed side stretched. Heights and boxes are in its own pixels. */
static outcome find_objects(detecting *work, const device_frame *frame, size_t *count) {
    const tripod_image *picture = &frame->picture, *searched = picture;
    tripod_search search = work->search;
    if (frame->pixel_aspect != 1) {
        const double taller = fmax(1 / frame->pixel_aspect, 1);
        searched = &work->stretched;
        TRY(reserve_image(work->ctx, &work->stretched, stretch(picture->width, fmax(frame->pixel_aspect, 1)),
                          stretch(picture->height, taller), TRIPOD_U8, picture->channels));
        TRY(check_call(work->ctx, tripod_resize(work->ctx, picture, TRIPOD_BILINEAR, searched)));
        search.min_height = (int)stretch(search.min_height, taller);
        search.max_height = (int)stretch(search.max_height, taller);
    }
    const tripod_detection *found;
    if (work->detector) {
        TRY(check_call_on(frame->input, work->ctx, tripod_detect(work->detector, searched, TRIPOD_BGR, &search)));
        TRY(check_call(work->ctx, tripod_detector_results(work->detector, &found, count)));
    } else {
        TRY(run_network(work, searched, &search, &found, count));
    }
    free(work->found);
    if (!(work->found = calloc(*count + 1, sizeof *found)))
        return out_of_memory();
    const float across = (float)picture->width / (float)searched->width;
    const float down = (float)picture->height / (float)searched->height;
    for (size_t i = 0; i < *count; i++)
        work->found[i] = (tripod_detection){across * found[i].left, down * found[i].top, across * found[i].width,
                                            down * found[i].height, found[i].score};
    return DONE;
}

static outcome detect_in_frame(void *arg, const device_frame *frame) {
    detecting *work = arg;
    size_t count;
    TRY(find_objects(work, frame, &count));
    if (work->drawn.name)
        TRY(draw(work, frame, work->found, count));
    if (!work->file) {
        TRY(make_folder_for(work->output));
        TRY(create_file(work->output, &work->file));
        /* Tools that read MOTChallenge files take this for a comment. */
        fputs(work->classes ? "#frame,id,left,top,width,height,score,x,y,z,class\n" : "", work->file);
    }
    for (size_t i = 0; i < count; i++) {
        const mot_row row = as_mot_row(frame->number, -1, work->found[i]);
        if (work->classes)
            fprintf(work->file, "%.*s,%s\n", (int)strlen(row.text) - 1, row.text, as_csv(class_of(work, i)).text);
        else
            fputs(row.text, work->file);
    }
    work->boxes += (int64_t)count;
    return flush_file(work->output, work->file);
}

static outcome open_detector(detecting *work, const common_options *common) {
    const bool is_neural = needs_network(&work->objects);
    if (isnan(work->search.min_score))
        work->search.min_score = is_neural ? usual_network_score : 0;
    /* A GPU repays its start after a few dozen frames, which a single image does not have. */
    TRY(open_context(common, is_neural || names_an_image(common->operands[0]) ? "cpu" : "auto", &work->ctx));
    if (!is_neural)
        return load_detector(work->ctx, work->objects.model_file, &work->detector);
    TRY(open_network(&work->models, &work->objects, common->device, tripod_context_threads(work->ctx), &work->net));
    work->net.wanted.count = work->net.wanted.wanted;
    work->net.least_score = work->search.min_score;
    return DONE;
}

static outcome detect_all(detecting *work, const common_options *common, input_options reading) {
    TRY(open_detector(work, common));
    if (work->mask_file) {
        input_options first = whole_input();
        first.frames = 1;
        TRY(visit_eight_bit_frames(work->ctx, work->mask_file, first, true, keep_mask, work));
        TRY(download_image(work->ctx, &work->mask, &work->host_mask));
    }
    catch_interrupts();
    return visit_eight_bit_frames(work->ctx, common->operands[0], reading, common->quiet, detect_in_frame, work);
}

static outcome check_files(const detecting *work, common_options common) {
    if (common.operand_count != 1)
        return fail(TRIPOD_WRONG_USAGE, "detect takes one input, but got %d", common.operand_count);
    if (!work->output)
        return fail(TRIPOD_WRONG_USAGE, "detect needs a file for its results: -o OUT.txt");
    const object_settings *objects = &work->objects;
    if (objects->labels_file && !needs_network(objects))
        return fail(TRIPOD_WRONG_USAGE, "--labels names the classes of a neural detector, so it needs --objects");
    const char *inputs[] = {common.operands[0], objects->model_file ? objects->model_file : "",
                            objects->labels_file ? objects->labels_file : "", work->mask_file ? work->mask_file : ""};
    common.operands = (char **)inputs;
    common.operand_count = COUNT(inputs);
    TRY(work->drawn.name ? check_picture_name(work->drawn.name) : DONE);
    return check_outputs(&common, (const char *[]){work->output, work->drawn.name}, 2);
}

static outcome parse_and_detect(int argc, char **argv, detecting *work) {
    tripod_search *search = &work->search;
    tripod_search_defaults(search, sizeof *search);
    search->min_score = NAN;
    const option table[] = {
        {"--output", "OUT.txt", "the boxes, as MOTChallenge rows", &text_option, &work->output, .letter = "-o"},
        {"--annotate", "FILE", "also draw them, in a .png, .jpg, .tif, .mp4 or .mkv", &text_option,
         .target = &work->drawn.name},
        {"--min-height", "PX", "of an object (default: the model's least, 48 for people)", &int_option,
         &search->min_height, .high = TRIPOD_MAX_SIDE},
        {"--max-height", "PX", "(default: the picture's height)", &int_option, &search->max_height, 1,
         .high = TRIPOD_MAX_SIDE},
        {"--min-score", "S", "higher is surer; -inf keeps all (default 0, or 0.3 for a neural detector)",
         &number_option, &search->min_score, -INFINITY, .high = INFINITY},
        {"--overlap", "0..1", "cascade: drop a box that shares more than this with a better one (default 0.65)",
         &number_option, &search->overlap, .high = 1},
        {"--mask", "IMAGE", "look only for objects whose centre is not on black", &text_option,
         .target = &work->mask_file},
        {0},
    };
    input_options reading = whole_input();
    const option_table reading_table = input_option_table(&reading), objects = object_option_table(&work->objects);
    const command_line command = {
        "detect INPUT -o OUT.txt [OPTION...]",
        "Finds upright people, or other objects with --objects or --model, in each frame of the input.\nThe terms of "
        "the training data of the built-in model of people are unclear.",
        "detect street.jpg -o people.txt --annotate people.png",
        {table, objects.entries, reading_table.entries}};
    common_options common = {0};
    TRY(parse_options(&command, argc, argv, &common));
    TRY(check_files(work, common));
    outcome result = detect_all(work, &common, reading);
    result = worse(result, close_pictures(&work->drawn));
    if (work->file)
        result = worse(result, close_file(work->output, work->file));
    if (work->file && code_of(result) != TRIPOD_FAILED && !common.quiet)
        printf("%" PRId64 " box%s, in %s\n", work->boxes, work->boxes == 1 ? "" : "es", work->output);
    return result;
}

outcome run_detect(int argc, char **argv) {
    detecting work = {.models.lock = PTHREAD_MUTEX_INITIALIZER};
    outcome result = parse_and_detect(argc, argv, &work);
    tripod_image *images[] = {&work.mask, &work.stretched, &work.color, &work.canvas, &work.on_host, &work.host_mask};
    for (size_t i = 0; i < COUNT(images); i++)
        tripod_image_destroy(work.ctx, images[i]);
    free(work.found);
    close_network(&work.net);
    free_model_store(&work.models);
    free_shapes(&work.objects.classes);
    tripod_detector_destroy(work.detector);
    tripod_context_destroy(work.ctx);
    return result;
}
