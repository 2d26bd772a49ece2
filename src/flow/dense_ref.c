#include "flow/dense.h"

#define SCALAR_STAGE(name, step) DENSE_CPU_STAGE(tp_dense_##name##_ref, name, step)
DENSE_STAGES(SCALAR_STAGE)
