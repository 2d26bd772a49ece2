/* What must be known of H.264 beyond what FFmpeg tells. */
#ifndef MEDIA_H264_H
#define MEDIA_H264_H

#include <libavcodec/avcodec.h>
#include <stdbool.h>

/* Is it H.264, and a picture at which a decoder forgets all before? */
bool is_idr_picture(const AVCodecParameters *coding, const AVPacket *packet);

#endif
