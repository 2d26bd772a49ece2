#include "media/input_name.h"

#include "base/files.h"

#include <libavutil/avstring.h>
#include <string.h>

bool is_url(const char *name) {
    static const char *const schemes[] = {"rtsp://",  "rtsps://", "http://", "https://", "rtmp://",
                                          "rtmps://", "tcp://",   "udp://",  "srt://"};
    for (size_t i = 0; i < COUNT(schemes); i++)
        if (av_stristart(name, schemes[i], NULL))
            return true;
    return false;
}

bool is_http(const char *name) { return av_stristart(name, "http://", NULL) || av_stristart(name, "https://", NULL); }

bool is_rtsp(const char *name) { return av_stristart(name, "rtsp://", NULL) || av_stristart(name, "rtsps://", NULL); }

bool is_broker(const char *name) { return av_stristart(name, "mqtt://", NULL) || av_stristart(name, "mqtts://", NULL); }

bool uses_tls(const char *name) {
    av_strstart(name, "crypto+", &name);
    return av_stristart(name, "https:", NULL) || av_stristart(name, "rtsps:", NULL) ||
           av_stristart(name, "rtmps:", NULL) || av_stristart(name, "mqtts:", NULL);
}

bool is_v4l2(const char *name) { return av_strstart(name, "/dev/video", NULL) || av_strstart(name, "/dev/v4l/", NULL); }

bool is_camera(const char *name) { return is_url(name) || is_v4l2(name); }

bool names_a_download(const char *name) {
    path url = as_path(name);
    char *query = strrchr(url.text, '?');
    if (query && !strchr(query, '@'))
        *query = 0;
    return is_http(name) && has_extension(url.text, "3gp,avi,dav,m2ts,m4v,mkv,mov,mp4,mpeg,mpg,mts,mxf,webm,wmv");
}

bool names_an_image(const char *name) {
    return has_extension(name, "bmp,jp2,jpeg,jpg,pbm,pgm,png,pnm,ppm,tif,tiff,webp");
}
