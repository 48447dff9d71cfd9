/* The path at which kernels written for AMD's marker pass include the header.
 */
#include "../sqtt/markers.h"
