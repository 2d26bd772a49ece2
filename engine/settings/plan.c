#include "settings/plan.h"

#include "base/placeholders.h"
#include "base/secrets.h"

#include <ctype.h>
#include <libavutil/avstring.h>
#include <libavutil/common.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool may_be_live(const camera_plan *camera) { return may_be_live_input(*camera->inputs, &camera->settings.reading); }

void start_plan(run_plan *plan) { *plan = (run_plan){.shared = default_camera_settings()}; }

/* `camera` is NULL for the keys at the top. */
static outcome apply_keys(run_plan *plan, config *from, const char *camera, camera_settings *settings) {
    watch_options options;
    list_watch_options(&plan->settings, settings, &options);
    return apply_config(from, camera,
                        (const option *[]){options.objects.entries, options.counting.entries, options.camera.entries,
                                           options.alerts.entries, options.live.entries, options.input.entries, NULL},
                        (const option *[]){options.run.entries, options.common.entries, NULL});
}

static outcome apply_top(run_plan *plan, config *from) {
    const char *named = json_string_value(json_object_get(from->root, "config"));
    if (named && !(named = find_named_file(from, named)))
        return out_of_memory();
    TRY(named && *named ? add_config_file(plan, named) : DONE);
    return apply_keys(plan, from, NULL, &plan->shared);
}

outcome add_config_file(run_plan *plan, const char *name) {
    if (plan->config_count == MOST_CONFIGS)
        return fail(TRIPOD_WRONG_USAGE, "%s: configs name each other in a circle, or more than %d deep", name,
                    MOST_CONFIGS);
    config *added = &plan->configs[plan->config_count++];
    TRY(load_config(name, added));
    return apply_top(plan, added);
}

outcome add_config_text(run_plan *plan, const char *text) {
    config *added = &plan->configs[plan->config_count++];
    TRY(parse_config(text, added));
    return apply_top(plan, added);
}

/* A file's name without its folders and its extension, or a URL's host and path. */
static path stem_of(const char *name) {
    path whole = as_path(strcmp(name, "-") == 0 ? "stdin" : name);
    if (is_url(name)) {
        hide_secrets(whole.text);
        const char *login_end = strrchr(whole.text, '@');
        path stem = as_path(login_end ? login_end + 1 : strstr(whole.text, "://") + 3);
        stem.text[FFMIN(strcspn(stem.text, "?"), 100)] = 0;
        for (char *c = stem.text; *c; c++)
            *c = (char)(isalnum((unsigned char)*c) || (*c == '.' && c > stem.text) ? *c : '-');
        return *stem.text ? stem : as_path("camera");
    }
    for (size_t length = strlen(whole.text); length && whole.text[length - 1] == '/'; length--)
        whole.text[length - 1] = 0;
    path stem = as_path(av_basename(whole.text));
    char *dot = strrchr(stem.text, '.');
    if (dot && dot != stem.text)
        *dot = 0;
    return stem.text[strspn(stem.text, "./")] ? stem : as_path("input");
}

/* Names that repeat are numbered. `taken` has the names so far, each with the last number that was tried for it. */
static char *unique_name(json_t *taken, const char *wanted) {
    json_int_t copy = FFMAX(json_integer_value(json_object_get(taken, wanted)), 1);
    char *name = av_strdup(wanted);
    while (name && json_object_get(taken, name)) {
        av_free(name);
        name = av_asprintf("%s-%lld", wanted, ++copy);
    }
    if (name && (json_object_set_new_nocheck(taken, name, json_integer(1)) ||
                 json_object_set_new_nocheck(taken, wanted, json_integer(copy))))
        av_freep(&name);
    return name;
}

static outcome add_input(camera_plan *camera, const char *name) {
    char *copy = av_strdup(name);
    if (copy && av_dynarray_add_nofree(&camera->inputs, &camera->input_count, copy) >= 0)
        return DONE;
    av_free(copy);
    return out_of_memory();
}

/* The camera gets the configs' keys for `keys_of`, unless that is NULL, and no input yet. */
static outcome start_camera(run_plan *plan, json_t *taken, const char *name, const char *keys_of) {
    camera_plan *camera = &plan->cameras[plan->camera_count++];
    TRY(copy_camera_settings(&plan->shared, &camera->settings));
    camera->settings.watcher.seed = plan->settings.common.seed;
    for (int i = plan->config_count - 1; keys_of && i >= 0; i--)
        TRY(apply_keys(plan, &plan->configs[i], keys_of, &camera->settings));
    camera->settings.clips |= camera->settings.reading.keeps_sound || camera->settings.reading.clips_from;
    camera->settings.reading.takes_time_from_name = camera->settings.recorded_at.unix_time == TIME_FROM_NAME;
    if (camera->settings.reading.takes_time_from_name)
        camera->settings.recorded_at.unix_time = NAN;
    TRY(check_camera_settings(&camera->settings));
    return (camera->name = unique_name(taken, name)) ? DONE : out_of_memory();
}

/* The camera's "input" in the config that has the last word on it, or NULL. */
static const json_t *configured_input(run_plan *plan, const char *name, config **from) {
    for (*from = plan->configs; *from < plan->configs + plan->config_count; ++*from) {
        const json_t *given = json_object_get(json_object_get(config_cameras(*from), name), "input");
        if (given && (!json_is_array(given) || json_array_size(given)))
            return given;
    }
    return NULL;
}

static outcome add_configured_camera(run_plan *plan, json_t *taken, const char *name) {
    config *from;
    const json_t *given = configured_input(plan, name, &from);
    if (!given)
        return DONE;
    TRY(start_camera(plan, taken, name, name));
    for (size_t i = 0; i < (json_is_array(given) ? json_array_size(given) : 1); i++) {
        const char *input = json_string_value(json_is_array(given) ? json_array_get(given, i) : given);
        if (!input || !*input)
            return fail(TRIPOD_WRONG_USAGE, "%s: \"input\" must be a file or a URL, or a list of files",
                        place_in_config(from, name).text);
        TRY(add_input(&plan->cameras[plan->camera_count - 1], find_named_file(from, input)));
    }
    return DONE;
}

/* A camera of the config that has no input is for the given input of that name. */
static outcome add_given_camera(run_plan *plan, json_t *taken, const json_t *configured, const char *const *inputs,
                                int count, bool is_alone) {
    const path name = stem_of(*inputs);
    config *from;
    const bool has_keys = json_object_get(configured, name.text) && !configured_input(plan, name.text, &from);
    if (plan->shared.detections_file && !has_keys && !is_alone)
        return fail(TRIPOD_WRONG_USAGE, "--detections is for one input; a config file can give each its own");
    TRY(start_camera(plan, taken, name.text, has_keys ? name.text : NULL));
    for (int i = 0; i < count; i++)
        TRY(add_input(&plan->cameras[plan->camera_count - 1], inputs[i]));
    return DONE;
}

/* Its keys must be right even so. */
static outcome pass_over_camera(run_plan *plan, config *from, const char *name, warning_handler warnings) {
    camera_settings unused = default_camera_settings();
    outcome result = apply_keys(plan, from, name, &unused);
    free_camera_settings(&unused);
    if (result == DONE)
        send_warning(warnings, "%s: the camera \"%s\" has no \"input\", and no input has its name",
                     place_in_config(from, NULL).text, name);
    return result;
}

/* `configured` has the index of a config for each camera's name. */
static outcome list_cameras(run_plan *plan, json_t *taken, json_t *configured, const char *const *inputs, int count,
                            warning_handler warnings) {
    const char *name;
    json_t *index;
    json_object_foreach(configured, name, index) { TRY(add_configured_camera(plan, taken, name)); }
    const int step = plan->settings.joins ? count : 1;
    const bool is_alone = !plan->camera_count && count == step;
    plan->has_index = plan->settings.output && !is_alone;
    for (int i = 0; i < count; i += step)
        TRY(add_given_camera(plan, taken, configured, inputs + i, step, is_alone));
    json_object_foreach(configured, name, index) {
        if (!json_object_get(taken, name))
            TRY(pass_over_camera(plan, &plan->configs[json_integer_value(index)], name, warnings));
    }
    return plan->camera_count ? DONE : fail(TRIPOD_WRONG_USAGE, "watch needs an input; see 'tripod watch --help'");
}

static outcome note_url(run_plan *plan, const char *name, warning_handler warnings) {
    if (!name || !(is_url(name) || is_broker(name)) || json_object_get(plan->urls, name))
        return DONE;
    char *filled;
    TRY(fill_placeholders(name, true, warnings, &filled));
    av_free(filled);
    return json_object_set_new_nocheck(plan->urls, name, json_true()) == 0 ? DONE : out_of_memory();
}

static outcome note_urls(run_plan *plan, const camera_plan *camera, warning_handler warnings) {
    for (int i = 0; i < camera->input_count; i++)
        TRY(note_url(plan, camera->inputs[i], warnings));
    TRY(note_url(plan, camera->settings.reading.clips_from, warnings));
    return note_url(plan, camera->settings.alerts.broker, warnings);
}

static outcome list_environment(run_plan *plan) {
    for (char **variable = environ; variable && *variable; variable++) {
        /* That is where systemd puts a service's passwords. */
        bool is_secret = av_strstart(*variable, "CREDENTIALS_DIRECTORY=", NULL);
        for (void *at = json_object_iter(plan->urls); at && !is_secret; at = json_object_iter_next(plan->urls, at))
            is_secret = is_secret_of(json_object_iter_key(at), *variable);
        if (!is_secret && json_array_append_new(plan->environment, json_string_nocheck(*variable)) != 0)
            return out_of_memory();
    }
    return DONE;
}

static outcome finish_camera(const run_plan *plan, camera_plan *camera) {
    const char *clips_from = camera->settings.reading.clips_from;
    if (clips_from && camera->input_count > 1)
        return fail(TRIPOD_WRONG_USAGE, "--clips-from cannot go with recordings that are joined");
    if (clips_from && clips_from == plan->shared.reading.clips_from && plan->camera_count > 1)
        return fail(TRIPOD_WRONG_USAGE, "--clips-from is for one input; a config file can give each its own");
    for (int i = 0; i < camera->input_count && camera->input_count > 1; i++)
        if (may_be_live_input(camera->inputs[i], &camera->settings.reading))
            return fail(TRIPOD_WRONG_USAGE, "only recordings can be joined, and %s is live", camera->inputs[i]);
    const char *output = plan->settings.output;
    if (!output && (camera->settings.clips || camera->settings.annotate || camera->settings.crossing_pictures ||
                    plan->settings.resumes))
        return fail(TRIPOD_WRONG_USAGE,
                    "--clips, --annotate, --crossing-pictures and --resume need an output folder: -o DIR");
    camera->folder = output ? av_strdup(plan->has_index ? join_path(output, camera->name).text : output) : NULL;
    return output && !camera->folder ? out_of_memory() : DONE;
}

static outcome list_input_files(run_plan *plan) {
    input_files *files = &plan->input_files;
    bool has_memory = true;
    for (int i = 0; i < plan->config_count; i++)
        has_memory &= add_input_file(files, plan->configs[i].file);
    for (const camera_plan *camera = plan->cameras; camera < plan->cameras + plan->camera_count; camera++) {
        const camera_settings *settings = &camera->settings;
        for (int i = 0; i < camera->input_count; i++)
            has_memory &= add_input_file(files, camera->inputs[i]);
        has_memory &=
            add_input_file(files, settings->objects.model_file) &&
            add_input_file(files, settings->objects.labels_file) && add_input_file(files, settings->flatfield_file) &&
            add_input_file(files, settings->reading.clips_from) && add_input_file(files, settings->detections_file);
    }
    sort_input_files(files);
    return has_memory ? DONE : out_of_memory();
}

outcome add_cameras(run_plan *plan, const char *const *inputs, int count, warning_handler warnings) {
    json_t *taken = json_object(), *configured = json_object(), *keys;
    const char *name;
    plan->urls = json_object();
    plan->environment = json_array();
    bool has_memory = taken && configured && plan->urls && plan->environment;
    for (int i = plan->config_count - 1; i >= 0; i--)
        json_object_foreach(config_cameras(&plan->configs[i]), name, keys) {
            has_memory &= json_object_set_new(configured, name, json_integer(i)) == 0;
        }
    plan->cameras = calloc(1 + count + json_object_size(configured), sizeof *plan->cameras);
    outcome result =
        has_memory && plan->cameras ? list_cameras(plan, taken, configured, inputs, count, warnings) : out_of_memory();
    json_decref(taken);
    json_decref(configured);
    TRY(result);
    for (int i = 0; i < plan->camera_count; i++) {
        TRY(finish_camera(plan, &plan->cameras[i]));
        TRY(note_urls(plan, &plan->cameras[i], warnings));
    }
    TRY(list_environment(plan));
    return list_input_files(plan);
}

void free_plan(run_plan *plan) {
    for (int i = 0; i < plan->camera_count; i++) {
        camera_plan *camera = &plan->cameras[i];
        for (int input = 0; input < camera->input_count; input++)
            av_free(camera->inputs[input]);
        av_free(camera->inputs);
        av_free(camera->name);
        av_free(camera->folder);
        free_camera_settings(&camera->settings);
    }
    free(plan->cameras);
    json_decref(plan->urls);
    json_decref(plan->environment);
    free_input_files(&plan->input_files);
    free_camera_settings(&plan->shared);
    for (int i = 0; i < plan->config_count; i++)
        free_config(&plan->configs[i]);
}
