/* What a resumed run reads back: the input stands for the list of files, the summary and each table of a day. */
#include "input.h"
#include "output/file_list.h"
#include "output/folder.h"
#include "output/results_folder.h"
#include "run/resume.h"

static char root[] = "/tmp/tripod-fuzz-XXXXXX";

static path day_file(int index) {
    if (index > TABLES)
        return join_path(root, FILE_LIST_NAME);
    return join_path(join_path(root, "2025-01-01").text, index < TABLES ? table_names[index] : "summary.json");
}

static void remove_folder(void) {
    for (int i = 0; i <= TABLES + 1; i++)
        unlink(day_file(i).text);
    rmdir(join_path(root, "2025-01-01").text);
    rmdir(root);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    const char *name = as_file(bytes, size);
    if (strstr(root, "XXXXXX")) {
        if (!mkdtemp(root) || make_folder_for(day_file(0).text) != DONE || atexit(remove_folder))
            abort();
        for (int i = 0; i <= TABLES + 1; i++)
            if (symlink(name, day_file(i).text))
                abort();
    }
    const shape_list one = {&(tripod_polygon){0}, (char *[]){"a"}, 1};
    const camera_plan camera = {
        .folder = root, .inputs = (char *[]){"-"}, .input_count = 1, .settings = {.lines = one, .zones = one}};
    static folder_summary day;
    double clock_origin = 0;
    const camera_info info = {&camera, .settings = &camera.settings, .width = 640, .height = 480};
    const numbering last = read_last_day(&day, join_path(root, "2025-01-01").text, &info, &clock_origin);
    resume_day(&day, join_path(root, "2025-01-01").text, &info);
    has_finished(&camera);
    /* There must be room to count on. */
    const int64_t counts[] = {last.frame, last.event,  last.track,
                              day.frames, day.dropped, last_clip_number(&(results_folder){.camera = &camera}, 0)};
    for (size_t i = 0; i < COUNT(counts); i++)
        if (counts[i] < 0 || counts[i] > INT64_MAX / 2)
            abort();
    clear_totals(&day.sums);
    *day.folder.text = 0;
    return 0;
}
