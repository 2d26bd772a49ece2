#include "media/packet_reader.h"

#include "media/remuxer.h"
#include "media/repeats.h"

#include <libavutil/avstring.h>
#include <string.h>

enum { MOST_FAILED_READS = 100 };

static bool choose_stream(source *from, packet_reader *in) {
    AVFormatContext *file = in->opened.file;
    const int index = av_find_best_stream(file, AVMEDIA_TYPE_VIDEO, -1, -1, NULL, 0);
    in->stream = index < 0 ? NULL : file->streams[index];
    if (!in->stream || in->stream->disposition & AV_DISPOSITION_ATTACHED_PIC) {
        note_trouble(from, "it holds no video");
        return false;
    }
    const AVCodecParameters *coding = in->stream->codecpar;
    /* FFmpeg would gladly show these as a film of a terminal. */
    if (coding->codec_id == AV_CODEC_ID_ANSI || coding->codec_id == AV_CODEC_ID_BINTEXT)
        return note_trouble(from, "it is text, not a video or an image");
#if LIBAVFORMAT_VERSION_MAJOR >= 61
    const AVPacketSideData *side =
        av_packet_side_data_get(coding->coded_side_data, coding->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
    in->display_matrix = side ? side->data : NULL;
#else
    in->display_matrix = av_stream_get_side_data(in->stream, AV_PKT_DATA_DISPLAYMATRIX, NULL);
#endif
    return check_picture_size(from, coding->width, coding->height);
}

/* FFmpeg would fetch every variant of a playlist. */
static void discard_other_variants(const packet_reader *in) {
    AVFormatContext *file = in->opened.file;
    const AVProgram *variant = av_find_program_from_stream(file, NULL, in->stream->index);
    for (unsigned i = 0; variant && i < file->nb_streams; i++)
        file->streams[i]->discard = AVDISCARD_ALL;
    for (unsigned i = 0; variant && i < variant->nb_stream_indexes; i++)
        file->streams[variant->stream_index[i]]->discard = AVDISCARD_DEFAULT;
}

bool open_packet_reader(packet_reader *in, source *from, const char *name) {
    if (!open_demuxer(&in->opened, from, name))
        return false;
    if (!choose_stream(from, in)) {
        from->refusal = NOT_THERE;
        return false;
    }
    if (in->opened.is_playlist) {
        /* What was live has been given an end, and is not to be watched again as a recording. */
        if (from->is_live && !from->options->is_live && in->opened.has_length)
            return note_trouble(from, "the stream ended");
        discard_other_variants(in);
        from->repeats->is_skipping = true;
    }
    in->damage = (damage_check){.from = from, .file = in->opened.file, .stream = in->stream};
    in->rate = av_guess_frame_rate(in->opened.file, in->stream, NULL);
    const bool reads_once = from->options && from->options->reads_once;
    from->is_live |= in->opened.has_timeout && !in->opened.has_length && (in->opened.is_device || !reads_once);
    return true;
}

static AVStream *find_sound(const packet_reader *in) {
    AVFormatContext *file = in->opened.file;
    const int index = av_find_best_stream(file, AVMEDIA_TYPE_AUDIO, -1, in->stream->index, NULL, 0);
    AVStream *sound = index >= 0 && can_remux_sound(file->streams[index]) ? file->streams[index] : NULL;
    if (sound)
        sound->discard = AVDISCARD_DEFAULT;
    in->opened.from->lacks_sound = !sound;
    return sound;
}

AVBufferRef *prepare_for_clips(packet_reader *in, AVRational rate) {
    in->sound = in->opened.from->options->keeps_sound ? find_sound(in) : NULL;
    return describe_streams(in->stream, in->sound, rate, in->display_matrix);
}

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
