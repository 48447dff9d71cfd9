// Included first, this gives a source that knows nothing of markers a named
// scope round each of its barriers.

#include <hip/hip_runtime.h>
#include <sqtt/markers.h>

#define __syncthreads()                                                        \
  ({                                                                           \
    SQTT_SCOPE("barrier scope");                                               \
    __syncthreads();                                                           \
  })
