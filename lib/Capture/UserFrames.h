//===- UserFrames.h - The line that a report names --------------*- C++ -*-===//

#ifndef SQTT_LIB_CAPTURE_USERFRAMES_H
#define SQTT_LIB_CAPTURE_USERFRAMES_H

#include "Format/RuntimeCode.h"
#include "sqtt/Capture/Source.h"
#include "llvm/ADT/ArrayRef.h"

namespace sqtt {

/// Drops the innermost frames that belong to the runtime's headers, so that the
/// first frame is the user's own line. The outermost frame always stays.
inline llvm::ArrayRef<SourceFrame>
userFrames(llvm::ArrayRef<SourceFrame> Frames) {
  while (Frames.size() > 1 &&
         isRuntimeCode(Frames.front().File, Frames.front().Function))
    Frames = Frames.drop_front();
  return Frames;
}

} // namespace sqtt

#endif // SQTT_LIB_CAPTURE_USERFRAMES_H
