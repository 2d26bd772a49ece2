/* Prints the people in one raw BGR picture from standard input, found on a GPU if there is one:
 *   ffmpeg -i street.jpg -s 768x576 -pix_fmt bgr24 -f rawvideo - | example-people */
#include <stdio.h>
#include <tripod/tripod.h>

enum { WIDTH = 768, HEIGHT = 576 };

static tripod_status show_people(tripod_detector *detector, const tripod_image *picture) {
    tripod_search search;
    tripod_search_defaults(&search, sizeof search);
    search.min_score = 3;
    const tripod_detection *found = NULL;
    size_t count = 0;
    tripod_status status = tripod_detect(detector, picture, TRIPOD_BGR, &search);
    if (status == TRIPOD_OK)
        status = tripod_detector_results(detector, &found, &count);
    for (size_t i = 0; i < count; i++)
        printf("%.0fx%.0f at %.0f,%.0f\n", found[i].width, found[i].height, found[i].left, found[i].top);
    return status;
}

int main(void) {
    static unsigned char pixels[HEIGHT][WIDTH][3];
    tripod_context_params params;
    tripod_context_defaults(&params, sizeof params);
    params.device = "auto";
    tripod_context *ctx;
    tripod_message why = {"the picture is cut short"};
    if (fread(pixels, sizeof pixels, 1, stdin) != 1 || tripod_context_create(&params, &ctx, &why) != TRIPOD_OK) {
        fprintf(stderr, "%s\n", why.text);
        return 1;
    }
    const tripod_image on_host = tripod_image_wrap(pixels, WIDTH, HEIGHT, TRIPOD_U8, 3);
    tripod_image picture;
    tripod_detector *detector = NULL;
    const int failed = tripod_image_create(ctx, WIDTH, HEIGHT, TRIPOD_U8, 3, &picture) ||
                       tripod_copy(ctx, &on_host, &picture) || tripod_detector_create(ctx, NULL, 0, &detector) ||
                       show_people(detector, &picture);
    if (failed)
        fprintf(stderr, "%s\n", tripod_context_message(ctx));
    tripod_detector_destroy(detector);
    tripod_image_destroy(ctx, &picture);
    tripod_context_destroy(ctx);
    return failed;
}
