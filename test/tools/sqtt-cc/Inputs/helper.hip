#include <sqtt/markers.h>

__attribute__((device, noinline)) void helper(int *out) { sqtt_marker_data("in_helper", *out); }
