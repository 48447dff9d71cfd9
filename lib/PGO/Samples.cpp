//===- Samples.cpp - Traces as LLVM's sample profile ----------------------===//

#include "PGO/Samples.h"
#include "Capture/Code/CodeObject.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/ProfileData/SampleProfWriter.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace llvm::sampleprof;
using namespace sqtt;

static LineLocation keyOf(const SourceFrame &Frame) {
  return {
      (Frame.Line - Frame.FunctionLine) & 0xFFFF,
      DILocation::getBaseDiscriminatorFromDiscriminator(Frame.Discriminator)};
}

/// A jump to the first instruction that ran is no entry. That need not be the
/// first of all: the hardware may skip a kernel's loads of its arguments.
static uint64_t entriesOf(const DispatchProfile &Data,
                          const ControlFlow &Function) {
  const auto First = find_if(Function.Nodes, [&](const ControlFlow::Node &Own) {
    return Own.Info.Class != InstClass::Silent && Data.at(Own.Where).Runs;
  });
  if (First == Function.Nodes.end())
    return 0;
  uint64_t Entries = Data.at(First->Where).Runs;
  for (const ControlFlow::Node &Own : Function.Nodes)
    if (Own.Target && *Own.Target <= First - Function.Nodes.begin())
      Entries -= std::min(Entries, Data.at(Own.Where).Taken);
  return Entries;
}

static Error lacks(const DispatchProfile &Data, Pc Where, const Twine &What) {
  return createFileError(
      Data.Model->capture().code().originOf(Where),
      createStringError(What +
                        ". Clang gives all of it with -gline-tables-only "
                        "-fdebug-info-for-profiling"));
}

/// Inlined functions that have no declaration line count at their call.
static void assumeDeclarations(std::vector<SourceFrame> &Frames,
                               const SourceFrame &Entry) {
  for (SourceFrame &Frame : Frames)
    if (!Frame.FunctionLine && Frame.Symbol == Entry.Symbol)
      Frame.FunctionLine = Entry.Line;
  Frames.erase(Frames.begin(),
               find_if(reverse(Frames), [](const SourceFrame &Own) {
                 return !Own.FunctionLine;
               }).base());
}

Error SampleProfile::addFunction(const DispatchProfile &Data,
                                 const ControlFlow &Function) {
  Program &Code = Data.Model->capture().code();
  Pc Begin = Function.Nodes.front().Where;
  const CodeObject *Object = Code.objectOf(Begin);
  // Line tables alone name no function into which nothing was inlined.
  std::string Symbol =
      Object ? Object->functionAt(Begin.Address).value_or(FunctionRange()).Name
             : "";
  auto FramesOf = [&](Pc Where) {
    std::vector<SourceFrame> Frames = Code.frames(Where);
    if (!Frames.empty() && Frames.back().Symbol.empty())
      Frames.back().Symbol = Frames.back().Function = Symbol;
    return Frames;
  };
  std::vector<SourceFrame> AtEntry = FramesOf(Begin);
  // The names and keys from the function inwards, and the most executions.
  std::map<std::vector<std::pair<StringRef, LineLocation>>, uint64_t> Counts;
  for (const ControlFlow::Node &Own : Function.Nodes) {
    const InstructionProfile &Row = Data.at(Own.Where);
    // These may run without leaving a record.
    if (!Row.Runs &&
        is_contained({InstClass::Silent, InstClass::End, InstClass::Padding},
                     Own.Info.Class))
      continue;
    std::vector<SourceFrame> Frames = FramesOf(Own.Where);
    if (AssumesDeclarations && !AtEntry.empty())
      assumeDeclarations(Frames, AtEntry.back());
    if (Frames.empty() || !Frames.front().Line) {
      WithoutLine += Row.Spent.Hits;
      continue;
    }
    std::vector<std::pair<StringRef, LineLocation>> Path;
    for (const SourceFrame &Frame : reverse(Frames)) {
      if (Frame.FunctionLine && !Frame.Symbol.empty()) {
        Path.emplace_back(Names.save(Frame.Symbol), keyOf(Frame));
        continue;
      }
      if (!Object)
        return lacks(Data, Begin,
                     "a listing has no declaration lines; give the code object "
                     "with --code-object");
      return lacks(
          Data, Begin,
          "its debug information has line tables, but not the line at which '" +
              (Frame.Function.empty() ? toString(Begin) : Frame.Function) +
              "' is declared (DW_AT_decl_line), from which a sample profile "
              "counts lines. --assume-declarations goes on without it, as "
              "Triton's code needs");
    }
    uint64_t &Most = Counts[Path];
    Most = std::max(Most, Row.Runs *
                              DILocation::getDuplicationFactorFromDiscriminator(
                                  Frames.front().Discriminator));
    Counted += Row.Spent.Hits;
  }

  for (const auto &[Path, Count] : Counts) {
    FunctionSamples *In = &Functions.create(SampleContext(Path.front().first));
    for (size_t Depth = 1; Depth < Path.size(); ++Depth) {
      In->addTotalSamples(Count);
      In = &In->functionSamplesAt(
          Path[Depth - 1].second)[FunctionId(Path[Depth].first)];
      In->setFunction(FunctionId(Path[Depth].first));
    }
    In->addTotalSamples(Count);
    In->addBodySamples(Path.back().second.LineOffset,
                       Path.back().second.Discriminator, Count);
  }
  if (!Counts.empty())
    Functions.create(SampleContext(Counts.begin()->first.front().first))
        .addHeadSamples(entriesOf(Data, Function));
  return Error::success();
}

Error SampleProfile::add(const DispatchProfile &Data) {
  SetVector<const ControlFlow *> Ran;
  for (const InstructionProfile &Row : make_second_range(Data.Instructions))
    if (Row.Code && Row.Code->Function)
      Ran.insert(Row.Code->Function);
    else
      WithoutPc += Row.Spent.Hits;
  for (const ControlFlow *Function : Ran)
    if (Error Why = addFunction(Data, *Function))
      return Why;
  return Error::success();
}

// LLVM's writer seeks in a file.
Error SampleProfile::write(raw_ostream &OS) const {
  SmallString<128> Path;
  if (std::error_code Status =
          sys::fs::createTemporaryFile("sqtt", "prof", Path))
    return createFileError(Path, Status);
  FileRemover Remover(Path);
  {
    auto Writer = SampleProfileWriter::create(Path, SPF_Ext_Binary);
    if (std::error_code Status =
            Writer ? (*Writer)->write(Functions) : Writer.getError())
      return createFileError(Path, Status);
  }
  auto Written = MemoryBuffer::getFile(Path);
  if (!Written)
    return createFileError(Path, Written.getError());
  OS << (*Written)->getBuffer();
  return Error::success();
}
