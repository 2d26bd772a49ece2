#include "media/folder_listing.h"

#include "base/files.h"
#include "media/input_name.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

/* More images than this for each recording are no previews, but a sequence of frames. */
enum { MOST_PREVIEWS = 4 };

/* A run that keeps its results beside its input must not read its own video the next time. */
static bool names_a_recording(const char *name) {
    return has_extension(name, "264,265,3gp,asf,avi,dav,flv,h264,h265,hevc,m2ts,m4v,mjpeg,mjpg,mkv,mov,mp4,mpeg,mpg,"
                               "mts,mxf,ogv,ts,vob,webm,wmv,y4m") &&
           fnmatch("annotated*.mp4", name, 0) != 0;
}

static int is_footage(const struct dirent *entry) {
    /* Hidden files include the ._ twins that macOS leaves beside each file. */
    return entry->d_name[0] != '.' && entry->d_type != DT_DIR &&
           (names_an_image(entry->d_name) || names_a_recording(entry->d_name));
}

bool list_folder(const char *folder, folder_listing *out) {
    *out = (folder_listing){0};
    struct dirent **entries;
    const int count = scandir(folder, &entries, is_footage, versionsort);
    if (count < 0)
        return false;
    int images = 0;
    for (int i = 0; i < count; i++)
        images += names_an_image(entries[i]->d_name);
    out->has_recordings = images < count && images <= MOST_PREVIEWS * (count - images);
    out->passed_over = out->has_recordings ? images : count - images;
    bool has_memory = (out->names = calloc(count + 1, sizeof *out->names));
    for (int i = 0; i < count; i++) {
        if (has_memory && names_an_image(entries[i]->d_name) != out->has_recordings)
            has_memory = (out->names[out->count++] = strdup(join_path(folder, entries[i]->d_name).text));
        free(entries[i]);
    }
    free(entries);
    if (!has_memory) {
        free_listing(out);
        errno = ENOMEM;
    }
    return has_memory;
}

static bool append_names(folder_listing *list, const char *const *names, int count) {
    char **more = reallocarray(list->names, list->count + count, sizeof *more);
    list->names = more ? more : list->names;
    for (int i = 0; more && i < count; i++)
        if (!(more[list->count++] = strdup(names[i])))
            return false;
    return more;
}

outcome expand_folders(const char *const *names, int count, warning_handler warnings, folder_listing *out) {
    *out = (folder_listing){0};
    for (int i = 0; i < count; i++) {
        folder_listing inside = {0};
        if (strcmp(names[i], "-") != 0)
            list_folder(names[i], &inside);
        if (inside.passed_over)
            send_warning(warnings, "%s: its %s are read (%d), and its %s are passed over (%d)", names[i],
                         inside.has_recordings ? "recordings" : "images", inside.count,
                         inside.has_recordings ? "images" : "recordings", inside.passed_over);
        const bool has_memory = inside.has_recordings
                                    ? append_names(out, (const char *const *)inside.names, inside.count)
                                    : append_names(out, names + i, 1);
        free_listing(&inside);
        if (!has_memory)
            return out_of_memory();
    }
    return DONE;
}

void free_listing(folder_listing *listing) {
    for (int i = 0; i < listing->count; i++)
        free(listing->names[i]);
    free(listing->names);
    *listing = (folder_listing){0};
}
