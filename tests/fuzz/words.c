/* Lines of the input as the words of a command line, as URLs, as names in a table and as a device's name. */
#include "base/csv_writer.h"
#include "base/secrets.h"
#include "input.h"
#include "options.h"
#include "settings/settings.h"

static void try_word(const char *word) {
    char *url = as_text((const uint8_t *)word, strlen(word));
    hide_secrets(url);
    if (strlen(url) > strlen(word) || strspn(as_csv(word).text, "=+-@"))
        abort();
    free_outcome(strstr(word, "${file:") ? DONE : read_broker_url(word, &(broker_address){0}), NULL);
    tripod_context *ctx;
    const tripod_context_params params = {sizeof params, .device = word, .cpu_level = url};
    if (strncmp(word, "opencl", 6) != 0 && strcmp(word, "auto") != 0 &&
        tripod_context_create(&params, &ctx, NULL) == TRIPOD_OK)
        tripod_context_destroy(ctx);
    free(url);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    char *text = as_text(bytes, size), *rest = text, *words[32] = {"watch"};
    int count = 1;
    for (; rest && count < 31; count++)
        try_word(words[count] = strsep(&rest, "\n"));
    run_settings run = {0};
    camera_settings camera = default_camera_settings();
    watch_options options;
    list_watch_options(&run, &camera, &options);
    const command_line command = {"",
                                  "",
                                  "",
                                  {options.run.entries, options.objects.entries, options.counting.entries,
                                   options.camera.entries, options.alerts.entries, options.live.entries,
                                   options.input.entries}};
    free_outcome(parse_options(&command, count, words, &run.common), NULL);
    free_camera_settings(&camera);
    free(text);
    return 0;
}
