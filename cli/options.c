#include "options.h"

#include <stdio.h>
#include <string.h>

static outcome show_help(const command_line *command, const option *const *tables) {
    printf("usage: tripod %s\n\n%s\n", command->usage, command->about);
    for (; *tables; tables++)
        for (const option *entry = *tables; entry->name; entry++) {
            char spelling[64];
            snprintf(spelling, sizeof spelling, "%s%s%s %s", entry->letter ? entry->letter : "",
                     entry->letter ? ", " : "", entry->name, entry->value ? entry->value : "");
            /* --help, which comes last, stays with the common options. */
            printf("%s  %-26s %s\n", entry == *tables && tables[1] ? "\n" : "", spelling, entry->help);
        }
    printf("\nexample: tripod %s\n", command->example);
    return end_silently(TRIPOD_DONE);
}

/* Takes the option at argv[*at], and moves *at on if its value is the next word. */
static outcome take_option(const option *const *tables, char **argv, int *at) {
    const char *word = argv[*at];
    const size_t length = strcspn(word, "=");
    const option *entry = find_option(tables, word, length);
    if (!entry)
        return fail(TRIPOD_WRONG_USAGE, "unknown option '%.*s'; see 'tripod %s --help'", (int)length, word, argv[0]);
    if (!entry->value) {
        *(bool *)entry->target = true;
        return word[length] ? fail(TRIPOD_WRONG_USAGE, "%s takes no value", entry->name) : DONE;
    }
    const char *value = word[length] ? word + length + 1 : argv[++*at];
    if (!value)
        return fail(TRIPOD_WRONG_USAGE, "%s needs a value: %s", word, entry->value);
    const char *expected = entry->type->from_text(entry, value);
    return expected ? refuse_value(entry, entry->name, value, expected) : DONE;
}

outcome parse_options(const command_line *command, int argc, char **argv, common_options *common) {
    bool help = false;
    const option_table common_table = common_option_table(common);
    const option help_table[] = {{"--help", NULL, "show this", &flag_option, &help, .letter = "-h"}, {0}};
    const option *tables[OPTION_TABLES + 3] = {0}, **last = tables;
    for (size_t i = 0; i < OPTION_TABLES && command->tables[i]; i++)
        *last++ = command->tables[i];
    last[0] = common_table.entries;
    last[1] = help_table;

    common->operands = argv + 1;
    common->operand_count = 0;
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
