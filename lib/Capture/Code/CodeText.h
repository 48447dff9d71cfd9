//===- CodeText.h - Code with its text and its source -----------*- C++ -*-===//

#ifndef SQTT_LIB_CAPTURE_CODE_CODETEXT_H
#define SQTT_LIB_CAPTURE_CODE_CODETEXT_H

#include "sqtt/Capture/Source.h"
#include "sqtt/Decoder/Code.h"

namespace sqtt {

/// The code of one object, addressed as in that object. Only classify() and
/// functionAt() may be called from several threads at once.
class CodeText {
public:
  virtual ~CodeText() = default;

  /// Returns the name of the file that supplies the code.
  virtual const std::string &name() const = 0;
  virtual std::optional<CodeInfo> classify(TraceFormat Format,
                                           uint64_t Address) const = 0;
  virtual std::optional<FunctionRange> functionAt(uint64_t Address) const = 0;
  /// Returns the instruction in LLVM's syntax.
  virtual std::string text(TraceFormat Format, uint64_t Address) = 0;
  /// Returns the source positions, innermost first, if there is line
  /// information.
  virtual std::vector<SourceFrame> frames(uint64_t Address) = 0;
};

} // namespace sqtt

#endif // SQTT_LIB_CAPTURE_CODE_CODETEXT_H
