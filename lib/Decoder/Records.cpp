//===- Records.cpp - Names and helpers of the records ---------------------===//

#include "sqtt/Decoder/Stitcher.h"

using namespace sqtt;

static_assert(sizeof(Instruction) == 16);

std::string_view sqtt::nameOf(Category Kind) {
  constexpr std::string_view Names[CategoryCount] = {
      "none", "smem", "salu",  "vmem",    "flat",    "lds", "valu",
      "jump", "next", "immed", "context", "message", "bvh"};
  return Names[static_cast<size_t>(Kind)];
}

std::string_view sqtt::nameOf(WaveState State) {
  constexpr std::string_view Names[] = {"empty", "idle", "exec", "wait",
                                        "stall"};
  return Names[static_cast<size_t>(State)];
}

std::string_view sqtt::nameOf(EventKind Kind) {
  constexpr std::string_view Names[] = {"",
                                        "partial_flush",
                                        "bottom_of_pipe",
                                        "save_context",
                                        "",
                                        "cache_flush",
                                        "packet_loss",
                                        "code_object_load",
                                        "code_object_unload",
                                        "trace_stall_begin",
                                        "trace_stall_end",
                                        "trace_flush",
                                        "throttle_begin",
                                        "throttle_end",
                                        "",
                                        "",
                                        "rinse",
                                        "spm_sample"};
  return Names[static_cast<size_t>(Kind)];
}

std::string_view sqtt::nameOf(InstClass Class) {
  constexpr std::string_view Names[] = {
      "unknown",        "scalar",
      "scalar_control", "scalar_memory",
      "vector",         "vector_move64",
      "accumulator",    "matrix",
      "scaled_matrix",  "vector_memory",
      "flat",           "lds",
      "branch",         "conditional_branch",
      "subvector_loop", "direct_call",
      "indirect_call",  "indirect_jump",
      "wait",           "immediate",
      "message",        "immediate_or_message",
      "barrier",        "barrier_signal",
      "barrier_wait",   "silent",
      "trap",           "end",
      "padding"};
  static_assert(std::size(Names) == size_t(InstClass::Padding) + 1);
  return Names[static_cast<size_t>(Class)];
}

std::optional<TimingRules> sqtt::parseTimingRules(std::string_view Name) {
  if (Name == "0.1.6")
    return TimingRules::Amd016;
  if (Name == "default")
    return TimingRules::Default;
  return std::nullopt;
}

Confidence Wave::confidenceOf(size_t Index) const {
  if (!Instructions[Index].code())
    return Confidence::Unknown;
  const auto &Ranges = Stitch.RecoveredRanges;
  auto It = std::partition_point(Ranges.begin(), Ranges.end(), [&](auto Range) {
    return Range.second <= Index;
  });
  return It != Ranges.end() && It->first <= Index ? Confidence::Recovered
                                                  : Confidence::Exact;
}
