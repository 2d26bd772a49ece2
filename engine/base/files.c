#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <libavutil/avstring.h>
#include <libgen.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

path join_path(const char *folder, const char *name) {
    path joined;
    const size_t length = strlen(folder);
    const char *separator = length && folder[length - 1] != '/' ? "/" : "";
    if (snprintf(joined.text, sizeof joined.text, "%s%s%s", folder, separator, name) >= PATH_MAX)
        memset(joined.text + PATH_MAX - NAME_MAX - 2, '.', NAME_MAX + 1);
    return joined;
}

path as_path(const char *name) { return join_path("", name); }

path with_suffix(const char *name, const char *suffix) {
    path longer = as_path(name);
    av_strlcat(longer.text, suffix, sizeof longer.text);
    return longer;
}

bool has_extension(const char *name, const char *extensions) {
    const char *dot = strrchr(name, '.');
    return dot && av_match_name(dot + 1, extensions);
}

bool starts_with(const char *name, const char *mark) {
    char start[128] = "";
    FILE *file = fopen(name, "re");
    const bool is_marked = file && fgets(start, sizeof start, file) && av_strstart(start, mark, NULL);
    if (file)
        fclose(file);
    return is_marked;
}

outcome make_folder(const char *folder) {
    struct stat existing;
    if (stat(folder, &existing) == 0)
        return S_ISDIR(existing.st_mode) ? DONE : fail(TRIPOD_WRONG_USAGE, "%s is a file, not a folder", folder);
    if (errno == ENOENT || errno == ENOTDIR)
        TRY(make_folder_for(folder));
    if (mkdir(folder, 0777) != 0 && errno != EEXIST)
        return fail(TRIPOD_FAILED, "cannot make the folder %s: %s", folder, strerror(errno));
    return DONE;
}

outcome make_folder_for(const char *file) {
    path copy = as_path(file);
    return make_folder(dirname(copy.text));
}

outcome cannot_write(const char *name) { return fail(TRIPOD_FAILED, "cannot write %s: %s", name, strerror(errno)); }

outcome create_file(const char *name, FILE **file) {
    *file = fopen(name, "we");
    return *file ? DONE : cannot_write(name);
}

outcome flush_file(const char *name, FILE *file) {
    outcome result = fflush(file) != 0 || ferror(file) ? cannot_write(name) : DONE;
    clearerr(file);
    return result;
}

outcome close_file(const char *name, FILE *file) {
    outcome flushed = flush_file(name, file);
    return fclose(file) != 0 && flushed == DONE ? cannot_write(name) : flushed;
}

outcome write_whole_file(const char *name, const void *bytes, size_t size) {
    FILE *file;
    TRY(make_folder_for(name));
    TRY(create_file(name, &file));
    fwrite(bytes, 1, size, file);
    return close_file(name, file);
}

outcome start_replacing(const char *name, replacement *file) {
    file->name = as_path(name);
    /* Hidden, so that it is none of the user's files. */
    const char *last = av_basename(name);
    snprintf(file->draft_name.text, sizeof file->draft_name.text, "%.*s.tripod-draft-%s", (int)(last - name), name,
             last);
    TRY(make_folder_for(name));
    file->draft = fopen(file->draft_name.text, "we");
    return file->draft ? DONE : cannot_write(name);
}

outcome finish_replacing(replacement *file) {
    outcome result = close_file(file->name.text, file->draft);
    if (result == DONE && rename(file->draft_name.text, file->name.text) != 0)
        result = cannot_write(file->name.text);
    if (result != DONE)
        unlink(file->draft_name.text);
    return result;
}

outcome copy_file(const char *from, const char *to) {
    const int source = open(from, O_RDONLY | O_CLOEXEC);
    if (source < 0)
        return fail(TRIPOD_UNREADABLE, "cannot read %s: %s", from, strerror(errno));
    FILE *copy;
    outcome result = create_file(to, &copy);
    if (result == DONE) {
        ssize_t sent;
        while ((sent = sendfile(fileno(copy), source, NULL, 1 << 30)) > 0)
            continue;
        result = sent < 0 ? cannot_write(to) : DONE;
        result = worse(result, close_file(to, copy));
    }
    close(source);
    return result;
}
