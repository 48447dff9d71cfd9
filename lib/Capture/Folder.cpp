//===- Folder.cpp - The captures in one folder ----------------------------===//

#include "Capture/Folder.h"
#include "Capture/FileNames.h"
#include "Support/FileKind.h"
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
  Folder Own;
  Own.Path = Path;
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
      Own.Subfolders.push_back(Own.pathOf(Name));
    else if (IsWanted && Type == fs::file_type::regular_file && IsRgp)
      Own.RgpFiles.push_back(Own.pathOf(Name));
    else if (IsWanted && Type == fs::file_type::regular_file)
      (hasTraceExtension(Name) ? Own.Traces : Own.Objects)
          .push_back(Name.str());
    else if (hasArchiveExtension(Name))
      Own.Archives.push_back(Own.pathOf(Name));
  }
  if (Status)
    return createFileError(Path, Status);
  for (auto *Names : {&Own.Subfolders, &Own.RgpFiles, &Own.Archives,
                      &Own.Traces, &Own.Objects})
    sort(*Names,
         [](StringRef A, StringRef B) { return A.compare_numeric(B) < 0; });
  for (const std::string &Name : Own.Traces)
    if (TraceName Parsed = parseTraceName(Name);
        Parsed.Agent && Parsed.Dispatch)
      Own.Processes[{*Parsed.Agent, *Parsed.Dispatch}].insert(Parsed.Prefix);
  return Own;
}

/// The lines of a small file that the profiler wrote, but for blank ones; none
/// if it cannot be read.
static std::vector<std::string> linesOf(const Twine &Path) {
  std::vector<std::string> Lines;
  if (fs::is_regular_file(Path))
    if (auto File = MemoryBuffer::getFile(Path))
      for (StringRef Line : split((*File)->getBuffer(), '\n')) {
        Line.consume_front("\xEF\xBB\xBF");
        if (!Line.trim().empty())
          Lines.push_back(Line.trim().str());
      }
  return Lines;
}

// The ids of one process mean nothing in another.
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
  auto Read = [](StringRef At) {
    return expectedToOptional(read(At)).value_or(Folder());
  };
  ProcessesByDispatch All;
  for (const std::string &Host : Read(pathOf("..")).Subfolders)
    if (!parseViewerFolderName(sys::path::filename(Host)) &&
        !fs::equivalent(Host, pathOf(".")))
      All.merge(Read(Host).Processes);
  return OtherProcesses.emplace(std::move(All));
}

// It lies beside the traces, or above them if they are in a folder of the host.
void Folder::addViewerFolder(DispatchFiles &Files) const {
  std::string Name = viewerFolderName(Files.Agent.value_or(0), Files.Number);
  std::string Beside = pathOf(Name), Above = pathOf("../" + Name);
  std::string Found = fs::is_directory(Beside)  ? Beside
                      : fs::is_directory(Above) ? Above
                                                : "";
  if (Found.empty())
    return;
  std::pair Dispatch(Files.Agent.value_or(0), Files.Number);
  auto Here = Processes.find(Dispatch);
  if ((Here != Processes.end() && any_of(Here->second,
                                         [&](StringRef Prefix) {
                                           return pathOf(Prefix) !=
                                                  Files.Process;
                                         })) ||
      (Found == Above && processesOfOtherHosts().count(Dispatch))) {
    Files.Diagnostics.push_back(
        {Diagnostic::Note, "shared_viewer_folder",
         Name + " is not used: it may be another process's"});
    return;
  }
  Files.ViewerFolder = Found;
}

// Nothing ties a row to the agent in a trace's name, so all GPUs must agree.
void Folder::readAgentInfo(DispatchFiles &Files) const {
  std::vector<std::string> Lines = linesOf(Files.Process + "_agent_info.csv");
  if (Lines.empty()) {
    auto [Known, IsNew] = Agents.try_emplace(Files.Process);
    if (IsNew)
      Known->second = readAgentDatabase(Files.Process + "_results.db");
    Files.Processor = Known->second.Processor;
    Files.ComputeUnits = Known->second.ComputeUnits;
    return;
  }
  std::vector<SmallVector<StringRef>> Rows;
  Rows.reserve(Lines.size());
  for (StringRef Line : Lines)
    Rows.push_back(to_vector(map_range(
        split(Line, ','), [](StringRef Cell) { return Cell.trim("\" "); })));
  if (Rows.empty())
    return;
  if (Rows[0].size() == 1 || none_of(Rows, [](ArrayRef<StringRef> Row) {
        return is_contained(Row, "GPU");
      }))
    Files.Diagnostics.push_back(
        {Diagnostic::Note, "bad_agent_info",
         "'" + Files.Process +
             "_agent_info.csv' is not used: it is no list "
             "of GPUs with commas between its columns"});
  auto CommonCell = [&](StringRef Title) {
    std::set<StringRef> Cells;
    auto IsTitle = [&](StringRef Cell) {
      return Cell.equals_insensitive(Title);
    };
    size_t Column = find_if(Rows[0], IsTitle) - Rows[0].begin();
    for (ArrayRef<StringRef> Row : Rows)
      if (Column < std::min(Row.size(), Rows[0].size()) &&
          is_contained(Row, "GPU"))
        Cells.insert(Row[Column]);
    return Cells.size() == 1 ? *Cells.begin() : "";
  };
  to_integer(CommonCell("Cu_Count"), Files.ComputeUnits, 10);
  Files.Processor = CommonCell("Name");
}

// The first line ends in the kernel's descriptor. Each other line has an
// object's address, size, id and file.
Folder::ListedIds Folder::readKernelList(DispatchFiles &Files) const {
  std::vector<std::string> Lines = linesOf(Files.Process + "_kernel.txt");
  ListedIds Ids;
  if (Lines.empty())
    return Ids;
  StringRef Kernel = StringRef(Lines[0]).split("]: ").second;
  Kernel.consume_back(".kd");
  Files.Kernel = Kernel;
  for (StringRef Line : drop_begin(Lines)) {
    SmallVector<StringRef, 4> Words;
    Line.split(Words, ' ', 3);
    uint64_t Id = 0;
    if (Words.size() == 4 && to_integer(Words[2], Id, 10) && Id)
      Ids[Words[3].str()] = Id;
  }
  return Ids;
}

DispatchFiles Folder::surroundingsOf(StringRef Name) const {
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
      It->second = surroundingsOf(Name);
    It->second.Engines.push_back(
        {Parsed.Engine.value_or(0), InputFile(pathOf(Name))});
  }
  std::vector<DispatchFiles> All;
  All.reserve(ByKey.size());
  for (auto &Entry : ByKey)
    All.push_back(std::move(Entry.second));
  return All;
}
