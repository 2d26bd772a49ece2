#include "flow/dense.h"

#define VECTOR_STAGE(name, step) DENSE_CPU_STAGE(SIMD(tp_dense_##name), name, step)
DENSE_STAGES(VECTOR_STAGE)
