//===- SourceFiles.h - The files that line tables name ----------*- C++ -*-===//
//
// A capture may come from anyone, and its line tables may name any path, while
// reports are made to be shared. So a path alone never gives a file's text.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_CAPTURE_SOURCEFILES_H
#define SQTT_LIB_CAPTURE_SOURCEFILES_H

#include "sqtt/Capture/Diagnostic.h"
#include "sqtt/Capture/Source.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include <map>

namespace sqtt {

class Capture;

/// The reason why a file's text is left out. If several reasons apply, the one
/// that is listed last is reported.
enum class SourceAbsence : uint8_t { Off, Missing, Large, Unproven, Edited };
llvm::StringRef nameOf(SourceAbsence Absence);

struct SourceFile {
  /// The text is empty exactly when there is an `Absence`.
  llvm::StringRef Text;
  std::optional<SourceAbsence> Absence;
  /// The path of the file that was read or rejected. It is empty for text that
  /// is embedded in the code object.
  std::string Place;
};

/// Finds the text of source files. Text that is embedded in the code object is
/// preferred. Otherwise this class looks where the user says that the file has
/// moved, then among the copies that rocprofv3 made, and then at the path
/// itself. If the line table has a checksum, a file must match it. If not, the
/// file must lie within a folder that the user named, or be one of those
/// copies.
class SourceFiles {
public:
  static constexpr uint64_t MaxBytes = 64 << 20;

  SourceFiles(Capture &TheCapture, SourceOptions Options);

  /// \p Path comes from a SourceFrame of the capture.
  const SourceFile &find(const std::string &Path) { return load(Path); }
  /// Returns a line without the space around it. Lines count from 1.
  llvm::StringRef line(const std::string &Path, unsigned Number);

  /// Reports the files, of those asked for so far, that were edited or that
  /// lack a checksum.
  std::vector<Diagnostic> diagnostics() const;
  /// Returns the paths that were asked for, and were left out for \p Reason.
  std::vector<std::string> absent(SourceAbsence Reason) const;
  /// Returns every path at which a file was sought. No output may replace one.
  llvm::ArrayRef<std::string> placesTried() const { return PlacesTried; }

  /// Returns the keys that lead to a file in rocprofv3's `snapshots.json`.
  static llvm::SmallVector<llvm::StringRef> keysOf(llvm::StringRef Path);

private:
  struct LoadedFile : SourceFile {
    std::unique_ptr<llvm::MemoryBuffer> Buffer;
    llvm::SmallVector<llvm::StringRef, 0> Lines;
  };
  struct Candidate {
    std::string Place;
    /// Whether it may be read without a checksum.
    bool IsTrusted = false;
  };
  std::vector<Candidate> candidatesFor(const std::string &Path) const;
  std::optional<Candidate> snapshotOf(const std::string &Path) const;
  static std::optional<SourceAbsence>
  read(const Candidate &Source, llvm::ArrayRef<CompiledSource> Compiled,
       LoadedFile &File);
  LoadedFile &load(const std::string &Path);

  Capture &TheCapture;
  SourceOptions Options;
  llvm::json::Object Snapshots;
  std::map<std::string, LoadedFile> Files;
  std::vector<std::string> PlacesTried;
};

/// Lists the source files that an output contains, so that its user can be
/// told.
struct EmbeddedSources {
  /// Records that the text of \p File, found for \p Path, went into the output.
  void add(const std::string &Path, const SourceFile &File);
  /// Takes the diagnostics of \p Files. Call it after the last file is added.
  void finish(const SourceFiles &Files);

  /// Where each text came from, without repeats.
  std::vector<std::string> Origins;
  std::vector<std::string> PlacesTried;
  std::vector<Diagnostic> Diagnostics;
};

} // namespace sqtt

#endif // SQTT_LIB_CAPTURE_SOURCEFILES_H
