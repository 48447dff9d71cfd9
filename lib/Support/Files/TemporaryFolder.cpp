//===- TemporaryFolder.cpp - A folder that does not outlive us ------------===//

#include "Support/Files/TemporaryFolder.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Path.h"
#include <cstdlib>

using namespace llvm;
using namespace sqtt;

std::error_code TemporaryFolder::createAt(const Twine &Prefix) {
  DeferredSignals Deferred;
  // Unlike LLVM's function, this leaves a `%` in the path alone, and lets no
  // other user look in.
  std::string Model = (Prefix + "XXXXXX").str();
  if (!::mkdtemp(Model.data()))
    return errnoAsErrorCode();
  Path = std::move(Model);
  Cleanup.emplace([this](int) { removeTree(Path.c_str()); });
  return {};
}

Error TemporaryFolder::create() {
  SmallString<128> Prefix;
  sys::path::system_temp_directory(/*erasedOnReboot=*/true, Prefix);
  sys::path::append(Prefix, "sqtt-");
  if (std::error_code Status = createAt(Prefix))
    return createStringError("cannot make a temporary folder: " +
                             Status.message());
  return Error::success();
}

TemporaryFolder::~TemporaryFolder() {
  if (!Path.empty())
    removeTree(Path.c_str());
}
