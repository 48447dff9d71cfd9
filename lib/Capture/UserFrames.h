//===- UserFrames.h - The line that a report names --------------*- C++ -*-===//

#ifndef SQTT_LIB_CAPTURE_USERFRAMES_H
#define SQTT_LIB_CAPTURE_USERFRAMES_H

#include "Capture/CodeText.h"
#include "Format/RuntimeCode.h"
#include "llvm/ADT/ArrayRef.h"

namespace sqtt {

/// \p Frames, innermost first, from the first that is not runtime code. The
/// outermost always stays.
inline llvm::ArrayRef<SourceFrame>
userFrames(llvm::ArrayRef<SourceFrame> Frames) {
  while (Frames.size() > 1 &&
         isRuntimeCode(Frames.front().File, Frames.front().Function))
    Frames = Frames.drop_front();
  return Frames;
}

} // namespace sqtt

#endif // SQTT_LIB_CAPTURE_USERFRAMES_H
