/* Fields and rows for the tables that tripod writes. */
#ifndef BASE_CSV_WRITER_H
#define BASE_CSV_WRITER_H

#include <limits.h>
#include <tripod/detect.h>

typedef struct csv_text {
    char text[PATH_MAX];
} csv_text;
/* A field that spreadsheets take as text. */
csv_text as_csv(const char *text);

/* The reverse, for the field that *row starts with. Moves *row to the next. */
csv_text take_csv_field(const char **row);

typedef struct mot_row {
    char text[256];
} mot_row;
/* With its line feed. MOTChallenge counts pixels from 1. */
mot_row as_mot_row(int64_t frame, int64_t id, tripod_detection box);

#endif
