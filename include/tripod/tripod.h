/* tripod: video analytics for fixed cameras. This header includes all the others of libtripod, so not engine.h. */
#ifndef TRIPOD_H
#define TRIPOD_H

#include <tripod/background.h>
#include <tripod/blobs.h>
#include <tripod/core.h>
#include <tripod/counter.h>
#include <tripod/detect.h>
#include <tripod/device.h>
#include <tripod/flatfield.h>
#include <tripod/flow.h>
#include <tripod/integral.h>
#include <tripod/pixel.h>
#include <tripod/reduce.h>
#include <tripod/train.h>
#include <tripod/watch.h>

#endif
