//===- Handles.h - What a handle of the 0.2 interface holds -----*- C++ -*-===//

#ifndef SQTT_LIB_ROCPROF_HANDLES_H
#define SQTT_LIB_ROCPROF_HANDLES_H

#include "Rocprof/RecordChoice.h"
#include "sqtt/Decoder/CodeImage.h"
#include <functional>
#include <memory>

namespace sqtt::rocprof {

struct LoadedCode {
  uint64_t Address = 0, Size = 0;
  /// A copy of the file, since callers free theirs at once. `Image` points into
  /// it.
  std::vector<uint8_t> File;
  CodeImage Image;
};

struct Settings {
  amd::DataCallback OnData = nullptr;
  void *DataUser = nullptr;
  amd::IsaCallback OnIsa = nullptr;
  void *IsaUser = nullptr;
  /// The loaded objects, by their ids.
  std::map<uint64_t, std::shared_ptr<const LoadedCode>> Objects;
  RecordChoice Records = {};
};

amd::Handle createHandle();
bool destroyHandle(amd::Handle Decoder);

/// Calls \p Use with the handle's settings, under a lock. A parse copies them,
/// so that it holds no lock, and a change during the parse does not affect it.
amd::Status withSettings(amd::Handle Decoder,
                         const std::function<amd::Status(Settings &)> &Use);

} // namespace sqtt::rocprof

#endif // SQTT_LIB_ROCPROF_HANDLES_H
