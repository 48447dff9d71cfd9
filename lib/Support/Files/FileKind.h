//===- FileKind.h - What a file holds, by its name and start ----*- C++ -*-===//

#ifndef SQTT_LIB_SUPPORT_FILES_FILEKIND_H
#define SQTT_LIB_SUPPORT_FILES_FILEKIND_H

#include "llvm/ADT/StringRef.h"
#include <optional>

namespace sqtt {

/// The kinds of file that users keep beside what they give to our tools.
enum class FileKind : uint8_t {
  Trace,
  TraceText,
  ProfilerRecord,
  CounterDump,
  Archive,
  LinkedCode,
  Object,
  Assembly,
  Bitcode,
  IRText,
  Source,
  Data,
  Table,
};

/// Returns nothing for a file of another kind, and for one that is empty,
/// unreadable or not regular.
std::optional<FileKind> kindOfFile(llvm::StringRef Path);

/// Returns a phrase such as "a thread trace".
llvm::StringRef describe(FileKind Kind);

/// If \p Bytes begin as an archive or a compressed file does, returns a message
/// that names the kind and says how to unpack it. Otherwise returns "".
std::string explainArchive(llvm::StringRef Bytes);
bool hasArchiveExtension(llvm::StringRef Name);

} // namespace sqtt

#endif // SQTT_LIB_SUPPORT_FILES_FILEKIND_H
