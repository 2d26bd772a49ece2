/* Lets an FFmpeg whose RTSP cannot verify a certificate read an rtsps camera even so: it speaks plain RTSP to a port on
 * loopback, from which a thread passes one connection on over TLS. */
#ifndef MEDIA_TLS_RELAY_H
#define MEDIA_TLS_RELAY_H

#include <libavformat/avio.h>

typedef struct tls_relay tls_relay;

/* Connects with the TLS `options`. Gives 0 or an FFmpeg error, and must be closed even after a failure. */
int open_tls_relay(const char *url, const AVDictionary *options, const AVIOInterruptCB *interrupt, tls_relay **out);
/* What to open instead. */
const char *relayed_url(const tls_relay *relay);
/* NULL is allowed. */
void close_tls_relay(tls_relay *relay);

#endif
