#include "detectors/default_model.h"

#include <libavformat/avio.h>
#include <libavutil/error.h>
#include <libavutil/hash.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The hash and the size are those in the Git LFS pointer of that commit. */
const published_model default_model = {
    "YOLOX-S (Megvii, Apache-2.0), from the OpenCV Zoo", "yolox_s.onnx",
    "https://media.githubusercontent.com/media/opencv/opencv_zoo/c79d9191ff792df933d348bd1c4de05edf77ddf9/models/"
    "object_detection_yolox/object_detection_yolox_2022nov.onnx",
    "c5c2d13e59ae883e6af3b45daea64af4833a4951c92d116ec270d9ddbe998063", 35858002};

outcome place_default_model(path *file) {
    const char *data = getenv("XDG_DATA_HOME"), *home = getenv("HOME");
    if (!(data && *data) && !home)
        return fail(TRIPOD_WRONG_USAGE,
                    "the default model has no place without HOME or XDG_DATA_HOME; give --model FILE");
    const path folder = data && *data ? join_path(data, "tripod") : join_path(home, ".local/share/tripod");
    *file = join_path(folder.text, default_model.file);
    return DONE;
}

outcome find_default_model(path *file) {
    TRY(place_default_model(file));
    return access(file->text, F_OK) == 0
               ? DONE
               : fail(TRIPOD_WRONG_USAGE,
                      "--objects needs a model: run 'tripod fetch' once, which downloads %s (%d MB), or give --model "
                      "FILE.onnx",
                      default_model.description, (int)((default_model.size + 500000) / 1000000));
}

static int is_stopped(void *stop) { return must_stop(stop); }

/* Gives the bytes that came, or an error. It reads one more than expected, to notice a longer file. */
static int download(const char *url, const stop_flag *stop, uint8_t *bytes, int room) {
    AVDictionary *options = NULL;
    AVIOContext *from = NULL;
    int result = av_dict_parse_string(
        &options, "rw_timeout=30000000:protocol_whitelist=file,http,https,httpproxy,tls,tcp", "=", ":", 0);
    if (result >= 0)
        result = avio_open2(&from, url, AVIO_FLAG_READ, &(AVIOInterruptCB){is_stopped, (void *)stop}, &options);
    if (result >= 0)
        result = avio_read(from, bytes, room);
    avio_closep(&from);
    av_dict_free(&options);
    return result == AVERROR_EOF ? 0 : result;
}

static outcome check_and_store(const published_model *model, const char *url, const uint8_t *bytes, int size,
                               const char *file) {
    struct AVHashContext *hash;
    char digest[2 * AV_HASH_MAX_SIZE + 1];
    if (av_hash_alloc(&hash, "SHA256") < 0)
        return out_of_memory();
    av_hash_init(hash);
    av_hash_update(hash, bytes, size);
    av_hash_final_hex(hash, (uint8_t *)digest, sizeof digest);
    av_hash_freep(&hash);
    if (strcmp(digest, model->sha256) != 0)
        return fail(TRIPOD_UNREADABLE, "%s gave %d bytes that do not have the model's SHA-256, so nothing was kept",
                    url, size);
    replacement stored;
    TRY(make_folder_for(file));
    TRY(start_replacing(file, &stored));
    fwrite(bytes, 1, size, stored.draft);
    return finish_replacing(&stored);
}

outcome fetch_model(const published_model *model, const char *url, const char *file, const stop_flag *stop) {
    uint8_t *bytes = malloc(model->size + 1);
    if (!bytes)
        return out_of_memory();
    const int size = download(url, stop, bytes, (int)model->size + 1);
    outcome result = must_stop(stop) ? fail(TRIPOD_INTERRUPTED, "the download was interrupted, and nothing was kept")
                     : size < 0      ? fail(TRIPOD_UNREADABLE, "cannot fetch %s: %s", url, av_err2str(size))
                                     : check_and_store(model, url, bytes, size, file);
    free(bytes);
    return result;
}
