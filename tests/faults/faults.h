/* Stands between the library and both the allocator and the GPU drivers, and makes their calls fail. */
#ifndef FAULTS_H
#define FAULTS_H

#include <stdbool.h>

/* From now on, one call fails: the first that comes from a chain of callers from which none has failed yet. */
void arm_fault(void);
/* Stops that, and gives the name of the function that failed, or NULL. */
const char *disarm_fault(void);

/* Blocks of memory and drivers' objects that are not yet freed. */
long resources_held(void);

#endif
