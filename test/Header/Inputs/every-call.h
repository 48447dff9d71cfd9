// Every spelling of every marker, in the subset that C and C++ share.
sqtt_marker_enter("scope");
sqtt_marker_point("point");
sqtt_marker_data("data", x + 1);
sqtt_marker_exit("scope");
sqtt_marker_enter_id(100);
sqtt_marker_point_id(101);
sqtt_marker_exit_id(100);
amd_sqtt_marker_enter_string("scope");
amd_sqtt_marker_point_string("point");
amd_sqtt_marker_data_string("data", 5);
amd_sqtt_marker_exit_string("scope");
amd_sqtt_marker_enter_id(100);
amd_sqtt_marker_point_id(101);
amd_sqtt_marker_exit();
#ifdef __cplusplus
sqtt_marker_enter(100U);
sqtt_marker_point(101U);
sqtt_marker_exit(100U);
#endif
#define TWO_ON_ONE_LINE                                                        \
  SQTT_SCOPE("guard");                                                         \
  SQTT_SCOPE("guard")
TWO_ON_ONE_LINE;
