/* The user and the password in a URL. */
#ifndef MEDIA_LOGIN_H
#define MEDIA_LOGIN_H

#include <stdbool.h>

/* People type passwords as they are. This gives the URL with its login escaped as FFmpeg needs it, for av_free, or NULL
 * without memory. %41 stands for A, unless `is_literal`. */
char *escape_login(const char *url, bool is_literal);

#endif
