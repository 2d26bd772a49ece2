/* Whether anything new is in view, for skipping through a recording. Every blob that comes, changes or goes is news,
 * except at a place where such blobs have come to nothing again and again, as on a burnt-in clock. */
#ifndef TP_STILLNESS_H
#define TP_STILLNESS_H

#include "track/tracker.h"
#include "watch/motion.h"

enum { STILLNESS_COLUMNS = 96, STILLNESS_ROWS = 64, MOST_NEWS = 256 };

typedef struct tp_news {
    tp_box box;
    double area, time_s;
} tp_news;

typedef struct tp_harmless_cell {
    float area; /* Of the largest blob that came to nothing there. */
    int times;
    double time_s; /* The last of them. */
} tp_harmless_cell;

typedef TP_LIST(tp_news) tp_news_list;

/* Starts with its first. */
typedef struct tp_stillness {
    double least_contrast;   /* That the background model sees. */
    double news_s;           /* The latest. */
    tp_news_list seen, now;  /* The blobs of the last frame that was accepted, and of the one in hand. */
    tp_news open[MOST_NEWS]; /* Those that may yet turn out to be objects. */
    int open_count, harmless_count;
    tp_harmless_cell cells[STILLNESS_ROWS][STILLNESS_COLUMNS];
} tp_stillness;

/* Is a track of this tracker under way? One that is parked is not. */
bool tp_has_traffic(const tp_tracker *tracker);

/* For a frame that is not searched for news. */
void tp_note_traffic(tp_stillness *still, double time_s);
/* The tracker's regions have the frame's mask. With `doubts_flags`, all its blobs count as changed. */
tripod_status tp_find_news(tp_stillness *still, const tp_tracker *tracker, const tp_motion *motion, double time_s,
                           bool doubts_flags, bool *has_news);
/* The next frame is to be compared with that one. */
void tp_keep_blobs(tp_stillness *still);
void tp_release_stillness(tp_stillness *still);

/* Has the last news had the time to become an object? */
bool tp_has_calmed(const tp_stillness *still, double time_s);

#endif
