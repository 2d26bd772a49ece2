#include "detectors/labels.h"

#include "base/csv_reader.h"

#include <ctype.h>
#include <libavutil/bprint.h>
#include <libavutil/common.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_LABEL = 200 };

/* Lin and others, 2014. The empty ones were dropped from the data set. */
static const char coco_names[] =
    ",person,bicycle,car,motorcycle,airplane,bus,train,truck,boat,traffic light,fire hydrant,,stop sign,parking "
    "meter,bench,"
    "bird,cat,dog,horse,sheep,cow,elephant,bear,zebra,giraffe,,backpack,umbrella,,,handbag,tie,suitcase,frisbee,skis,"
    "snowboard,sports ball,kite,baseball bat,baseball glove,skateboard,surfboard,tennis racket,bottle,,wine "
    "glass,cup,fork,"
    "knife,spoon,bowl,banana,apple,sandwich,orange,broccoli,carrot,hot dog,pizza,donut,cake,chair,couch,potted "
    "plant,bed,,"
    "dining table,,,toilet,,tv,laptop,mouse,remote,keyboard,cell phone,microwave,oven,toaster,sink,refrigerator,,book,"
    "clock,vase,scissors,teddy bear,hair drier,toothbrush,";

static outcome set_label(labels *list, long index, const char *name, size_t length) {
    if (index < 0 || index >= MOST_LABELS || length > LONGEST_LABEL)
        return fail(TRIPOD_UNREADABLE, "there may be %d classes, with names of up to %d bytes", MOST_LABELS,
                    LONGEST_LABEL);
    if (index >= list->count) {
        char **more = reallocarray(list->names, index + 1, sizeof *more);
        if (!more)
            return out_of_memory();
        for (list->names = more; list->count <= index; list->count++)
            if (!(more[list->count] = strdup("")))
                return out_of_memory();
    }
    char *copy = strndup(name, length);
    if (!copy)
        return out_of_memory();
    free(list->names[index]);
    list->names[index] = copy;
    return DONE;
}

outcome add_label(labels *to, const char *name) { return set_label(to, to->count, name, strlen(name)); }

/* "cat", "15 cat", "15: cat" and "15,cat" are all in use. */
static outcome take_line(void *arg, char *text) {
    labels *list = arg;
    char *name = text + strspn(text, " \t"), *after;
    const long number = strtol(name, &after, 10);
    const size_t gap = isdigit((unsigned char)*name) ? strspn(after, " \t:,;") : 0;
    const bool is_numbered = gap && after[gap];
    name = is_numbered ? after + gap : name;
    name += strspn(name, "\"'");
    size_t length = strlen(name);
    while (length && strchr(" \t,;\"'", name[length - 1]))
        length--;
    return length && strncmp(name, "# ", 2) != 0 ? set_label(list, is_numbered ? number : list->count, name, length)
                                                 : DONE;
}

outcome read_labels(const char *file, labels *out) {
    TRY(read_lines(file, take_line, out));
    return out->count ? DONE
                      : fail(TRIPOD_UNREADABLE, "%s has no names; write one on each line, in the model's order", file);
}

outcome parse_labels(const char *text, labels *out) {
    long index = 0;
    for (const char *at = text; *at; at++) {
        const char *end = *at == '\'' || *at == '"' ? strchr(at + 1, *at) : NULL;
        if (end && end[1] == ':')
            index = strtol(at + 1, NULL, 10);
        else if (end)
            TRY(set_label(out, index++, at + 1, end - at - 1));
        else if (isdigit((unsigned char)*at) && (at == text || !isdigit((unsigned char)at[-1])))
            index = strtol(at, NULL, 10);
        at = end ? end : at;
    }
    return DONE;
}

outcome list_coco_labels(bool with_gaps, labels *out) {
    for (const char *name = coco_names, *end; (end = strchr(name, ',')); name = end + 1)
        TRY(with_gaps || end > name ? set_label(out, out->count, name, end - name) : DONE);
    return DONE;
}

void free_labels(labels *list) {
    for (int i = 0; i < list->count; i++)
        free(list->names[i]);
    free(list->names);
    *list = (labels){0};
}

static int plain(char c) { return c == '_' ? ' ' : tolower((unsigned char)c); }

/* The letters that must be added, dropped or changed. */
static int edits_between(const char *a, const char *b) {
    int costs[LONGEST_LABEL + 1];
    const int length = (int)strnlen(b, LONGEST_LABEL);
    for (int j = 0; j <= length; j++)
        costs[j] = j;
    for (; *a; a++)
        for (int j = 1, diagonal = costs[0]++; j <= length; j++) {
            const int changed = diagonal + (plain(*a) != plain(b[j - 1]));
            diagonal = costs[j];
            costs[j] = FFMIN(changed, FFMIN(costs[j], costs[j - 1]) + 1);
        }
    return costs[length];
}

static int closest_label(const labels *list, const char *name, int most_edits) {
    int closest = -1;
    for (int i = 0; i < list->count; i++)
        if (*list->names[i] && edits_between(name, list->names[i]) <= most_edits) {
            most_edits = edits_between(name, list->names[i]) - 1;
            closest = i;
        }
    return closest;
}

int find_label(const labels *list, const char *name) { return closest_label(list, name, 0); }

outcome refuse_label(const labels *list, const char *name, const char *owner) {
    const int closest =
        closest_label(list, strcasecmp(name, "people") == 0 ? "person" : name, strlen(name) > 3 ? 2 : 1);
    AVBPrint text;
    av_bprint_init(&text, 0, AV_BPRINT_SIZE_AUTOMATIC);
    if (closest >= 0)
        av_bprintf(&text, " Did you mean '%s'?", list->names[closest]);
    for (int i = 0, shown = 0; i < list->count; i++)
        if (*list->names[i])
            av_bprintf(&text, "%s%s", shown++ ? ", " : " It has ", list->names[i]);
    return fail(TRIPOD_WRONG_USAGE, "%s has no class '%s'.%s%s", owner, name, text.str,
                av_bprint_is_complete(&text) ? "" : "...");
}
