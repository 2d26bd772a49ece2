/* Lists that grow by FFmpeg's dynamic arrays: a pointer and an int, which start zeroed. Free them with av_free. */
#ifndef BASE_LIST_H
#define BASE_LIST_H

#include <libavutil/mem.h>

/* Gives the copy of `item`, which is a variable. Without memory it gives NULL, and the list is empty. */
#define APPEND(list, count, item) av_dynarray2_add((void **)&(list), &(count), sizeof(item), (const uint8_t *)&(item))

#endif
