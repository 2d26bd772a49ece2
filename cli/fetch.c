/* tripod fetch */
#include "detectors/default_model.h"
#include "options.h"

#include <unistd.h>

outcome run_fetch(int argc, char **argv) {
    const char *url = default_model.url;
    const option table[] = {
        {"--from", "URL", "a mirror or a file that has the same bytes", &text_option, .target = &url},
        {0},
    };
    const command_line command = {"fetch [OPTION...]",
                                  "Downloads the model that --objects uses without --model, and checks its hash.",
                                  "fetch",
                                  {table}};
    common_options common = {0};
    TRY(parse_options(&command, argc, argv, &common));
    if (common.operand_count)
        return fail(TRIPOD_WRONG_USAGE, "fetch takes no input, but got '%s'", *common.operands);
    path file;
    TRY(place_default_model(&file));
    if (common.overwrite || access(file.text, F_OK) != 0) {
        if (!common.quiet)
            fprintf(stderr, "Fetching %s\n", default_model.description);
        TRY(fetch_model(&default_model, url, file.text, catch_interrupts()));
    }
    if (!common.quiet)
        printf("The model is in %s\n", file.text);
    return DONE;
}
