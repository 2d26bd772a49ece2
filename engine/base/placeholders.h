/* In a URL, ${NAME} stands for a variable of the environment, and ${file:PATH} for the first line of a file. They are
 * filled in only to connect, so nothing else ever holds the password. */
#ifndef BASE_PLACEHOLDERS_H
#define BASE_PLACEHOLDERS_H

#include "base/outcome.h"

/* *filled is for av_free. A variable that is not set stays as it was typed, since a password may look like one, and
 * gets a warning. With `escapes`, the values are percent-encoded. */
outcome fill_placeholders(const char *url, bool escapes, warning_handler warnings, char **filled);

/* The URL with the names of its files found from `folder`, for av_free. NULL if there is no memory. */
char *with_files_in(const char *folder, const char *url);

/* Whether an entry of the environment, NAME=VALUE, gives the URL its password. */
bool is_secret_of(const char *url, const char *variable);

#endif
