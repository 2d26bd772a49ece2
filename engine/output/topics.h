/* A camera's MQTT topics. No name can add a level or a wildcard to one, and no two names give the same. */
#ifndef OUTPUT_TOPICS_H
#define OUTPUT_TOPICS_H

#include "base/files.h"
#include "settings/plan.h"

/* "tripod/door/motion" */
path camera_topic(const camera_plan *camera, const char *last);
path zone_topic(const camera_plan *camera, size_t zone);
path line_topic(const camera_plan *camera, size_t line, tripod_direction direction);

/* The prefix, '_' and the name, in the letters, digits, '_' and '-' that Home Assistant allows in an ID. */
path as_id(const char *prefix, const char *name);

#endif
