//===- Folder.cpp - The captures in one folder ----------------------------===//

#include "Capture/Files/Folder.h"
#include "Capture/Files/Csv.h"
#include "Capture/Files/FileNames.h"
#include "Support/Files/FileKind.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace sqtt;
namespace fs = sys::fs;

std::string Folder::pathOf(const Twine &Name) const {
  SmallString<256> Joined(Path);
  sys::path::append(Joined, Name);
  return std::string(Joined);
}

Expected<Folder> Folder::read(StringRef Path) {
  Folder Result;
  Result.Path = Path;
  std::error_code Status;
  for (fs::directory_iterator It(Path.empty() ? "." : Path, Status), End;
       It != End && !Status; It.increment(Status)) {
    StringRef Name = sys::path::filename(It->path());
    // Hidden names include the `._` twins that macOS leaves in archives.
    if (Name.starts_with("."))
      continue;
    bool IsRgp = Name.ends_with_insensitive(".rgp");
    bool IsWanted =
        IsRgp || hasTraceExtension(Name) || hasObjectExtension(Name);
    fs::file_type Type = It->type();
    if (Type != fs::file_type::regular_file)
      Type = fs::get_file_type(It->path());
    if (Type == fs::file_type::directory_file)
      Result.Subfolders.push_back(Result.pathOf(Name));
    else if (IsWanted && Type == fs::file_type::regular_file && IsRgp)
      Result.RgpFiles.push_back(Result.pathOf(Name));
    else if (IsWanted && Type == fs::file_type::regular_file)
      (hasTraceExtension(Name) ? Result.Traces : Result.Objects)
          .push_back(Name.str());
    else if (hasArchiveExtension(Name))
      Result.Archives.push_back(Result.pathOf(Name));
  }
  if (Status)
    return createFileError(Path, Status);
  for (auto *Names : {&Result.Subfolders, &Result.RgpFiles, &Result.Archives,
                      &Result.Traces, &Result.Objects})
    sort(*Names,
         [](StringRef A, StringRef B) { return A.compare_numeric(B) < 0; });
  for (const std::string &Name : Result.Traces)
    if (TraceName Parsed = parseTraceName(Name);
        Parsed.Agent && Parsed.Dispatch)
      Result.Processes[{*Parsed.Agent, *Parsed.Dispatch}].insert(Parsed.Prefix);
  return Result;
}

/// Returns the text of a small file that the profiler wrote, or "" if it cannot
/// be read.
static std::string readText(const Twine &Path) {
  if (!fs::is_regular_file(Path))
    return "";
  auto File = MemoryBuffer::getFile(Path);
  StringRef Text = File ? (*File)->getBuffer() : "";
  Text.consume_front("\xEF\xBB\xBF");
  return Text.trim().str();
}

// The object ids of one process mean nothing in another.
ObjectList Folder::objectsOf(const std::optional<std::string> &Process,
                             const ListedIds &Listed) const {
  auto [Known, IsNew] = ObjectLists.try_emplace({Process, Listed});
  if (!IsNew)
    return Known->second;
  std::set<std::string> Prefixes;
  for (const std::string &Name : Objects)
    if (std::optional<ObjectName> Named = parseObjectName(Name))
      Prefixes.insert(Named->Prefix);
  std::vector<ObjectFile> List;
  for (const std::string &Name : Objects) {
    std::optional<ObjectName> Named = parseObjectName(Name);
    if (Named && Process && Named->Prefix != Process)
      continue;
    List.push_back({InputFile(pathOf(Name))});
    if (auto Id = Listed.find(Name); Id != Listed.end())
      List.back().Id = Id->second;
    else if (Named && (Process || Prefixes.size() == 1))
      List.back().Id = Named->Id;
  }
  return Known->second = ObjectList(std::move(List));
}

const Folder::ProcessesByDispatch &Folder::processesOfOtherHosts() const {
  if (OtherProcesses)
    return *OtherProcesses;
  auto Read = [](StringRef FolderPath) {
    return expectedToOptional(read(FolderPath)).value_or(Folder());
  };
  ProcessesByDispatch Merged;
  for (const std::string &Host : Read(pathOf("..")).Subfolders)
    if (!parseViewerFolderName(sys::path::filename(Host)) &&
        !fs::equivalent(Host, pathOf(".")))
      Merged.merge(Read(Host).Processes);
  return OtherProcesses.emplace(std::move(Merged));
}

// The viewer folder lies beside the traces, or above them if rocprofv3 put them
// in a folder named for the host.
void Folder::addViewerFolder(DispatchFiles &Files) const {
  std::string Name = viewerFolderName(Files.Agent.value_or(0), Files.Number);
  std::string Beside = pathOf(Name), Above = pathOf("../" + Name);
  std::string Viewer = fs::is_directory(Beside)  ? Beside
                       : fs::is_directory(Above) ? Above
                                                 : "";
  if (Viewer.empty())
    return;
  std::pair Dispatch(Files.Agent.value_or(0), Files.Number);
  auto Owners = Processes.find(Dispatch);
  if ((Owners != Processes.end() && any_of(Owners->second,
                                           [&](StringRef Prefix) {
                                             return pathOf(Prefix) !=
                                                    Files.Process;
                                           })) ||
      (Viewer == Above && processesOfOtherHosts().count(Dispatch))) {
    Files.Diagnostics.push_back(
        {Diagnostic::Note, "shared_viewer_folder",
         Name + " is not used: it may be another process's"});
    return;
  }
  Files.ViewerFolder = Viewer;
}

// Nothing ties a row of the table to the agent in a trace's name, so a fact is
// used only if all GPUs agree on it.
void Folder::readAgentInfo(DispatchFiles &Files) const {
  std::string TablePath = Files.Process + "_agent_info.csv";
  std::string Text = readText(TablePath);
  if (Text.empty()) {
    auto [Known, IsNew] = Agents.try_emplace(Files.Process);
    if (IsNew)
      Known->second = readAgentDatabase(Files.Process + "_results.db");
    Files.Processor = Known->second.Processor;
    Files.ProductName = Known->second.ProductName;
    Files.ComputeUnits = Known->second.ComputeUnits;
    Files.DeviceId = Known->second.DeviceId;
    return;
  }
  std::vector<CsvRow> Rows = parseCsv(Text).value_or(std::vector<CsvRow>());
  auto IsGpu = [](const CsvRow &Row) { return is_contained(Row, "GPU"); };
  if (none_of(Rows, IsGpu) || Rows[0].size() == 1) {
    Files.Diagnostics.push_back({Diagnostic::Note, "bad_agent_info",
                                 "'" + TablePath +
                                     "' is not used: it is no list of GPUs "
                                     "with commas between its columns"});
    return;
  }
  auto CommonCell = [&](StringRef Title) {
    std::set<StringRef> Cells;
    auto IsTitle = [&](StringRef Cell) {
      return Cell.equals_insensitive(Title);
    };
    size_t Column = find_if(Rows[0], IsTitle) - Rows[0].begin();
    for (const CsvRow &Row : Rows)
      if (Column < std::min(Row.size(), Rows[0].size()) && IsGpu(Row))
        Cells.insert(Row[Column]);
    return Cells.size() == 1 ? *Cells.begin() : "";
  };
  to_integer(CommonCell("Cu_Count"), Files.ComputeUnits, 10);
  to_integer(CommonCell("Device_Id"), Files.DeviceId, 10);
  Files.Processor = CommonCell("Name");
  Files.ProductName = CommonCell("Product_Name");
}

// Reads rocprofv2's list. Its first line ends in the kernel's descriptor. Each
// other line has an object's address, size, id and file.
Folder::ListedIds Folder::readKernelList(DispatchFiles &Files) const {
  std::string Text = readText(Files.Process + "_kernel.txt");
  auto [FirstLine, ObjectLines] = StringRef(Text).split('\n');
  StringRef Kernel = FirstLine.split("]: ").second.rtrim();
  Kernel.consume_back(".kd");
  Files.Kernel = Kernel;
  ListedIds Ids;
  for (StringRef Line : split(ObjectLines, '\n')) {
    SmallVector<StringRef, 4> Words;
    Line.trim().split(Words, ' ', 3);
    uint64_t Id = 0;
    if (Words.size() == 4 && to_integer(Words[2], Id, 10) && Id)
      Ids[Words[3].str()] = Id;
  }
  return Ids;
}

DispatchFiles Folder::dispatchFor(StringRef Name) const {
  TraceName Parsed = parseTraceName(Name);
  DispatchFiles Files;
  Files.Tool = Parsed.Tool;
  Files.Process = pathOf(Parsed.Prefix);
  Files.Agent = Parsed.Agent;
  Files.Number = Parsed.Dispatch.value_or(0);
  if (Parsed.Tool == Producer::Rocprofv3) {
    Files.Objects = objectsOf(Parsed.Prefix, {});
    addViewerFolder(Files);
    readAgentInfo(Files);
  } else {
    Files.Objects = objectsOf(std::nullopt, Parsed.Tool == Producer::Rocprofv2
                                                ? readKernelList(Files)
                                                : ListedIds());
  }
  return Files;
}

std::vector<DispatchFiles> Folder::dispatches() const {
  using Key =
      std::tuple<std::string, std::optional<uint64_t>, std::optional<uint64_t>>;
  std::map<Key, DispatchFiles> ByKey;
  for (const std::string &Name : Traces) {
    TraceName Parsed = parseTraceName(Name);
    auto [It, IsNew] =
        ByKey.try_emplace({Parsed.Prefix, Parsed.Dispatch, Parsed.Agent});
    if (IsNew)
      It->second = dispatchFor(Name);
    It->second.Engines.push_back(
        {Parsed.Engine.value_or(0), InputFile(pathOf(Name))});
  }
  std::vector<DispatchFiles> Dispatches;
  Dispatches.reserve(ByKey.size());
  for (auto &Entry : ByKey)
    Dispatches.push_back(std::move(Entry.second));
  return Dispatches;
}
