/* The rate at which NVDEC alone decodes some videos at once, through FFmpeg: what `watch` is measured against.
 *   nvdec-rate VIDEO... */
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/hwcontext.h>
#include <libavutil/time.h>
#include <pthread.h>
#include <stdatomic.h>

enum { MOST_VIDEOS = 256 };

static AVBufferRef *gpu;
static atomic_long frames;

static void need(int holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "nvdec-rate: cannot %s\n", what);
        exit(1);
    }
}

static void *decode(void *name) {
    AVFormatContext *file = NULL;
    need(avformat_open_input(&file, name, NULL, NULL) >= 0 && avformat_find_stream_info(file, NULL) >= 0,
         "open a video");
    const int index = av_find_best_stream(file, AVMEDIA_TYPE_VIDEO, -1, -1, NULL, 0);
    need(index >= 0, "find a video's stream");
    const AVCodec *codec = avcodec_find_decoder(file->streams[index]->codecpar->codec_id);
    AVCodecContext *decoder = avcodec_alloc_context3(codec);
    AVPacket *packet = av_packet_alloc();
    AVFrame *frame = av_frame_alloc();
    need(decoder && packet && frame && avcodec_parameters_to_context(decoder, file->streams[index]->codecpar) >= 0,
         "allocate");
    decoder->hw_device_ctx = av_buffer_ref(gpu);
    decoder->thread_count = 1;
    need(avcodec_open2(decoder, codec, NULL) >= 0, "open a decoder");
    for (int more = 1; more; av_packet_unref(packet)) {
        more = av_read_frame(file, packet) >= 0;
        if (!more || packet->stream_index == index)
            avcodec_send_packet(decoder, more ? packet : NULL);
        for (; avcodec_receive_frame(decoder, frame) >= 0; frames++)
            need(frame->format == AV_PIX_FMT_CUDA, "decode on the GPU");
    }
    av_frame_free(&frame);
    av_packet_free(&packet);
    avcodec_free_context(&decoder);
    avformat_close_input(&file);
    return NULL;
}

int main(int argc, char **argv) {
    pthread_t threads[MOST_VIDEOS];
    need(argc > 1 && argc <= MOST_VIDEOS, "take that many videos");
    const int64_t started = av_gettime_relative();
    need(av_hwdevice_ctx_create(&gpu, AV_HWDEVICE_TYPE_CUDA, NULL, NULL, 0) >= 0, "start CUDA");
    for (int i = 1; i < argc; i++)
        need(pthread_create(&threads[i], NULL, decode, argv[i]) == 0, "start a thread");
    for (int i = 1; i < argc; i++)
        pthread_join(threads[i], NULL);
    const double seconds = (double)(av_gettime_relative() - started) / 1e6;
    printf("%ld frames in %.2f s, %.0f frames/s\n", (long)frames, seconds, (double)frames / seconds);
    return 0;
}
