/* The names of classes. */
#ifndef DETECTORS_LABELS_H
#define DETECTORS_LABELS_H

#include "base/outcome.h"

enum { MOST_LABELS = 100000 };
/* COCO's own files number its classes with gaps, so some models have more outputs than there are classes. */
enum { COCO_CLASSES = 80, COCO_IDS = 91 };

/* Starts zeroed. A class that has no name has an empty one. */
typedef struct labels {
    char **names;
    int count;
} labels;

outcome add_label(labels *to, const char *name);
/* A name on each line, perhaps after its number. */
outcome read_labels(const char *file, labels *out);
/* As Python prints a list or a dict of them, or as JSON. */
outcome parse_labels(const char *text, labels *out);
/* `with_gaps` numbers them as COCO's own files do, from 1 to 90. */
outcome list_coco_labels(bool with_gaps, labels *out);
void free_labels(labels *list);

/* In any case, and with '_' for a space. -1 if there is none. */
int find_label(const labels *list, const char *name);
/* Says what was probably meant, and what `owner` has. */
outcome refuse_label(const labels *list, const char *name, const char *owner);

#endif
