//===- CodeText.h - Code with its text and its source -----------*- C++ -*-===//

#ifndef SQTT_LIB_CAPTURE_CODETEXT_H
#define SQTT_LIB_CAPTURE_CODETEXT_H

#include "sqtt/Decoder/Code.h"
#include <string>

namespace sqtt {

/// One level of inlining. What is not known is empty, or 0.
struct SourceFrame {
  std::string Function, File;
  unsigned Line = 0;
  /// What a sample profile goes by: the function's name as the compiler has it,
  /// the line of its declaration, and the discriminator of `Line`.
  std::string Symbol = {};
  unsigned FunctionLine = 0, Discriminator = 0;

  std::string location() const {
    return File + ":" + (Line ? std::to_string(Line) : "?");
  }
};

struct FunctionRange {
  /// Its symbol; empty for code that has none.
  std::string Name;
  uint64_t Address = 0, Size = 0;
};

/// The code of one object, by its own addresses. Only classify() and
/// functionAt() may be called from several threads at once.
class CodeText {
public:
  virtual ~CodeText() = default;

  /// The file that it comes from.
  virtual const std::string &name() const = 0;
  virtual std::optional<CodeInfo> classify(TraceFormat Format,
                                           uint64_t Address) const = 0;
  virtual std::optional<FunctionRange> functionAt(uint64_t Address) const = 0;
  /// In LLVM's syntax.
  virtual std::string text(TraceFormat Format, uint64_t Address) = 0;
  /// The innermost first; none without line information.
  virtual std::vector<SourceFrame> frames(uint64_t Address) = 0;
};

/// \p Symbol as its source spells it, in the style of rocprofv3's files.
std::string demangled(const std::string &Symbol);

} // namespace sqtt

#endif // SQTT_LIB_CAPTURE_CODETEXT_H
