//===- SourceFiles.cpp - The files that line tables name ------------------===//

#include "Capture/SourceFiles.h"
#include "Capture/Files/JsonFile.h"
#include "Support/Text.h"
#include "sqtt/Capture/Capture.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MD5.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace sqtt;
namespace fs = sys::fs;

StringRef sqtt::nameOf(SourceAbsence Absence) {
  constexpr const char *Names[] = {"off", "missing", "large", "unproven",
                                   "edited"};
  return Names[static_cast<size_t>(Absence)];
}

SourceFiles::SourceFiles(Capture &TheCapture, SourceOptions Options)
    : TheCapture(TheCapture), Options(std::move(Options)) {
  if (const std::string &Folder = TheCapture.files().ViewerFolder;
      !Folder.empty())
    Snapshots = expectedToOptional(readJsonObject(Folder + "/snapshots.json"))
                    .value_or(json::Object());
}

SmallVector<StringRef> SourceFiles::keysOf(StringRef Path) {
  SmallVector<StringRef> Keys;
  if (Path.starts_with("/"))
    Keys.push_back("/");
  Path.split(Keys, '/', -1, false);
  return Keys;
}

/// Returns the rest of \p Path after \p Folder, if it begins with that folder.
static std::optional<StringRef> pathBelow(StringRef Folder, StringRef Path) {
  if (Path.consume_front(Folder.rtrim('/')) &&
      (Path.empty() || Path.starts_with("/")))
    return Path;
  return std::nullopt;
}

/// Neither `..` nor a link may lead out of \p Folder.
static bool liesWithin(StringRef Folder, StringRef Path) {
  SmallString<256> RealFolder, RealPath;
  return !fs::real_path(Folder, RealFolder) && !fs::real_path(Path, RealPath) &&
         pathBelow(RealFolder, RealPath);
}

// A link does not count as a copy, because an unpacked archive can hold a link
// to any local file.
std::optional<SourceFiles::Candidate>
SourceFiles::snapshotOf(const std::string &Path) const {
  SmallVector<StringRef> Keys = keysOf(Path);
  const json::Object *Node = &Snapshots;
  for (StringRef Key : drop_end(Keys))
    Node = Node ? Node->getObject(Key) : nullptr;
  auto Name = Node ? Node->getString(Keys.back()) : std::nullopt;
  if (!Name)
    return std::nullopt;
  const std::string &Folder = TheCapture.files().ViewerFolder;
  std::string Place = Folder + "/" + sys::path::filename(*Name).str();
  return Candidate{Place,
                   !fs::is_symlink_file(Folder) && !fs::is_symlink_file(Place)};
}

std::vector<SourceFiles::Candidate>
SourceFiles::candidatesFor(const std::string &Path) const {
  std::vector<Candidate> Candidates;
  for (const auto &[Old, New] : Options.PrefixMap)
    if (std::optional<StringRef> Rest = pathBelow(Old, Path))
      Candidates.push_back(
          {New + Rest->str(), liesWithin(New, New + Rest->str())});
  if (std::optional<Candidate> Copy = snapshotOf(Path))
    Candidates.push_back(*Copy);
  Candidates.push_back({Path});
  if (sys::path::is_relative(Path))
    for (const std::string &Folder : Options.TrustedFolders)
      Candidates.push_back({(Folder + "/").append(Path)});
  for (Candidate &Cand : Candidates)
    for (const std::string &Folder : Options.TrustedFolders)
      Cand.IsTrusted |= liesWithin(Folder, Cand.Place);
  return Candidates;
}

/// A checkout on another system may have the same lines with other endings.
static bool hasChecksum(StringRef Text, const std::array<uint8_t, 16> &Wanted) {
  auto Matches = [&](StringRef Bytes) {
    return MD5::hash(arrayRefFromStringRef(Bytes)) == Wanted;
  };
  auto WithEndings = [&](StringRef Old, StringRef New) {
    SmallVector<StringRef> Lines;
    Text.split(Lines, Old);
    return join(Lines, New);
  };
  return Matches(Text) || Matches(WithEndings("\r\n", "\n")) ||
         Matches(WithEndings("\n", "\r\n"));
}

std::optional<SourceAbsence>
SourceFiles::read(const Candidate &Cand, ArrayRef<CompiledSource> Compiled,
                  LoadedFile &File) {
  uint64_t Size = 0;
  if (!fs::is_regular_file(Cand.Place) || fs::file_size(Cand.Place, Size) ||
      !Size)
    return SourceAbsence::Missing;
  if (!Cand.IsTrusted && none_of(Compiled, [](const CompiledSource &Source) {
        return Source.Checksum.has_value();
      }))
    return SourceAbsence::Unproven;
  if (Size > MaxBytes)
    return SourceAbsence::Large;
  auto Buffer = MemoryBuffer::getFile(Cand.Place);
  if (!Buffer)
    return SourceAbsence::Missing;
  for (const CompiledSource &Source : Compiled)
    if (Source.Checksum &&
        !hasChecksum((*Buffer)->getBuffer(), *Source.Checksum))
      return SourceAbsence::Edited;
  File.Buffer = std::move(*Buffer);
  File.Text = File.Buffer->getBuffer();
  return std::nullopt;
}

SourceFiles::LoadedFile &SourceFiles::load(const std::string &Path) {
  auto [It, IsNew] = Files.try_emplace(Path);
  LoadedFile &File = It->second;
  if (!IsNew)
    return File;
  File.Absence = SourceAbsence::Off;
  if (Path.empty())
    return File;
  std::vector<Candidate> Candidates = candidatesFor(Path);
  for (const Candidate &Cand : Candidates)
    PlacesTried.push_back(Cand.Place);
  if (Options.OmitText)
    return File;

  std::vector<CompiledSource> Compiled =
      TheCapture.code().compiledSources(Path);
  for (const CompiledSource &Source : Compiled)
    if (!Source.Text.empty()) {
      File.Text = Source.Text;
      File.Absence.reset();
      return File;
    }
  for (const Candidate &Cand : Candidates) {
    std::optional<SourceAbsence> Absence = read(Cand, Compiled, File);
    if (!Absence || Absence > File.Absence)
      std::tie(File.Absence, File.Place) = std::pair(Absence, Cand.Place);
    if (!Absence)
      break;
  }
  return File;
}

StringRef SourceFiles::line(const std::string &Path, unsigned Number) {
  LoadedFile &File = load(Path);
  if (StringRef Text = File.Text; File.Lines.empty()) {
    Text.consume_front("\xEF\xBB\xBF");
    Text.split(File.Lines, '\n');
  }
  return Number - 1 < File.Lines.size() ? File.Lines[Number - 1].trim() : "";
}

std::vector<std::string> SourceFiles::absent(SourceAbsence Reason) const {
  std::vector<std::string> Paths;
  for (const auto &[Path, File] : Files)
    if (File.Absence == Reason)
      Paths.push_back(Path);
  return Paths;
}

std::vector<Diagnostic> SourceFiles::diagnostics() const {
  std::vector<Diagnostic> Diags;
  for (const std::string &Path : absent(SourceAbsence::Edited))
    Diags.push_back({Diagnostic::Warning, "edited_source",
                     "'" + Files.at(Path).Place +
                         "' has changed since it was compiled, so its text is "
                         "left out",
                     "Give the version that was compiled with --source-map "
                     "OLD=NEW."});
  std::vector<std::string> Unproven = absent(SourceAbsence::Unproven);
  if (Unproven.empty())
    return Diags;
  std::string Others =
      Unproven.size() > 1 ? " and " + counted(Unproven.size() - 1, "other file")
                          : "";
  Diags.push_back({Diagnostic::Note, "unproven_source",
                   "the text of '" + Files.at(Unproven.front()).Place + "'" +
                       Others +
                       " is left out, because no checksum shows that it is the "
                       "kernel's source",
                   "If it is, name its folder with --source-dir."});
  return Diags;
}

void EmbeddedSources::add(const std::string &Path, const SourceFile &File) {
  std::string Origin =
      File.Place.empty() ? Path + ", from the code object" : File.Place;
  if (!is_contained(Origins, Origin))
    Origins.push_back(Origin);
}

void EmbeddedSources::finish(const SourceFiles &Files) {
  append_range(PlacesTried, Files.placesTried());
  for (const Diagnostic &New : Files.diagnostics())
    if (none_of(Diagnostics, [&](const Diagnostic &Known) {
          return Known.Message == New.Message;
        }))
      Diagnostics.push_back(New);
}
