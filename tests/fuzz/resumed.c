/* What a resumed run reads back: the input stands for the summary and for each table of the last day. */
#include "input.h"
#include "report/results.h"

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
    const named_shapes one = {{&(tripod_polygon){0}, 1}, (char *[]){"a"}};
    watch_run run = {.camera = &(camera){.folder = root}, .settings = &(watch_settings){.lines = one, .zones = one}};
    static results out;
    double stopped_s;
    out.run = &run;
    resume_numbering(&out, &(input_frame){0}, &stopped_s);
    /* There must be room to count on. */
    const numbering last = run.before;
    if (FFMIN3(last.frame, last.event, last.track) < 0 || FFMAX3(last.frame, last.event, last.track) > INT64_MAX / 2)
        abort();
    return 0;
}
