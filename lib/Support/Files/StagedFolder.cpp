//===- StagedFolder.cpp - Files that appear all at once -------------------===//

#include "Support/Files/StagedFolder.h"
#include "Support/Files/OutputFile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include <unistd.h>

using namespace llvm;
using namespace sqtt;
namespace fs = sys::fs;

/// Returns null for a link, and for anything else that is not a regular file.
static std::unique_ptr<MemoryBuffer> readRegularFile(const Twine &Path) {
  if (fs::get_file_type(Path, /*Follow=*/false) != fs::file_type::regular_file)
    return nullptr;
  auto File = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                    /*RequiresNullTerminator=*/false);
  return File ? std::move(*File) : nullptr;
}

/// A file may have gigabytes, so each part is hashed with the hash before it.
static std::optional<uint64_t> hashOfFile(const Twine &Path) {
  if (fs::get_file_type(Path, /*Follow=*/false) != fs::file_type::regular_file)
    return std::nullopt;
  std::optional<fs::file_t> File =
      expectedToOptional(fs::openNativeFileForRead(Path));
  if (!File)
    return std::nullopt;
  std::optional<uint64_t> Hash = 0;
  std::array<char, 1 << 16> Part;
  for (size_t Size = 1; Hash && Size;) {
    support::endian::write64le(Part.data(), *Hash);
    std::optional<size_t> Read = expectedToOptional(fs::readNativeFile(
        *File, MutableArrayRef<char>(Part).drop_front(sizeof(uint64_t))));
    Size = Read.value_or(0);
    Hash = Read ? std::optional(xxh3_64bits(
                      StringRef(Part.data(), sizeof(uint64_t) + Size)))
                : std::nullopt;
  }
  std::ignore = fs::closeFile(*File);
  return Hash;
}

Error StagedFolder::fail(const Twine &Name, std::error_code Status) const {
  return createFileError(
      Path + Name, createStringError("cannot write: " + Status.message()));
}

// This fails, as it should, once a folder has files.
void StagedFolder::removeMadeFolders() const {
  for (const std::string &Folder : MadeFolders)
    std::ignore = ::rmdir(Folder.c_str());
}

Error StagedFolder::open() {
  DeferredSignals Deferred;
  for (StringRef Folder = Path; !Folder.empty() && !fs::exists(Folder);
       Folder = sys::path::parent_path(Folder))
    MadeFolders.push_back(Folder.str());
  Cleanup.emplace([this](int) { removeMadeFolders(); });
  std::error_code Status = fs::create_directories(Path, true, fs::all_all);
  if (!Status)
    Status = Stage->createAt(Path + "/.sqtt-");
  return Status ? fail("", Status) : Error::success();
}

StagedFolder::~StagedFolder() {
  Stage.reset();
  removeMadeFolders();
}

void StagedFolder::write(const Twine &Name,
                         function_ref<void(raw_ostream &)> Fill) {
  waitIfCleaningUp();
  std::string Staged = (Stage->path() + "/" + Name).str();
  std::error_code Status;
  raw_fd_ostream OS(Staged, Status);
  if (!Status) {
    OS.SetBufferSize(1 << 16);
    Fill(OS);
    OS.close();
    Status = OS.error();
    OS.clear_error();
  }
  uint64_t Hash = hashOfFile(Staged).value_or(0);
  std::scoped_lock Guard(Lock);
  Written.push_back({StringRef(Name.str()).copy(Names), Hash});
  if (Status && !Failure)
    std::tie(FailedName, Failure) = std::pair(Name.str(), Status);
}

StagedFolder::Manifest StagedFolder::readUnchanged() {
  Manifest Unchanged;
  if (auto File = readRegularFile(Path + "/" + ManifestName))
    for (StringRef Line : split(File->getBuffer(), '\n')) {
      auto [Digits, Name] = Line.split(' ');
      // The folder may come from someone else, so no name may lead out of it.
      if (uint64_t Hash = 0; to_integer(Digits, Hash, 16) &&
                             !Name.contains('/') &&
                             hashOfFile(Path + "/" + Name) == Hash)
        Unchanged.push_back({Name.copy(Names), Hash});
    }
  sort(Unchanged);
  return Unchanged;
}

Error StagedFolder::checkReplaceable(const std::string &Name, bool IsOurs,
                                     const OverwriteGuard &Guard) const {
  std::string Target = Path + "/" + Name;
  if (Error Err = Guard.checkNotInput(Target))
    return Err;
  bool IsLink = fs::is_symlink_file(Target);
  if (!IsLink && (IsOurs || !fs::exists(Target)))
    return Error::success();
  return createFileError(
      Target,
      createStringError(
          Twine(IsLink ? "it is a link, which sqtt does not follow"
                       : "it exists, and sqtt did not write it as it is now") +
          "; remove it, or choose another folder"));
}

std::error_code StagedFolder::moveOut(const std::string &Name) const {
  std::string Staged = Stage->path() + "/" + Name, Target = Path + "/" + Name;
  std::error_code Status = copyPermissions(Target, Staged);
  return Status ? Status : fs::rename(Staged, Target);
}

Error StagedFolder::commit(const OverwriteGuard &Guard) {
  auto Lists = [](const Manifest &Files, const Entry &File) {
    return llvm::binary_search(Files, File);
  };
  Manifest Earlier = readUnchanged(), Spared;
  sort(Written);
  std::vector<std::string> Outdated;
  for (const Entry &File : Earlier) {
    if (Lists(Written, File))
      continue;
    if (std::string Target = (Path + "/" + File.Name).str();
        Guard.isInput(Target))
      Spared.push_back(File);
    else
      Outdated.push_back(std::move(Target));
  }
  write(ManifestName, [&](raw_ostream &OS) {
    for (auto [Name, Hash] : concat<const Entry>(Written, Spared))
      OS << utohexstr(Hash, /*LowerCase=*/true, 16) << ' ' << Name << '\n';
  });
  if (Failure)
    return fail("/" + FailedName, Failure);
  for (const Entry &File : Written)
    if (Error Err = checkReplaceable(
            File.Name.str(), File.Name == ManifestName || Lists(Earlier, File),
            Guard))
      return Err;
  // Once files move, a signal must wait until all have.
  DeferredSignals Deferred;
  std::error_code Status;
  for (const Entry &File : Written)
    if (!Status)
      Status = moveOut(File.Name.str());
  for (const std::string &File : Outdated)
    if (!Status)
      Status = fs::remove(File);
  return Status ? fail("", Status) : Error::success();
}
