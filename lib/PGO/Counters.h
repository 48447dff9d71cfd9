//===- Counters.h - Dumps, added up, as LLVM's profile ----------*- C++ -*-===//

#ifndef SQTT_LIB_PGO_COUNTERS_H
#define SQTT_LIB_PGO_COUNTERS_H

#include "Format/ProfileDump.h"
#include "sqtt/Capture/Source.h"
#include "llvm/Support/Error.h"
#include <map>

namespace sqtt {

struct CountedFunction {
  ProfiledFunction Shape;
  /// Those that its blocks name.
  std::shared_ptr<const std::vector<std::string>> Files;
  /// Scaled up for sampling. They saturate.
  std::vector<uint64_t> Cells;

  uint64_t counter(uint32_t Index, CounterCell Cell) const {
    return Cells[size_t(CounterCells) * Index + Cell];
  }
  uint64_t lanes(uint32_t Index) const;
  uint64_t branch(uint32_t Index, BranchCell Cell) const {
    return Cells[size_t(CounterCells) * Shape.Counters +
                 size_t(BranchCells) * Index + Cell];
  }
  SourceFrame frameOf(ProfiledBlock::Place Where) const;
};

class CounterProfile {
public:
  /// The error names the file.
  llvm::Error addDump(llvm::StringRef Path);
  llvm::Error add(std::vector<ProfileBlob> Blobs);
  /// With the copies that units have of one function added up.
  std::vector<CountedFunction> bySource() const;
  /// In LLVM's indexed format.
  void write(llvm::raw_ostream &OS) const;

  /// By name and hash.
  std::map<std::pair<std::string, uint64_t>, CountedFunction> Functions;
  /// The most of any blob.
  unsigned SampleBits = 0;
};

} // namespace sqtt

#endif // SQTT_LIB_PGO_COUNTERS_H
