//===- Compile.h - sqtt-opt as a function -----------------------*- C++ -*-===//

#ifndef SQTT_LIB_PYTHON_COMPILE_H
#define SQTT_LIB_PYTHON_COMPILE_H

#include <map>
#include <string>
#include <vector>

namespace sqtt::python {

struct Compilation {
  std::string Source, Processor, Features;
  /// Each in the syntax of `-passes=`.
  std::vector<std::string> Steps;
  /// By their names as pass parameters.
  std::map<std::string, std::string> Settings;
};

struct Compiled {
  std::string Output;
  std::vector<std::string> Warnings, Errors;
};

/// Bitcode gives bitcode, and text gives text. Several threads may call it at
/// once.
Compiled compile(const Compilation &Job);

} // namespace sqtt::python

#endif // SQTT_LIB_PYTHON_COMPILE_H
