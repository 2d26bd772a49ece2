/* The pages of a TIFF, through libtiff. */
#include "media/former_reading.h"
#include "media/source.h"
#include "media/tiff_pixels.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <jansson.h>
#include <libavutil/avstring.h>
#include <libavutil/common.h>
#include <libavutil/mem.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* In a raw stack only the first picture has a directory, and the others follow its pixels. To read one of those,
 * libtiff reads the first from a file that seems shifted. */
typedef struct pages {
    TIFF *file;
    int descriptor;
    uint64_t size, position, shift;
    int64_t next;          /* From 0. */
    int64_t raw_count;     /* 0 unless it is a raw stack. */
    uint64_t first, bytes; /* Where a raw stack starts, and the size of each of its pictures. */
} pages;

static tmsize_t read_bytes(thandle_t handle, void *bytes, tmsize_t count) {
    pages *in = handle;
    tmsize_t done = 0;
    for (ssize_t got; done < count; done += got, in->position += got)
        if ((got = pread(in->descriptor, (char *)bytes + done, count - done, (off_t)(in->position + in->shift))) <= 0)
            break;
    return done;
}

static toff_t seek_to(thandle_t handle, toff_t offset, int whence) {
    pages *in = handle;
    return in->position = offset + (whence == SEEK_CUR ? in->position : whence == SEEK_END ? in->size : 0);
}

static tmsize_t write_nothing(thandle_t handle, void *bytes, tmsize_t count) { return -1; }
static int leave_open(thandle_t handle) { return 0; }
static toff_t size_of(thandle_t handle) { return ((pages *)handle)->size; }

/* ImageJ writes raw stacks from 4 GB on, and tifffile when it is asked to truncate. Each has its own description. */
static double described_pictures(const char *description, double values_each) {
    const char *images = strstr(description, "\nimages=");
    if (av_strstart(description, "ImageJ=", NULL))
        return images ? strtod(images + strlen("\nimages="), NULL) : 1;
    json_t *root = json_loads(description, 0, NULL);
    const json_t *shape = json_is_true(json_object_get(root, "truncated")) ? json_object_get(root, "shape") : NULL;
    double values = 1;
    for (size_t i = 0; i < json_array_size(shape); i++)
        values *= json_number_value(json_array_get(shape, i));
    json_decref(root);
    return values / values_each;
}

static void find_raw_stack(pages *in) {
    TIFF *file = in->file;
    const char *description;
    if (TIFFIsTiled(file) || short_tag(file, TIFFTAG_COMPRESSION) != COMPRESSION_NONE ||
        !TIFFGetField(file, TIFFTAG_IMAGEDESCRIPTION, &description))
        return;
    const tiff_samples samples = describe_samples(file);
    uint32_t height = 0;
    TIFFGetField(file, TIFFTAG_IMAGELENGTH, &height);
    in->first = TIFFGetStrileOffset(file, 0);
    in->bytes = TIFFScanlineSize64(file) * height * (samples.is_planar ? samples.per_pixel : 1);
    /* A page that another program has copied out of a stack may keep the description. Nothing follows its pixels,
     * but perhaps its directory. */
    if (!in->bytes || TIFFCurrentDirOffset(file) > in->first || in->first + in->bytes + 1 >= in->size)
        return;
    const double count = described_pictures(description, 8 * (double)in->bytes / samples.bits);
    in->raw_count = count >= 2 && count <= INT32_MAX ? (int64_t)count : 0;
}

static orientation orientation_of_page(TIFF *file) {
    const int tag = short_tag(file, TIFFTAG_ORIENTATION);
    return (orientation){tag >= ORIENTATION_LEFTTOP,
                         tag == ORIENTATION_TOPRIGHT || tag == ORIENTATION_BOTRIGHT || tag == ORIENTATION_RIGHTTOP ||
                             tag == ORIENTATION_RIGHTBOT,
                         tag == ORIENTATION_BOTRIGHT || tag == ORIENTATION_BOTLEFT || tag == ORIENTATION_RIGHTBOT ||
                             tag == ORIENTATION_LEFTBOT};
}

static bool read_page(source *from, const pages *in, AVFrame *frame) {
    uint32_t width = 0, height = 0;
    TIFFGetField(in->file, TIFFTAG_IMAGEWIDTH, &width);
    TIFFGetField(in->file, TIFFTAG_IMAGELENGTH, &height);
    if (!check_picture_size(from, width, height))
        return false;
    frame->width = (int)width;
    frame->height = (int)height;
    frame->pts = AV_NOPTS_VALUE;
    float across, down;
    if (TIFFGetField(in->file, TIFFTAG_XRESOLUTION, &across) && TIFFGetField(in->file, TIFFTAG_YRESOLUTION, &down) &&
        across > 0)
        frame->sample_aspect_ratio = av_d2q(down / across, 1000);
    const orientation turn = orientation_of_page(in->file);
    int error = read_tiff_pixels(in->file, frame);
    if (error >= 0 && !(set_orientation(frame, turn) && attach_former_reading(in->file, turn, frame)))
        error = AVERROR(ENOMEM);
    if (error >= 0)
        return true;
    av_frame_unref(frame);
    return note_trouble(from, "page %" PRId64 " cannot be read (%s)", in->next, ffmpeg_cause(error));
}

static bool turn_page(source *from, pages *in) {
    if (!in->raw_count)
        return !in->next || TIFFReadDirectory(in->file) ||
               (*logged_error() && note_trouble(from, "it is cut short (%s)", logged_error()));
    in->shift = in->next * in->bytes;
    return in->next < in->raw_count &&
           (in->first + in->shift + in->bytes <= in->size ||
            note_trouble(from, "it is cut short, and should have %" PRId64 " pictures", in->raw_count));
}

static bool read_tiff(source *from, AVFrame *frame) {
    pages *in = from->state;
    for (forget_logged_error(); !must_stop(from->stop) && turn_page(from, in); forget_logged_error()) {
        in->next++;
        uint32_t kind = 0;
        TIFFGetField(in->file, TIFFTAG_SUBFILETYPE, &kind);
        const bool is_picture = !(kind & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK));
        if (is_picture && read_page(from, in, frame))
            return true;
        from->lost += is_picture;
        /* Its pictures are all alike. */
        if (in->raw_count)
            break;
    }
    return false;
}

static void close_tiff(source *from) {
    pages *in = from->state;
    if (in->file)
        TIFFClose(in->file);
    if (in->descriptor >= 0)
        close(in->descriptor);
    av_free(in);
}

bool open_tiff(source *from, const char *name) {
    pages *in = from->state = av_mallocz(sizeof *in);
    if (!in)
        return note_trouble(from, "out of memory");
    from->read = read_tiff;
    from->close = close_tiff;
    struct stat facts;
    in->descriptor = open(name, O_RDONLY | O_CLOEXEC);
    if (in->descriptor < 0 || fstat(in->descriptor, &facts) != 0)
        return note_trouble(from, "%s", strerror(errno));
    in->size = facts.st_size;
    forget_logged_error();
    in->file = TIFFClientOpen(name, "rm", in, read_bytes, write_nothing, seek_to, leave_open, size_of, NULL, NULL);
    if (!in->file)
        return note_trouble(from, "not a TIFF that can be read (%s)", logged_error());
    from->length = TIFFNumberOfDirectories(in->file);
    if (from->length <= 1)
        find_raw_stack(in);
    from->length = FFMAX(from->length, in->raw_count);
    return true;
}
