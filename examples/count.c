/* Counts what crosses a line in a video file, with the engine:
 *   example-count door.mp4 80,120,80,0 */
#include <stdio.h>
#include <string.h>
#include <tripod/engine.h>

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: example-count VIDEO X0,Y0,X1,Y1\n", stderr);
        return 2;
    }
    char config[256];
    snprintf(config, sizeof config, "{\"lines\": {\"door\": [%s]}}", argv[2]);

    tripod_engine_capture_logs();
    const char *input = argv[1];
    tripod_run *run;
    tripod_message why;
    tripod_exit_code code = tripod_run_create(&input, 1, config, &run, &why);
    if (code == TRIPOD_DONE) {
        int left = 0, right = 0;
        /* Each record is a line of JSON. For more than this, use a JSON library. */
        for (const char *record; (record = tripod_run_next(run));) {
            left += strstr(record, "\"direction\":\"left\"") != NULL;
            right += strstr(record, "\"direction\":\"right\"") != NULL;
        }
        printf("%d left, %d right\n", left, right);
        code = tripod_run_destroy(run, &why);
    }
    if (code != TRIPOD_DONE)
        fprintf(stderr, "%s\n", why.text);
    return code;
}
