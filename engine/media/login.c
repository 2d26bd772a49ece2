#include "media/login.h"

#include <ctype.h>
#include <libavutil/avstring.h>
#include <libavutil/bprint.h>
#include <string.h>

typedef enum likelihood { NO_HOST, MAY_BE_HOST, LIKELY_HOST, SURE_HOST } likelihood;

/* Of `text` starting with a host, and perhaps its port. */
static likelihood rate_host(const char *text, bool is_standard) {
    const bool is_ipv6 = *text == '[';
    size_t length = is_ipv6 ? 1 + strspn(text + 1, "0123456789abcdefABCDEF:.") : 0;
    while (!is_ipv6 && (isalnum((unsigned char)text[length]) || (text[length] && strchr("-._", text[length]))))
        length++;
    if (!length || (is_ipv6 && text[length++] != ']'))
        return NO_HOST;
    const bool has_port = text[length] == ':', has_dot = memchr(text, '.', length);
    const char *end = text + length + (has_port ? 1 + strspn(text + length + 1, "0123456789") : 0);
    if (*end && !strchr("/?#", *end))
        return NO_HOST;
    if (is_ipv6 || (has_dot && (is_standard || strspn(text, "0123456789.") == length)) ||
        av_stristart(text, "localhost", NULL))
        return SURE_HOST;
    return end > text + length + 1 || (has_dot && *end == '/') ? LIKELY_HOST : MAY_BE_HOST;
}

/* By the standard, the host comes before the first of / ? #. But a password may hold those, and a path an @, so a later
 * place wins if it looks more like a host. */
static const char *find_host(const char *start) {
    const char *const end = start + strcspn(start, "/?#"), *host = start;
    for (const char *at = start; at < end; at++)
        host = *at == '@' ? at + 1 : host;
    if (!memchr(start, ':', end - start))
        return host;
    likelihood best = rate_host(host, true);
    for (const char *at = end; (at = strchr(at, '@'));) {
        const likelihood here = rate_host(++at, false);
        host = here > best ? at : host;
        best = here > best ? here : best;
    }
    return host;
}

char *escape_login(const char *url, bool is_literal) {
    const char *start = strstr(url, "://") + 3, *host = find_host(start);
    AVBPrint escaped;
    av_bprint_init(&escaped, 0, AV_BPRINT_SIZE_UNLIMITED);
    for (const char *c = url; *c; c++) {
        const bool is_escape =
            *c == '%' && !is_literal && isxdigit((unsigned char)c[1]) && isxdigit((unsigned char)c[2]);
        if (c >= start && c < host - 1 && strchr("/?#@[]% ", *c) && !is_escape)
            av_bprintf(&escaped, "%%%02X", *c);
        else
            av_bprint_chars(&escaped, *c, 1);
    }
    char *text = NULL;
    av_bprint_finalize(&escaped, av_bprint_is_complete(&escaped) ? &text : NULL);
    return text;
}
