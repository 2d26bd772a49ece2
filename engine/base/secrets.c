#include "base/secrets.h"

#include "base/outcome.h"

#include <string.h>

static void hide(char *first, const char *end) {
    if (end > first) {
        *first = '*';
        memmove(first + 1, end, strlen(end) + 1);
    }
}

/* Makers spell these in many ways: password, loginpas, pwd, api_key, X-Amz-Signature. */
static bool is_secret_key(const char *key, size_t length) {
    static const char *const parts[] = {"pas", "pw", "psw", "token", "key", "secret", "auth", "sig", "cred", "session"};
    static const char *const wholes[] = {"p", "pin", "sid"};
    for (size_t i = 0; i < COUNT(parts); i++)
        for (size_t at = 0; at + strlen(parts[i]) <= length; at++)
            if (strncasecmp(key + at, parts[i], strlen(parts[i])) == 0)
                return true;
    for (size_t i = 0; i < COUNT(wholes); i++)
        if (strlen(wholes[i]) == length && strncasecmp(key, wholes[i], length) == 0)
            return true;
    return false;
}

/* Some recorders join their fields with '_'. Their channel must stay, or two cameras would have one name. */
static const char *end_of_value(const char *value) {
    const char *end = value + strcspn(value, "& "), *channel = strstr(value, "_channel=");
    return channel && channel < end ? channel : end;
}

void hide_secrets(char *text) {
    char *start = strstr(text, "://");
    if (!start)
        return;
    /* People type passwords as they are, with any of / ? # @ and spaces in them. */
    const char *login_end = strrchr(start += 3, '@');
    if (login_end)
        hide(start, login_end);
    for (char *at = start, *key = start; *at; at++) {
        if (*at == '=' && is_secret_key(key, at - key))
            hide(at + 1, end_of_value(at + 1));
        if (strchr("=?&;/ ", *at))
            key = at + 1;
    }
}
