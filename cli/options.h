/* Command lines. One table gives a command both its parser and its help. */
#ifndef OPTIONS_H
#define OPTIONS_H

#include "cli.h"

typedef struct option option;

/* Stores the value in entry->target. Returns NULL, or what the value should have been. */
typedef const char *option_reader(const option *entry, const char *value);

struct option {
    const char *name;  /* "--output" */
    const char *value; /* Its placeholder in the help. NULL for a flag, whose target is a bool. */
    const char *help;
    option_reader *read;
    void *target;
    double low, high;   /* For numbers. */
    const char *letter; /* "-o" */
};

option_reader read_text;     /* const char * */
option_reader read_int;      /* int, from low to high */
option_reader read_number;   /* double, from low to high */
option_reader read_duration; /* double, in seconds */
option_reader read_size;     /* int[2], from WxH */
option_reader read_polygon;  /* polygon_list, which it adds to */

typedef struct polygon_list {
    tripod_polygon *items;
    size_t count;
} polygon_list;

/* From X,Y,X,Y,... False, and nothing is added, unless it has `fewest` to `most` corners. */
bool add_polygon(polygon_list *list, const char *value, size_t fewest, size_t most);
void free_polygons(polygon_list *list);

/* What every command takes. */
typedef struct common_options {
    const char *device;
    int threads;
    uint64_t seed;
    bool overwrite, quiet;
    char **operands; /* The arguments that are not options. */
    int operand_count;
} common_options;

enum { OPTION_TABLES = 4 };

/* By the first `length` characters of its name. Tables may be NULL. */
const option *find_option(const option *const *tables, const char *word, size_t length);

typedef struct command_line {
    const char *usage, *about, *example;
    const option *tables[OPTION_TABLES - 1]; /* Each ends with a zeroed entry. */
} command_line;

outcome parse_options(const command_line *command, int argc, char **argv, common_options *common);

/* `automatic` is the device that "auto" stands for in this command. */
outcome open_context(const common_options *common, const char *automatic, tripod_context **ctx);

#endif
