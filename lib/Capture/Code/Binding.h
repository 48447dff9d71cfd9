//===- Binding.h - Find where an object without an id ran -------*- C++ -*-===//

#ifndef SQTT_LIB_CAPTURE_CODE_BINDING_H
#define SQTT_LIB_CAPTURE_CODE_BINDING_H

#include "Capture/Code/ObjectMap.h"
#include "sqtt/Capture/Capture.h"

namespace sqtt {

/// Finds where the objects ran that have neither an id nor an address, as those
/// of Triton and tinygrad do, and binds them in \p Code. The evidence is the
/// size in a load record, the pc at which a wave began, and whether that wave
/// then fits the code. Returns the processors of the objects that may have run.
std::vector<std::string> bindObjects(const Capture &TheCapture, ObjectMap &Code,
                                     TraceFormat Format);

} // namespace sqtt

#endif // SQTT_LIB_CAPTURE_CODE_BINDING_H
