//===- KernelPattern.cpp - Check a pattern of kernels' names --------------===//

#include "Record/KernelPattern.h"
#include <regex>

// rocprofv3 uses std::regex, whose syntax is not that of llvm::Regex.
bool sqtt::isValidKernelPattern(const std::string &Pattern) {
  try {
    std::regex().assign(Pattern);
    return true;
  } catch (const std::regex_error &) {
    return false;
  }
}
