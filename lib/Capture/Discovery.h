//===- Discovery.h - Find the dispatches in files and folders ---*- C++ -*-===//

#ifndef SQTT_LIB_CAPTURE_DISCOVERY_H
#define SQTT_LIB_CAPTURE_DISCOVERY_H

#include "Capture/Diagnostic.h"
#include "Capture/InputFile.h"
#include "llvm/ADT/ArrayRef.h"

namespace sqtt {

struct EngineFile {
  unsigned Number = 0;
  InputFile File;
  /// For a gfx9 trace without a header.
  std::optional<uint8_t> TracedCu = {};
};

/// A code object. With neither `Id` nor `Base`, the trace must show where it
/// was.
struct ObjectFile {
  InputFile File;
  std::optional<uint64_t> Id = {}, Base = {};
  std::string Processor = {};
  /// Whether the user named it.
  bool IsGiven = false;
};

/// Copies of a list share its objects. A process may have thousands of
/// dispatches, each of which may run any of thousands of objects.
class ObjectList {
public:
  ObjectList() = default;
  explicit ObjectList(std::vector<ObjectFile> Objects)
      : Shared(std::make_shared<std::vector<ObjectFile>>(std::move(Objects))) {}

  /// The same for all copies of a list.
  const ObjectFile *begin() const { return Shared ? Shared->data() : nullptr; }
  const ObjectFile *end() const { return begin() + size(); }
  size_t size() const { return Shared ? Shared->size() : 0; }
  const ObjectFile &operator[](size_t Index) const { return (*Shared)[Index]; }

private:
  std::shared_ptr<const std::vector<ObjectFile>> Shared;
};

/// Parses `FILE[,id=N][,base=ADDR][,cpu=NAME]`.
llvm::Expected<ObjectFile> parseObjectSpec(llvm::StringRef Spec);

enum class Producer : uint8_t { Unknown, Rocprofv2, Rocprofv3, Rgp };
llvm::StringRef nameOf(Producer Tool);

/// The files of one capture: a trace for each shader engine, and the code.
struct DispatchFiles {
  Producer Tool = Producer::Unknown;
  /// What the files' paths begin with. rocprofv3 has one for each process.
  std::string Process;
  std::optional<uint64_t> Agent;
  /// The profiler's number for it, or else its place among those found.
  uint64_t Number = 0;
  std::vector<EngineFile> Engines;
  ObjectList Objects;
  /// rocprofv3's `ui_output` folder for it; may be empty.
  std::string ViewerFolder;
  /// The kernel's symbol, if the profiler wrote it down.
  std::string Kernel;
  /// The GPU, if the profiler wrote it down.
  std::string Processor;
  /// Of the whole GPU; 0 if unknown.
  unsigned ComputeUnits = 0;
  std::vector<Diagnostic> Diagnostics;
};

/// \p Paths are folders at any level of a rocprofv3 run, traces and .rgp files.
/// The \p Given objects replace those found that they conflict with.
llvm::Expected<std::vector<DispatchFiles>>
findDispatches(llvm::ArrayRef<std::string> Paths,
               llvm::ArrayRef<ObjectFile> Given);

} // namespace sqtt

#endif // SQTT_LIB_CAPTURE_DISCOVERY_H
