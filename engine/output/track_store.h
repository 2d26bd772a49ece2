/* tracks.bin: the tracks with their times and in full precision, for `recount`. docs/formats.md describes it. */
#ifndef OUTPUT_TRACK_STORE_H
#define OUTPUT_TRACK_STORE_H

#include <stdint.h>

#define TRACK_STORE "tracks.bin"
#define TRACK_STORE_TITLE "tripod tracks, format "
#define TRACK_STORE_FORMAT "1"

enum { STORED_NAME_BYTES = 24 };

typedef enum stored_kind {
    STORED_START = 'S',
    STORED_NAME = 'N',
    STORED_CLOCK = 'C',
    STORED_PAUSE = 'P',
    STORED_TIME = 'T',
    STORED_BOX = 'B',
    STORED_END = 'E',
    STORED_FRAME = 'F',
    STORED_FLUSH = 'X',
} stored_kind;

typedef struct stored_row {
    int32_t kind, class_index;
    union {
        char name[STORED_NAME_BYTES];
        struct {
            int64_t number; /* Of a frame or a track. */
            union {
                double seconds[2];
                float box[4];
            };
        };
    };
} stored_row;
_Static_assert(sizeof(stored_row) == 32 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the format fixes these");

#endif
