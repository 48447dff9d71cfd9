//===- Counters.cpp - Dumps, added up, as LLVM's profile ------------------===//

#include "PGO/Counters.h"
#include "llvm/ProfileData/InstrProfWriter.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace sqtt;

// LLVM gives the two largest counts other meanings.
static uint64_t capped(uint64_t Count) {
  return std::min(Count, getInstrMaxCountValue());
}

uint64_t CountedFunction::lanes(uint32_t Index) const {
  return capped(
      SaturatingAdd(counter(Index, PartialLanes), counter(Index, FullLanes)));
}

SourceFrame CountedFunction::frameOf(ProfiledBlock::Place Where) const {
  return {demangled(std::string(plainProfileName(Shape.Name))),
          Where.File ? (*Files)[Where.File - 1] : "", Where.Line};
}

Error CounterProfile::addDump(StringRef Path) {
  auto File = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                    /*RequiresNullTerminator=*/false);
  if (!File)
    return createFileError(Path, File.getError());
  ParsedProfileDump Dump = parseProfileDump((*File)->getBuffer());
  if (Error Why = Dump.Problem.empty() ? add(std::move(Dump.Blobs))
                                       : createStringError(Twine(Dump.Problem)))
    return createFileError(Path, std::move(Why));
  return Error::success();
}

Error CounterProfile::add(std::vector<ProfileBlob> Blobs) {
  for (ProfileBlob &Blob : Blobs) {
    SampleBits = std::max(SampleBits, Blob.SampleBits);
    auto Files =
        std::make_shared<const std::vector<std::string>>(std::move(Blob.Files));
    auto Cell = Blob.Cells.begin();
    for (const ProfiledFunction &Shape : Blob.Functions) {
      CountedFunction &Own = Functions[{Shape.Name, Shape.Hash}];
      if (!Own.Files)
        Own = {Shape, Files, std::vector<uint64_t>(Shape.cells())};
      if (Own.Shape.Counters != Shape.Counters ||
          Own.Shape.Branches != Shape.Branches)
        return createStringError("it has other counters for '" + Shape.Name +
                                 "' than an earlier unit, under the same hash");
      for (uint64_t &Sum : Own.Cells)
        Sum = capped(SaturatingMultiplyAdd(
            *Cell++, uint64_t(1) << Blob.SampleBits, Sum));
    }
  }
  return Error::success();
}

std::vector<CountedFunction> CounterProfile::bySource() const {
  std::map<std::tuple<std::string, uint64_t, size_t, uint32_t, std::string>,
           CountedFunction>
      Sums;
  for (const CountedFunction &Own : make_second_range(Functions)) {
    const ProfiledFunction &Shape = Own.Shape;
    SourceFrame Entry = Own.frameOf(
        Shape.Blocks.empty() ? ProfiledBlock::Place() : Shape.Blocks[0].Begin);
    auto [Sum, IsNew] =
        Sums.try_emplace({Entry.Function, Shape.Hash, Own.Cells.size(),
                          Shape.Counters, Entry.location()},
                         Own);
    for (auto [To, From] : zip(Sum->second.Cells, Own.Cells))
      To = IsNew ? From : capped(SaturatingAdd(To, From));
  }
  auto All = make_second_range(Sums);
  return {All.begin(), All.end()};
}

void CounterProfile::write(raw_ostream &OS) const {
  InstrProfWriter Writer;
  cantFail(Writer.mergeProfileKind(InstrProfKind::IRInstrumentation));
  for (const CountedFunction &Own : make_second_range(Functions)) {
    const ProfiledFunction &Shape = Own.Shape;
    NamedInstrProfRecord Lanes(Shape.Name, Shape.Hash, {});
    for (uint32_t Index = 0; Index < Shape.Counters; ++Index)
      Lanes.Counts.push_back(Own.lanes(Index));
    // LLVM warns unless each of its value sites has a list, though an empty
    // one.
    for (auto [Kind, Sites] : enumerate(Shape.ValueSites))
      for (uint32_t Site = 0; Site < Sites; ++Site)
        Lanes.addValueData(Kind, Site, {}, nullptr);
    Writer.addRecord(std::move(Lanes), consumeError);
    std::string Name = std::string(BranchRecordPrefix) + Shape.Name;
    if (Shape.Branches)
      Writer.addRecord({Name, Shape.Hash,
                        ArrayRef(Own.Cells)
                            .take_back(size_t(BranchCells) * Shape.Branches)
                            .vec()},
                       consumeError);
  }
  OS << Writer.writeBuffer()->getBuffer();
}
