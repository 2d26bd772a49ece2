/* Follows points through a video, and replaces those that are lost. */
#include "flow/flow.h"
#include "media/pictures.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct tracking {
    flow_settings *settings;
    follower follow;
    point_list points;
    int64_t *tracks, track_count; /* The number of each point's track. */
    size_t lost;                  /* Since corners were last looked for. */
    FILE *file;
    tripod_image drawn;
} tracking;

/* Numbers the points from `first` on. */
static outcome start_tracks(tracking *work, size_t first) {
    int64_t *more = realloc(work->tracks, (work->points.count + 1) * sizeof *more);
    if (!more)
        return out_of_memory();
    work->tracks = more;
    for (size_t i = first; i < work->points.count; i++)
        more[i] = ++work->track_count;
    return DONE;
}

static outcome start_results(tracking *work, const device_frame *first) {
    flow_settings *settings = work->settings;
    TRY(widen_range(work->follow.ctx, &first->picture, true, &settings->pyramid));
    TRY(settings->points_file ? read_points(settings->points_file, to_terminal, &work->points) : DONE);
    if (settings->points_file)
        settings->corners.count = (int)work->points.count;
    TRY(start_tracks(work, 0));
    TRY(settings->picture_file ? start_canvas(&work->follow, &first->picture, &work->drawn) : DONE);
    TRY(make_folder_for(settings->output));
    TRY(create_file(settings->output, &work->file));
    fputs("x0,y0,x1,y1,status,error,track,frame,time_s\n", work->file);
    return DONE;
}

static void keep_followed(tracking *work, const device_frame *frame) {
    const follower *follow = &work->follow;
    size_t kept = 0;
    for (size_t i = 0; i < work->points.count; i++) {
        const tripod_point from = work->points.items[i], to = follow->found[i];
        fprintf(work->file, "%.3f,%.3f,%.3f,%.3f,%d,%.3f,%" PRId64 ",%" PRId64 ",%.3f\n", from.x, from.y, to.x, to.y,
                follow->status[i], follow->errors[i], work->tracks[i], frame->number, frame->time_s);
        if (follow->status[i]) {
            draw_step(&work->drawn, from, to, true);
            work->tracks[kept] = work->tracks[i];
            work->points.items[kept++] = to;
        }
    }
    work->lost += work->points.count - kept;
    work->points.count = kept;
}

static outcome track_frame(void *arg, const device_frame *frame) {
    tracking *work = arg;
    TRY(frame->taken == 1 ? start_results(work, frame) : DONE);
    TRY(follow_into(&work->follow, frame->input, &frame->picture, work->points));
    if (frame->taken > 1)
        keep_followed(work, frame);
    /* Finding corners takes as long as following them, so it waits until a twentieth are lost, or for ten frames. */
    const size_t known = work->points.count;
    if (frame->more_follow && (20 * work->lost >= known || frame->taken % 10 == 0)) {
        work->lost = 0;
        TRY(add_corners(&work->follow, &frame->picture, &work->points));
        TRY(start_tracks(work, known));
    }
    return flush_file(work->settings->output, work->file);
}

outcome flow_of_video(tripod_context *ctx, flow_settings *settings) {
    tracking work = {settings, .follow = {.ctx = ctx, .settings = settings}};
    catch_interrupts();
    outcome result =
        visit_frames(ctx, settings->common.operands[0], settings->reading, settings->common.quiet, track_frame, &work);
    if (work.file)
        result = worse(result, close_file(settings->output, work.file));
    if (work.file && work.drawn.memory)
        result = worse(result, save_picture(settings->picture_file, &work.drawn));
    if (work.file && code_of(result) != TRIPOD_FAILED && !settings->common.quiet)
        printf("%" PRId64 " tracks, in %s\n", work.track_count, settings->output);
    release_follower(&work.follow);
    free(work.points.items);
    free(work.tracks);
    free(work.drawn.memory);
    return result;
}
