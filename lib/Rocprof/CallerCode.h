//===- CallerCode.h - Instructions from a C caller --------------*- C++ -*-===//

#ifndef SQTT_LIB_ROCPROF_CALLERCODE_H
#define SQTT_LIB_ROCPROF_CALLERCODE_H

#include "Rocprof/Handles.h"

namespace sqtt::rocprof {

/// Gets instructions from the caller's callback if there is one, and otherwise
/// from the loaded objects.
class CallerCode final : public CodeSource {
public:
  explicit CallerCode(const Settings &Config) : Config(Config) {}

  std::optional<CodeInfo> describe(TraceFormat Format, Pc Inst) override;

  /// Whether the caller has any code at all, as far as is known.
  bool hasCode() const { return HasAnswered || !Config.Objects.empty(); }

private:
  std::optional<CodeInfo> fromCallback(TraceFormat Format, Pc Inst);
  std::optional<CodeInfo> fromObjects(TraceFormat Format, Pc Inst) const;

  const Settings &Config;
  std::string Text = std::string(256, '\0');
  bool HasAnswered = false;
};

} // namespace sqtt::rocprof

#endif // SQTT_LIB_ROCPROF_CALLERCODE_H
