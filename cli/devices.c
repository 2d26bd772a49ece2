/* tripod devices */
#include "base/json.h"
#include "options.h"

#include <stdio.h>

/* Adds it to `list`, or prints it if that is NULL. */
static void show_device(const tripod_device_info *info, void *list) {
    if (list)
        json_array_append_new(list, json_pack("{s:s, s:b, s:b, s:s}", "name", info->name, "available", info->available,
                                              "is_gpu", info->is_gpu, "description", info->description));
    else
        printf("%-10s %s%s\n", info->name, info->available ? "" : "not available: ", info->description);
}

outcome run_devices(int argc, char **argv) {
    bool json = false;
    const option table[] = {{"--json", NULL, "print JSON", &flag_option, .target = &json}, {0}};
    const command_line command = {.usage = "devices [OPTION...]",
                                  .about = "Lists the devices that --device can name, and says why a kind is "
                                           "missing.\nWith --device, opens that one and shows it alone.",
                                  .example = "devices",
                                  .tables = {table}};
    common_options common = {0};
    TRY(parse_options(&command, argc, argv, &common));
    if (common.operand_count)
        return fail(TRIPOD_WRONG_USAGE, "devices takes no argument, but got '%s'", common.operands[0]);
    tripod_context *ctx;
    TRY(open_context(&common, "cpu", &ctx));
    json_t *list = json ? json_array() : NULL;
    if (!chooses_device(&common))
        tripod_list_devices(show_device, list);
    else
        show_device(tripod_context_device(ctx), list);
    if (list)
        write_json(list, stdout);
    tripod_context_destroy(ctx);
    return DONE;
}
