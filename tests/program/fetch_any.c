/* fetch-any URL SHA256 SIZE FILE: what `tripod fetch` does, for a model that a test can serve. */
#include "detectors/default_model.h"

#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc != 5)
        return TRIPOD_WRONG_USAGE;
    const published_model model = {.sha256 = argv[2], .size = strtol(argv[3], NULL, 10)};
    return (int)free_outcome(fetch_model(&model, argv[1], argv[4], NULL), NULL);
}
