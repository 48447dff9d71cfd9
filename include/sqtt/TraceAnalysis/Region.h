//===- Region.h - A stretch of code that a user names -----------*- C++ -*-===//

#ifndef SQTT_TRACEANALYSIS_REGION_H
#define SQTT_TRACEANALYSIS_REGION_H

#include "sqtt/Capture/Source.h"
#include "sqtt/Decoder/Records.h"
#include "llvm/Support/Error.h"

namespace sqtt {

/// A pc, with or without its code object, or else a source line.
struct CodePlace {
  std::optional<uint64_t> Object, Address;
  /// The end of the file's path, such as its name.
  std::string File;
  unsigned Line = 0;

  /// Reads `0x2230`, `4:0x2230` or `gemm.py:97`.
  static std::optional<CodePlace> parse(llvm::StringRef Text);
  static CodePlace of(Pc Where) {
    return {Where.Object, Where.originalAddress(), "", 0};
  }
  std::string str() const;

  bool isAt(Pc Where) const {
    return Address == Where.originalAddress() &&
           Object.value_or(Where.Object) == Where.Object;
  }
  bool isInFileOf(const SourceFrame &Frame) const;
  bool isAt(const SourceFrame &Frame) const {
    return Frame.Line == Line && isInFileOf(Frame);
  }
};

/// The code from one place to another, both included. Views treat it as a
/// scope.
struct CodeRegion {
  static constexpr size_t MaxCount = 256;

  std::string Name;
  CodePlace From, To;

  /// Reads `NAME=FROM,TO`. The error says what is wrong, and not where.
  static llvm::Expected<CodeRegion> parse(llvm::StringRef Text);
  std::string str() const { return Name + "=" + From.str() + "," + To.str(); }
  /// Whether it holds the instructions of some lines, wherever they are. Any
  /// other holds those on the way from its first instruction to its last.
  bool isRangeOfLines() const {
    return !From.Address && !To.Address && From.File == To.File &&
           From.Line <= To.Line;
  }
};

/// Reads a region from each line that is not blank or a comment. The error
/// names the file.
llvm::Expected<std::vector<CodeRegion>> readRegionFile(llvm::StringRef Path);

} // namespace sqtt

#endif // SQTT_TRACEANALYSIS_REGION_H
