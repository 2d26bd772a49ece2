#include "flow/flow.h"

#include "media/pictures.h"
#include "output_names.h"

#include <string.h>

static const char *read_method(const option *entry, const char *value) {
    static const char *const names[] = {[TRIPOD_FLOW_DIS] = "dis",
                                        [TRIPOD_FLOW_DIS_FAST] = "dis-fast",
                                        [TRIPOD_FLOW_DIS_ACCURATE] = "dis-accurate",
                                        [TRIPOD_FLOW_LK] = "lk"};
    for (size_t i = 0; i < COUNT(names); i++)
        if (strcmp(value, names[i]) == 0) {
            *(int *)entry->target = (int)i;
            return NULL;
        }
    return "dis, dis-fast, dis-accurate or lk";
}

static const char *read_window(const option *entry, const char *value) {
    int *sides = entry->target;
    const char *expected = (strchr(value, 'x') ? size_option : int_option).from_text(entry, value);
    sides[1] = strchr(value, 'x') ? sides[1] : sides[0];
    return expected ? "WxH, or a side" : NULL;
}

static const char *read_measure(const option *entry, const char *value) {
    *(tripod_error_measure *)entry->target =
        strcmp(value, "eigenvalue") == 0 ? TRIPOD_LEAST_EIGENVALUE : TRIPOD_MEAN_DIFFERENCE;
    return strcmp(value, "eigenvalue") == 0 || strcmp(value, "difference") == 0 ? NULL : "difference or eigenvalue";
}

static outcome check_files(const flow_settings *settings, bool names_method) {
    common_options common = settings->common;
    const int count = common.operand_count;
    if (count < 1 || count > 2 || !settings->output || !has_extension(settings->output, "flo,png,csv"))
        return fail(TRIPOD_WRONG_USAGE,
                    "flow takes two pictures or one video, and -o with a name that ends in .flo, .png or .csv");
    const bool follows_points = has_extension(settings->output, "csv");
    if (!follows_points && count == 1)
        return fail(TRIPOD_WRONG_USAGE, "a video gives the tracks of points, so its output must end in .csv");
    if (follows_points ? names_method || settings->errors_file : settings->points_file != NULL)
        return fail(TRIPOD_WRONG_USAGE, "%s",
                    follows_points ? "--method and --errors are for a .flo or .png output"
                                   : "--points needs a .csv output");
    if (settings->errors_file && !has_extension(settings->errors_file, "tif,tiff"))
        return fail(TRIPOD_WRONG_USAGE, "--errors is %s, but must end in .tif", settings->errors_file);
    if (settings->picture_file && !has_extension(settings->picture_file, "png"))
        return fail(TRIPOD_WRONG_USAGE, "--picture is %s, but must end in .png", settings->picture_file);
    char *inputs[] = {common.operands[0], common.operands[count - 1], (char *)settings->points_file};
    common.operands = inputs;
    common.operand_count = settings->points_file ? 3 : 2;
    const char *outputs[] = {settings->output, settings->picture_file, settings->errors_file};
    return check_outputs(&common, outputs, COUNT(outputs));
}

outcome run_flow(int argc, char **argv) {
    flow_settings s = {.reading = whole_input()};
    tripod_corner_defaults(&s.corners, sizeof s.corners);
    tripod_pyramid_defaults(&s.pyramid, sizeof s.pyramid);
    tripod_point_defaults(&s.points, sizeof s.points);
    tripod_flow_defaults(&s.dense, sizeof s.dense);
    int method = -1, window[2] = {0}, iterations = 0;
    bool unchecked = false;
    const option table[] = {
        {"--output", "FILE", "a .flo field, its .png in colours, or a .csv of points", &text_option, &s.output,
         .letter = "-o"},
        {"--picture", "FILE.png", "also draw the field, or the points' tracks", &text_option,
         .target = &s.picture_file},
        {"--method", "NAME", "for a field: dis (the default), dis-fast, dis-accurate or lk",
         &(option_type){.from_text = read_method}, .target = &method},
        {"--errors", "FILE.tif", "for a field: also write each pixel's mean difference", &text_option,
         .target = &s.errors_file},
        {"--points", "FILE.csv", "the points to follow, as x,y (default: corners)", &text_option,
         .target = &s.points_file},
        {"--count", "N", "the most corners (default 1000)", &int_option, &s.corners.count, 1, .high = 1e7},
        {"--quality", "0..1", "the weakest corner against the strongest (default 0.01)", &number_option,
         &s.corners.quality, .high = 1},
        {"--min-distance", "PX", "between corners (default 7)", &number_option, &s.corners.min_distance, .high = 1000},
        {"--window", "N|WxH", "of Lucas-Kanade (default 21 for points, 13 for a field)",
         &(option_type){.from_text = read_window}, window, 3, .high = 127},
        {"--levels", "N", "of Lucas-Kanade, above the picture itself (default 3)", &int_option, &s.pyramid.levels,
         .high = 7},
        {"--iterations", "N", "of Lucas-Kanade (default 30 for points, 6 for a field)", &int_option, &iterations, 1,
         .high = 1000},
        {"--no-check", NULL, "do not follow each point back", &flag_option, .target = &unchecked},
        {"--error", "NAME", "the error column: difference (the default) or eigenvalue",
         &(option_type){.from_text = read_measure}, .target = &s.points.error_measure},
        {0},
    };
    const option_table reading_table = input_option_table(&s.reading);
    const command_line command = {
        "flow A B -o OUT.flo|OUT.png|OUT.csv [OPTION...]\n       tripod flow VIDEO -o OUT.csv [OPTION...]",
        "Finds where each pixel of picture A is in picture B, or where some points are.\n"
        "In a video it follows points from frame to frame, and replaces those that it loses.",
        "flow before.png after.png -o moves.csv --picture moves.png",
        {table, reading_table.entries}};
    TRY(parse_options(&command, argc, argv, &s.common));
    TRY(check_files(&s, method >= 0));
    s.dense.method = method < 0 ? s.dense.method : (tripod_flow_method)method;
    s.dense.levels = s.pyramid.levels;
    s.points.check = !unchecked;
    if (*window) {
        s.dense.window = s.points.window_width = window[0];
        s.points.window_height = window[1];
    }
    if (window[0] != window[1] && !has_extension(s.output, "csv"))
        return fail(TRIPOD_WRONG_USAGE, "--window is %dx%d, but a field's must be square", window[0], window[1]);
    if (iterations)
        s.dense.iterations = s.points.iterations = iterations;

    tripod_context *ctx;
    TRY(open_context(&s.common, "cpu", &ctx));
    outcome result = s.common.operand_count == 2 ? flow_of_pair(ctx, &s) : flow_of_video(ctx, &s);
    tripod_context_destroy(ctx);
    return result;
}
