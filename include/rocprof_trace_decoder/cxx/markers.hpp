// The path at which kernels written for AMD's first marker pass include it.
#include "../../sqtt/markers.h"
