/* libtiff parses the file, but its strips and tiles are put together here. */
#include "input.h"
#include "media/source.h"

#include <libavutil/mem.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    av_max_alloc(1 << 22);
    tripod_engine_capture_logs();
    source from = {0};
    AVFrame *frame = av_frame_alloc();
    const bool is_open = frame && open_tiff(&from, as_file(bytes, size));
    for (int page = 0; is_open && page < 4 && from.read(&from, frame); page++)
        av_frame_unref(frame);
    av_frame_free(&frame);
    close_source(&from);
    return 0;
}
