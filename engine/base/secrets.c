#include "base/secrets.h"

#include "base/outcome.h"

#include <string.h>

static void hide(char *first, const char *end) {
    if (end > first) {
        *first = '*';
        memmove(first + 1, end, strlen(end) + 1);
    }
}

void hide_secrets(char *text) {
    static const char *const keys[] = {"pass", "pwd", "token", "key", "secret", "auth", "sig"};
    char *start = strstr(text, "://");
    if (!start)
        return;
    /* People type passwords as they are, with any of / ? # @ and spaces in them. */
    const char *login_end = strrchr(start += 3, '@');
    if (login_end)
        hide(start, login_end);
    for (char *at = start; *at; at++)
        for (size_t i = 0; i < COUNT(keys); i++) {
            char *value = strncasecmp(at, keys[i], strlen(keys[i])) == 0 ? at + strcspn(at, "=&/ ") : NULL;
            if (value && *value == '=')
                hide(value + 1, value + 1 + strcspn(value + 1, "& "));
        }
}
