/* The adaptive model's numbers. adaptive_ref.c shows each in use. A share is in sixteenths unless it says otherwise,
 * and the levels that depend on the caller's radius are given for the usual one. They were chosen by searching on the
 * sequences that docs/accuracy.md names. */
#ifndef TP_ADAPTIVE_CONSTANTS_H
#define TP_ADAPTIVE_CONSTANTS_H

enum { USUAL_RADIUS = 20, CLOSE_RADIUS = 3, MOST_FRAMES = 65535 /* That a counter reaches. */ };

/* Light. */
enum {
    CLIPPED = 240,
    LEAST_RELIT_ERROR = 8,
    RELIT_ERROR = 32,
    /* A block is taken for background in another light if it is off by under this many 128ths of its brightness. */
    LIGHT_TOLERANCE = 10,
    HELD_LIGHT_TOLERANCE = 8,
    LIGHT_OFFSET = 32, /* Added to that brightness, so that dark blocks have some tolerance too. */
    UNIT_GAIN = 1024,
    LEAST_GAIN = UNIT_GAIN / 4,
    MOST_GAIN = 2 * UNIT_GAIN - 8,
    GAIN_PRIOR = 16800, /* The weight of each neighbouring window's gain, against a sum of brightness. */
    REBASE_FRAMES = 32,
};

/* Evidence. */
enum {
    GRAY_RADIUS = 7,
    LEAST_COLOR_RADIUS = 2,
    RESTLESS_SHARE = 6, /* Of the spread, added to the radius where the background is most restless. */
    RESTLESS_COLOR_SHARE = 8,
    EVIDENCE_GAIN = 64,
    MOST_EVIDENCE = 200,
    SHADOW_TINT = 2,
    SHADOW_FLOOR = 34, /* The brightness that no shadow takes away. */
    SOFT_SHADOW = 4,   /* The share of the rest that such a shadow takes. */
    HARD_SHADOW = 12,
    MOST_IN_SOFT_SHADOW = 14,
    MOST_IN_HARD_SHADOW = 70,
    SWAYS = 1, /* In place of evidence, which is even. */
    SWAY_TRIES = 6,
    SWAY_REACH = 7,
    SWAY_MATCH = 22,
    SWAY_FRAMES = 4, /* A block that is still for so long does not sway. */
    LEAST_EDGE = 6,
    STILL_TOLERANCE = 9,
    STILL_SPREAD = 6, /* In 256ths of the block's spread. */
};

/* The decision. Weights and thresholds are in 256ths of a unit of evidence. */
enum {
    LEAST_POOLED = 128,
    OWN_WEIGHT = 34,
    NEAR_WEIGHT = 10,
    LEAST_THRESHOLD = 7 * 256,
    SPREAD_WEIGHT = 64,
    MOST_BY_SPREAD = 10 * 256,
    CLUTTER_SHARE = 31,
    LEAST_OWN = 15 * 256,
    OWN_SHARE = 6, /* Of the evidence nearby, which a pixel must have too. That keeps outlines tight. */
    KEPT_EDGES = 8,
};

/* Long shadows. */
enum {
    LEAST_SHADE = 10, /* The evidence from which a pixel counts as shaded. */
    SHADE_TINT = 12,
    FIRM_EVIDENCE = 64,
    LEAST_SHADED = 3, /* Pixels of a block. */
    MOST_FIRM = 10,
    SHADOW_ROWS = 6, /* The blocks that are looked at each way. */
    SHADOW_COLUMNS = 16,
    FLATNESS = 4, /* The least ratio of a long shadow's length to its height. */
    SHORTEST_SHADOW = 2,
};

/* Ghosts. */
enum {
    OUTSIDE_MATCH = 3,
    OUTSIDE_SHARE = 6,
    GHOST_EDGE = 4,
    GHOST_EDGE_SHARE = 24,
    OBJECT_EDGE = 6,
    OBJECT_EDGE_SHARE = 20,
    FAINT_EDGE = 10,
    VOTE = 4, /* A faint outline's vote is 1. */
    VOTING_FRAMES = 2,
    SUPPORT_SHARE = 12,
    LEAST_VOTES = 24,
    LEAST_STAY = 3,
    LONGEST_STAY = 48,
    FIRST_TRUST = 8,
    MOST_AGE = 180,
    LIT_FRAMES = 8,
    REMEMBERED_AGE = 60,
    REMEMBERED_FRAMES = 150,
    FOR_EVER = 255,
    FORMER_MATCH = 16,
};

/* Learning. */
enum {
    WARM_UP_FRAMES = 32, /* In which every row learns. */
    FIRST_SPREAD = 4,
    FIRST_COLOR_SPREAD = 3,
    FIRST_SHARE = 14, /* Of the step to the farthest neighbour. */
    SPREAD_RISE = 3,
    SPREAD_FALL = 32, /* A chance in 256ths, to which the spread itself is added. */
    GUARD_FRAMES = 3,
    GUARD_VOTES = 11,
    CLUTTER_RISE = 23, /* In 256ths. */
    CLUTTER_FALL = 11, /* In 1024ths. */
    MOST_CLUTTER = 96 * 256,
    BLINK_EVIDENCE = 16,
    MOST_BLINKS = 3,
    BLINK_RISE = 24,
    STIRRED_POOLED = 256,
    STIRRED_RISE = 48,
    /* Levels of restlessness. */
    MAY_SWAY = 384,
    RESTLESS = 1024,
    VERY_RESTLESS = 2176,
    MOST_RESTLESS = 4096,
};

#endif
