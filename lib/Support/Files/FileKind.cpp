//===- FileKind.cpp - What a file holds, by its name and start ------------===//

#include "Support/Files/FileKind.h"
#include "Format/ProfileDump.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace sqtt;

namespace {
struct ArchiveFormat {
  size_t MagicOffset;
  StringLiteral Magic, Description, Command;
};
} // namespace

constexpr ArchiveFormat ArchiveFormats[] = {
    {0, "PK\x03\x04", "a zip archive", "unzip"},
    {0, "7z\xBC\xAF", "a 7z archive", "7z x"},
    {0, "Rar!\x1A", "a RAR archive", "unrar x"},
    {257, "ustar", "a tar archive", "tar -xf"},
    {0, "\x1F\x8B\x08", "compressed with gzip", "tar -xf, or with gunzip"},
    {0, "\x28\xB5\x2F\xFD", "compressed with zstd", "tar -xf, or with unzstd"},
    {0, "\xFD\x37zXZ", "compressed with xz", "tar -xf, or with unxz"},
    {0, "BZh", "compressed with bzip2", "tar -xf, or with bunzip2"}};

std::string sqtt::explainArchive(StringRef Bytes) {
  for (const ArchiveFormat &Format : ArchiveFormats)
    if (Bytes.substr(Format.MagicOffset).starts_with(Format.Magic))
      return ("it is " + Format.Description + "; unpack it with " +
              Format.Command + ", and name what comes out")
          .str();
  return "";
}

bool sqtt::hasArchiveExtension(StringRef Name) {
  return is_contained(
      {".zip", ".7z", ".rar", ".tar", ".gz", ".tgz", ".zst", ".xz", ".bz2"},
      sys::path::extension(Name).lower());
}

static std::optional<FileKind> kindOfContents(StringRef Start) {
  switch (identify_magic(Start)) {
  case file_magic::elf_relocatable:
    return FileKind::Object;
  case file_magic::elf:
  case file_magic::elf_executable:
  case file_magic::elf_shared_object:
  case file_magic::offload_bundle:
  case file_magic::offload_bundle_compressed:
    return FileKind::LinkedCode;
  case file_magic::bitcode:
    return FileKind::Bitcode;
  default:
    break;
  }
  if (Start.starts_with("#!"))
    return FileKind::Source;
  if (Start.starts_with("B00P"))
    return FileKind::Trace;
  if (Start.starts_with(ProfileMagic))
    return FileKind::CounterDump;
  if (Start.starts_with("SQLite format 3"))
    return FileKind::ProfilerRecord;
  if (!explainArchive(Start).empty())
    return FileKind::Archive;
  if (Regex("^[ \t]*\\.format[ \t]+gfx", Regex::Newline | Regex::IgnoreCase)
          .match(Start))
    return FileKind::TraceText;
  return std::nullopt;
}

static std::optional<FileKind> kindOfName(StringRef Path) {
  static constexpr std::pair<StringLiteral, FileKind> Patterns[] = {
      {R"(\.(att|rgp)$)", FileKind::Trace},
      {R"(_(agent_info\.csv|kernel_trace\.csv|results\.json|kernel\.txt)$)",
       FileKind::ProfilerRecord},
      {R"(stats_ui_output_agent_[0-9]+_dispatch_[0-9]+\.csv$)",
       FileKind::ProfilerRecord},
      {R"(ui_output_agent_[0-9]+_dispatch_[0-9]+/(source_[^/]*|[^/]*\.json)$)",
       FileKind::ProfilerRecord},
      {R"(\.(ll|mlir)$)", FileKind::IRText},
      {R"(\.s$)", FileKind::Assembly},
      {R"(\.(hip|cl|clcpp|cuh?|c|cc|cpp|cxx|c\+\+|h|hh|hpp|hxx|h\+\+|inc|inl|ipp|tpp|tcc|def|td)$)",
       FileKind::Source},
      {R"(\.(f|for|f[0-9]{2}|pyi?|ipynb|jl|rs|go|js|ts|(ba|z)?sh|cmake|mk|ninja|toml|md|rst)$)",
       FileKind::Source},
      {R"((^|/)((gnu)?makefile|cmakelists\.txt|dockerfile|readme|license)$)",
       FileKind::Source},
      {R"((^|/)(arg[0-9]+\.bin|waves\.jsonl)$|\.(npy|pt|safetensors)$)",
       FileKind::Data},
      {R"(\.csv$)", FileKind::Table}};
  for (auto [Pattern, Kind] : Patterns)
    if (Regex(Pattern, Regex::IgnoreCase).match(Path))
      return Kind;
  return std::nullopt;
}

std::optional<FileKind> sqtt::kindOfFile(StringRef Path) {
  constexpr uint64_t StartBytes = 4096;
  SmallString<256> Real;
  uint64_t Size = 0;
  if (sys::fs::real_path(Path, Real) || !sys::fs::is_regular_file(Real) ||
      sys::fs::file_size(Real, Size) || !Size)
    return std::nullopt;
  if (auto Start =
          MemoryBuffer::getFileSlice(Real, std::min(Size, StartBytes), 0))
    if (std::optional<FileKind> Kind = kindOfContents((*Start)->getBuffer()))
      return Kind;
  std::optional<FileKind> Kind = kindOfName(Real);
  return Kind ? Kind : kindOfName(Path);
}

StringRef sqtt::describe(FileKind Kind) {
  switch (Kind) {
  case FileKind::Trace:
    return "a thread trace";
  case FileKind::TraceText:
    return "the text of a trace";
  case FileKind::ProfilerRecord:
    return "one of the profiler's files";
  case FileKind::CounterDump:
    return "a dump of counters";
  case FileKind::Archive:
    return "an archive";
  case FileKind::LinkedCode:
    return "a code object or a program";
  case FileKind::Object:
    return "an object file";
  case FileKind::Assembly:
    return "assembly";
  case FileKind::Bitcode:
    return "bitcode";
  case FileKind::IRText:
    return "IR as text";
  case FileKind::Source:
    return "source code";
  case FileKind::Data:
    return "a kernel's data";
  case FileKind::Table:
    return "a CSV table";
  }
  llvm_unreachable("every kind has a description");
}
