/* Writes gray or BGR pictures in their own depth, in the format that the file's name asks for. */
#ifndef MEDIA_PICTURES_H
#define MEDIA_PICTURES_H

#include "base/outcome.h"

/* Starts with the name, the rate and perhaps the pixels' aspect. */
typedef struct picture_file {
    const char *name;
    double rate, pixel_aspect;
    int64_t count;
    tripod_image first;
    struct writer *video;
    void *tiff;
} picture_file;

/* Refuses a name that is none of .tif, .png, .jpg, .mkv and .mp4. */
outcome check_picture_name(const char *name);

/* Takes a host image. The first one makes the file. `more_follow` lets a PNG be refused before that. */
outcome write_picture(picture_file *file, const tripod_image *picture, double time_s, bool more_follow);

outcome close_pictures(picture_file *file);

/* All of that for one picture. */
outcome save_picture(const char *name, const tripod_image *picture);

#endif
