/* tripod recount: new counts from a run's stored tracks. */
#include "run/recount.h"
#include "options.h"
#include "settings/counting.h"
#include "watch_display.h"

static outcome parse_and_recount(int argc, char **argv, run_plan *plan, camera_settings *given) {
    const option_table counting = counting_option_table(given);
    const option output[] = {
        {"--output", "DIR", "the folder for the new results", &file_option, &plan->settings.output, .letter = "-o"},
        {0}};
    const command_line command = {
        "recount DIR -o NEW [OPTION...]",
        "Counts the tracks in the results of watch again, without the video. The lines that you give replace all the\n"
        "earlier ones, and so do the zones and the ground points. What you do not give stays as it was.",
        "recount results -o moved --line door=50%,100%,50%,0 --interval 5:00",
        {output, counting.entries}};
    common_options *common = &plan->settings.common;
    TRY(parse_options(&command, argc, argv, common));
    if (common->operand_count != 1 || !plan->settings.output)
        return fail(TRIPOD_WRONG_USAGE, "recount needs one folder of results, and a new one: recount DIR -o NEW");
    watch_display display = {0};
    return recount(*common->operands, plan, given, catch_interrupts(), (record_handler){show_record, &display});
}

outcome run_recount(int argc, char **argv) {
    run_plan plan;
    start_plan(&plan);
    camera_settings given = unchosen_counting();
    outcome result = parse_and_recount(argc, argv, &plan, &given);
    free_camera_settings(&given);
    free_plan(&plan);
    return result;
}
