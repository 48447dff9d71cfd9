//===- Samples.cpp - Traces as LLVM's sample profile ----------------------===//

#include "PGO/Samples.h"
#include "Capture/Code/CodeObject.h"
#include "Support/Files/TemporaryFolder.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/ProfileData/SampleProfWriter.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace llvm::sampleprof;
using namespace sqtt;

static LineLocation keyOf(const SourceFrame &Frame) {
  return {
      (Frame.Line - Frame.FunctionLine) & 0xFFFF,
      DILocation::getBaseDiscriminatorFromDiscriminator(Frame.Discriminator)};
}

/// Returns how often the function was entered: the executions of the first
/// instruction that ran, less the jumps back to it. That instruction need not
/// be the function's first, since the hardware may skip a kernel's loads of its
/// arguments.
static uint64_t entriesOf(const DispatchProfile &Profile,
                          const ControlFlow &Function) {
  const auto First =
      find_if(Function.Nodes, [&](const ControlFlow::Node &Node) {
        return Node.Info.Class != InstClass::Silent &&
               Profile.at(Node.Where).Executions;
      });
  if (First == Function.Nodes.end())
    return 0;
  uint64_t Entries = Profile.at(First->Where).Executions;
  for (const ControlFlow::Node &Node : Function.Nodes)
    if (Node.Target && *Node.Target <= First - Function.Nodes.begin())
      Entries -= std::min(Entries, Profile.at(Node.Where).Taken);
  return Entries;
}

static Error missingDebugInfo(const DispatchProfile &Profile, Pc PC,
                              const Twine &Problem) {
  return createFileError(
      Profile.Model->capture().code().originOf(PC),
      createStringError(Problem +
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
               find_if(reverse(Frames), [](const SourceFrame &Frame) {
                 return !Frame.FunctionLine;
               }).base());
}

Error SampleProfile::addFunction(const DispatchProfile &Profile,
                                 const ControlFlow &Function) {
  Program &Code = Profile.Model->capture().code();
  Pc Begin = Function.Nodes.front().Where;
  const CodeObject *Object = Code.objectOf(Begin);
  // Line tables alone name no function into which nothing was inlined.
  std::string Symbol =
      Object ? Object->functionAt(Begin.Address).value_or(FunctionRange()).Name
             : "";
  auto FramesOf = [&](Pc PC) {
    std::vector<SourceFrame> Frames = Code.frames(PC);
    if (!Frames.empty() && Frames.back().Symbol.empty())
      Frames.back().Symbol = Frames.back().Function = Symbol;
    return Frames;
  };
  std::vector<SourceFrame> AtEntry = FramesOf(Begin);
  // For each inline path, from the function inwards, the most executions of any
  // of its instructions.
  std::map<std::vector<std::pair<StringRef, LineLocation>>, uint64_t> Counts;
  for (const ControlFlow::Node &Node : Function.Nodes) {
    const InstructionProfile &Row = Profile.at(Node.Where);
    // These may run without leaving a record.
    if (!Row.Executions &&
        is_contained({InstClass::Silent, InstClass::End, InstClass::Padding},
                     Node.Info.Class))
      continue;
    std::vector<SourceFrame> Frames = FramesOf(Node.Where);
    if (AssumesDeclarations && !AtEntry.empty())
      assumeDeclarations(Frames, AtEntry.back());
    if (Frames.empty() || !Frames.front().Line) {
      RecordsWithoutLine += Row.WaveCost.Hits;
      continue;
    }
    std::vector<std::pair<StringRef, LineLocation>> Path;
    for (const SourceFrame &Frame : reverse(Frames)) {
      if (Frame.FunctionLine && !Frame.Symbol.empty()) {
        Path.emplace_back(Names.save(Frame.Symbol), keyOf(Frame));
        continue;
      }
      if (!Object)
        return missingDebugInfo(
            Profile, Begin,
            "a listing has no declaration lines; give the code object "
            "with --code-object");
      return missingDebugInfo(
          Profile, Begin,
          "its debug information has line tables, but not the line at which '" +
              (Frame.Function.empty() ? toString(Begin) : Frame.Function) +
              "' is declared (DW_AT_decl_line), from which a sample profile "
              "counts lines. --assume-declarations goes on without it, as "
              "Triton's code needs");
    }
    uint64_t &MaxCount = Counts[Path];
    MaxCount = std::max(MaxCount,
                        Row.Executions *
                            DILocation::getDuplicationFactorFromDiscriminator(
                                Frames.front().Discriminator));
    CountedRecords += Row.WaveCost.Hits;
  }

  for (const auto &[Path, Count] : Counts) {
    FunctionSamples *Samples =
        &Functions.create(SampleContext(Path.front().first));
    for (size_t Depth = 1; Depth < Path.size(); ++Depth) {
      Samples->addTotalSamples(Count);
      Samples = &Samples->functionSamplesAt(
          Path[Depth - 1].second)[FunctionId(Path[Depth].first)];
      Samples->setFunction(FunctionId(Path[Depth].first));
    }
    Samples->addTotalSamples(Count);
    Samples->addBodySamples(Path.back().second.LineOffset,
                            Path.back().second.Discriminator, Count);
  }
  if (!Counts.empty())
    Functions.create(SampleContext(Counts.begin()->first.front().first))
        .addHeadSamples(entriesOf(Profile, Function));
  return Error::success();
}

Error SampleProfile::add(const DispatchProfile &Profile) {
  SetVector<const ControlFlow *> Executed;
  for (const InstructionProfile &Row : make_second_range(Profile.Instructions))
    if (Row.Inst && Row.Inst->Function)
      Executed.insert(Row.Inst->Function);
    else
      RecordsWithoutPc += Row.WaveCost.Hits;
  for (const ControlFlow *Function : Executed)
    if (Error Err = addFunction(Profile, *Function))
      return Err;
  return Error::success();
}

// LLVM's writer needs to seek, so it writes to a temporary file first.
Error SampleProfile::write(raw_ostream &OS) const {
  TemporaryFolder Scratch;
  if (Error Err = Scratch.create())
    return Err;
  std::string Path = Scratch.path() + "/samples.prof";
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
