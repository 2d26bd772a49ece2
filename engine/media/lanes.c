#include "media/lanes.h"

#include "base/queue.h"
#include "media/decoder.h"
#include "media/gpu_frames.h"
#include "media/h264.h"

#include <libavutil/common.h>
#include <math.h>
#include <stdlib.h>

/* It goes to its lane, and comes back after its frames to mark their end. */
typedef struct stretch {
    queue_item item;            /* Of 0 bytes, which tells it from a frame. */
    int64_t number, key_number; /* The second is that of its first picture. */
    AVPacket **packets;
    int64_t *orders; /* Of its frames, sorted. */
    int packet_count, frame_count, frames_done;
    bool has_failed;
} stretch;

typedef struct waiting_frame {
    queue_item item;
    AVFrame *frame;
} waiting_frame;

typedef struct lane {
    struct lanes *all;
    thread running;
    queue stretches, frames;

    /* The thread's. */
    decoder decoding;
    gpu_decoding gpu; /* With a context, and so a stream, of its own. */
    AVFrame *frame;
    bool is_fed, must_flush;
} lane;

struct lanes {
    AVCodecParameters *coding;
    AVRational unit;
    bool has_times;
    lane_plan plan;
    gpu_decoding gpu;
    gpu_frame_pool copies;
    int64_t given, taken;
    _Atomic int64_t first_wanted;
    lane lanes[];
};

static void free_stretch(stretch *old) {
    for (int i = 0; old && i < old->packet_count; i++)
        av_packet_free(&old->packets[i]);
    if (old) {
        free(old->packets);
        free(old->orders);
    }
    free(old);
}

static bool hand_frame_back(lane *self) {
    waiting_frame *waiting = malloc(sizeof *waiting);
    AVFrame *kept = waiting ? keep_frame(self->gpu.ctx, &self->all->copies, self->frame) : NULL;
    if (!kept) {
        free(waiting);
        return false;
    }
    *waiting = (waiting_frame){{.bytes = bytes_of_frame(kept)}, kept};
    return offer_item(&self->frames, &waiting->item, INFINITY);
}

static bool goes_on(const lane *self, const stretch *work) {
    return !work->has_failed && work->frames_done < work->frame_count && work->number >= self->all->first_wanted;
}

/* Before its first frame may come what an earlier stretch has left. */
static void collect_frames(lane *self, stretch *work) {
    for (AVFrame *frame = self->frame; avcodec_receive_frame(self->decoding.codec, frame) >= 0; av_frame_unref(frame)) {
        const int64_t order = order_of(frame, self->all->has_times);
        const bool is_first = !work->frames_done;
        if (!goes_on(self, work) || (is_first && number_of(frame) != work->key_number))
            continue;
        work->has_failed = order != work->orders[work->frames_done++] || is_damaged(&self->decoding, frame, false) ||
                           (is_first && frame->pict_type != AV_PICTURE_TYPE_I) || !hand_frame_back(self);
    }
}

static void send_packet(lane *self, stretch *work, const AVPacket *packet) {
    /* The pictures that lead an open group cannot be decoded from its key frame, and are not wanted. */
    work->has_failed = avcodec_send_packet(self->decoding.codec, packet) < 0 && work->frames_done;
    self->is_fed = true;
    collect_frames(self, work);
}

static void decode_stretch(lane *self, stretch *work) {
    AVCodecContext *codec = self->decoding.codec;
    /* A flush makes FFmpeg's H.264 decoder set up all its memory anew, and NVDEC with it. */
    const bool is_idr = is_idr_picture(self->all->coding, *work->packets);
    if (self->is_fed && (self->must_flush || !is_idr))
        avcodec_flush_buffers(codec);
    for (int i = 0; i < work->packet_count && goes_on(self, work); i++)
        send_packet(self, work, work->packets[i]);
    /* The key frame again pushes out the frames that are held back, and costs NVDEC less than a flush. */
    for (int i = 0; is_idr && codec->hw_device_ctx && i <= codec->has_b_frames && goes_on(self, work); i++)
        send_packet(self, work, *work->packets);
    self->must_flush = goes_on(self, work) || work->has_failed || self->all->plan.threads > 1;
    if (goes_on(self, work))
        send_packet(self, work, NULL);
    work->has_failed |= work->frames_done < work->frame_count;
}

static bool open_lane(lane *self) {
    const lanes *all = self->all;
    self->gpu = all->gpu;
    if (all->gpu.ctx) {
        tripod_context_params params;
        tripod_context_defaults(&params, sizeof params);
        params.device = tripod_context_device(all->gpu.ctx)->name;
        tripod_context_create(&params, &self->gpu.ctx, NULL);
    }
    return (self->frame = av_frame_alloc()) &&
           open_decoder(&self->decoding, all->coding, all->unit, all->plan.threads, self->gpu) >= 0;
}

static void run_lane(void *arg) {
    lane *self = arg;
    const bool is_open = open_lane(self);
    for (stretch *work; (work = (stretch *)take_item(&self->stretches, INFINITY));) {
        work->has_failed = !is_open;
        if (goes_on(self, work))
            decode_stretch(self, work);
        force_item(&self->frames, &work->item);
    }
    av_frame_free(&self->frame);
    close_decoder(&self->decoding);
    tripod_context_destroy(self->gpu.ctx);
}

/* One stream keeps only one of a GPU's decoders busy. The largest GPUs have seven, and those with little memory one. */
lane_plan plan_gpu_lanes(gpu_decoding gpu, int threads) {
    enum { MOST_LANES = 7 };
    const uint64_t memory = tripod_context_device(gpu.ctx)->memory_bytes;
    return (lane_plan){av_clip((int)(memory >> 32), 1, FFMIN(FFMAX(threads, 1), MOST_LANES)), 1, memory / 128};
}

lanes *open_lanes(const backlog *held, lane_plan plan, gpu_decoding gpu) {
    lanes *all = calloc(1, sizeof *all + plan.count * sizeof(lane));
    if (!all)
        return NULL;
    all->unit = held->reader.stream->time_base;
    all->has_times = held->has_times;
    all->plan = plan;
    all->gpu = gpu;
    all->copies = (gpu_frame_pool){gpu.ctx, .lock = PTHREAD_MUTEX_INITIALIZER};
    for (lane *one = all->lanes; one < all->lanes + plan.count; one++) {
        one->all = all;
        start_queue(&one->stretches, 0);
        start_queue(&one->frames, plan.bytes);
    }
    if ((all->coding = avcodec_parameters_alloc()) &&
        avcodec_parameters_copy(all->coding, held->reader.stream->codecpar) >= 0)
        return all;
    close_lanes(all);
    return NULL;
}

void close_lanes(lanes *all) {
    if (!all)
        return;
    drop_stretches(all, stretches_in_hand(all));
    for (lane *one = all->lanes; one < all->lanes + all->plan.count; one++)
        end_queue(&one->stretches);
    for (lane *one = all->lanes; one < all->lanes + all->plan.count; one++) {
        join_thread(&one->running);
        destroy_queue(&one->stretches);
        destroy_queue(&one->frames);
    }
    close_frame_pool(&all->copies);
    avcodec_parameters_free(&all->coding);
    free(all);
}

static int by_order(const void *first, const void *second) {
    return FFDIFFSIGN(*(const int64_t *)first, *(const int64_t *)second);
}

static bool fill_stretch(stretch *work, const backlog *held, key_frame first, key_frame end) {
    const bool is_alone = end.place == first.place;
    const int64_t count = is_alone ? 1 : end.end - first.place;
    if (!(work->packets = calloc(count, sizeof(AVPacket *))) || !(work->orders = calloc(count, sizeof *work->orders)))
        return false;
    work->key_number = held_at(held, first.place)->number;
    int needed = 0;
    for (const held_packet *one = held_at(held, first.place); one < held_at(held, first.place + count); one++) {
        if (one->is_picture && !(work->packets[work->packet_count++] = av_packet_clone(one->coded)))
            return false;
        if (one->is_picture && one->order >= first.order && (is_alone || one->order < end.order)) {
            work->orders[work->frame_count++] = one->order;
            needed = work->packet_count;
        }
    }
    /* The next key frame is needed only if its group is open. */
    while (work->packet_count > needed)
        av_packet_free(&work->packets[--work->packet_count]);
    qsort(work->orders, work->frame_count, sizeof *work->orders, by_order);
    return true;
}

bool give_stretch(lanes *all, const backlog *held, key_frame first, key_frame end) {
    lane *taker = &all->lanes[all->given % all->plan.count];
    stretch *work = calloc(1, sizeof *work);
    if (!work || !fill_stretch(work, held, first, end) ||
        (!taker->running.is_running && free_outcome(start_thread(&taker->running, run_lane, taker), NULL))) {
        free_stretch(work);
        return false;
    }
    work->number = all->given++;
    force_item(&taker->stretches, &work->item);
    return true;
}

int stretches_in_hand(const lanes *all) { return (int)(all->given - all->taken); }

lane_news take_from_lanes(lanes *all, AVFrame *frame) {
    queue_item *next = take_item(&all->lanes[all->taken % all->plan.count].frames, INFINITY);
    if (!next->bytes) {
        const bool has_failed = ((stretch *)next)->has_failed;
        free_stretch((stretch *)next);
        all->taken++;
        return has_failed ? STRETCH_FAILED : STRETCH_DONE;
    }
    waiting_frame *waiting = (waiting_frame *)next;
    if (frame)
        av_frame_move_ref(frame, waiting->frame);
    av_frame_free(&waiting->frame);
    free(waiting);
    return GOT_FRAME;
}

void drop_stretches(lanes *all, int count) {
    for (all->first_wanted = all->taken + count; all->taken < all->first_wanted;)
        take_from_lanes(all, NULL);
}
