/* For LD_PRELOAD. /dev/video99 is a gray camera, which is pulled out after 20 frames and is back at the next attempt.
 * A frame's pixels are its number since the opening. */
#include <errno.h>
#include <fcntl.h>
#include <linux/videodev2.h>
#include <stdarg.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { SIDE = 64, BYTES = SIDE * SIDE, BUFFERS = 32, FRAMES = 20 };
static int device = -1;
static unsigned given;

int open(const char *name, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    const int mode = flags & O_CREAT ? va_arg(rest, int) : 0;
    va_end(rest);
    if (strcmp(name, "/dev/video99") != 0)
        return openat(AT_FDCWD, name, flags, mode);
    given = 0;
    device = memfd_create("video", 0);
    for (int i = 0; i < BUFFERS; i++) {
        unsigned char picture[BYTES];
        if (write(device, memset(picture, i, BYTES), BYTES) != BYTES)
            return -1;
    }
    return device;
}
int open64(const char *name, int flags, ...) __attribute__((alias("open")));

static int refuse(int cause) {
    errno = cause;
    return -1;
}

int ioctl(int descriptor, unsigned long request, ...) {
    va_list rest;
    va_start(rest, request);
    void *argument = va_arg(rest, void *);
    va_end(rest);
    if (descriptor != device)
        return (int)syscall(SYS_ioctl, descriptor, request, argument);
    if (given == FRAMES)
        return refuse(ENODEV);
    struct v4l2_buffer *buffer = argument;
    switch ((unsigned)request) {
    case VIDIOC_QUERYCAP:
        *(struct v4l2_capability *)argument =
            (struct v4l2_capability){.capabilities = V4L2_CAP_STREAMING | V4L2_CAP_VIDEO_CAPTURE};
        break;
    case VIDIOC_G_FMT:
    case VIDIOC_S_FMT:
        ((struct v4l2_format *)argument)->fmt.pix =
            (struct v4l2_pix_format){.width = SIDE, .height = SIDE, .pixelformat = V4L2_PIX_FMT_GREY};
        break;
    case VIDIOC_G_PARM:
        ((struct v4l2_streamparm *)argument)->parm.capture.timeperframe = (struct v4l2_fract){1, 10};
        break;
    case VIDIOC_REQBUFS: ((struct v4l2_requestbuffers *)argument)->count = BUFFERS; break;
    case VIDIOC_QUERYBUF:
        buffer->m.offset = buffer->index * BYTES;
        buffer->length = BYTES;
        break;
    case VIDIOC_DQBUF:
        buffer->timestamp = (struct timeval){1 + given / 10, given % 10 * 100000L};
        buffer->bytesused = BYTES;
        buffer->index = given++;
        break;
    case VIDIOC_G_INPUT: *(int *)argument = 0; break;
    default: break;
    }
    return 0;
}
