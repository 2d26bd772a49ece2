#include "options.h"

#include <ctype.h>
#include <errno.h>
#include <libavutil/parseutils.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *read_text(const option *entry, const char *value) {
    *(const char **)entry->target = value;
    return *value ? NULL : "more than an empty text";
}

static const char *describe_range(const option *entry, const char *kind) {
    static char text[96];
    snprintf(text, sizeof text, "%s from %.15g to %.15g", kind, entry->low, entry->high);
    return text;
}

const char *read_int(const option *entry, const char *value) {
    char *end;
    const long number = strtol(value, &end, 10);
    *(int *)entry->target = (int)number;
    const bool valid = end != value && !*end && (double)number >= entry->low && (double)number <= entry->high;
    return valid ? NULL : describe_range(entry, "a whole number");
}

const char *read_number(const option *entry, const char *value) {
    char *end;
    const double number = *(double *)entry->target = strtod(value, &end);
    return end != value && !*end && number >= entry->low && number <= entry->high ? NULL
                                                                                  : describe_range(entry, "a number");
}

static const char *read_seed(const option *entry, const char *value) {
    char *end;
    errno = 0;
    *(uint64_t *)entry->target = strtoll(value, &end, 10);
    return isdigit((unsigned char)*value) && !*end && !errno ? NULL : "a whole number from 0 to 2^63 - 1";
}

const char *read_duration(const option *entry, const char *value) {
    int64_t microseconds = 0;
    const bool valid = av_parse_time(&microseconds, value, true) >= 0 && microseconds >= 0;
    *(double *)entry->target = (double)microseconds / 1e6;
    return valid ? NULL : "a duration such as 1.5s or 00:00:01.5";
}

const char *read_size(const option *entry, const char *value) {
    int *size = entry->target;
    const bool valid = av_parse_video_size(&size[0], &size[1], value) >= 0;
    return valid && size[0] <= TRIPOD_MAX_SIDE && size[1] <= TRIPOD_MAX_SIDE ? NULL : "a size such as 1920x1080";
}

bool add_polygon(polygon_list *list, const char *value, size_t fewest, size_t most) {
    tripod_polygon *items = realloc(list->items, (list->count + 1) * sizeof *items);
    list->items = items ? items : list->items;
    double *xy = items ? malloc((strlen(value) / 2 + 1) * sizeof *xy) : NULL;
    if (!xy)
        return false;
    size_t count = 0;
    bool valid = true;
    for (const char *at = value; valid; at++) {
        char *end;
        xy[count] = strtod(at, &end);
        valid = end != at && isfinite(xy[count++]);
        at = end + strspn(end, " ");
        if (*at != ',') {
            valid &= !*at;
            break;
        }
    }
    valid &= count % 2 == 0 && count / 2 >= fewest && count / 2 <= most;
    if (valid)
        items[list->count++] = (tripod_polygon){xy, count / 2};
    else
        free(xy);
    return valid;
}

const char *read_polygon(const option *entry, const char *value) {
    return add_polygon(entry->target, value, 3, SIZE_MAX) ? NULL : "three or more corners, as X,Y,X,Y,X,Y";
}

void free_polygons(polygon_list *list) {
    for (size_t i = 0; i < list->count; i++)
        free((void *)list->items[i].xy);
    free(list->items);
}

static outcome show_help(const command_line *command, const option *const *tables) {
    printf("usage: tripod %s\n\n%s\n", command->usage, command->about);
    for (size_t i = 0; i < OPTION_TABLES; i++)
        for (const option *entry = tables[i]; entry && entry->name; entry++) {
            char spelling[64];
            snprintf(spelling, sizeof spelling, "%s%s%s %s", entry->letter ? entry->letter : "",
                     entry->letter ? ", " : "", entry->name, entry->value ? entry->value : "");
            printf("%s  %-26s %s\n", entry == tables[i] ? "\n" : "", spelling, entry->help);
        }
    printf("\nexample: tripod %s\n", command->example);
    return HELPED;
}

/* Names must be whole: an abbreviation would break when an option is added. */
const option *find_option(const option *const *tables, const char *word, size_t length) {
    for (size_t i = 0; i < OPTION_TABLES; i++)
        for (const option *entry = tables[i]; entry && entry->name; entry++)
            if ((strlen(entry->name) == length && strncmp(entry->name, word, length) == 0) ||
                (entry->letter && strcmp(entry->letter, word) == 0))
                return entry;
    return NULL;
}

/* Takes the option at argv[*at], and moves *at on if its value is the next word. */
static outcome take_option(const option *const *tables, char **argv, int *at) {
    const char *word = argv[*at];
    const size_t length = strcspn(word, "=");
    const option *entry = find_option(tables, word, length);
    if (!entry)
        return FAIL(WRONG_USAGE, "unknown option '%.*s'; see 'tripod %s --help'", (int)length, word, argv[0]);
    if (!entry->value) {
        *(bool *)entry->target = true;
        return word[length] ? FAIL(WRONG_USAGE, "%s takes no value", entry->name) : DONE;
    }
    const char *value = word[length] ? word + length + 1 : argv[++*at];
    if (!value)
        return FAIL(WRONG_USAGE, "%s needs a value: %s", word, entry->value);
    const char *expected = entry->read(entry, value);
    return expected ? FAIL(WRONG_USAGE, "%s is '%s', but must be %s", entry->name, value, expected) : DONE;
}

outcome parse_options(const command_line *command, int argc, char **argv, common_options *common) {
    bool help = false;
    *common = (common_options){.device = "auto", .operands = argv + 1};
    const option common_table[] = {
        {"--device", "NAME", "auto (the default), cpu, cuda[:N] or opencl[:N]", read_text, .target = &common->device},
        {"--threads", "N", "CPU threads (default: TRIPOD_THREADS, or one a core)", read_int, &common->threads,
         .high = 1024},
        {"--seed", "N", "seed of the random choices (default 0)", read_seed, .target = &common->seed},
        {"--yes", NULL, "overwrite existing results", .target = &common->overwrite, .letter = "-y"},
        {"--quiet", NULL, "show no progress and no summary", .target = &common->quiet, .letter = "-q"},
        {"--help", NULL, "show this", .target = &help, .letter = "-h"},
        {0},
    };
    const option *tables[OPTION_TABLES] = {[OPTION_TABLES - 1] = common_table};
    memcpy(tables, command->tables, sizeof command->tables);

    bool only_operands = false;
    for (int i = 1; i < argc && !help; i++) {
        if (only_operands || argv[i][0] != '-' || !argv[i][1])
            common->operands[common->operand_count++] = argv[i];
        else if (strcmp(argv[i], "--") == 0)
            only_operands = true;
        else
            TRY(take_option(tables, argv, &i));
    }
    return help ? show_help(command, tables) : DONE;
}

outcome open_context(const common_options *common, const char *automatic, tripod_context **ctx) {
    tripod_context_params params;
    tripod_context_defaults(&params, sizeof params);
    params.device = strcmp(common->device, "auto") == 0 ? automatic : common->device;
    params.threads = common->threads;
    tripod_message why;
    const tripod_status status = tripod_context_create(&params, ctx, &why);
    if (status == TRIPOD_OK)
        return DONE;
    return FAIL(status == TRIPOD_BAD_ARGUMENT || status == TRIPOD_NO_DEVICE ? WRONG_USAGE : FAILED, "%s", why.text);
}
