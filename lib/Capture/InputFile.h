//===- InputFile.h - A file, or a part of one, mapped on use ----*- C++ -*-===//

#ifndef SQTT_LIB_CAPTURE_INPUTFILE_H
#define SQTT_LIB_CAPTURE_INPUTFILE_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace sqtt {

class InputFile {
public:
  InputFile() = default;
  explicit InputFile(const std::string &Path) : Path(Path), Name(Path) {}

  /// \p Bytes, which lie in this open file, under a name of their own.
  InputFile part(llvm::StringRef Bytes, const llvm::Twine &Label) const;

  const std::string &path() const { return Path; }
  /// What messages call it.
  const std::string &name() const { return Name; }
  /// The bytes last as long as this object or a copy of it. The error does not
  /// name the file.
  llvm::Expected<llvm::StringRef> open();
  /// Lets the system take back the memory of \p Bytes, which were read.
  void release(llvm::StringRef Bytes) const;

private:
  std::string Path, Name;
  std::shared_ptr<llvm::MemoryBuffer> Buffer;
  llvm::StringRef Contents;
};

} // namespace sqtt

#endif // SQTT_LIB_CAPTURE_INPUTFILE_H
