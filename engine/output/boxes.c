/* boxes.csv: what the finder found, from which --detections repeats the run. */
#include "base/append_file.h"
#include "base/csv_writer.h"
#include "detectors/detections_file.h"
#include "output/outputs.h"
#include "output/results_folder.h"

#include <inttypes.h>

static const char *const file_names[] = {"boxes.csv", NULL};

typedef struct stored_boxes {
    append_file file;
    AVBPrint header;
} stored_boxes;

static bool has_finder(const camera_settings *settings) {
    return needs_network(&settings->objects) && !settings->detections_file;
}

static outcome open_boxes(void *state, const camera_info *camera) {
    stored_boxes *boxes = state;
    const tripod_watcher_params *watcher = &camera->settings->watcher;
    if (!boxes->header.str) {
        av_bprint_init(&boxes->header, 0, AV_BPRINT_SIZE_UNLIMITED);
        av_bprintf(&boxes->header, STORED_BOXES_TITLE ",%d,%d,%d", STORED_BOXES_FORMAT, watcher->finder_width,
                   watcher->finder_height);
        for (int i = 0; i < camera->classes->count; i++)
            av_bprintf(&boxes->header, ",%s", as_csv(camera->classes->names[i]).text);
        av_bprintf(&boxes->header, "%s\nframe,id,left,top,width,height,score,class\n",
                   watcher->keeps_unnamed ? "," OTHER_CLASS : "");
    }
    use_append_file(&boxes->file, join_path(camera->folder->current.text, *file_names).text, boxes->header.str);
    return av_bprint_is_complete(&boxes->header) ? flush_append_file(&boxes->file) : out_of_memory();
}

static outcome write_boxes(void *state, record *next) {
    append_file *file = &((stored_boxes *)state)->file;
    if (next->type != FRAME_RECORD || !next->frame.analysis->found.count)
        return DONE;
    const tripod_found *found = &next->frame.analysis->found;
    for (size_t i = 0; i < found->count; i++) {
        const tripod_detection box = found->boxes[i];
        av_bprintf(&file->waiting, "%" PRId64 ",-1,%.2f,%.2f,%.2f,%.2f,%.3f,%s\n", next->frame.analysis->frame,
                   box.left + 1, box.top + 1, box.width, box.height, box.score,
                   as_csv(class_name(next->camera, found->classes[i])).text);
    }
    return flush_append_file(file);
}

static outcome close_boxes(void *state) { return close_append_file(&((stored_boxes *)state)->file); }

static outcome release_boxes(void *state) {
    stored_boxes *boxes = state;
    free_append_file(&boxes->file);
    if (boxes->header.str)
        av_bprint_finalize(&boxes->header, NULL);
    return DONE;
}

const output_type boxes_output = {sizeof(stored_boxes),    file_names, has_finder, open_boxes, write_boxes, close_boxes,
                                  .release = release_boxes};
