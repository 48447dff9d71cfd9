//===- LocalGpu.cpp - The GPU that an application will use ----------------===//

#include "Record/LocalGpu.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Process.h"

using namespace llvm;
using namespace sqtt;

using Properties = StringMap<unsigned>;

Expected<LocalGpu> sqtt::gpuNamed(StringRef Processor) {
  std::string Name = Processor.split(':').first.lower();
  std::optional<TraceFormat> Format = traceFormatOf(Name);
  if (!Format)
    return createStringError("'" + Processor +
                             "' is no GPU whose traces can be read; those are "
                             "the known processors of " +
                             listTraceFormats());
  return LocalGpu{Name, Format};
}

/// The driver numbers its nodes from 0, and the CPUs come first. rocprofv3
/// takes their folder from the same variable.
static std::vector<Properties> readGpuNodes() {
  std::string Nodes = sys::Process::GetEnv("AMD_KFD_TOPOLOGY")
                          .value_or("/sys/class/kfd/kfd/topology/nodes");
  std::vector<Properties> Gpus;
  for (unsigned Node = 0; sys::fs::exists(Nodes + "/" + Twine(Node)); ++Node) {
    // A container may not read the nodes of GPUs that it was not given.
    auto File = MemoryBuffer::getFileAsStream(Nodes + "/" + Twine(Node) +
                                              "/properties");
    Properties NodeProperties;
    for (StringRef Line : split(File ? (*File)->getBuffer() : "", '\n'))
      to_integer(Line.split(' ').second.trim(),
                 NodeProperties[Line.split(' ').first], 10);
    if (NodeProperties.lookup("simd_count") &&
        NodeProperties.lookup("gfx_target_version"))
      Gpus.push_back(std::move(NodeProperties));
  }
  return Gpus;
}

/// Applies the list of GPUs in an environment variable. A list that names a GPU
/// by anything but its index is ignored.
static void keepVisible(std::vector<Properties> &Gpus, StringRef Variable) {
  std::string List = sys::Process::GetEnv(Variable).value_or("");
  std::vector<Properties> Visible;
  for (StringRef Entry : split(List, ',')) {
    size_t Index = 0;
    if (!to_integer(Entry.trim(), Index, 10) || Index >= Gpus.size())
      return;
    Visible.push_back(Gpus[Index]);
  }
  if (!Visible.empty())
    Gpus = std::move(Visible);
}

Expected<LocalGpu> sqtt::findLocalGpu() {
  std::vector<Properties> Gpus = readGpuNodes();
  keepVisible(Gpus, "ROCR_VISIBLE_DEVICES");
  keepVisible(Gpus, "HIP_VISIBLE_DEVICES");
  if (Gpus.empty())
    return LocalGpu();
  const Properties &Largest =
      *max_element(Gpus, [](const Properties &A, const Properties &B) {
        return A.lookup("simd_count") < B.lookup("simd_count");
      });
  unsigned Version = Largest.lookup("gfx_target_version");
  Expected<LocalGpu> Gpu =
      gpuNamed(formatv("gfx{0}{1:x-}{2:x-}", Version / 10000,
                       Version / 100 % 100, Version % 100)
                   .str());
  if (unsigned Arrays = Largest.lookup("simd_arrays_per_engine"); Gpu && Arrays)
    Gpu->Engines = Largest.lookup("array_count") / Arrays;
  return Gpu;
}
