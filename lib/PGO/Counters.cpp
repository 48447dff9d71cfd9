//===- Counters.cpp - Counter dumps as an LLVM profile --------------------===//

#include "PGO/Counters.h"
#include "llvm/ProfileData/InstrProfWriter.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace sqtt;

// LLVM gives the two largest counts other meanings.
static uint64_t capCount(uint64_t Count) {
  return std::min(Count, getInstrMaxCountValue());
}

uint64_t CountedFunction::lanes(uint32_t Index) const {
  return capCount(
      SaturatingAdd(counter(Index, PartialLanes), counter(Index, FullLanes)));
}

SourceFrame CountedFunction::frameOf(ProfiledBlock::Place Location) const {
  return {demangled(std::string(plainProfileName(Layout.Name))),
          Location.File ? (*Files)[Location.File - 1] : "", Location.Line};
}

Error CounterProfile::addDump(StringRef Path) {
  auto File = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                    /*RequiresNullTerminator=*/false);
  if (!File)
    return createFileError(Path, File.getError());
  ParsedProfileDump Dump = parseProfileDump((*File)->getBuffer());
  if (Error Err = Dump.Problem.empty() ? add(std::move(Dump.Blobs))
                                       : createStringError(Twine(Dump.Problem)))
    return createFileError(Path, std::move(Err));
  return Error::success();
}

Error CounterProfile::add(std::vector<ProfileBlob> Blobs) {
  for (ProfileBlob &Blob : Blobs) {
    SampleBits = std::max(SampleBits, Blob.SampleBits);
    auto Files =
        std::make_shared<const std::vector<std::string>>(std::move(Blob.Files));
    auto Cell = Blob.Cells.begin();
    for (const ProfiledFunction &Layout : Blob.Functions) {
      CountedFunction &Function = Functions[{Layout.Name, Layout.Hash}];
      if (!Function.Files)
        Function = {Layout, Files, std::vector<uint64_t>(Layout.cells())};
      if (Function.Layout.Counters != Layout.Counters ||
          Function.Layout.Branches != Layout.Branches)
        return createStringError("it has other counters for '" + Layout.Name +
                                 "' than an earlier unit, under the same hash");
      for (uint64_t &Sum : Function.Cells)
        Sum = capCount(SaturatingMultiplyAdd(
            *Cell++, uint64_t(1) << Blob.SampleBits, Sum));
    }
  }
  return Error::success();
}

std::vector<CountedFunction> CounterProfile::bySource() const {
  std::map<std::tuple<std::string, uint64_t, size_t, uint32_t, std::string>,
           CountedFunction>
      Sums;
  for (const CountedFunction &Function : make_second_range(Functions)) {
    const ProfiledFunction &Layout = Function.Layout;
    SourceFrame Entry =
        Function.frameOf(Layout.Blocks.empty() ? ProfiledBlock::Place()
                                               : Layout.Blocks[0].Begin);
    auto [Sum, IsNew] =
        Sums.try_emplace({Entry.Function, Layout.Hash, Function.Cells.size(),
                          Layout.Counters, Entry.location()},
                         Function);
    for (auto [To, From] : zip(Sum->second.Cells, Function.Cells))
      To = IsNew ? From : capCount(SaturatingAdd(To, From));
  }
  auto Merged = make_second_range(Sums);
  return {Merged.begin(), Merged.end()};
}

void CounterProfile::write(raw_ostream &OS) const {
  InstrProfWriter Writer;
  cantFail(Writer.mergeProfileKind(InstrProfKind::IRInstrumentation));
  for (const CountedFunction &Function : make_second_range(Functions)) {
    const ProfiledFunction &Layout = Function.Layout;
    NamedInstrProfRecord Lanes(Layout.Name, Layout.Hash, {});
    for (uint32_t Index = 0; Index < Layout.Counters; ++Index)
      Lanes.Counts.push_back(Function.lanes(Index));
    // LLVM warns unless each of its value sites has a list, though an empty
    // one.
    for (auto [Kind, Sites] : enumerate(Layout.ValueSites))
      for (uint32_t Site = 0; Site < Sites; ++Site)
        Lanes.addValueData(Kind, Site, {}, nullptr);
    Writer.addRecord(std::move(Lanes), consumeError);
    std::string Name = std::string(BranchRecordPrefix) + Layout.Name;
    if (Layout.Branches)
      Writer.addRecord({Name, Layout.Hash,
                        ArrayRef(Function.Cells)
                            .take_back(size_t(BranchCells) * Layout.Branches)
                            .vec()},
                       consumeError);
  }
  OS << Writer.writeBuffer()->getBuffer();
}
