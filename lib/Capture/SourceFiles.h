//===- SourceFiles.h - The files that line tables name ----------*- C++ -*-===//
//
// A capture may come from anyone, and its line tables may name any path, while
// reports are made to be shared. So a path alone never gives a file's text.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_CAPTURE_SOURCEFILES_H
#define SQTT_LIB_CAPTURE_SOURCEFILES_H

#include "Capture/Diagnostic.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include <map>

namespace sqtt {

class Capture;
struct CompiledSource;

struct SourceOptions {
  /// Old and new beginnings of paths. The first that leads to a file counts.
  std::vector<std::pair<std::string, std::string>> Moves;
  /// Files within these may be read without a checksum.
  std::vector<std::string> Folders;
  bool IsOff = false;
};

/// Why a file's text is not given. Of several reasons, the last one counts.
enum class SourceAbsence : uint8_t { Off, Missing, Large, Unproven, Edited };
llvm::StringRef nameOf(SourceAbsence Absence);

struct SourceFile {
  /// Empty if, and only if, there is an `Absence`.
  llvm::StringRef Text;
  std::optional<SourceAbsence> Absence;
  /// The file that was read, or that was passed over. It is empty for text that
  /// the code object holds.
  std::string Place;
};

/// Takes the text in the code object, if there is one. Otherwise it looks where
/// the user says that a file has moved, then among the copies that rocprofv3
/// made, and then at the path itself. If the line table has a checksum, a file
/// must match it. If not, a file must lie within a folder that the user named,
/// or be one of those copies.
class SourceFiles {
public:
  static constexpr uint64_t MaxBytes = 64 << 20;

  SourceFiles(Capture &TheCapture, SourceOptions Options);

  /// \p Path comes from a SourceFrame of the capture.
  const SourceFile &find(const std::string &Path) { return load(Path); }
  /// Without the space around it. Lines count from 1.
  llvm::StringRef line(const std::string &Path, unsigned Number);

  /// Says which of the files asked for so far were edited, or lack proof.
  std::vector<Diagnostic> findings() const;
  /// Those that were asked for, and are absent for that reason.
  std::vector<std::string> absent(SourceAbsence Reason) const;
  /// Every place that was looked at, which no output may replace.
  llvm::ArrayRef<std::string> placesTried() const { return PlacesTried; }

  /// The keys that lead to a file in `snapshots.json`.
  static llvm::SmallVector<llvm::StringRef> keysOf(llvm::StringRef Path);

private:
  struct LoadedFile : SourceFile {
    std::unique_ptr<llvm::MemoryBuffer> Buffer;
    llvm::SmallVector<llvm::StringRef, 0> Lines;
  };
  struct Candidate {
    std::string Place;
    /// Whether it may be read without a checksum.
    bool IsVouchedFor = false;
  };
  std::vector<Candidate> candidatesFor(const std::string &Path) const;
  std::optional<Candidate> copyOf(const std::string &Path) const;
  static std::optional<SourceAbsence>
  read(const Candidate &From, llvm::ArrayRef<CompiledSource> Compiled,
       LoadedFile &File);
  LoadedFile &load(const std::string &Path);

  Capture &TheCapture;
  SourceOptions Options;
  llvm::json::Object Copies;
  std::map<std::string, LoadedFile> Files;
  std::vector<std::string> PlacesTried;
};

/// The source that an output holds, so that its user can be told.
struct EmbeddedSources {
  /// Records that the text of \p File, found for \p Path, went into the output.
  void add(const std::string &Path, const SourceFile &File);
  /// Takes over what \p Files has to say, once all were asked for.
  void finish(const SourceFiles &Files);

  /// Where each text came from, in order, and once.
  std::vector<std::string> Origins;
  std::vector<std::string> PlacesTried;
  std::vector<Diagnostic> Diagnostics;
};

} // namespace sqtt

#endif // SQTT_LIB_CAPTURE_SOURCEFILES_H
