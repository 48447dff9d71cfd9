//===- Selection.cpp - From a command's flags to its dispatches -----------===//

#include "Command/Selection.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace sqtt;

constexpr Parameter CaptureParameters[] = {
    {"dispatch", Parameter::Text, "number", "Only this dispatch"},
    {"kernel", Parameter::Text, "text",
     "Only kernels whose names contain this"},
    {"process", Parameter::Text, "prefix",
     "Only this process: its pid, or other file prefix"},
    {"agent", Parameter::WideCount, "number", "Only this GPU"},
    {"engine", Parameter::Count, "number,...", "Only these shader engines",
     Parameter::CommaSeparated},
    {"code-object", Parameter::Text, "file[,id=N][,base=ADDR][,cpu=NAME]",
     "Code that the trace ran; may be repeated", Parameter::Repeated},
    {"assume-entry", Parameter::Switch, "",
     "Start waves that have no program address at the first instruction of the "
     "only code object"},
    {"compat", Parameter::Text, "0.1.6",
     "Give the numbers of that release of AMD's decoder"},
    {"jobs", Parameter::Count, "number",
     "Threads to use (default: one for each core)"}};

constexpr Parameter SliceParameters[] = {
    {"simd", Parameter::Count, "0..3", "Only this SIMD"},
    {"wave", Parameter::WideCount, "number",
     "Only the traced wave with this number, as sqtt dump --waves shows it"},
    {"scope", Parameter::Text, "name", "Only within this scope or region"},
    {"from", Parameter::Cycle, "cycle", "Only from this time on"},
    {"to", Parameter::Cycle, "cycle", "Only before this time"}};

constexpr Parameter RegionParameters[] = {
    {"region", Parameter::Text, "name=from,to",
     "A scope between two pcs or file:lines; may be repeated. A view that "
     "lists no scopes is limited to it",
     Parameter::Repeated},
    {"regions", Parameter::Text, "file",
     "Read regions from the lines of this file, for --scope to name; may be "
     "repeated",
     Parameter::Repeated}};

constexpr Parameter SourceParameters[] = {
    {"source-dir", Parameter::Text, "folder",
     "Show source from this folder even without a checksum; may be repeated",
     Parameter::Repeated},
    {"source-map", Parameter::Text, "old=new",
     "Where a folder of source has moved; may be repeated",
     Parameter::Repeated},
    {"no-source", Parameter::Switch, "", "Leave out the text of the source"}};

std::vector<Parameter> sqtt::withSharedFlags(unsigned Groups,
                                             std::vector<Parameter> Specific) {
  if (Groups & TopFlag)
    Specific.push_back(
        {"top", Parameter::Count, "number",
         "Rows in a ranking; 0 for all (default: 10 in text, and else all)"});
  if (Groups & SourceFlags)
    append_range(Specific, SourceParameters);
  if (Groups & SliceFlags)
    append_range(Specific, SliceParameters);
  if (Groups & (SliceFlags | RegionFlags))
    append_range(Specific, RegionParameters);
  append_range(Specific, CaptureParameters);
  return Specific;
}

CaptureSelector sqtt::readCaptureSelector(const Arguments &Flags) {
  return {Flags.Operands, Flags.list("code-object"), Flags.text("dispatch"),
          Flags.text("process"), Flags.number<uint64_t>("agent")};
}

/// Either path may hold `=`, so this splits before the one that exists.
static std::pair<StringRef, StringRef> splitMapping(StringRef Text) {
  for (size_t Equals = Text.find('='); Equals != StringRef::npos;
       Equals = Text.find('=', Equals + 1))
    if (sys::fs::exists(Text.substr(Equals + 1)))
      return {Text.take_front(Equals), Text.substr(Equals + 1)};
  return Text.split('=');
}

Expected<ViewOptions> sqtt::readViewOptions(const Arguments &Flags,
                                            const Frontend &Client) {
  size_t Top = Flags.number<size_t>("top").value_or(Client.DefaultTop);
  ViewOptions Options{Top ? Top : SIZE_MAX,
                      {{}, Flags.list("source-dir"), Flags.has("no-source")},
                      Flags};
  for (const std::string &Folder : Options.Sources.TrustedFolders)
    if (!sys::fs::is_directory(Folder))
      return createStringError("--source-dir takes a folder, and '" + Folder +
                               "' is none");
  for (StringRef Mapping : Flags.list("source-map")) {
    auto [Old, New] = splitMapping(Mapping);
    if (Old.empty() || New.empty())
      return createStringError("--source-map takes OLD=NEW, and not '" +
                               Mapping + "'");
    Options.Sources.PrefixMap.emplace_back(Old, New);
  }
  return Options;
}

Expected<std::vector<CodeRegion>> sqtt::readRegions(const Arguments &Flags) {
  std::vector<CodeRegion> Regions;
  for (const std::string &Text : Flags.list("region"))
    if (Error Err = CodeRegion::parse(Text).moveInto(Regions.emplace_back()))
      return createStringError("--region cannot read '" + Text +
                               "': " + toString(std::move(Err)));
  for (const std::string &Path : Flags.list("regions")) {
    Expected<std::vector<CodeRegion>> OfFile = readRegionFile(Path);
    if (!OfFile)
      return OfFile.takeError();
    append_range(Regions, *OfFile);
  }
  if (Regions.size() > CodeRegion::MaxCount)
    return createStringError("there are " + Twine(Regions.size()) +
                             " regions, and the most is " +
                             Twine(CodeRegion::MaxCount));
  return Regions;
}

void CommandSelection::limitToRegions(const Arguments &Flags) {
  if (!TheSlice.Scope.empty())
    return;
  // Those of --region come first.
  MutableArrayRef<CodeRegion> Named =
      MutableArrayRef(TheSlice.Regions).take_front(Flags.list("region").size());
  SetVector<StringRef> Names;
  for (const CodeRegion &Region : Named)
    Names.insert(Region.Name);
  TheSlice.Scope = join(Names, "+");
  for (CodeRegion &Region : Named)
    Region.Name = TheSlice.Scope;
}

Expected<CommandSelection>
CommandSelection::create(const Arguments &Flags, Frontend &Client,
                         const CaptureSelector &Names) {
  CommandSelection Selection(Client);
  Slice &Part = Selection.TheSlice;
  Part = {Flags.number<unsigned>("simd"), Flags.number<uint64_t>("wave"),
          Flags.text("scope"),
          Flags.number<int64_t>("from").value_or(INT64_MIN),
          Flags.number<int64_t>("to").value_or(INT64_MAX)};
  if (Error Err = readRegions(Flags).moveInto(Part.Regions))
    return Err;
  Selection.RegionFiles = Flags.list("regions");
  if (Part.Simd > 3U)
    return createStringError("--simd is 0, 1, 2 or 3");
  if (Part.From >= Part.To)
    return createStringError("--from must come before --to");
  if (Names.Paths.empty())
    return createStringError(
        "name a capture: a folder, an .att file or an .rgp "
        "file");
  Selection.Decode.Threads = Flags.number<unsigned>("jobs").value_or(0);
  Selection.Options.Stop = Client.Stop;
  Selection.OnProgress = [&Client](double Done) { Client.onProgress(Done); };
  DispatchSelector Selector{
      Names, Flags.text("kernel"),      Flags.text("compat", "default"),
      {},    Flags.has("assume-entry"), Client.Width - 2};
  for (StringRef Engine : Flags.list("engine"))
    Selector.Engines.push_back(parseNumber<unsigned>(Engine).value_or(0));
  // Finding a kernel by its name takes a decode, though a quick one.
  Client.onStage("finding the dispatches", 0.2);
  if (Error Err = Selection.select(Selector))
    return Err;
  Client.onSelection(Selection);
  Client.onStage("decoding", 1);
  return Selection;
}

Error CommandSelection::requireAtMost(size_t Count) const {
  if (Dispatches.size() <= Count)
    return Error::success();
  return createStringError(
      "this takes " +
      (Count == 1 ? "one dispatch"
                  : "at most " + utostr(Count) + " dispatches") +
      ", and there are " + Twine(Dispatches.size()) +
      "; choose with --kernel, or with:" + listDispatchFlags(Dispatches));
}

Error CommandSelection::checkNotEmpty() const {
  Error Emptiness = requireWaves();
  if (Emptiness) {
    Capture First(Dispatches.front(), Options);
    diagnose(decodeWithoutStitching(First));
  }
  return Emptiness;
}

OverwriteGuard CommandSelection::guardInputs() const {
  OverwriteGuard Guard;
  auto Add = [&](const Twine &Path) {
    Guard.addInput(Path, "part of the capture");
  };
  for (const std::string &Path : RegionFiles)
    Guard.addInput(Path, "the file of regions");
  // Dispatches of one process share their list of objects.
  std::set<const ObjectFile *> ListsSeen;
  for (const DispatchFiles &Files : Dispatches) {
    for (const EngineFile &Engine : Files.Engines)
      Add(Engine.File.path());
    if (ListsSeen.insert(Files.Objects.begin()).second)
      for (const ObjectFile &Object : Files.Objects)
        Add(Object.File.path());
    for (const char *Ending : {"_agent_info.csv", "_kernel.txt"})
      Add(Files.Process + Ending);
    if (!Files.ViewerFolder.empty())
      for (const char *Name : {"code", "filenames", "snapshots"})
        Add(Files.ViewerFolder + "/" + Name + ".json");
  }
  return Guard;
}

/// A trace may have any name, and only the decoder knows one by its contents.
static bool holdsTrace(StringRef Path) {
  InputFile File(Path.str());
  StringRef Contents = Path != "-" && sys::fs::is_regular_file(Path)
                           ? expectedToOptional(File.open()).value_or("")
                           : "";
  return identifyTrace({Contents.data(), Contents.size()}).Format.has_value();
}

Error CommandSelection::checkOutput(StringRef Output,
                                    ArrayRef<FileKind> Replaceable) const {
  if (Error Err = guardInputs().checkOutput(Output, Replaceable))
    return Err;
  if (holdsTrace(Output))
    return refuseToReplace(Output, FileKind::Trace);
  return Error::success();
}

void CommandSelection::diagnose(const DispatchInfo &Info) const {
  std::vector<Diagnostic> Diagnostics = Info.Diagnostics;
  erase_if(Diagnostics, [](const Diagnostic &Diag) {
    return Diag.Severity == Diagnostic::Note && !Diag.IsAlwaysShown;
  });
  if (Info.IsIncomplete)
    Diagnostics.push_back(
        {Diagnostic::Note, "", "data was lost, so counts are lower bounds"});
  Client->diagnose(Diagnostics);
}
