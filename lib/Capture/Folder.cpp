//===- Folder.cpp - The captures in one folder ----------------------------===//

#include "Capture/Folder.h"
#include "Capture/FileNames.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <map>
#include <set>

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
  }
  if (Status)
    return createFileError(Path, Status);
  for (auto *Names :
       {&Own.Subfolders, &Own.RgpFiles, &Own.Traces, &Own.Objects})
    sort(*Names,
         [](StringRef A, StringRef B) { return A.compare_numeric(B) < 0; });
  return Own;
}

/// The lines of a small file that the profiler wrote; none if it cannot be
/// read.
static std::vector<std::string> linesOf(const Twine &Path) {
  std::vector<std::string> Lines;
  if (fs::is_regular_file(Path))
    if (auto File = MemoryBuffer::getFile(Path))
      for (StringRef Line : split((*File)->getBuffer(), '\n'))
        Lines.push_back(Line.trim().str());
  return Lines;
}

// The ids of one process mean nothing in another.
void Folder::addObjects(DispatchFiles &Files, StringRef Prefix) const {
  std::set<std::string> Processes;
  for (const std::string &Name : Objects)
    if (std::optional<ObjectName> Named = parseObjectName(Name))
      Processes.insert(Named->Prefix);
  bool IsOwnProcess = Files.Tool == Producer::Rocprofv3;
  for (const std::string &Name : Objects) {
    std::optional<ObjectName> Named = parseObjectName(Name);
    if (Named &&
        (IsOwnProcess ? Named->Prefix == Prefix : Processes.size() == 1))
      Files.Objects.push_back({InputFile(pathOf(Name)), Named->Id});
    else if (!Named || !IsOwnProcess)
      Files.Objects.push_back({InputFile(pathOf(Name))});
  }
}

const std::vector<std::string> &Folder::tracesOfOtherHosts() const {
  if (OtherTraces)
    return *OtherTraces;
  auto Read = [](StringRef At) {
    return expectedToOptional(read(At)).value_or(Folder());
  };
  std::vector<std::string> Names;
  for (const std::string &Host : Read(pathOf("..")).Subfolders)
    if (!parseViewerFolderName(sys::path::filename(Host)) &&
        !fs::equivalent(Host, pathOf(".")))
      append_range(Names, Read(Host).Traces);
  return OtherTraces.emplace(std::move(Names));
}

// It lies beside the traces, or above them if they are in a folder of the host.
void Folder::addViewerFolder(DispatchFiles &Files, StringRef Prefix) const {
  std::string Name = viewerFolderName(Files.Agent.value_or(0), Files.Number);
  std::string Beside = pathOf(Name), Above = pathOf("../" + Name);
  std::string Found = fs::is_directory(Beside)  ? Beside
                      : fs::is_directory(Above) ? Above
                                                : "";
  if (Found.empty())
    return;
  auto IsTwin = [&](StringRef Trace, bool IsHere) {
    TraceName Other = parseTraceName(Trace);
    return Other.Agent == Files.Agent && Other.Dispatch == Files.Number &&
           (!IsHere || Other.Prefix != Prefix);
  };
  if (any_of(Traces, [&](StringRef Trace) { return IsTwin(Trace, true); }) ||
      (Found == Above && any_of(tracesOfOtherHosts(), [&](StringRef Trace) {
         return IsTwin(Trace, false);
       }))) {
    Files.Findings.push_back(
        {Finding::Note, "shared_viewer_folder",
         Name + " is not used: it may be another process's"});
    return;
  }
  Files.ViewerFolder = Found;
}

// Nothing ties a row to the agent in a trace's name, so all GPUs must agree.
void Folder::readAgentInfo(DispatchFiles &Files) const {
  std::vector<std::string> Lines = linesOf(Files.Process + "_agent_info.csv");
  std::vector<SmallVector<StringRef>> Rows;
  Rows.reserve(Lines.size());
  for (StringRef Line : Lines)
    Rows.push_back(to_vector(map_range(
        split(Line, ','), [](StringRef Cell) { return Cell.trim('"'); })));
  auto CommonCell = [&](StringRef Title) {
    std::set<StringRef> Cells;
    size_t Column = Rows.empty() ? 0 : find(Rows[0], Title) - Rows[0].begin();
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
void Folder::readKernelList(DispatchFiles &Files) const {
  std::vector<std::string> Lines = linesOf(Files.Process + "_kernel.txt");
  if (Lines.empty())
    return;
  StringRef Kernel = StringRef(Lines[0]).split("]: ").second;
  Kernel.consume_back(".kd");
  Files.Kernel = Kernel;
  for (StringRef Line : drop_begin(Lines)) {
    SmallVector<StringRef, 4> Words;
    Line.split(Words, ' ', 3);
    uint64_t Id = 0;
    if (Words.size() == 4 && to_integer(Words[2], Id, 10) && Id)
      for (ObjectFile &Object : Files.Objects)
        if (sys::path::filename(Object.File.name()) == Words[3])
          Object.Id = Id;
  }
}

DispatchFiles Folder::surroundingsOf(StringRef Name) const {
  TraceName Parsed = parseTraceName(Name);
  DispatchFiles Files;
  Files.Tool = Parsed.Tool;
  Files.Process = pathOf(Parsed.Prefix);
  Files.Agent = Parsed.Agent;
  Files.Number = Parsed.Dispatch.value_or(0);
  addObjects(Files, Parsed.Prefix);
  if (Parsed.Tool == Producer::Rocprofv3) {
    addViewerFolder(Files, Parsed.Prefix);
    readAgentInfo(Files);
  } else if (Parsed.Tool == Producer::Rocprofv2) {
    readKernelList(Files);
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
