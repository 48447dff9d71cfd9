//===- Files.cpp - The launcher's paths, stamps and digests ---------------===//

#include "Driver/Launcher/Files.h"
#include "Support/Files/OutputFile.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

Expected<std::string> sqtt::cacheFolder() {
  SmallString<128> Folder(sys::Process::GetEnv("SQTT_CACHE_DIR").value_or(""));
  if (Folder.empty()) {
    if (!sys::path::cache_directory(Folder))
      return createStringError(
          "there is no home folder for the cache; set SQTT_CACHE_DIR");
    sys::path::append(Folder, "sqtt");
  }
  if (std::error_code EC = sys::fs::make_absolute(Folder))
    return createFileError(Folder, EC);
  return Folder.str().str();
}

Expected<std::string> sqtt::readFile(const Twine &Path) {
  auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return createFileError(Path, Buffer.getError());
  return (*Buffer)->getBuffer().str();
}

Error sqtt::writeFile(const Twine &Path, StringRef Bytes) {
  std::string Name = Path.str();
  if (std::error_code EC =
          sys::fs::create_directories(sys::path::parent_path(Name)))
    return createFileError(Name, EC);
  return writeOutput(Name, Bytes);
}

std::string sqtt::realPath(const Twine &Path) {
  SmallString<128> Resolved;
  return sys::fs::real_path(Path, Resolved) ? Path.str() : Resolved.str().str();
}

std::string sqtt::stampOf(const Twine &Path) {
  sys::fs::file_status Status;
  if (sys::fs::status(Path, Status))
    return "missing";
  return utostr(Status.getSize()) + " " +
         itostr(Status.getLastModificationTime().time_since_epoch().count()) +
         " " + realPath(Path);
}

std::string sqtt::digestOf(StringRef Bytes) {
  XXH128_hash_t Hash = xxh3_128bits(arrayRefFromStringRef(Bytes));
  return utohexstr(Hash.high64, /*LowerCase=*/true, 16) +
         utohexstr(Hash.low64, /*LowerCase=*/true, 16);
}
