//===- Binding.h - Find where an object without an id ran -------*- C++ -*-===//

#ifndef SQTT_LIB_CAPTURE_BINDING_H
#define SQTT_LIB_CAPTURE_BINDING_H

#include "Capture/Capture.h"

namespace sqtt {

/// Binds the capture's objects that have neither id nor address, as Triton's
/// and tinygrad's do. The evidence is the size in a load record, the pc at
/// which a wave began, and whether that wave then fits the code.
/// Returns the processors of those that may have run.
std::vector<std::string> bindObjects(Capture &TheCapture, TraceFormat Format);

} // namespace sqtt

#endif // SQTT_LIB_CAPTURE_BINDING_H
