/* The images in a folder, as the frames of one video. */
#include "media/folder_listing.h"
#include "media/source.h"

#include <errno.h>
#include <libavutil/avstring.h>
#include <libavutil/common.h>
#include <stdlib.h>
#include <string.h>

typedef struct folder {
    folder_listing images;
    int next;
    source image;
    bool image_gave_frame;
} folder;

static void finish_image(source *from, folder *in) {
    if (*in->image.trouble || !in->image_gave_frame)
        note_trouble(from, "%s: %s", av_basename(in->images.names[in->next - 1]),
                     *in->image.trouble ? in->image.trouble : "it holds no picture");
    from->lost += FFMAX(in->image.lost, !in->image_gave_frame);
    close_source(&in->image);
}

static bool read_folder(source *from, AVFrame *frame) {
    folder *in = from->state;
    while (!must_stop(from->stop)) {
        if (in->image.close && in->image.read(&in->image, frame))
            return in->image_gave_frame = true;
        if (in->image.close)
            finish_image(from, in);
        if (in->next == in->images.count)
            break;
        in->image = (source){.threads = 1};
        in->image_gave_frame = false;
        if (!open_source(&in->image, in->images.names[in->next++]))
            finish_image(from, in);
    }
    return false;
}

static void close_folder(source *from) {
    folder *in = from->state;
    close_source(&in->image);
    free_listing(&in->images);
    free(in);
}

bool open_folder(source *from, const char *name) {
    folder *in = from->state = calloc(1, sizeof *in);
    if (!in)
        return note_trouble(from, "out of memory");
    from->read = read_folder;
    from->close = close_folder;
    if (!list_folder(name, &in->images))
        return note_trouble(from, "%s", strerror(errno));
    from->length = in->images.count;
    return from->length || note_trouble(from, "the folder holds no images and no recordings");
}
