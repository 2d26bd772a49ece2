/* Release 0.1 read some TIFFs in another orientation, depth or colour than they have. Calibrations from then hold the
 * frames as it saw them, so each page says how that was. */
#ifndef MEDIA_FORMER_READING_H
#define MEDIA_FORMER_READING_H

#include "media/orientation.h"

#include <stdint.h>

typedef struct former_reading {
    orientation turn; /* The page's, which it did not follow. */
    /* By libtiff's RGBA calls, which give 8-bit colour, and mirror a page as it is stored without transposing it. */
    bool as_rgba;
    bool is_signed;   /* They took the samples for unsigned. */
    bool drops_byte;  /* They kept the upper byte of 16 bits, without rounding. */
    bool was_sheared; /* The rows slid against each other, and pixels were lost. */
    uint8_t bits;
} former_reading;

struct tiff;
struct AVFrame;

/* For a frame of the file's current page. False if there is no memory. */
bool attach_former_reading(struct tiff *file, orientation turn, struct AVFrame *frame);
/* All zeros for a frame that it read as it is read now. */
former_reading former_reading_of(const struct AVFrame *frame);

#endif
