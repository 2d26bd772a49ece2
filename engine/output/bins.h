/* The bins of a folder's time. Where the wall clock is known, they start on its multiples of the interval. */
#ifndef OUTPUT_BINS_H
#define OUTPUT_BINS_H

#include "output/summary.h"

typedef struct time_bin {
    double start_s, end_s, watched_s;
    double start_time, end_time; /* Unix time, or NaN. */
} time_bin;

/* Starts zeroed. */
typedef struct bin_list {
    time_bin *items;
    int count;
} bin_list;

/* For a record that has a summary. Free the items with av_free, even after a failure. */
outcome list_bins(const record *next, bin_list *bins);
/* The one that holds that time, or the nearest. */
int bin_at(const bin_list *bins, double time_s);
/* When the bin ends that the record's time lies in, by the wall clock if that is known. */
double end_of_bin(const record *next);

#endif
