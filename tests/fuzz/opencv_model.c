#include "try_model.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    try_model(size ? bytes : (const uint8_t *)"", size);
    return 0;
}
