/* What the name of an input says about it. */
#ifndef MEDIA_INPUT_NAME_H
#define MEDIA_INPUT_NAME_H

#include <stdbool.h>

bool is_url(const char *name);
bool is_http(const char *name); /* Or https. */
bool is_rtsp(const char *name);
bool is_broker(const char *name);
/* Or rtsps. */
bool uses_tls(const char *name);
bool is_v4l2(const char *name);
/* A URL or a V4L2 device. */
bool is_camera(const char *name);
bool names_an_image(const char *name);
/* An HTTP URL whose path ends like the name of a video file. A few cameras have such a one too. */
bool names_a_download(const char *name);

#endif
