/* What a detector has said of one track. */
#ifndef TP_CLASSES_H
#define TP_CLASSES_H

#include "core/portable.h"

#include <tripod/watch.h>

enum { CLASSES_REMEMBERED = 4 };

/* Starts zeroed. */
typedef struct tp_votes {
    int classes[CLASSES_REMEMBERED];
    double weights[CLASSES_REMEMBERED];
} tp_votes;

/* A class that has no place takes that of the weakest. */
INLINE void tp_add_vote(tp_votes *votes, int class_index, double weight) {
    int place = 0;
    for (int i = 0; i < CLASSES_REMEMBERED; i++) {
        if (votes->classes[i] == class_index) {
            votes->weights[i] += weight;
            return;
        }
        place = votes->weights[i] < votes->weights[place] ? i : place;
    }
    votes->classes[place] = class_index;
    votes->weights[place] = weight;
}

INLINE int tp_winning_class(const tp_votes *votes) {
    int best = 0;
    for (int i = 1; i < CLASSES_REMEMBERED; i++)
        best = votes->weights[i] > votes->weights[best] ? i : best;
    return votes->weights[best] > 0 ? votes->classes[best] : TRIPOD_NO_CLASS;
}

#endif
