/* A frame as people are shown it: no larger than needed, with square pixels, and with boxes around its objects. */
#ifndef OUTPUT_MARKED_PICTURE_H
#define OUTPUT_MARKED_PICTURE_H

#include "media/converter.h"
#include "output/record.h"

/* Replaces the frame's picture by that, and views it as BGR. Boxes that have a class are labelled. */
outcome mark_picture(converter *scaler, const camera_info *camera, int longer_side, tripod_found objects,
                     AVFrame *frame, tripod_image *marked);

#endif
