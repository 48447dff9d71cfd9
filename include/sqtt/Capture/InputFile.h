//===- InputFile.h - A file that is mapped on first use ---------*- C++ -*-===//

#ifndef SQTT_CAPTURE_INPUTFILE_H
#define SQTT_CAPTURE_INPUTFILE_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace sqtt {

/// A file, or a range of bytes within a container file. Nothing is read until
/// open() is called, because a run may have thousands of files.
class InputFile {
public:
  InputFile() = default;
  /// The path `-` stands for standard input.
  explicit InputFile(const std::string &Path) : Path(Path), Name(Path) {}

  /// Returns a file that consists of \p Bytes, which must lie in this open
  /// file. Messages call it `NAME (LABEL)`.
  InputFile slice(llvm::StringRef Bytes, const llvm::Twine &Label) const;

  const std::string &path() const { return Path; }
  /// Returns the name by which messages refer to the file.
  const std::string &name() const { return Name; }
  /// Returns the file's bytes, which stay valid as long as this object or a
  /// later copy of it exists. The error does not name the file.
  llvm::Expected<llvm::StringRef> open();
  /// Lets the system reclaim the memory behind \p Bytes, a range of this open
  /// file. The bytes stay valid, and are read again if they are touched.
  void release(llvm::StringRef Bytes) const;

private:
  std::string Path, Name;
  std::shared_ptr<llvm::MemoryBuffer> Buffer;
  llvm::StringRef Contents;
};

} // namespace sqtt

#endif // SQTT_CAPTURE_INPUTFILE_H
