#include "media/input_name.h"

#include "base/files.h"

#include <libavutil/avstring.h>

bool is_url(const char *name) {
    static const char *const schemes[] = {"rtsp://",  "rtsps://", "http://", "https://", "rtmp://",
                                          "rtmps://", "tcp://",   "udp://",  "srt://"};
    for (size_t i = 0; i < COUNT(schemes); i++)
        if (av_stristart(name, schemes[i], NULL))
            return true;
    return false;
}

bool is_v4l2(const char *name) { return av_strstart(name, "/dev/video", NULL) || av_strstart(name, "/dev/v4l/", NULL); }

bool is_camera(const char *name) { return is_url(name) || is_v4l2(name); }

bool names_an_image(const char *name) {
    return has_extension(name, "bmp,jp2,jpeg,jpg,pbm,pgm,png,pnm,ppm,tif,tiff,webp");
}
