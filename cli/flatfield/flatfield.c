/* Choosing the action. */
#include "flatfield/flatfield.h"

#include <string.h>

outcome run_flatfield(int argc, char **argv) {
    static const struct {
        const char *name;
        outcome (*run)(int argc, char **argv);
    } actions[] = {{"calibrate", run_calibrate}, {"estimate", run_estimate}, {"apply", run_apply}};
    for (size_t i = 0; argc > 1 && i < COUNT(actions); i++)
        if (strcmp(argv[1], actions[i].name) == 0) {
            char command[32];
            snprintf(command, sizeof command, "flatfield %s", actions[i].name);
            argv[1] = command;
            return actions[i].run(argc - 1, argv + 1);
        }
    if (argc < 2 || (strcmp(argv[1], "--help") != 0 && strcmp(argv[1], "-h") != 0))
        return fail(TRIPOD_WRONG_USAGE, "flatfield must be followed by calibrate, estimate or apply");
    const command_line command = {
        .usage = "flatfield calibrate FLATS [--dark DARKS] -o CAL\n"
                 "       tripod flatfield estimate INPUT [--dark DARKS] -o CAL\n"
                 "       tripod flatfield apply CAL INPUT -o OUT",
        .about = "Evens out a camera's shading, and fills in its dead and hot pixels. Each action has its own --help.",
        .example = "flatfield calibrate white-wall.mkv -o camera.cal"};
    return parse_options(&command, argc, argv, &(common_options){0});
}
