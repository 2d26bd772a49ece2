/* Prints the events in raw gray video from standard input:
 *   ffmpeg -i door.mp4 -vf fps=10,scale=640:360 -pix_fmt gray -f rawvideo - | example-events */
#include <stdio.h>
#include <tripod/tripod.h>

enum { WIDTH = 640, HEIGHT = 360, RATE = 10 };

static tripod_status watch(tripod_watcher *watcher) {
    static unsigned char pixels[HEIGHT][WIDTH];
    const tripod_frame frame = {TRIPOD_BGR, {tripod_image_wrap(pixels, WIDTH, HEIGHT, TRIPOD_U8, 1)}};
    for (long number = 0, more = 1; more; number++) {
        const tripod_watch_result *result;
        more = fread(pixels, sizeof pixels, 1, stdin) == 1;
        const tripod_status status = more ? tripod_watcher_push(watcher, &frame, (double)number / RATE, &result)
                                          : tripod_watcher_flush(watcher, &result);
        if (status != TRIPOD_OK)
            return status;
        if (result->ended)
            printf("motion from %.1f s to %.1f s\n", result->ended->start_s, result->ended->end_s);
    }
    return TRIPOD_OK;
}

int main(void) {
    tripod_context *ctx;
    tripod_message why;
    if (tripod_context_create(NULL, &ctx, &why) != TRIPOD_OK) {
        fprintf(stderr, "%s\n", why.text);
        return 1;
    }
    tripod_watcher *watcher;
    tripod_status status = tripod_watcher_create(ctx, NULL, &watcher);
    if (status == TRIPOD_OK)
        status = watch(watcher);
    if (status != TRIPOD_OK)
        fprintf(stderr, "%s\n", tripod_context_message(ctx));
    tripod_watcher_destroy(watcher);
    tripod_context_destroy(ctx);
    return status != TRIPOD_OK;
}
