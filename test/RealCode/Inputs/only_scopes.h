// Included after mark_barriers.h, this takes out the markers that stay real
// when scopes are static.

#undef sqtt_marker_data
#undef sqtt_marker_point
#define sqtt_marker_data(...) ((void)0)
#define sqtt_marker_point(...) ((void)0)
