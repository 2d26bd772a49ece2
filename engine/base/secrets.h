/* Keeps the passwords of cameras out of messages and results. */
#ifndef BASE_SECRETS_H
#define BASE_SECRETS_H

/* Replaces the passwords and tokens of the URLs in a text. It never grows. */
void hide_secrets(char *text);

#endif
