//===- KernelPattern.h - Check a pattern of kernels' names ------*- C++ -*-===//

#ifndef SQTT_LIB_RECORD_KERNELPATTERN_H
#define SQTT_LIB_RECORD_KERNELPATTERN_H

#include <string>

namespace sqtt {

/// Whether rocprofv3 can compile \p Pattern. It would end the application at
/// its first kernel if it could not.
bool isValidKernelPattern(const std::string &Pattern);

} // namespace sqtt

#endif // SQTT_LIB_RECORD_KERNELPATTERN_H
