/* Which files of a folder are read when it is an input. */
#ifndef MEDIA_FOLDER_LISTING_H
#define MEDIA_FOLDER_LISTING_H

#include "base/outcome.h"

/* A folder stands for its recordings or for its images, never both. */
typedef struct folder_listing {
    char **names; /* With the folder in front, in natural order. */
    int count;
    bool has_recordings;
    int passed_over; /* Files of the other kind. */
} folder_listing;

/* False, with errno set and nothing listed, if it is not a folder that can be read. */
bool list_folder(const char *folder, folder_listing *out);
/* Copies the names, with each folder of recordings replaced by those, and warns of what a folder has besides. *out must
 * be freed even after a failure. */
outcome expand_folders(const char *const *names, int count, warning_handler warnings, folder_listing *out);
void free_listing(folder_listing *listing);

#endif
