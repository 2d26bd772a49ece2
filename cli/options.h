/* Command lines. The tables of options give a command both its parser and its help. */
#ifndef OPTIONS_H
#define OPTIONS_H

#include "cli.h"
#include "settings/common.h"

enum { OPTION_TABLES = 7 };

typedef struct command_line {
    const char *usage, *about, *example;
    const option *tables[OPTION_TABLES]; /* Each ends with a zeroed entry. The common options are added to them. */
} command_line;

/* Sets what the arguments name, and leaves the rest as it is. It moves the operands to the front of argv. After
 * --help it ends the command with TRIPOD_DONE. */
outcome parse_options(const command_line *command, int argc, char **argv, common_options *common);

#endif
