/* tripod watch: from the command line and the config file to a list of cameras. */
#include "report/results.h"
#include "watch/config.h"

#include <ctype.h>
#include <libavutil/avstring.h>
#include <stdlib.h>
#include <string.h>

typedef struct planning {
    int argc;
    char **argv, **operands;
    const char *config_file;
    config config;
    fleet all;
    watch_settings *settings; /* For all cameras, then for each in the config. */
    size_t settings_count;
    const char **inputs; /* Those from the config. */
    json_t *names;       /* The names that are taken, with how often each was wanted. */
} planning;

/* Parsing reorders its arguments, so it works on a copy, which plan->operands keeps. */
static outcome parse(planning *plan, watch_settings *settings) {
    fleet *all = &plan->all;
    const option table[] = {
        {"--output", "DIR", "the folder for the results", read_text, &all->output, .letter = "-o"},
        {"--config", "FILE", "JSON with cameras and their options", read_text, .target = &plan->config_file},
        {"--join", NULL, "treat the inputs as one recording, in the order given", .target = &all->joins},
        {"--resume", NULL, "skip finished inputs, and append to a live camera's results", .target = &all->resumes},
        {"--jsonl", NULL, "also print events, crossings and visits as they happen, as JSON lines",
         .target = &all->jsonl},
        {"--jobs", "N", "recordings at once (default: one a thread, or 32 on a GPU)", read_int, &all->jobs, 1,
         .high = 1024},
        {0},
    };
    const command_line command = {
        "watch INPUT... -o DIR [OPTION...]",
        "Finds when something moved, follows it, and counts it across lines and in zones. Open DIR/report.html after.\n"
        "An input is a video, an image, a multi-page TIFF, a folder of images, - for standard input, a stream's URL\n"
        "or a camera such as /dev/video0. A time T is 1.5s or 00:00:01.5. Coordinates are pixels of the upright "
        "picture.",
        "watch door.mp4 -o results --people --line door=320,480,320,0 --clips",
        {table, settings->table, settings->reading.table}};
    memcpy(plan->operands, plan->argv, (plan->argc + 1) * sizeof *plan->argv);
    TRY(parse_options(&command, plan->argc, plan->operands, &all->common));
    settings->watcher.seed = all->common.seed;
    return DONE;
}

/* The command line overrides the config's settings for all cameras, and a camera's own override both. */
static outcome add_settings(planning *plan, const char *camera_name) {
    watch_settings *settings = &plan->settings[plan->settings_count++];
    watch_option_table(settings);
    TRY(apply_config(&plan->config, NULL, settings));
    TRY(parse(plan, settings));
    TRY(camera_name ? apply_config(&plan->config, camera_name, settings) : DONE);
    return check_settings(settings);
}

/* A file's name without its folders and its extension, or a URL's host and path. */
static path stem_of(const char *name) {
    path whole = join_path("", strcmp(name, "-") == 0 ? "stdin" : name);
    if (is_url(name)) {
        hide_secrets(whole.text);
        const char *login_end = strrchr(whole.text, '@');
        path stem = join_path("", login_end ? login_end + 1 : strstr(whole.text, "://") + 3);
        stem.text[FFMIN(strcspn(stem.text, "?"), 100)] = 0;
        for (char *c = stem.text; *c; c++)
            *c = (char)(isalnum((unsigned char)*c) || (*c == '.' && c > stem.text) ? *c : '-');
        return *stem.text ? stem : join_path("", "camera");
    }
    for (size_t length = strlen(whole.text); length && whole.text[length - 1] == '/'; length--)
        whole.text[length - 1] = 0;
    path stem = join_path("", av_basename(whole.text));
    char *dot = strrchr(stem.text, '.');
    if (dot && dot != stem.text)
        *dot = 0;
    return stem.text[strspn(stem.text, "./")] ? stem : join_path("", "input");
}

/* Names that repeat are numbered. */
static outcome add_camera(planning *plan, const char *wanted, const char *const *inputs, int count,
                          const watch_settings *settings) {
    camera *one = &plan->all.cameras[plan->all.count++];
    *one = (camera){av_strdup(wanted), .inputs = inputs, .input_count = count, .settings = settings};
    json_int_t copy = json_integer_value(json_object_get(plan->names, wanted));
    for (copy = FFMAX(copy, 1); one->name && json_object_get(plan->names, one->name);) {
        av_free(one->name);
        one->name = av_asprintf("%s-%lld", wanted, ++copy);
    }
    if (!one->name || json_object_set_new_nocheck(plan->names, one->name, json_integer(1)) ||
        json_object_set_new_nocheck(plan->names, wanted, json_integer(copy)))
        return OUT_OF_MEMORY();
    for (int i = 0; i < count && count > 1; i++)
        if (is_camera(inputs[i]) || settings->reading.is_live)
            return FAIL(WRONG_USAGE, "only recordings can be joined, and %s is live", inputs[i]);
    return DONE;
}

/* A camera of the config that has no input is for the command line's input of that name. */
static outcome add_configured_cameras(planning *plan, json_t *waiting) {
    const char *name;
    json_t *unused, *inputs;
    json_object_foreach(config_cameras(&plan->config), name, unused) {
        TRY(add_settings(plan, name));
        TRY(config_inputs(&plan->config, name, &inputs));
        const int count = (int)json_array_size(inputs);
        if (!count)
            json_object_set_new(waiting, name, json_integer((json_int_t)plan->settings_count - 1));
        for (int i = 0; i < count; i++)
            *plan->inputs++ = json_string_value(json_array_get(inputs, i));
        TRY(count ? add_camera(plan, name, plan->inputs - count, count, &plan->settings[plan->settings_count - 1])
                  : DONE);
    }
    return DONE;
}

static outcome add_cameras(planning *plan, json_t *waiting) {
    fleet *all = &plan->all;
    TRY(add_settings(plan, NULL));
    TRY(add_configured_cameras(plan, waiting));
    const bool has_own_folder = !all->count && (all->joins || all->common.operand_count == 1);
    const char *const *operands = (const char *const *)all->common.operands;
    for (int i = 0, step = all->joins ? all->common.operand_count : 1; i < all->common.operand_count; i += step) {
        const path stem = stem_of(operands[i]);
        TRY(add_camera(plan, stem.text, operands + i, step,
                       &plan->settings[json_integer_value(json_object_get(waiting, stem.text))]));
    }
    const char *name;
    json_t *unused;
    json_object_foreach(waiting, name, unused) {
        if (!json_object_get(plan->names, name))
            say("%s: the camera \"%s\" has no \"input\", and no input has its name", plan->config_file, name);
    }
    if (!all->count)
        return FAIL(WRONG_USAGE, "watch needs an input; see 'tripod watch --help'");
    if (!all->output)
        return FAIL(WRONG_USAGE, "watch needs a folder for its results: -o DIR");
    for (camera *one = all->cameras; one < all->cameras + all->count; one++) {
        if (one->settings->detections_file && one->settings == plan->settings && all->count > 1)
            return FAIL(WRONG_USAGE, "--detections is for one input; a config file can give each its own");
        if (!(one->folder = av_strdup(has_own_folder ? all->output : join_path(all->output, one->name).text)))
            return OUT_OF_MEMORY();
        TRY(check_results_folder(all, one, one->folder));
    }
    return has_own_folder || all->resumes ? DONE
                                          : check_output(&all->common, join_path(all->output, "index.html").text);
}

static outcome plan_and_watch(planning *plan) {
    watch_settings first;
    watch_option_table(&first);
    outcome result = parse(plan, &first);
    free_settings(&first);
    TRY(result);
    TRY(plan->config_file ? load_config(plan->config_file, &plan->config) : DONE);
    const size_t configured = json_object_size(config_cameras(&plan->config));
    size_t input_count = 1;
    const char *name;
    json_t *one;
    json_object_foreach(config_cameras(&plan->config), name, one) {
        input_count += 1 + json_array_size(json_object_get(one, "input"));
    }
    const char **inputs = plan->inputs = calloc(input_count, sizeof *inputs);
    json_t *waiting = json_object();
    plan->settings = calloc(1 + configured, sizeof *plan->settings);
    plan->all.cameras = calloc(plan->argc + configured, sizeof(camera));
    result = inputs && waiting && plan->settings && plan->all.cameras ? add_cameras(plan, waiting) : OUT_OF_MEMORY();
    if (result == DONE)
        result = watch_fleet(&plan->all);
    json_decref(waiting);
    free(inputs);
    return result;
}

outcome run_watch(int argc, char **argv) {
    planning plan = {argc, argv, calloc(argc + 1, sizeof *argv), .names = json_object()};
    const outcome result = plan.operands && plan.names ? plan_and_watch(&plan) : OUT_OF_MEMORY();
    for (int i = 0; i < plan.all.count; i++) {
        av_free(plan.all.cameras[i].name);
        av_free(plan.all.cameras[i].folder);
    }
    for (size_t i = 0; i < plan.settings_count; i++)
        free_settings(&plan.settings[i]);
    free(plan.all.cameras);
    free(plan.settings);
    free(plan.operands);
    free_config(&plan.config);
    json_decref(plan.names);
    return result;
}
