/* Keeps a camera's broker up to date, on a thread of its own, whether that is there or not. Each camera has its own,
 * because a connection has only one last will. */
#ifndef OUTPUT_PUBLISHER_H
#define OUTPUT_PUBLISHER_H

#include "output/record.h"

#define ONLINE "online"
#define OFFLINE "offline"

typedef struct publisher publisher;

/* The texts must last. The will says OFFLINE. *out must be closed, even after a failure. */
outcome open_publisher(const camera_info *camera, const char *client_id, const char *will_topic, publisher **out);

/* A retained message. A broker that was away gets the latest of each topic. */
outcome publish_state(publisher *to, const char *topic, const void *payload, size_t size);
/* A broker that was away gets all of these, in order, as far as the queue held them. */
outcome publish_record(publisher *to, const char *topic, const char *text);

/* Waits a little for the rest to be sent, and then says OFFLINE. NULL is allowed. */
void close_publisher(publisher *to);

#endif
