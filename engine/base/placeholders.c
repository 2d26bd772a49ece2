#include "base/placeholders.h"

#include "base/files.h"

#include <ctype.h>
#include <errno.h>
#include <libavutil/avstring.h>
#include <libavutil/bprint.h>
#include <libavutil/mem.h>
#include <stdlib.h>
#include <string.h>

static const char file_mark[] = "${file:";

static outcome read_first_line(const char *name, path *line) {
    FILE *file = fopen(name, "re");
    const bool has_line = file && fgets(line->text, sizeof line->text, file);
    const char *cause = !file || ferror(file) ? strerror(errno) : "its first line is empty";
    if (file)
        fclose(file);
    line->text[has_line ? strcspn(line->text, "\r\n") : 0] = 0;
    const char *after_mark;
    if (av_strstart(line->text, "\xef\xbb\xbf", &after_mark))
        *line = as_path(after_mark);
    return *line->text ? DONE : fail(TRIPOD_WRONG_USAGE, "cannot read a password from %s: %s", name, cause);
}

static void add_value(AVBPrint *url, const char *value, bool escapes) {
    for (const unsigned char *c = (const unsigned char *)value; *c; c++)
        av_bprintf(url, !escapes || (*c < 128 && isalnum(*c)) || strchr("-._~:", *c) ? "%c" : "%%%02X", *c);
}

static bool is_variable_name(const char *name) {
    return *name && !name[strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_")];
}

static outcome add_placeholder(AVBPrint *url, const char *start, const char *end, bool escapes,
                               warning_handler warnings) {
    path name, line;
    snprintf(name.text, sizeof name.text, "%.*s", (int)(end - start - 2), start + 2);
    const char *file, *value = is_variable_name(name.text) ? getenv(name.text) : NULL;
    if (av_strstart(name.text, "file:", &file)) {
        TRY(read_first_line(file, &line));
        value = line.text;
    }
    if (value)
        add_value(url, value, escapes);
    else
        av_bprint_append_data(url, start, end + 1 - start);
    if (!value && is_variable_name(name.text))
        send_warning(warnings, "the variable %s is not set, so its name in a URL is taken as it was typed", name.text);
    return DONE;
}

static char *finish_text(AVBPrint *text) {
    char *whole = NULL;
    av_bprint_finalize(text, av_bprint_is_complete(text) ? &whole : NULL);
    return whole;
}

outcome fill_placeholders(const char *url, bool escapes, warning_handler warnings, char **filled) {
    AVBPrint text;
    av_bprint_init(&text, 0, AV_BPRINT_SIZE_UNLIMITED);
    outcome result = DONE;
    for (const char *start, *end; result == DONE && (start = strstr(url, "${")) && (end = strchr(start, '}'));
         url = end + 1) {
        av_bprint_append_data(&text, url, start - url);
        result = add_placeholder(&text, start, end, escapes, warnings);
    }
    av_bprintf(&text, "%s", url);
    *filled = finish_text(&text);
    if (result != DONE)
        av_freep(filled);
    return *filled || result != DONE ? result : out_of_memory();
}

char *with_files_in(const char *folder, const char *url) {
    AVBPrint text;
    av_bprint_init(&text, 0, AV_BPRINT_SIZE_UNLIMITED);
    for (const char *name; (name = strstr(url, file_mark)); url = name) {
        name += strlen(file_mark);
        av_bprint_append_data(&text, url, name - url);
        if (*name != '/')
            av_bprintf(&text, "%s/", folder);
    }
    av_bprintf(&text, "%s", url);
    return finish_text(&text);
}

/* A shell may have filled the password in already, or the whole URL. */
bool is_secret_of(const char *url, const char *variable) {
    const int length = (int)strcspn(variable, "=");
    const char *value = variable + length + (variable[length] != 0);
    path placeholder, password;
    snprintf(placeholder.text, sizeof placeholder.text, "${%.*s}", length, variable);
    snprintf(password.text, sizeof password.text, ":%s@", value);
    return strstr(url, placeholder.text) || (*value && strstr(url, password.text)) || strcmp(url, value) == 0;
}
