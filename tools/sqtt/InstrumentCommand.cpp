//===- InstrumentCommand.cpp - sqtt instrument ----------------------------===//

#include "Command/Selection.h"
#include "ProgramCommands.h"
#include "Support/Files/OutputFile.h"
#include "Support/Files/OverwriteGuard.h"
#include "Support/Objects/DeviceCode.h"
#include "Support/Text.h"
#include "sqtt/Rewrite/Rewrite.h"
#include "sqtt/Table/TextWriter.h"
#include "sqtt/TraceAnalysis/CommonFields.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace sqtt;

static Fields<RewrittenObject> resultFields() {
  auto AllotmentFields =
      Fields<KernelAllotment>("KernelAllotment")
          .add("vgprs", Unit::Count, "The VGPRs of a wave, with its AGPRs.",
               &KernelAllotment::Vgprs)
          .add("sgprs", Unit::Count, "The SGPRs of a wave.",
               &KernelAllotment::Sgprs)
          .add("waves_per_simd", Unit::Count,
               "The most waves that a SIMD can then hold.",
               &KernelAllotment::Waves);
  return Fields<RewrittenObject>("Instrumented")
      .add("processor", "The processor of the code.",
           &RewrittenObject::Processor)
      .add("sites", Unit::Count, "The accesses that were asked for.",
           &RewrittenObject::Sites)
      .add("instrumented", Unit::Count, "Those that got an address record.",
           &RewrittenObject::InstrumentedSites)
      .add("barriers", Unit::Count, "The barriers that got a point.",
           &RewrittenObject::MarkedBarriers)
      .add("regions", Unit::Count, "The regions that became scopes.",
           &RewrittenObject::MarkedRegions)
      .add("skipped",
           Fields<SkippedSite>("SkippedSite")
               .add("pc", Unit::Address, "Its address in the original.",
                    [](auto &Site) { return UInt64{Site.Address}; })
               .add("instruction", "Its instruction, or the region.",
                    &SkippedSite::Instruction)
               .add("cause", "Why, as a name that scripts can match.",
                    &SkippedSite::Cause)
               .add("explanation", "The same in words.",
                    &SkippedSite::Explanation),
           "The accesses, barriers and regions that got no marker.",
           &RewrittenObject::Skipped)
      .add("kernels",
           Fields<RewrittenKernel>("InstrumentedKernel")
               .add("name", "Its symbol.", &RewrittenKernel::Name)
               .add("before", AllotmentFields, "What its descriptor allotted.",
                    &RewrittenKernel::Before)
               .add("after", AllotmentFields, "What it allots now.",
                    &RewrittenKernel::After),
           "The kernels that were rewritten.", &RewrittenObject::Kernels)
      .add("findings", diagnosticFields(),
           "Warnings, such as of a lower occupancy.",
           &RewrittenObject::Diagnostics);
}

static void printResult(TextWriter &Out, Cell Result) {
  std::vector<std::string> Parts;
  if (uint64_t Sites = Result["sites"].count())
    Parts.push_back(formatv("{0:N} of {1}", Result["instrumented"].count(),
                            counted(Sites, "access site")));
  for (auto [Field, Noun] :
       {std::pair("barriers", "barrier"), std::pair("regions", "region")})
    if (uint64_t Count = Result[Field].count())
      Parts.push_back(counted(Count, Noun));
  Out.paragraph(formatv("Marked {0} in {1} for {2}.",
                        Parts.empty() ? "nothing" : join(Parts, ", "),
                        counted(Result["kernels"].size(), "kernel"),
                        Result["processor"].text()));
  auto Change = [](StringRef Title, StringRef Field) {
    return TextColumn(Title.str(), [=](Cell Kernel) {
      std::string Before = formatCell(Kernel["before"][Field]),
                  After = formatCell(Kernel["after"][Field]);
      return Before == After ? After : Before + " -> " + After;
    });
  };
  Out.table(
      Result["kernels"].items(),
      {Change("VGPRs", "vgprs"),
       Change("SGPRs", "sgprs"),
       Change("waves a SIMD", "waves_per_simd"),
       {"kernel",
        [](Cell Kernel) { return demangled(Kernel["name"].text().str()); },
        TextColumn::Name}});
  Out.table(Result["skipped"].items(),
            {{"skipped", "pc"},
             {"instruction", "instruction", TextColumn::Text},
             {"cause", "cause", TextColumn::Word}});
  std::map<StringRef, StringRef> Causes;
  for (Cell Site : Result["skipped"].items())
    Causes[Site["cause"].text()] = Site["explanation"].text();
  for (auto [Cause, Explanation] : Causes)
    Out.paragraph(Cause + ": " + Explanation + ".");
}

static Expected<RewriteOptions> readOptions(const Arguments &Flags) {
  RewriteOptions Options;
  Options.TracesMemory = is_contained(Flags.list("addresses"), "memory");
  Options.TracesLds = is_contained(Flags.list("addresses"), "lds");
  Options.IsCompact = Flags.text("address-format") != "amd";
  Options.MarksBarriers = Flags.has("barriers");
  Options.Kernels = Flags.list("kernel");
  Options.ComputeUnitMask =
      Flags.number<uint32_t>("scope-cu").value_or(UINT32_MAX);
  if (Error Err = readRegions(Flags).moveInto(Options.Regions))
    return Err;
  for (const std::string &Text : Flags.list("at")) {
    std::optional<CodePlace> Place = CodePlace::parse(Text);
    if (!Place)
      return createStringError("--at takes a pc, such as 0x2a30, or a line, "
                               "such as gemm.py:97, and not '" +
                               Text + "'");
    Options.Places.push_back(std::move(*Place));
  }
  // A pc from a report names its object, and here there is only one.
  for (CodeRegion &Region : Options.Regions)
    Region.From.Object = Region.To.Object = std::nullopt;
  if (!Flags.has("addresses") && !Options.MarksBarriers &&
      Options.Regions.empty())
    return createStringError(
        "say what to mark, with --addresses, --barriers or --region");
  if (!(Options.ComputeUnitMask & fullMask(HardwareId::ComputeUnit)))
    return createStringError("--scope-cu lets no CU send markers");
  return Options;
}

/// Returns the one code object of the file that the flags choose.
static Expected<std::string> readCodeObject(StringRef Path,
                                            const Arguments &Flags) {
  auto File = MemoryBuffer::getFileOrSTDIN(Path, /*IsText=*/false,
                                           /*RequiresNullTerminator=*/false);
  if (!File)
    return errorCodeToError(File.getError());
  std::string Object;
  std::vector<std::string> Places;
  if (Error Err = forEachCodeObject(
          (*File)->getBuffer(),
          {Flags.text("processor"), Flags.number<unsigned>("unit").value_or(0)},
          [&](const DeviceCode &Code) {
            if (Places.empty())
              Object = Code.Bytes;
            Places.push_back(Code.Place.str());
            return Error::success();
          }))
    return Err;
  constexpr size_t MaxListed = 6;
  if (Places.size() > 1)
    return createStringError(formatv(
        "it has {0} code objects ({1}{2}); choose one with --processor and "
        "--unit",
        Places.size(), join(ArrayRef(Places).take_front(MaxListed), "; "),
        Places.size() > MaxListed ? "; ..." : ""));
  return Object;
}

static Error runInstrument(const Arguments &Flags, Frontend &Client) {
  if (Flags.Operands.size() != 1)
    return createStringError("name one program, library, object or bundle");
  StringRef Path = Flags.Operands.front();
  std::string Output = Flags.text("o");
  if (Output.empty() || Output == "-")
    return createStringError("name the new code object with -o FILE");
  Expected<RewriteOptions> Options = readOptions(Flags);
  if (!Options)
    return Options.takeError();
  OverwriteGuard Guard;
  Guard.addInput(Path);
  for (const std::string &Regions : Flags.list("regions"))
    Guard.addInput(Regions, "the file of regions");
  if (Error Err = Guard.checkOutput(Output, {FileKind::LinkedCode}))
    return Err;

  Client.onStage("rewriting", 1);
  Expected<std::string> Object = readCodeObject(Path, Flags);
  if (!Object)
    return createFileError(Path, Object.takeError());
  Expected<RewrittenObject> Result = rewriteCodeObject(*Object, *Options);
  if (!Result)
    return createFileError(Path, Result.takeError());
  if (Error Err = Result->Bytes.empty() ? Error::success()
                                        : writeOutput(Output, Result->Bytes))
    return Err;
  if (Error Err = Client.show(resultFields().tabulate(*Result), printResult))
    return Err;
  Client.diagnose(Result->Diagnostics);
  if (Result->Bytes.empty())
    return createFileError(
        Path, createStringError(
                  "every site had to be skipped, so nothing was written"));
  return Error::success();
}

Command sqtt::instrumentCommand() {
  return {
      "<program, library, object or bundle>",
      "kernel.hsaco --addresses=memory,lds -o marked.hsaco",
      {{"o", Parameter::Text, "file", "Write the new code object here"},
       {"addresses", Parameter::Choice, "memory|lds",
        "Record the addresses of these accesses; give one or both",
        Parameter::CommaSeparated},
       {"address-format", Parameter::Choice, "compact|amd",
        "The format of the records (default: compact)"},
       {"barriers", Parameter::Switch, "", "Plant a point at each barrier"},
       {"region", Parameter::Text, "name=from,to",
        "Make a scope of the code between two pcs or lines; may be repeated",
        Parameter::Repeated},
       {"regions", Parameter::Text, "file",
        "Read regions from the lines of this file; may be repeated",
        Parameter::Repeated},
       {"at", Parameter::Text, "pc|file:line",
        "Only the accesses and barriers at these places",
        Parameter::CommaSeparated},
       {"kernel", Parameter::Text, "name",
        "Only the kernels with this in their names; may be repeated",
        Parameter::Repeated},
       {"scope-cu", Parameter::Count, "mask",
        "Only these CUs of each engine send markers (default: all)"},
       {"processor", Parameter::Text, "name",
        "Take the code for this one, such as gfx942"},
       {"unit", Parameter::Count, "number",
        "Take this translation unit, counted from 1"}},
      {resultFields().schema()},
      runInstrument};
}
