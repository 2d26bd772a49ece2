#include "media/damage.h"

#include <libavutil/avstring.h>
#include <libavutil/common.h>

/* Demuxers and parsers flag a break up to this many packets before it. */
enum { FLAG_LEAD = 3 };
/* A hole ends at the next key frame at the latest, so a longer leap is a pause between recordings. */
static const double longest_hole_s = 10;

static bool is_format(const damage_check *check, const char *names) {
    return av_match_name(check->file->iformat->name, names);
}

static void note_extent(damage_check *check, const AVPacket *read) {
    const AVRational unit = check->file->streams[read->stream_index]->time_base;
    const int64_t start = read->pts != AV_NOPTS_VALUE ? read->pts : read->dts;
    if (start == AV_NOPTS_VALUE)
        return;
    const int64_t start_us = av_rescale_q(start, unit, AV_TIME_BASE_Q),
                  end_us = av_rescale_q(av_sat_add64(start, read->duration), unit, AV_TIME_BASE_Q);
    check->first_us = check->has_extent ? FFMIN(check->first_us, start_us) : start_us;
    check->last_us = check->has_extent ? FFMAX(check->last_us, end_us) : end_us;
    check->has_extent = true;
}

/* MPEG-TS flags the joint between two whole recordings as it does a hole. At a joint, a key frame follows, and no
 * frames are missing before it. A hole between two whole packets is not flagged, but is logged. */
static void check_continuity(damage_check *check, const AVPacket *read) {
    const double dts_s = (double)read->dts * av_q2d(check->stream->time_base), step_s = dts_s - check->last_dts_s;
    const double period_s = check->from->rate > 0 ? 1 / check->from->rate : 0.1;
    check->last_dts_s = read->dts == AV_NOPTS_VALUE ? check->last_dts_s + period_s : dts_s;
    const bool is_key = read->flags & AV_PKT_FLAG_KEY,
               leaps = check->pictures > 1 && step_s > 1.5 * period_s && !(is_key && step_s > longest_hole_s);
    if (take_logged_break())
        check->packets_after_break = FLAG_LEAD + 1;
    if (read->flags & AV_PKT_FLAG_CORRUPT && !check->packets_to_joint)
        check->packets_to_joint = check->packets_after_break = FLAG_LEAD + 1;
    else if (is_key)
        check->packets_to_joint = 0;
    if ((leaps && check->packets_after_break) || check->packets_to_joint == 1)
        NOTE_DAMAGE(check->from, "data is missing");
    check->packets_after_break -= check->packets_after_break > 0;
    check->packets_to_joint -= check->packets_to_joint > 0;
}

void check_packet(damage_check *check, const AVPacket *read) {
    note_extent(check, read);
    if (read->stream_index != check->stream->index)
        return;
    check->pictures++;
    if (is_format(check, "mpegts,hls"))
        check_continuity(check, read);
    else if (read->flags & AV_PKT_FLAG_CORRUPT || (take_logged_break() && is_format(check, "flv,asf")))
        NOTE_DAMAGE(check->from, "data is missing");
}

/* What the file's header promises, as opposed to what FFmpeg estimates from the part that is there. */
static double declared_duration(const damage_check *check) {
    if (is_format(check, "avi"))
        return (double)check->stream->nb_frames * av_q2d(check->stream->time_base);
    return check->file->duration_estimation_method == AVFMT_DURATION_FROM_STREAM && check->file->duration > 0
               ? (double)check->file->duration / 1e6
               : 0;
}

void check_ending(const damage_check *check) {
    source *from = check->from;
    /* Some formats count their duration from time 0, and others from their first packet. */
    const double reached = ((double)check->last_us - (double)FFMIN(check->first_us, 0)) / 1e6,
                 declared = declared_duration(check);
    if (from->has_times && check->has_extent && reached < declared - FFMAX(0.5, from->rate ? 2 / from->rate : 0))
        note_trouble(from, "it is cut short, and should last %.1f s", declared);
    /* An AVI's times only count the frames that are found, so a hole leaves no gap in them. */
    const int64_t indexed =
        is_format(check, "avi")
            ? av_index_search_timestamp(check->stream, INT64_MAX, AVSEEK_FLAG_ANY | AVSEEK_FLAG_BACKWARD) + 1
            : 0;
    if (check->pictures < indexed)
        NOTE_DAMAGE(from, "%" PRId64 " of its frames are missing, so the times after them are early",
                    indexed - check->pictures);
}
