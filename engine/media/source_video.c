/* Videos, streams and single images, through FFmpeg. Damage is noted and skipped. */
#include "media/remuxer.h"
#include "media/side_by_side.h"
#include "media/skimming.h"
#include "media/skipping.h"
#include "media/timestamps.h"

#include <libavutil/avstring.h>
#include <libavutil/common.h>
#include <libavutil/parseutils.h>
#include <string.h>

typedef struct video {
    playback playing;
    packet_reader *reader; /* The playback's, as the next two are. */
    AVFormatContext *file;
    AVStream *stream;
    timestamp_check times;
    side_by_side together;
    skimmer ahead;
    AVFrame *glimpsed;
    int64_t awaited_key; /* Its order, after a skip. Else AV_NOPTS_VALUE. */
    int64_t skipped_at;  /* The place of the playback's key frame at the last attempt. */
} video;

/* Each further thread holds a frame back, so a camera gets only as many as a slow processor needs for it. */
static int decoding_threads(const source *from, const AVCodecParameters *coding) {
    static const double pixels_a_second = 30e6;
    const double pixels = coding->width > 0 ? (double)coding->width * coding->height : 1920 * 1080;
    const double needed = 1 + pixels * (from->rate > 0 ? from->rate : 25) / pixels_a_second;
    return from->is_live && needed < from->threads ? (int)needed : from->threads;
}

static bool start_decoding(source *from, video *in, gpu_decoding gpu) {
    const AVCodecParameters *coding = in->stream->codecpar;
    const int error =
        open_decoder(&in->playing.in_order, coding, in->stream->time_base, decoding_threads(from, coding), gpu);
    if (error == AVERROR_DECODER_NOT_FOUND)
        return note_trouble(from, "this FFmpeg cannot decode %s", avcodec_get_name(coding->codec_id));
    return error >= 0 ||
           note_trouble(from, "cannot decode its %s: %s", avcodec_get_name(coding->codec_id), ffmpeg_cause(error));
}

/* Adds what only the container knows. */
static bool complete_frame(source *from, const video *in, AVFrame *frame) {
    frame->sample_aspect_ratio = av_guess_sample_aspect_ratio(in->file, in->stream, frame);
    const int64_t time = frame->best_effort_timestamp;
    frame->pts = time == AV_NOPTS_VALUE ? time : av_rescale_q(time, in->stream->time_base, AV_TIME_BASE_Q);
    if (in->reader->display_matrix && !av_frame_get_side_data(frame, AV_FRAME_DATA_DISPLAYMATRIX)) {
        const AVFrameSideData *side = av_frame_new_side_data(frame, AV_FRAME_DATA_DISPLAYMATRIX, 9 * sizeof(int32_t));
        if (!side)
            return note_trouble(from, "out of memory");
        memcpy(side->data, in->reader->display_matrix, side->size);
    }
    return check_picture_size(from, frame->width, frame->height);
}

static bool decode_frame(source *from, AVFrame *frame) {
    video *in = from->state;
    const bool has_frame = !from->has_lost_place && play_side_by_side(&in->together, &in->playing, frame);
    /* After a skip, the first frame must be the key frame, and whole by itself. A gradual refresh is not. */
    if (in->awaited_key != AV_NOPTS_VALUE)
        from->has_lost_place =
            !has_frame || frame->best_effort_timestamp != in->awaited_key || frame->pict_type != AV_PICTURE_TYPE_I;
    in->awaited_key = AV_NOPTS_VALUE;
    if (!has_frame || from->has_lost_place)
        return false;
    mark_shown(&in->playing, frame);
    if (!complete_frame(from, in, frame))
        return false;
    if (in->playing.packets.description)
        complete_description(in->playing.packets.description, frame->width, frame->height);
    return true;
}

static bool read_video(source *from, AVFrame *frame) {
    video *in = from->state;
    if (!read_with_checked_time(&in->times, from, decode_frame, in->file->iformat->flags & AVFMT_TS_DISCONT, frame))
        return false;
    from->packet_number = number_of(frame);
    from->reordering = FFMAX(in->playing.in_order.codec->has_b_frames, in->stream->codecpar->video_delay);
    return true;
}

static int64_t skip_video(source *from, int64_t pts) {
    video *in = from->state;
    /* With a frame ahead, the timeline has yet to see where the timestamps leap to. */
    if (!in->playing.packets.has_times || !holds_key_frame(&in->playing) || in->skipped_at == in->playing.key ||
        in->times.has_ahead || in->times.has_ended)
        return 0;
    const int64_t skipped = skip_to_key_frame(&in->playing, pts, &in->awaited_key);
    in->skipped_at = in->playing.key;
    from->has_lost_place = skipped < 0;
    if (from->has_lost_place || in->awaited_key == AV_NOPTS_VALUE)
        return 0;
    reset_timestamp_check(&in->times);
    pause_side_by_side(&in->together, in->playing.key);
    return skipped;
}

static bool glimpse_video(source *from, AVFrame *frame, int64_t *between) {
    video *in = from->state;
    av_frame_free(&in->glimpsed);
    if (in->times.has_ahead || in->times.has_ended || !glimpse_key_frame(&in->ahead, &in->playing, frame))
        return false;
    *between = count_pictures(&in->playing.packets, in->playing.shown, in->ahead.glimpsed);
    return complete_frame(from, in, frame) && (in->glimpsed = av_frame_clone(frame));
}

static void leap_video(source *from) {
    video *in = from->state;
    const int64_t place = in->ahead.glimpsed.place;
    pause_side_by_side(&in->together, place);
    mark_shown(&in->playing, in->glimpsed);
    play_from(&in->playing, place);
    in->times.last = in->glimpsed->pts;
    from->packet_number = number_of(in->glimpsed);
}

static void close_video(source *from) {
    video *in = from->state;
    reset_timestamp_check(&in->times);
    av_frame_free(&in->glimpsed);
    close_lanes(in->ahead.lanes);
    close_lanes(in->together.lanes);
    close_playback(&in->playing);
    av_free(in);
}

static void describe_source(source *from, const video *in, AVRational rate) {
    const AVInputFormat *format = in->file->iformat;
    const bool is_image = is_image_format(format);
    /* A raw stream has only a rate, which is often the encoder's default. */
    const bool is_retimed =
        from->options && from->options->fps > 0 && av_match_name(format->name, "h264,hevc,m4v,mpegvideo,obu");
    from->has_times = !is_image && !is_retimed && !(format->flags & AVFMT_NOTIMESTAMPS);
    from->rate = is_image || rate.num <= 0 || rate.den <= 0 ? 0 : av_q2d(rate);
    from->duration_s = from->has_times && in->file->duration > 0 ? (double)in->file->duration / 1e6 : 0;
    /* Devices whose clock was never set say 1970, or 1904. */
    const AVDictionaryEntry *created = av_dict_get(in->file->metadata, "creation_time", NULL, 0);
    int64_t microseconds;
    if (created && av_parse_time(&microseconds, created->value, false) >= 0 && (double)microseconds > 1e14)
        from->recorded_at = (double)microseconds / 1e6;
}

/* Sets up the ways of reading that are faster than one decoder's. */
static void choose_shortcuts(source *from, video *in, gpu_decoding gpu) {
    const input_options *options = from->options;
    if (!options || !can_count_frames(in->reader))
        return;
    /* Reading far ahead would hold back the results of a pipe, and a skip that fails needs the file again. */
    const bool is_file = in->file->pb && in->file->pb->seekable;
    if (is_file)
        in->together = plan_side_by_side(&in->playing, gpu);
    in->ahead.gpu = in->playing.in_order.codec->hw_device_ctx ? gpu : (gpu_decoding){0};
    from->glimpse = glimpse_video;
    from->leap = leap_video;
    from->skip = from->has_times && is_file ? skip_video : NULL;
    in->playing.can_go_back = options->skims || in->together.plan.count > 1 || (from->skip && options->start_s > 0);
}

bool open_video(source *from, const char *name) {
    video *in = from->state = av_mallocz(sizeof *in);
    if (!in)
        return note_trouble(from, "out of memory");
    from->read = read_video;
    from->close = close_video;
    in->reader = &in->playing.packets.reader;
    in->awaited_key = AV_NOPTS_VALUE;
    in->skipped_at = -1;
    if (!open_packet_reader(in->reader, from, name))
        return false;
    in->file = in->reader->opened.file;
    in->stream = in->reader->stream;
    describe_source(from, in, in->reader->rate);
    const gpu_decoding gpu = in->reader->display_matrix ? (gpu_decoding){0} : from->gpu;
    if (!start_decoding(from, in, gpu)) {
        from->refusal = NOT_THERE;
        return false;
    }
    choose_shortcuts(from, in, gpu);
    if (!from->packets)
        return true;
    const bool is_retimed = !from->has_times && from->options->fps > 0;
    in->playing.packets.description =
        prepare_for_clips(in->reader, is_retimed ? av_d2q(from->options->fps, 1000000) : in->reader->rate);
    return in->playing.packets.description || note_trouble(from, "out of memory");
}
