/* Scales frames down to the size at which they are analysed, as the watcher itself would, so that another thread than
 * the watcher's can do that part. */
#ifndef MEDIA_SHRINKER_H
#define MEDIA_SHRINKER_H

#include "base/outcome.h"

#include <libavutil/frame.h>

/* Starts zeroed. */
typedef struct shrinker {
    tripod_context *ctx;
} shrinker;

/* NULL if the frame is not planar YUV in host memory, or there is no memory. */
AVFrame *shrink_frame(shrinker *with, const AVFrame *frame, int width, int height);
void close_shrinker(shrinker *with);

#endif
