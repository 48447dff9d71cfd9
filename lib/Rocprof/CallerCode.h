//===- CallerCode.h - Instructions from a C caller --------------*- C++ -*-===//

#ifndef SQTT_LIB_ROCPROF_CALLERCODE_H
#define SQTT_LIB_ROCPROF_CALLERCODE_H

#include "Rocprof/Handles.h"

namespace sqtt::rocprof {

/// Asks the caller's callback if there is one, and else the loaded objects.
class CallerCode final : public CodeSource {
public:
  explicit CallerCode(const Settings &Given) : Given(Given) {}

  std::optional<CodeInfo> describe(TraceFormat Format, Pc Where) override;

  /// Whether the caller has any code at all, as far as is known.
  bool hasCode() const { return HasAnswered || !Given.Objects.empty(); }

private:
  std::optional<CodeInfo> fromCallback(TraceFormat Format, Pc Where);
  std::optional<CodeInfo> fromObjects(TraceFormat Format, Pc Where) const;

  const Settings &Given;
  std::string Text = std::string(256, '\0');
  bool HasAnswered = false;
};

} // namespace sqtt::rocprof

#endif // SQTT_LIB_ROCPROF_CALLERCODE_H
