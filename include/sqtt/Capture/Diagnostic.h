//===- Diagnostic.h - A note or warning about a capture ---------*- C++ -*-===//

#ifndef SQTT_CAPTURE_DIAGNOSTIC_H
#define SQTT_CAPTURE_DIAGNOSTIC_H

#include <cstdint>
#include <optional>
#include <string>

namespace sqtt {

/// Something that a user should know before trusting a result, such as that a
/// trace was cut short or that a code object is missing.
struct Diagnostic {
  /// A warning says that results are missing or doubtful. A note does not.
  enum Level : uint8_t { Note, Warning } Severity = Note;
  /// A name that scripts can match, such as `stale_code_object`.
  std::string Kind;
  std::string Message;
  /// What the user can do about it. It is empty if there is nothing to suggest.
  std::string Advice = {};
  /// The shader engine, the cycle and the byte offset in that engine's trace at
  /// which the problem was first met, as far as they are known.
  std::optional<unsigned> Engine = {};
  std::optional<int64_t> Time = {};
  std::optional<uint64_t> Offset = {};
  /// Brief reports leave notes out, unless this is set.
  bool IsAlwaysShown = false;
};

} // namespace sqtt

#endif // SQTT_CAPTURE_DIAGNOSTIC_H
