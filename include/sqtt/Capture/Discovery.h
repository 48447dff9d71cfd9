//===- Discovery.h - Find the dispatches in files and folders ---*- C++ -*-===//

#ifndef SQTT_CAPTURE_DISCOVERY_H
#define SQTT_CAPTURE_DISCOVERY_H

#include "sqtt/Capture/Diagnostic.h"
#include "sqtt/Capture/InputFile.h"
#include "llvm/ADT/ArrayRef.h"

namespace sqtt {

/// The trace that one shader engine wrote.
struct EngineFile {
  /// The number of the shader engine.
  unsigned Number = 0;
  InputFile File;
  /// The compute unit whose instructions were traced, if the container says.
  /// Only a gfx9 trace without a header needs it.
  std::optional<uint8_t> TracedCu = {};
};

/// A code object that may have run in a dispatch.
struct ObjectFile {
  InputFile File;
  /// The id that the trace gives the object, and the address at which it was
  /// loaded. If neither is known, Capture infers one from the traced waves.
  std::optional<uint64_t> Id = {}, Base = {};
  /// Overrides the processor in the ELF header, unless it is empty.
  std::string Processor = {};
  /// Whether the user named the object. If not, it was found beside a trace.
  bool IsUserSupplied = false;
};

/// An immutable list of code objects that is cheap to copy. A process may have
/// thousands of dispatches, each of which may run any of thousands of objects.
class ObjectList {
public:
  ObjectList() = default;
  explicit ObjectList(std::vector<ObjectFile> Objects)
      : Shared(std::make_shared<std::vector<ObjectFile>>(std::move(Objects))) {}

  /// All copies of a list return the same pointer, so it identifies the list.
  const ObjectFile *begin() const { return Shared ? Shared->data() : nullptr; }
  const ObjectFile *end() const { return begin() + size(); }
  size_t size() const { return Shared ? Shared->size() : 0; }
  const ObjectFile &operator[](size_t Index) const { return (*Shared)[Index]; }

private:
  std::shared_ptr<const std::vector<ObjectFile>> Shared;
};

/// Parses `FILE[,id=N][,base=ADDR][,cpu=NAME]`, the value of `--code-object`.
llvm::Expected<ObjectFile> parseObjectSpec(llvm::StringRef Spec);

/// The profiler that recorded a capture, as far as its files show.
enum class Producer : uint8_t { Unknown, Rocprofv2, Rocprofv3, Rgp };
llvm::StringRef nameOf(Producer Tool);

/// The files of one dispatch: a trace for each shader engine, and the code.
struct DispatchFiles {
  Producer Tool = Producer::Unknown;
  /// The prefix that the files' paths share. rocprofv3 gives each process a
  /// prefix of its own.
  std::string Process;
  /// rocprofv3's number for the GPU.
  std::optional<uint64_t> Agent;
  /// rocprofv3's number for the dispatch. Other dispatches are numbered in the
  /// order in which they were found.
  uint64_t Number = 0;
  /// The traces, in the order of their engines' numbers.
  std::vector<EngineFile> Engines;
  ObjectList Objects;
  /// The `ui_output` folder that rocprofv3 made for the dispatch, or empty.
  std::string ViewerFolder;
  /// The kernel's symbol, or empty if the profiler did not record it.
  std::string Kernel;
  /// The processor, such as `gfx942`, or empty if the profiler did not record
  /// it.
  std::string Processor;
  /// The number of compute units in the whole GPU, or 0 if it is unknown.
  unsigned ComputeUnits = 0;
  /// The GPU's name, such as `AMD Instinct MI300X`, and its PCI device id. They
  /// are empty and 0 if they are unknown.
  std::string ProductName;
  unsigned DeviceId = 0;
  /// The problems that were met while the files were being found.
  std::vector<Diagnostic> Diagnostics;
};

/// Finds the dispatches in \p Paths, without decoding them. A path may name a
/// trace, an .rgp file, or a folder at any level of a rocprofv3 run. Paths may
/// overlap. \p UserObjects are added to every dispatch, and replace the objects
/// beside the traces that have the same id or address, or have neither.
llvm::Expected<std::vector<DispatchFiles>>
findDispatches(llvm::ArrayRef<std::string> Paths,
               llvm::ArrayRef<ObjectFile> UserObjects = {});

} // namespace sqtt

#endif // SQTT_CAPTURE_DISCOVERY_H
