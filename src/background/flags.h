/* What the adaptive model can tell the watcher about a foreground pixel, in its byte of the mask. */
#ifndef TP_FLAGS_H
#define TP_FLAGS_H

/* The first three hold for its block of 4x4 pixels. */
enum {
    TP_HAS_CHANGED = 1,   /* In this frame, and by more than light or noise would explain. */
    TP_SHARP_OUTLINE = 2, /* The mask ends here at a new edge in the frame, as an object does. */
    TP_SOFT_OUTLINE = 4,  /* It fades out here, or ends at an edge of the model, as light or a ghost does. */
    TP_CONTRAST = 0x78,   /* These bits are its distance from the background, up to 120 levels. */
    TP_FOREGROUND = 0x80,
};

#endif
