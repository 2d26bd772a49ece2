#include "media/skipping.h"

#include <libavutil/avstring.h>
#include <math.h>

enum { MOST_HELD_BYTES = 128 << 20 };
/* Past a larger step in the timestamps, the timeline must see each frame. */
static const double longest_step_s = 5;

bool can_skip(const demuxer *in, const AVStream *stream) {
    const AVCodecParameters *coding = stream->codecpar;
    /* Fields may have a packet each, and VP8 has packets that show nothing. */
    const bool has_fields = coding->field_order > AV_FIELD_PROGRESSIVE &&
                            (coding->codec_id == AV_CODEC_ID_H264 || coding->codec_id == AV_CODEC_ID_HEVC);
    return !in->from->is_live && in->from->has_times && !in->is_playlist && in->file->pb && in->file->pb->seekable &&
           !has_fields && coding->codec_id != AV_CODEC_ID_VP8;
}

void free_skipper(skipper *skip) {
    for (int i = 0; i < skip->count; i++)
        av_packet_free(&skip->held[i]);
    av_freep(&skip->held);
    *skip = (skipper){0};
}

bool take_held_packet(skipper *skip, AVPacket *taken) {
    if (skip->next == skip->count) {
        free_skipper(skip);
        return false;
    }
    av_packet_move_ref(taken, skip->held[skip->next++]);
    return true;
}

/* NULL at the end, or after an error, which the next read meets again. */
static AVPacket *read_ahead(demuxer *in, damage_check *check) {
    AVPacket *read = av_packet_alloc();
    note_progress(in);
    if (read && read_packet(in, read) < 0)
        av_packet_free(&read);
    if (read)
        check_packet(check, read);
    return read;
}

/* Where pictures are not reordered, some formats give only the time of decoding. */
static int64_t shown_at(const AVPacket *read, const AVStream *stream) {
    return read->pts == AV_NOPTS_VALUE && !stream->codecpar->video_delay ? read->dts : read->pts;
}

static int index_of(AVStream *stream, int64_t dts) {
    return av_index_search_timestamp(stream, dts, AVSEEK_FLAG_ANY | AVSEEK_FLAG_BACKWARD);
}

static bool is_worth_seeking(const demuxer *in, AVStream *stream, const AVPacket *next, int64_t until) {
    const int64_t minute = av_rescale_q(60, (AVRational){1, 1}, stream->time_base);
    return av_match_name("mp4", in->file->iformat->name) && index_of(stream, INT64_MAX) == stream->nb_frames - 1 &&
           av_index_search_timestamp(stream, until, AVSEEK_FLAG_BACKWARD) >
               index_of(stream, av_sat_add64(next->dts, minute));
}

/* Replaces *next by a key frame, and gives how many pictures lie between them, or -1. */
static int64_t seek(demuxer *in, damage_check *check, AVStream *stream, AVPacket **next, int64_t until) {
    const int first = index_of(stream, (*next)->dts);
    av_packet_free(next);
    if (av_seek_frame(in->file, stream->index, until, AVSEEK_FLAG_BACKWARD) < 0)
        return -1;
    while ((*next = read_ahead(in, check)) && (*next)->stream_index != stream->index)
        av_packet_free(next);
    const bool has_landed =
        *next && (*next)->flags & AV_PKT_FLAG_KEY && (*next)->pts <= until && index_of(stream, (*next)->dts) > first;
    return has_landed ? index_of(stream, (*next)->dts) - first : -1;
}

static int count_pictures(const skipper *skip, const AVStream *stream, int64_t before) {
    int count = 0;
    for (int i = 0; i < skip->count; i++)
        count += skip->held[i]->stream_index == stream->index && skip->held[i]->size &&
                 shown_at(skip->held[i], stream) < before;
    return count;
}

/* How far the reading has come. */
typedef struct search {
    int64_t until, last_pts, key_pts;
    int64_t skipped, held_bytes;
    bool has_key;
    bool is_group_known; /* Every picture that is shown before the key frame has been read. */
} search;

/* Takes note of a picture before it is held. False if it is the last one to read. */
static bool pass_picture(skipper *skip, search *at, const AVPacket *read, const AVStream *stream) {
    const int64_t pts = shown_at(read, stream);
    const double step_s = ((double)pts - (double)at->last_pts) * av_q2d(stream->time_base);
    const bool is_key = read->flags & AV_PKT_FLAG_KEY;
    if (!(fabs(step_s) < longest_step_s) || (is_key && step_s < 0) || read->flags & AV_PKT_FLAG_DISCARD)
        return false;
    at->last_pts = pts;
    at->is_group_known |= pts > at->key_pts;
    if (is_key && pts <= at->until) {
        at->skipped += count_pictures(skip, stream, INT64_MAX);
        free_skipper(skip);
        *at = (search){at->until, pts, pts, at->skipped, 0, true, .is_group_known = !stream->codecpar->video_delay};
    }
    return pts <= at->until;
}

int64_t skip_packets(skipper *skip, demuxer *in, damage_check *check, int64_t until_us, int64_t *key_pts) {
    if (skip->count)
        return 0;
    AVStream *stream = check->stream;
    search at = {av_rescale_q(until_us, AV_TIME_BASE_Q, stream->time_base), *key_pts, .key_pts = *key_pts};
    bool has_picture = false, goes_on = true;
    for (AVPacket *read; goes_on && at.held_bytes < MOST_HELD_BYTES && (read = read_ahead(in, check));) {
        const bool is_picture = read->stream_index == stream->index && read->size;
        if (is_picture && !has_picture && is_worth_seeking(in, stream, read, at.until) &&
            (at.skipped = seek(in, check, stream, &read, at.until)) >= 0)
            at.last_pts = read->pts;
        has_picture |= is_picture;
        goes_on = at.skipped >= 0 && (!is_picture || pass_picture(skip, &at, read, stream));
        if (at.skipped < 0 || av_dynarray_add_nofree(&skip->held, &skip->count, read) < 0) {
            av_packet_free(&read);
            return -1;
        }
        at.held_bytes += read->size;
    }
    *key_pts = at.key_pts;
    /* In an open group, some pictures follow the key frame, but are shown before it. */
    if (at.has_key && !at.is_group_known && !goes_on)
        return -1;
    return at.has_key ? at.skipped + count_pictures(skip, stream, at.key_pts) : 0;
}
