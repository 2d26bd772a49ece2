#include "media/packet_reader.h"

#include "media/repeats.h"

#include <libavutil/avstring.h>
#include <string.h>

enum { MOST_FAILED_READS = 100 };

/* Without seeking, FFmpeg finds an index at the end only when the frames have gone by. */
static bool has_index_behind(const packet_reader *in) {
    const AVFormatContext *file = in->opened.file;
    return !in->has_given_frame && file->pb && !file->pb->seekable && av_match_name("mp4", file->iformat->name);
}

static void note_read_error(const packet_reader *in, int error) {
    source *from = in->opened.from;
    if (error == AVERROR(ETIMEDOUT))
        note_trouble(from, "no frame came for %g s", from->timeout_s);
    else if (error < 0 && has_index_behind(in))
        note_trouble(from, "an MP4 whose index is at its end cannot be read from a pipe, or from a server without "
                           "ranges; give it as a file");
    /* A live recording may start between key frames, about which parsers complain: that is no damage. */
    else if (error < 0 ? error != AVERROR_EOF || *logged_error()
                       : *logged_error() && !from->is_live && strstr(in->opened.file->iformat->name, "matroska"))
        note_trouble(from, "%s", ffmpeg_cause(error));
}

static bool read_any_packet(packet_reader *in, AVPacket *packet) {
    source *from = in->opened.from;
    forget_logged_error();
    const int error = read_packet(&in->opened, packet);
    if (in->opened.link.has_missed_part)
        NOTE_DAMAGE(from, "a segment cannot be fetched");
    if (error >= 0)
        check_packet(&in->damage, packet);
    note_read_error(in, error);
    in->failed_reads = error < 0 ? in->failed_reads + 1 : 0;
    in->has_ended = must_stop(from->stop) || error == AVERROR_EOF || error == AVERROR(ETIMEDOUT) ||
                    in->failed_reads > (from->is_live ? 0 : MOST_FAILED_READS);
    if (in->has_ended)
        check_ending(&in->damage);
    return error >= 0 && !in->has_ended;
}

/* The decoder would leave the rest of such a picture blank, which looks like motion. */
static bool is_part_of_a_jpeg(const packet_reader *in, const AVPacket *packet) {
    return packet->flags & AV_PKT_FLAG_CORRUPT && in->stream->codecpar->codec_id == AV_CODEC_ID_MJPEG;
}

static bool is_wanted(const packet_reader *in, const AVPacket *packet) {
    const source *from = in->opened.from;
    if (packet->stream_index != in->stream->index)
        return in->sound && packet->stream_index == in->sound->index;
    return !is_part_of_a_jpeg(in, packet) &&
           !(in->opened.is_playlist && from->is_live && is_repeat(from->repeats, packet));
}

bool read_wanted_packet(packet_reader *in, AVPacket *packet) {
    for (; !in->has_ended; av_packet_unref(packet))
        if (read_any_packet(in, packet) && packet->size && is_wanted(in, packet))
            return true;
    return false;
}
