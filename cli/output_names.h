/* Checks the names of a command's outputs, before it writes any. */
#ifndef OUTPUT_NAMES_H
#define OUTPUT_NAMES_H

#include "settings/common.h"

/* Refuses an output that exists, without -y, and in any case one that is an input or another output, however it is
 * spelled. The inputs are the operands. Outputs that are NULL are passed over. */
outcome check_outputs(const common_options *common, const char *const *outputs, size_t count);

#endif
