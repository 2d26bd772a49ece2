/* What a demuxer needs to reach a URL: its options, the checking of certificates, and other ways to try. */
#ifndef MEDIA_CONNECTION_H
#define MEDIA_CONNECTION_H

#include "media/source.h"

#include <libavformat/avformat.h>

/* Starts zeroed, and must not move. */
typedef struct connection {
    source *from;
    const char *name;
    char *url; /* For FFmpeg. */
    bool uses_udp, has_literal_login;
    struct tls_relay *relay;
    int (*default_open)(AVFormatContext *, AVIOContext **, const char *, int, AVDictionary **);
    bool has_answered; /* Over HTTP. */
    bool has_no_size;
    bool has_missed_part; /* A segment of a playlist. */
} connection;

/* Opens *file, which is allocated, as avformat_open_input does. */
int open_connection(connection *link, AVFormatContext **file);
/* After a failure: true if there is another way, which the next open_connection takes. */
bool try_another_way(connection *link, int error, bool has_opened);
/* Notes the trouble, and the kind of refusal. */
void explain_failure(const connection *link, int error, const AVIOInterruptCB *interrupt);
/* After its file is closed. It may be opened again. */
void close_connection(connection *link);

#endif
