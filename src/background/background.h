/* The handle that both models share. */
#ifndef TP_BACKGROUND_H
#define TP_BACKGROUND_H

#include "device/context.h"

#include <tripod/background.h>

struct tripod_background {
    tripod_context *ctx;
    tripod_background_params params;
    tp_buffer model;
    int width, height, channels;
    bool has_flags; /* Adaptive: foreground in the mask is not 255, but made of the flags of flags.h. */
    int spare;      /* ViBe's plane. */
    u64 frames;     /* Seen since the reset. */
};

/* The arguments are checked, and each model has its frame's size. ViBe passes over the models of another kind. */
tripod_status tp_apply_vibe(tripod_background *const *models, const tripod_image *frames, const tripod_image *masks,
                            size_t count);
tripod_status tp_apply_adaptive(tripod_background *bg, const tripod_image *frame, const tripod_image *mask);

/* What the adaptive model made of its last frame. */
typedef enum tp_frame_kind {
    TP_USUAL_FRAME,
    TP_WITHOUT_CHANGES, /* Its mask has TP_HAS_CHANGED nowhere, whatever has changed. */
    TP_UNLIKE_SCENE,    /* It was in another light, or mostly covered. */
} tp_frame_kind;
/* Waits. */
tripod_status tp_last_frame_kind(const tripod_background *bg, tp_frame_kind *kind);

tripod_status tp_draw_vibe(tripod_background *bg, const tripod_image *picture);
tripod_status tp_draw_adaptive(tripod_background *bg, const tripod_image *picture);

#endif
