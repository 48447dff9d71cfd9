//===- Counters.h - Counter dumps as an LLVM profile ------------*- C++ -*-===//

#ifndef SQTT_LIB_PGO_COUNTERS_H
#define SQTT_LIB_PGO_COUNTERS_H

#include "Format/ProfileDump.h"
#include "sqtt/Capture/Source.h"
#include "llvm/Support/Error.h"
#include <map>

namespace sqtt {

struct CountedFunction {
  ProfiledFunction Layout;
  /// The source files that its blocks refer to.
  std::shared_ptr<const std::vector<std::string>> Files;
  /// The counts, scaled up to make up for sampling. They saturate.
  std::vector<uint64_t> Cells;

  uint64_t counter(uint32_t Index, CounterCell Cell) const {
    return Cells[size_t(CounterCells) * Index + Cell];
  }
  uint64_t lanes(uint32_t Index) const;
  uint64_t branch(uint32_t Index, BranchCell Cell) const {
    return Cells[size_t(CounterCells) * Layout.Counters +
                 size_t(BranchCells) * Index + Cell];
  }
  SourceFrame frameOf(ProfiledBlock::Place Location) const;
};

class CounterProfile {
public:
  /// Adds the dump in a file. An error names the file.
  llvm::Error addDump(llvm::StringRef Path);
  llvm::Error add(std::vector<ProfileBlob> Blobs);
  /// Returns the functions, with the copies of one function in several
  /// translation units added up.
  std::vector<CountedFunction> bySource() const;
  /// Writes the profile in LLVM's indexed format.
  void write(llvm::raw_ostream &OS) const;

  /// The key is the function's name and hash.
  std::map<std::pair<std::string, uint64_t>, CountedFunction> Functions;
  /// The largest SampleBits of any blob.
  unsigned SampleBits = 0;
};

} // namespace sqtt

#endif // SQTT_LIB_PGO_COUNTERS_H
