#include "report/thumbnails.h"

#include "canvas.h"
#include "media/pictures.h"

#include <dirent.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGER_SIDE = 320 };

clock_text event_file(int64_t number, const char *extension) {
    clock_text name;
    snprintf(name.text, sizeof name.text, "event-%06" PRId64 ".%s", number, extension);
    return name;
}

static int is_event_file(const struct dirent *entry) {
    return fnmatch("event-+([0-9]).@(jpg|mp4|mkv)", entry->d_name, FNM_EXTMATCH) == 0;
}

static int by_number(const struct dirent **a, const struct dirent **b) {
    const size_t lengths[] = {strlen((*a)->d_name), strlen((*b)->d_name)};
    return lengths[0] != lengths[1] ? (lengths[0] > lengths[1]) - (lengths[0] < lengths[1])
                                    : strcmp((*a)->d_name, (*b)->d_name);
}

void remove_event_files(const char *folder, double bytes_kept) {
    struct dirent **entries = NULL;
    for (int i = scandir(folder, &entries, is_event_file, by_number) - 1; i >= 0; free(entries[i--])) {
        const path name = join_path(folder, entries[i]->d_name);
        struct stat facts;
        if (stat(name.text, &facts) == 0 && (bytes_kept -= (double)facts.st_size) < 0)
            unlink(name.text);
    }
    free(entries);
}

outcome consider_thumbnail(thumbnails *held, const AVFrame *picture, const tripod_watch_result *result) {
    int64_t area = 0;
    for (size_t i = 0; i < result->object_count; i++)
        area += result->objects[i].area;
    if (!picture || !result->ongoing || !area || (held->number == result->ongoing->number && area <= held->area))
        return DONE;
    av_frame_free(&held->best);
    held->best = av_frame_clone(picture);
    held->number = result->ongoing->number;
    held->area = area;
    held->box_count = FFMIN(result->object_count, THUMBNAIL_BOXES);
    memcpy(held->boxes, result->objects, held->box_count * sizeof *held->boxes);
    return held->best ? DONE : OUT_OF_MEMORY();
}

outcome write_thumbnail(thumbnails *held, const char *folder, const watch_run *run, const tripod_event *event) {
    const double scale = FFMIN(1, (double)LONGER_SIDE / FFMAX(run->width, run->height));
    held->small.width = FFMAX((int)(scale * run->width), 1);
    held->small.height = FFMAX((int)(scale * run->height), 1);
    tripod_image canvas;
    TRY(as_canvas(&held->small, held->best, &canvas));
    for (const tripod_blob *box = held->boxes; box < held->boxes + held->box_count; box++)
        draw_box(numbered_pen(&canvas, 0), scale * box->left, scale * box->top, scale * box->width,
                 scale * box->height);
    const path inside = join_path(folder, "thumbnails");
    const outcome result =
        save_picture(join_path(inside.text, event_file(run->before.event + event->number, "jpg").text).text, &canvas);
    av_frame_free(&held->best);
    return result;
}

void release_thumbnails(thumbnails *held) {
    av_frame_free(&held->best);
    close_converter(&held->small);
}
