/* tripod watch */
#include "flatfield/flatfield.h"
#include "progress.h"
#include "report/report.h"

#include <libavutil/avstring.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char events_file[] = "events.csv", summary_file[] = "summary.json", heatmap_file[] = "heatmap.png",
                  annotated_file[] = "annotated.mp4";

typedef struct watching {
    const char *folder;
    bool quiet;
    watch_run run;
    input *in;
    tripod_watcher *watcher;
    event_log log;
    annotation video;
    upload uploaded;
} watching;

/* Called after the first frame, so that a bad input or setting leaves earlier results as they are. */
static outcome start_results(watching *work, const input_frame *first) {
    watch_run *run = &work->run;
    run->width = first->picture->width;
    run->height = first->picture->height;
    run->rate = input_rate(work->in);
    run->first_s = first->time_s;
    run->frames_before = first->number - 1;
    TRY(make_folder(work->folder));
    /* An earlier run's summary must not vouch for this one's files. */
    unlink(join_path(work->folder, summary_file).text);
    TRY(open_event_log(&work->log, join_path(work->folder, events_file).text));
    return run->settings->annotate ? open_annotation(&work->video, join_path(work->folder, annotated_file).text, run)
                                   : DONE;
}

static outcome watch_frames(watching *work) {
    watch_run *run = &work->run;
    progress bar = start_progress(work->quiet);
    const tripod_watch_result *result;
    for (input_frame frame; read_input(work->in, &frame);) {
        const double started = seconds_now();
        tripod_frame view = view_as_frame(frame.picture);
        if (run->settings->flatfield) {
            view = (tripod_frame){.color = TRIPOD_BGR};
            TRY(upload_picture(run->ctx, &work->uploaded, frame.picture, view.planes));
        }
        TRY(library_on(run->input, run->ctx, tripod_watcher_push(work->watcher, &view, frame.time_s, &result)));
        const double analysed = seconds_now();
        if (!run->frames)
            TRY(start_results(work, &frame));
        run->frames++;
        run->last_s = frame.time_s;
        TRY(log_event(&work->log, run, result->ended));
        if (run->settings->annotate)
            TRY(annotate_frame(&work->video, &frame, result));
        run->analyse_s += analysed - started;
        run->write_s += seconds_now() - analysed;
        show_progress(&bar, run->frames, frame.share);
    }
    end_progress(&bar, run->frames, run->ctx);
    TRY(library(run->ctx, tripod_watcher_flush(work->watcher, &result)));
    TRY(log_event(&work->log, run, result->ended));
    return write_heatmap(join_path(work->folder, heatmap_file).text, run, work->watcher);
}

static outcome watch_input(tripod_context *ctx, const watch_settings *settings, const char *name, const char *folder,
                           bool quiet) {
    const double started = seconds_now();
    watching work = {.folder = folder, .quiet = quiet, .run = {.input = name, .settings = settings, .ctx = ctx}};
    TRY(open_input(name, &settings->reading, &work.in));
    outcome result = library(ctx, tripod_watcher_create(ctx, &settings->watcher, &work.watcher));
    if (result == DONE)
        result = library(ctx, tripod_watcher_set_flatfield(work.watcher, settings->flatfield));
    if (result == DONE)
        result = watch_frames(&work);
    release_upload(ctx, &work.uploaded);
    tripod_watcher_destroy(work.watcher);
    result = worse(result, close_input(work.in, &work.run.decode_s));
    result = worse(result, close_annotation(&work.video));
    result = worse(result, close_event_log(&work.log));
    if (!work.run.frames)
        return result;
    work.run.complete = result == DONE;
    work.run.total_s = seconds_now() - started;
    result = worse(result, write_summary(join_path(folder, summary_file).text, &work.run));
    if (!quiet && result != FAILED)
        show_events(&work.log, &work.run);
    return result;
}

/* The input's name without its folders and its extension. */
static path stem_of(const char *name) {
    path whole = join_path("", strcmp(name, "-") == 0 ? "stdin" : name);
    for (size_t length = strlen(whole.text); length && whole.text[length - 1] == '/'; length--)
        whole.text[length - 1] = 0;
    path stem = join_path("", av_basename(whole.text));
    char *dot = strrchr(stem.text, '.');
    if (dot && dot != stem.text)
        *dot = 0;
    return stem.text[strspn(stem.text, "./")] ? stem : join_path("", "input");
}

static bool is_taken(char *const *folders, int count, const char *folder) {
    for (int i = 0; i < count; i++)
        if (strcmp(folders[i], folder) == 0)
            return true;
    return false;
}

/* One input has the output folder to itself. Several get a subfolder each, numbered where names repeat. */
static outcome choose_folders(const common_options *common, const char *output, bool annotate, char **folders) {
    for (int i = 0; i < common->operand_count; i++) {
        const path plain =
            common->operand_count == 1 ? join_path("", output) : join_path(output, stem_of(common->operands[i]).text);
        folders[i] = av_strdup(plain.text);
        for (int copy = 2; folders[i] && is_taken(folders, i, folders[i]); copy++) {
            av_free(folders[i]);
            folders[i] = av_asprintf("%s-%d", plain.text, copy);
        }
        if (!folders[i])
            return OUT_OF_MEMORY();
        const char *files[] = {events_file, summary_file, heatmap_file, annotated_file};
        for (size_t k = 0; k < COUNT(files) - !annotate; k++)
            TRY(check_output(common, join_path(folders[i], files[k]).text));
    }
    return DONE;
}

static outcome watch_inputs(const common_options *common, watch_settings *settings, char *const *folders) {
    tripod_context *ctx;
    /* While the CPU decodes, sending a frame to a GPU costs it as much as analysing the frame. */
    TRY(open_context(common, "cpu", &ctx));
    settings->reading.threads = tripod_context_threads(ctx);
    catch_interrupts();
    outcome result = DONE;
    if (settings->flatfield_file) {
        settings->reading.formats = deep_frame_formats;
        result = load_calibration(ctx, settings->flatfield_file, &settings->flatfield);
    }
    const int inputs = result == DONE ? common->operand_count : 0;
    for (int i = 0; i < inputs && result != FAILED && result != INTERRUPTED; i++)
        result = worse(result, watch_input(ctx, settings, common->operands[i], folders[i], common->quiet));
    tripod_flatfield_destroy(settings->flatfield);
    tripod_context_destroy(ctx);
    return result;
}

static outcome watch_all(const common_options *common, watch_settings *settings, const char *output) {
    if (!common->operand_count)
        return FAIL(WRONG_USAGE, "watch needs an input; see 'tripod watch --help'");
    if (!output)
        return FAIL(WRONG_USAGE, "watch needs a folder for its results: -o DIR");
    char **folders = calloc(common->operand_count, sizeof *folders);
    if (!folders)
        return OUT_OF_MEMORY();
    outcome result = choose_folders(common, output, settings->annotate, folders);
    if (result == DONE)
        result = watch_inputs(common, settings, folders);
    for (int i = 0; i < common->operand_count; i++)
        av_free(folders[i]);
    free(folders);
    return result;
}

outcome run_watch(int argc, char **argv) {
    const char *output = NULL;
    polygon_list ignore = {0};
    watch_settings settings = {.time_before_event = 1.5};
    tripod_watcher_params *watcher = &settings.watcher;
    tripod_watcher_defaults(watcher, sizeof *watcher);
    const option table[] = {
        {"--output", "DIR", "the folder for the results", read_text, &output, .letter = "-o"},
        {"--annotate", NULL, "also write annotated.mp4, with the boxes drawn", .target = &settings.annotate},
        {"--ignore", "X,Y,X,Y,...", "a polygon in which motion does not count; may be repeated", read_polygon,
         .target = &ignore},
        {"--flatfield", "CAL", "correct the frames with this calibration first", read_text,
         .target = &settings.flatfield_file},
        {"--sensitivity", "0..100", "higher sees fainter changes (default 50)", read_number, &watcher->sensitivity,
         .high = 100},
        {"--min-size", "PERCENT", "smallest object, as a square's side against the picture's shorter (default 3)",
         read_number, &watcher->min_size, .high = 100},
        {"--min-event-length", "T", "drop shorter events (default 0.1s)", read_duration,
         .target = &watcher->min_event_length},
        {"--time-before-event", "T", "how early an event's clip_start_s is (default 1.5s)", read_duration,
         .target = &settings.time_before_event},
        {"--time-post-event", "T", "stillness that ends an event and its clip (default 2s)", read_duration,
         .target = &watcher->time_post_event},
        {0},
    };
    const command_line command = {
        "watch INPUT... -o DIR [OPTION...]",
        "Finds when and where something moved, and writes events.csv, summary.json and heatmap.png.\n"
        "An input is a video, an image, a multi-page TIFF, a folder of images, or - for standard input.\n"
        "A time T is 1.5s or 00:00:01.5. Coordinates are pixels of the upright picture.",
        "watch door.mp4 -o results --annotate --ignore 0,0,640,0,640,80,0,80",
        {table, input_option_table(&settings.reading)}};
    common_options common;
    outcome result = parse_options(&command, argc, argv, &common);
    watcher->seed = common.seed;
    watcher->ignore = ignore.items;
    watcher->ignore_count = ignore.count;
    if (result == DONE)
        result = watch_all(&common, &settings, output);
    free_polygons(&ignore);
    return result;
}
