#include "media/tls_relay.h"

#include "base/thread.h"
#include "media/two_way.h"

#include <libavformat/avformat.h>
#include <libavutil/avstring.h>
#include <netinet/in.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { RTSPS_PORT = 322, IDLE_MS = 10 };

struct tls_relay {
    AVIOContext *camera;
    AVIOInterruptCB callers; /* For the handshake only. */
    atomic_bool is_closing;
    int listener;
    char *url;
    thread passing;
};

static int must_give_up(void *arg) {
    const tls_relay *relay = arg;
    return relay->callers.callback ? relay->callers.callback(relay->callers.opaque) : relay->is_closing;
}

static bool is_readable(int descriptor, int wait_ms) {
    return poll(&(struct pollfd){.fd = descriptor, .events = POLLIN}, 1, wait_ms) > 0;
}

/* One thread takes turns, since not every TLS library lets two use a session. FFmpeg hides its socket, so it polls. */
static void pass_both_ways(tls_relay *relay, int demuxer) {
    uint8_t bytes[1 << 14];
    while (!relay->is_closing) {
        const int count = receive_bytes(relay->camera, bytes, sizeof bytes);
        if (count > 0 ? send(demuxer, bytes, count, MSG_NOSIGNAL) != count : count != AVERROR(EAGAIN))
            return;
        if (!is_readable(demuxer, count > 0 ? 0 : IDLE_MS))
            continue;
        const int length = (int)recv(demuxer, bytes, sizeof bytes, 0);
        if (length <= 0 || send_bytes(relay->camera, bytes, length) != length)
            return;
    }
}

static void serve(void *arg) {
    tls_relay *relay = arg;
    while (!is_readable(relay->listener, IDLE_MS))
        if (relay->is_closing)
            return;
    const int demuxer = accept4(relay->listener, NULL, NULL, SOCK_CLOEXEC);
    shutdown(relay->listener, SHUT_RDWR);
    if (demuxer < 0)
        return;
    pass_both_ways(relay, demuxer);
    close(demuxer);
}

/* Gives the port, or an FFmpeg error. */
static int listen_on_loopback(tls_relay *relay) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    relay->listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (relay->listener < 0 || bind(relay->listener, (struct sockaddr *)&address, size) != 0 ||
        listen(relay->listener, 1) != 0 || getsockname(relay->listener, (struct sockaddr *)&address, &size) != 0)
        return AVERROR(errno);
    return ntohs(address.sin_port);
}

static int connect_to(tls_relay *relay, const char *host, int port, const AVDictionary *given) {
    char *address = av_asprintf(strchr(host, ':') ? "tls://[%s]:%d" : "tls://%s:%d", host, port);
    AVDictionary *options = NULL;
    int error = address ? av_dict_copy(&options, given, 0) : AVERROR(ENOMEM);
    if (error >= 0)
        error = avio_open2(&relay->camera, address, AVIO_FLAG_READ_WRITE | AVIO_FLAG_NONBLOCK,
                           &(AVIOInterruptCB){must_give_up, relay}, &options);
    av_dict_free(&options);
    av_free(address);
    return error;
}

int open_tls_relay(const char *url, const AVDictionary *options, const AVIOInterruptCB *interrupt, tls_relay **out) {
    tls_relay *relay = *out = av_mallocz(sizeof *relay);
    if (!relay)
        return AVERROR(ENOMEM);
    relay->listener = -1;
    char login[256], host[256], place[2048];
    int port;
    av_url_split(NULL, 0, login, sizeof login, host, sizeof host, &port, place, sizeof place, url);
    relay->callers = *interrupt;
    const int error = connect_to(relay, host, port < 0 ? RTSPS_PORT : port, options);
    relay->callers = (AVIOInterruptCB){0};
    if ((port = error < 0 ? error : listen_on_loopback(relay)) < 0)
        return port;
    relay->url = av_asprintf("rtsp://%s%s127.0.0.1:%d%s", login, *login ? "@" : "", port, place);
    outcome started = relay->url ? start_thread(&relay->passing, serve, relay) : out_of_memory();
    return free_outcome(started, NULL) == TRIPOD_DONE ? 0 : AVERROR(ENOMEM);
}

const char *relayed_url(const tls_relay *relay) { return relay->url; }

void close_tls_relay(tls_relay *relay) {
    if (!relay)
        return;
    relay->is_closing = true;
    join_thread(&relay->passing);
    avio_closep(&relay->camera);
    if (relay->listener >= 0)
        close(relay->listener);
    av_free(relay->url);
    av_free(relay);
}
