//===- Diagnostic.h - What a user should know of a capture ------*- C++ -*-===//

#ifndef SQTT_LIB_CAPTURE_DIAGNOSTIC_H
#define SQTT_LIB_CAPTURE_DIAGNOSTIC_H

#include <cstdint>
#include <optional>
#include <string>

namespace sqtt {

struct Diagnostic {
  /// A warning says that results are missing or doubtful.
  enum Level : uint8_t { Note, Warning } Severity = Note;
  /// A fixed name, for scripts.
  std::string Kind;
  std::string Message;
  /// What to change; may be empty.
  std::string Advice = {};
  /// Where it was first met.
  std::optional<unsigned> Engine = {};
  std::optional<int64_t> Time = {};
  std::optional<uint64_t> Offset = {};
  /// For a note that even a brief report must give.
  bool IsAlwaysShown = false;
};

} // namespace sqtt

#endif // SQTT_LIB_CAPTURE_DIAGNOSTIC_H
