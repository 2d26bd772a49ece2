#include "media/connection.h"

#include "base/placeholders.h"
#include "media/login.h"
#include "media/tls_relay.h"
#include "media/two_way.h"

#include <libavutil/avstring.h>
#include <libavutil/opt.h>
#include <stdlib.h>
#include <string.h>

/* A stream never leads to a local file. */
static const char protocols[] = "http,https,httpproxy,tls,tcp,udp,rtp,srtp,rtmp,rtmps,srt,crypto";

static bool verifies(const connection *link) { return link->from->options->tls_verify || link->from->options->tls_ca; }

/* Always set, since FFmpeg's default differs between its versions. */
static int add_tls_options(const connection *link, AVDictionary **options) {
    const int error = av_dict_set_int(options, "tls_verify", verifies(link), 0);
    return error < 0 ? error : av_dict_set(options, "ca_file", link->from->options->tls_ca, 0);
}

static void note_use_of(const connection *link, const char *url) {
    link->from->is_unverified |= uses_tls(url) && !verifies(link);
}

/* FFmpeg opens the URL with this, and each part of an HLS playlist, to which it would not pass the options on. */
static int open_part(AVFormatContext *file, AVIOContext **part, const char *url, int flags, AVDictionary **options) {
    connection *link = file->opaque;
    AVDictionary *own = NULL;
    options = options ? options : &own;
    int error = add_tls_options(link, options);
    error = error < 0 ? error : link->default_open(file, part, url, flags, options);
    av_dict_free(&own);
    link->has_missed_part |= error < 0 && link->has_answered;
    if (error < 0)
        return error;
    note_use_of(link, url);
    uint8_t *redirected = NULL;
    if (av_opt_get(*part, "location", AV_OPT_SEARCH_CHILDREN, &redirected) >= 0 && redirected)
        note_use_of(link, (const char *)redirected);
    av_free(redirected);
    if (!link->has_answered && is_http(url)) {
        link->has_no_size = avio_size(*part) < 0;
        report_kind(link->from->options, link->has_no_size ? MAY_BE_LIVE : MAY_BE_RECORDING);
    }
    link->has_answered = true;
    return error;
}

/* Before FFmpeg 8, RTSP opens its TLS connection without options. */
static bool needs_relay(const connection *link) {
    const AVInputFormat *rtsp = av_find_input_format("rtsp");
    return verifies(link) && av_stristart(link->name, "rtsps:", NULL) && rtsp &&
           !av_opt_find((void *)&rtsp->priv_class, "tls_verify", NULL, 0, AV_OPT_SEARCH_FAKE_OBJ);
}

static int list_options(const connection *link, AVDictionary **options) {
    const int error =
        av_dict_parse_string(options, "analyzeduration=1000000:fpsprobesize=5:pattern_type=none", "=", ":", 0);
    if (error < 0 || av_dict_set(options, "protocol_whitelist", protocols, 0) < 0 ||
        av_dict_set(options, "allowed_media_types", link->from->options->keeps_sound ? "video+audio" : "video", 0) < 0)
        return AVERROR(ENOMEM);
    /* TCP loses no packets, and gets through firewalls. Over UDP, a key frame must fit into the socket's buffer. */
    const char *transport = link->uses_udp ? "rtsp_transport=udp:buffer_size=4194304" : "rtsp_flags=prefer_tcp";
    return av_dict_parse_string(options, transport, "=", ":", 0) < 0 ? AVERROR(ENOMEM) : add_tls_options(link, options);
}

/* NULL, with the trouble noted. */
static char *url_for_ffmpeg(const connection *link, bool has_literal_login) {
    /* FFmpeg takes the login of the other protocols as it is. */
    const bool escapes = is_http(link->name) || is_rtsp(link->name);
    char *filled;
    tripod_message why;
    if (free_outcome(fill_placeholders(link->name, escapes && !has_literal_login, (warning_handler){0}, &filled), &why))
        note_trouble(link->from, "%s", why.text);
    if (!filled || !escapes)
        return filled;
    char *escaped = escape_login(filled, has_literal_login);
    av_free(filled);
    return escaped;
}

int open_connection(connection *link, AVFormatContext **file) {
    link->url = url_for_ffmpeg(link, link->has_literal_login);
    link->has_answered = link->has_missed_part = false;
    link->default_open = (*file)->io_open;
    (*file)->io_open = open_part;
    (*file)->opaque = link;
    AVDictionary *options = NULL;
    int error = link->url ? list_options(link, &options) : AVERROR(ENOMEM);
    if (error >= 0 && needs_relay(link)) {
        error = open_tls_relay(link->url, options, &(*file)->interrupt_callback, &link->relay);
        /* A redirection must not lead around the relay. */
        if (error >= 0)
            error = av_dict_parse_string(&options, "protocol_whitelist=tcp:rtsp_transport=tcp", "=", ":", 0);
    }
    error = error < 0 ? error
                      : avformat_open_input(file, link->relay ? relayed_url(link->relay) : link->url, NULL, &options);
    av_dict_free(&options);
    if (error < 0)
        return error;
    note_use_of(link, (*file)->url);
    /* These open their parts past open_part. */
    if (verifies(link) && av_match_name((*file)->iformat->name, "concat,dash,imf")) {
        link->from->refusal = DENIED;
        note_trouble(link->from, "FFmpeg cannot verify the certificates of the parts of a %s playlist",
                     (*file)->iformat->name);
        return AVERROR(EACCES);
    }
    return 0;
}

static bool has_escapes(const connection *link) {
    char *literal = url_for_ffmpeg(link, true);
    const bool differs = literal && link->url && strcmp(literal, link->url) != 0;
    av_free(literal);
    return differs;
}

bool try_another_way(connection *link, int error, bool has_opened) {
    if (error == AVERROR_HTTP_UNAUTHORIZED && !link->has_literal_login && has_escapes(link))
        return link->has_literal_login = true;
    /* FFmpeg goes on to UDP only after the answer 461. Cameras also answer with a UDP transport or with another error,
     * hang up, or agree and then send nothing. */
    const bool may_lack_tcp = has_opened || error == AVERROR_INVALIDDATA || error == AVERROR_EOF ||
                              error == AVERROR_HTTP_BAD_REQUEST || error == AVERROR_HTTP_OTHER_4XX ||
                              error == AVERROR_HTTP_SERVER_ERROR;
    if (may_lack_tcp && !link->uses_udp && av_stristart(link->name, "rtsp:", NULL))
        return link->uses_udp = true;
    return false;
}

/* FFmpeg knows only MD5 digests, and does not say which one it was asked for. So this asks again, without the login. */
static bool asks_for_sha(const connection *link, const AVIOInterruptCB *interrupt) {
    char host[256], place[2048], line[1024];
    int port;
    av_url_split(NULL, 0, NULL, 0, host, sizeof host, &port, place, sizeof place, link->url);
    const bool is_web = is_http(link->name), is_secure = uses_tls(link->url);
    port = port >= 0 ? port : is_web ? (is_secure ? 443 : 80) : is_secure ? 322 : 554;
    char *server = av_asprintf(strchr(host, ':') ? "[%s]:%d" : "%s:%d", host, port);
    char *address = server ? av_asprintf("%s://%s", is_secure ? "tls" : "tcp", server) : NULL;
    char *request = !address ? NULL
                    : is_web ? av_asprintf("GET %s HTTP/1.0\r\nHost: %s\r\n\r\n", *place ? place : "/", server)
                             : av_asprintf("DESCRIBE %s://%s%s RTSP/1.0\r\nCSeq: 1\r\n\r\n",
                                           is_secure ? "rtsps" : "rtsp", server, place);
    AVDictionary *options = NULL;
    AVIOContext *socket = NULL;
    bool is_found = false;
    if (request && add_tls_options(link, &options) >= 0 &&
        avio_open2(&socket, address, AVIO_FLAG_READ_WRITE, interrupt, &options) >= 0) {
        send_bytes(socket, (const uint8_t *)request, (int)strlen(request));
        for (size_t length = 0; !is_found && length < sizeof line - 1;) {
            if (receive_bytes(socket, (uint8_t *)line + length, 1) <= 0 || (line[length] == '\n' && length < 2))
                break;
            line[++length] = 0;
            is_found = av_stristart(line, "WWW-Authenticate:", NULL) &&
                       (av_stristr(line, "=SHA-") || av_stristr(line, "=\"SHA-"));
            length = line[length - 1] == '\n' ? 0 : length;
        }
    }
    avio_closep(&socket);
    av_dict_free(&options);
    av_free(request);
    av_free(address);
    av_free(server);
    return is_found;
}

void explain_failure(const connection *link, int error, const AVIOInterruptCB *interrupt) {
    source *from = link->from;
    /* Each TLS library has its own words, and all give the same code. */
    const bool is_untrusted = verifies(link) && av_stristr(logged_error(), "certificate");
    if (is_untrusted || error == AVERROR_HTTP_UNAUTHORIZED || error == AVERROR_HTTP_FORBIDDEN)
        from->refusal = DENIED;
    else if (error == AVERROR_HTTP_BAD_REQUEST || error == AVERROR_HTTP_NOT_FOUND || error == AVERROR_HTTP_OTHER_4XX ||
             error == AVERROR_INVALIDDATA)
        from->refusal = NOT_THERE;
    if (is_untrusted)
        note_trouble(from, "its certificate is not trusted (%s)", logged_error());
    else if (error == AVERROR_HTTP_UNAUTHORIZED && asks_for_sha(link, interrupt))
        note_trouble(from, "the login failed: it asks for a SHA-256 or SHA-512 digest, and FFmpeg has only MD5; "
                           "set the camera's digest to MD5");
    else /* FFmpeg's log may quote parts of a URL. */
        note_trouble(from, "%s", av_err2str(error));
}

void close_connection(connection *link) {
    close_tls_relay(link->relay);
    link->relay = NULL;
    av_freep(&link->url);
}
