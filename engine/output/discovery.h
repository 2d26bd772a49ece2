/* The messages from which Home Assistant makes a device of a camera, with an entity for each of its topics. */
#ifndef OUTPUT_DISCOVERY_H
#define OUTPUT_DISCOVERY_H

#include "output/publisher.h"

outcome publish_discovery(publisher *to, const camera_plan *camera);

#endif
