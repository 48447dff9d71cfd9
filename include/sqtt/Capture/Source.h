//===- Source.h - Functions and source lines of GPU code --------*- C++ -*-===//

#ifndef SQTT_CAPTURE_SOURCE_H
#define SQTT_CAPTURE_SOURCE_H

#include "llvm/ADT/StringRef.h"
#include <array>
#include <optional>
#include <string>
#include <vector>

namespace sqtt {

/// A scope that the compiler recorded in debug information, and not as markers.
struct StaticScope {
  /// A function's name is demangled.
  std::string Name;
  bool IsFunction = false;
};

/// The source position of an instruction at one level of inlining. A field that
/// is not known is empty or 0.
struct SourceFrame {
  /// The demangled name of the function, and the path in the line table.
  std::string Function, File;
  unsigned Line = 0;
  /// A sample profile identifies a position by these three: the function's
  /// linkage name, the line of its declaration, and the discriminator of
  /// `Line`.
  std::string Symbol = {};
  unsigned FunctionLine = 0, Discriminator = 0;
  /// The static scopes of this function that hold the position, outermost
  /// first.
  std::vector<StaticScope> Scopes = {};

  /// Returns `FILE:LINE`, with `?` for an unknown line.
  std::string location() const {
    return File + ":" + (Line ? std::to_string(Line) : "?");
  }
};

/// The machine code of one function.
struct FunctionRange {
  /// The function's symbol. It is empty for code that has no symbol.
  std::string Name;
  uint64_t Address = 0, Size = 0;
};

/// What a line table records of a source file as it was when it was compiled.
struct CompiledSource {
  /// The MD5 of the file. DWARF 5 has one only if every file of the unit has.
  std::optional<std::array<uint8_t, 16>> Checksum;
  /// The file's text, if it was compiled with -gembed-source. It stays valid as
  /// long as the capture is open.
  llvm::StringRef Text;
};

/// Says where a report may look for the text of source files.
///
/// A capture may come from anyone, and its line tables may name any path, while
/// reports are made to be shared. So a file's text is used only if it matches
/// the line table's checksum, or if it lies in a folder that is named here.
struct SourceOptions {
  /// Pairs of an old and a new prefix of paths, for files that have moved. The
  /// first pair that leads to a file is used.
  std::vector<std::pair<std::string, std::string>> PrefixMap;
  /// Files within these folders may be read even if they have no checksum.
  std::vector<std::string> TrustedFolders;
  /// Leaves out the text of all source files.
  bool OmitText = false;
};

/// Demangles \p Symbol in the style of rocprofv3's files. A symbol that is not
/// mangled is returned as it is.
std::string demangled(const std::string &Symbol);

} // namespace sqtt

#endif // SQTT_CAPTURE_SOURCE_H
