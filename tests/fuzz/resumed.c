/* What a resumed run reads back: the input stands for the summary and for each table of the last day. */
#include "input.h"
#include "output/folder.h"
#include "run/resume.h"

static char root[] = "/tmp/tripod-fuzz-XXXXXX";

static path day_file(int index) {
    return join_path(join_path(root, "2025-01-01").text, index < TABLES ? table_names[index] : "summary.json");
}

static void remove_folder(void) {
    for (int i = 0; i <= TABLES; i++)
        unlink(day_file(i).text);
    rmdir(join_path(root, "2025-01-01").text);
    rmdir(root);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    const char *name = as_file(bytes, size);
    if (strstr(root, "XXXXXX")) {
        if (!mkdtemp(root) || make_folder_for(day_file(0).text) != DONE || atexit(remove_folder))
            abort();
        for (int i = 0; i <= TABLES; i++)
            if (symlink(name, day_file(i).text))
                abort();
    }
    const shape_list one = {&(tripod_polygon){0}, (char *[]){"a"}, 1};
    const camera_plan camera = {.folder = root, .settings = {.lines = one, .zones = one}};
    static folder_summary day;
    double clock_origin;
    const numbering last = read_last_day(&camera, &day, &clock_origin);
    resume_day(&day, join_path(root, "2025-01-01").text, &camera.settings);
    /* There must be room to count on. */
    const int64_t counts[] = {last.frame, last.event, last.track, day.frames, day.dropped};
    for (size_t i = 0; i < COUNT(counts); i++)
        if (counts[i] < 0 || counts[i] > INT64_MAX / 2)
            abort();
    clear_totals(&day.sums);
    *day.folder.text = 0;
    return 0;
}
