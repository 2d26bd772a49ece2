/* The flow between two pictures. */
#include "flow/flow.h"
#include "media/pictures.h"

#include <math.h>
#include <stdlib.h>

typedef struct pair {
    tripod_context *ctx;
    flow_settings *settings;
    int taken;
    tripod_image pictures[2], results[2], host;
    tripod_flow *flow;
    follower follow;
    point_list points;
    tripod_image drawn;
} pair;

static outcome keep_picture(void *arg, const device_frame *frame) {
    pair *work = arg;
    const tripod_image *picture = &frame->picture;
    if (frame->more_follow)
        return fail(TRIPOD_WRONG_USAGE,
                    "%s has several frames; give --frames 1, or give it alone to follow points through it",
                    frame->input);
    tripod_image *kept = &work->pictures[work->taken++];
    TRY(reserve_image(work->ctx, kept, picture->width, picture->height, picture->depth, picture->channels));
    return check_call(work->ctx, tripod_copy(work->ctx, picture, kept));
}

/* Middlebury's format. */
static outcome write_flo(const char *name, const tripod_image *field) {
    FILE *file;
    TRY(make_folder_for(name));
    TRY(create_file(name, &file));
    fputs("PIEH", file);
    fwrite((int32_t[]){(int32_t)field->width, (int32_t)field->height}, sizeof(int32_t), 2, file);
    for (int64_t y = 0; y < field->height; y++)
        fwrite((const uint8_t *)field->memory + y * field->stride, 2 * sizeof(float), field->width, file);
    return close_file(name, file);
}

static outcome write_field(pair *work, const char *names) {
    tripod_context *ctx = work->ctx;
    flow_settings *settings = work->settings;
    settings->dense.black = settings->pyramid.black;
    settings->dense.white = settings->pyramid.white;
    TRY(check_call(ctx, tripod_flow_create(ctx, &settings->dense, &work->flow)));
    for (int i = 0; i < 2; i++)
        TRY(reserve_image(ctx, &work->results[i], work->pictures->width, work->pictures->height, TRIPOD_F32, 2 - i));
    TRY(check_call_on(names, ctx,
                      tripod_flow_compute(work->flow, &work->pictures[0], &work->pictures[1], NULL, &work->results[0],
                                          settings->errors_file ? &work->results[1] : NULL)));
    TRY(download_image(ctx, &work->results[0], &work->host));
    TRY((has_extension(settings->output, "flo") ? write_flo : write_colour_wheel)(settings->output, &work->host));
    TRY(settings->picture_file ? write_colour_wheel(settings->picture_file, &work->host) : DONE);
    if (!settings->errors_file)
        return DONE;
    TRY(download_image(ctx, &work->results[1], &work->host));
    return save_picture(settings->errors_file, &work->host);
}

static outcome write_points(pair *work, const char *names) {
    const flow_settings *settings = work->settings;
    follower *follow = &work->follow;
    TRY(settings->points_file ? read_points(settings->points_file, to_terminal, &work->points)
                              : add_corners(follow, work->pictures, &work->points));
    for (int i = 0; i < 2; i++)
        TRY(follow_into(follow, names, &work->pictures[i], work->points));
    TRY(settings->picture_file ? start_canvas(follow, work->pictures, &work->drawn) : DONE);
    FILE *file;
    TRY(make_folder_for(settings->output));
    TRY(create_file(settings->output, &file));
    fputs("x0,y0,x1,y1,status,error\n", file);
    size_t followed = 0;
    for (size_t i = 0; i < work->points.count; i++) {
        const tripod_point from = work->points.items[i], to = follow->found[i];
        fprintf(file, "%.3f,%.3f,%.3f,%.3f,%d,%.3f\n", from.x, from.y, to.x, to.y, follow->status[i],
                follow->errors[i]);
        draw_step(&work->drawn, from, to, follow->status[i]);
        followed += follow->status[i];
    }
    TRY(close_file(settings->output, file));
    if (!settings->common.quiet)
        printf("followed %zu of %zu points, in %s\n", followed, work->points.count, settings->output);
    return settings->picture_file ? save_picture(settings->picture_file, &work->drawn) : DONE;
}

static outcome compare(pair *work) {
    flow_settings *settings = work->settings;
    char *const *inputs = settings->common.operands, names[2 * PATH_MAX];
    snprintf(names, sizeof names, "%s and %s", inputs[0], inputs[1]);
    for (int i = 0; i < 2; i++) {
        TRY(visit_frames(work->ctx, inputs[i], settings->reading, true, keep_picture, work));
        TRY(widen_range(work->ctx, &work->pictures[i], !i, &settings->pyramid));
    }
    return has_extension(settings->output, "csv") ? write_points(work, names) : write_field(work, names);
}

outcome flow_of_pair(tripod_context *ctx, flow_settings *settings) {
    pair work = {ctx, settings, .follow = {.ctx = ctx, .settings = settings}};
    outcome result = compare(&work);
    release_follower(&work.follow);
    tripod_flow_destroy(work.flow);
    for (int i = 0; i < 2; i++) {
        tripod_image_destroy(ctx, &work.pictures[i]);
        tripod_image_destroy(ctx, &work.results[i]);
    }
    tripod_image_destroy(ctx, &work.host);
    free(work.points.items);
    free(work.drawn.memory);
    return result;
}
