/* The images in a folder, in natural order. Other files are passed over. */
#include "base/files.h"
#include "media/source.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct folder {
    const char *name;
    struct dirent **entries;
    int count, next;
    source image;
    bool image_gave_frame;
} folder;

static int is_image(const struct dirent *entry) {
    /* Hidden files include the ._ twins that macOS leaves beside each picture. */
    return entry->d_name[0] != '.' && entry->d_type != DT_DIR && names_an_image(entry->d_name);
}

static void finish_image(source *from, folder *in) {
    if (*in->image.trouble || !in->image_gave_frame)
        note_trouble(from, "%s: %s", in->entries[in->next - 1]->d_name,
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
        if (in->next == in->count)
            break;
        in->image = (source){.threads = 1};
        in->image_gave_frame = false;
        if (!open_source(&in->image, join_path(in->name, in->entries[in->next++]->d_name).text))
            finish_image(from, in);
    }
    return false;
}

static void close_folder(source *from) {
    folder *in = from->state;
    close_source(&in->image);
    for (int i = 0; i < in->count; i++)
        free(in->entries[i]);
    free(in->entries);
    free(in);
}

bool open_folder(source *from, const char *name) {
    folder *in = from->state = calloc(1, sizeof *in);
    if (!in)
        return note_trouble(from, "out of memory");
    from->read = read_folder;
    from->close = close_folder;
    in->name = name;
    from->length = in->count = scandir(name, &in->entries, is_image, versionsort);
    return in->count > 0 || note_trouble(from, "%s", in->count ? strerror(errno) : "the folder holds no images");
}
