//===- StagedFolder.cpp - Files that appear all at once -------------------===//

#include "Support/StagedFolder.h"
#include "Support/OutputFile.h"
#include "llvm/ADT/StringExtras.h"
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

static std::optional<uint64_t> hashOfFile(const Twine &Path) {
  if (std::unique_ptr<MemoryBuffer> File = readRegularFile(Path))
    return xxh3_64bits(arrayRefFromStringRef(File->getBuffer()));
  return std::nullopt;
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
  Written[Name.str()] = Hash;
  if (Status && !Failure)
    std::tie(FailedName, Failure) = std::pair(Name.str(), Status);
}

StagedFolder::Manifest StagedFolder::readUnchanged() const {
  Manifest Unchanged;
  if (auto File = readRegularFile(Path + "/" + ManifestName))
    for (StringRef Line : split(File->getBuffer(), '\n')) {
      auto [Digits, Name] = Line.split(' ');
      // The folder may come from someone else, so no name may lead out of it.
      if (uint64_t Hash = 0; to_integer(Digits, Hash, 16) &&
                             !Name.contains('/') &&
                             hashOfFile(Path + "/" + Name) == Hash)
        Unchanged[Name.str()] = Hash;
    }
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
  Manifest Earlier = readUnchanged(), Next = Written;
  std::vector<std::string> Outdated;
  for (const auto &[Name, Hash] : Earlier) {
    if (Written.count(Name))
      continue;
    if (Guard.isInput(Path + "/" + Name))
      Next[Name] = Hash;
    else
      Outdated.push_back(Path + "/" + Name);
  }
  write(ManifestName, [&](raw_ostream &OS) {
    for (const auto &[Name, Hash] : Next)
      OS << utohexstr(Hash, /*LowerCase=*/true, 16) << ' ' << Name << '\n';
  });
  if (Failure)
    return fail("/" + FailedName, Failure);
  for (const std::string &Name : make_first_range(Written))
    if (Error Err = checkReplaceable(
            Name, Name == ManifestName || Earlier.count(Name), Guard))
      return Err;
  // Once files move, a signal must wait until all have.
  DeferredSignals Deferred;
  std::error_code Status;
  for (const std::string &Name : make_first_range(Written))
    if (!Status)
      Status = moveOut(Name);
  for (const std::string &File : Outdated)
    if (!Status)
      Status = fs::remove(File);
  return Status ? fail("", Status) : Error::success();
}
