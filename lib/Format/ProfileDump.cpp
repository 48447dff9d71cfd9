//===- ProfileDump.cpp - Counters, as they lie on the device --------------===//

#include "Format/ProfileDump.h"
#include <utility>

using namespace sqtt;

namespace {

struct Writer {
  void number(uint64_t Value, unsigned Width = 4) {
    for (unsigned Index = 0; Index < Width; ++Index)
      Bytes.push_back(static_cast<char>(Value >> 8 * Index));
  }
  void text(const std::string &Text) {
    number(Text.size());
    Bytes += Text;
  }

  std::string Bytes;
};

/// Reads little-endian fields. Past the end it gives zeros, and clears IsValid.
struct Reader {
  std::string_view take(uint64_t Count) {
    IsValid &= Count <= Rest.size();
    std::string_view Taken = Rest.substr(0, IsValid ? Count : 0);
    Rest.remove_prefix(Taken.size());
    return Taken;
  }
  uint64_t number(unsigned Width = 4) {
    uint64_t Value = 0;
    unsigned Index = 0;
    for (unsigned char Byte : take(Width))
      Value |= uint64_t(Byte) << 8 * Index++;
    return Value;
  }
  uint32_t atMost(uint64_t Max) {
    uint64_t Value = number();
    IsValid &= Value <= Max;
    return IsValid ? Value : 0;
  }
  /// Reads the length of a list whose entries take at least \p Bytes each. It
  /// is checked against the bytes that are left, so a false one allocates
  /// nothing.
  uint32_t count(unsigned Bytes) { return atMost(Rest.size() / Bytes); }
  std::string text() { return std::string(take(number())); }

  std::string_view Rest;
  bool IsValid = true;
};

} // namespace

std::string_view sqtt::plainProfileName(std::string_view Name) {
  Name.remove_prefix(Name.rfind(';') + 1);
  return Name.substr(0, Name.find(".intern."));
}

static void writeFunction(Writer &Out, const ProfiledFunction &Function) {
  Out.text(Function.Name);
  Out.number(Function.Hash, 8);
  for (uint32_t Count : {Function.Counters, Function.Branches,
                         Function.ValueSites[0], Function.ValueSites[1]})
    Out.number(Count);
  Out.number(Function.Blocks.size());
  for (const ProfiledBlock &Block : Function.Blocks) {
    for (uint32_t Field : {Block.Begin.File, Block.Begin.Line, Block.End.File,
                           Block.End.Line, Block.Counter, Block.Branch})
      Out.number(Field);
    Out.number(Block.Successors.size());
    for (ProfiledBlock::Edge Edge : Block.Successors)
      Out.number(4 * Edge.To + 2 * Edge.SkipsBody + Edge.IsBack);
  }
}

std::string sqtt::writeProfileBlob(const ProfileBlob &Blob) {
  Writer Body;
  for (uint64_t Cell : Blob.Cells)
    Body.number(Cell, 8);
  Body.number(Blob.Files.size());
  for (const std::string &File : Blob.Files)
    Body.text(File);
  Body.number(Blob.Functions.size());
  for (const ProfiledFunction &Function : Blob.Functions)
    writeFunction(Body, Function);
  Body.number(0, -Body.Bytes.size() % 8);

  Writer Head{std::string(ProfileMagic)};
  Head.number(ProfileBlob::Version);
  Head.number(Blob.SampleBits);
  Head.number(ProfileBlob::HeaderBytes + Body.Bytes.size(), 8);
  Head.number(Blob.Cells.size(), 8);
  return Head.Bytes + Body.Bytes;
}

static ProfiledFunction readFunction(Reader &Input, size_t Files) {
  constexpr unsigned MinBlockBytes = 28;
  ProfiledFunction Function;
  Function.Name = Input.text();
  Function.Hash = Input.number(8);
  Function.Counters = Input.number();
  Function.Branches = Input.number();
  for (uint32_t &Count : Function.ValueSites)
    Count = Input.atMost(ProfileBlob::MaxValueSites);
  Input.IsValid &= Function.Counters && !Function.Name.empty();
  Function.Blocks.resize(Input.count(MinBlockBytes));
  for (ProfiledBlock &Block : Function.Blocks) {
    for (ProfiledBlock::Place *Place : {&Block.Begin, &Block.End}) {
      Place->File = Input.atMost(Files);
      Place->Line = Input.number();
    }
    Block.Counter = Input.atMost(Function.Counters);
    Block.Branch = Input.atMost(Function.Branches);
    Block.Successors.resize(Input.count(4));
    for (ProfiledBlock::Edge &Edge : Block.Successors) {
      uint32_t Word = Input.atMost(4 * Function.Blocks.size() - 1);
      Edge = {Word / 4, (Word & 1) != 0, (Word & 2) != 0};
    }
  }
  return Function;
}

/// Returns the problem, if there is one.
static std::string readTable(Reader Input, ProfileBlob &Blob) {
  constexpr unsigned MinFunctionBytes = 32;
  Blob.Files.resize(Input.count(4));
  for (std::string &File : Blob.Files)
    File = Input.text();
  Blob.Functions.resize(Input.count(MinFunctionBytes));
  uint64_t Cells = 0, ValueSites = 0;
  for (ProfiledFunction &Function : Blob.Functions) {
    Function = readFunction(Input, Blob.Files.size());
    Cells += Function.cells();
    ValueSites += Function.ValueSites[0] + Function.ValueSites[1];
  }
  if (!Input.IsValid || Input.Rest.size() >= 8 ||
      ValueSites > ProfileBlob::MaxValueSites)
    return "its table of functions is damaged";
  if (Cells != Blob.Cells.size())
    return "it has " + std::to_string(Blob.Cells.size()) +
           " cells, and its table describes " + std::to_string(Cells);
  return "";
}

static std::string readBlob(Reader &Input, ProfileBlob &Blob) {
  size_t BytesLeft = Input.Rest.size();
  if (Input.Rest.substr(0, ProfileMagic.size()) !=
      ProfileMagic.substr(0, BytesLeft))
    return "not a dump of profile counters: it does not begin with SQTTPROF";
  Input.take(ProfileMagic.size());
  uint64_t Version = Input.number();
  Blob.SampleBits = Input.number();
  uint64_t Size = Input.number(8), Cells = Input.number(8);
  if (!Input.IsValid)
    return "it is cut short, within its header";
  if (Version != ProfileBlob::Version)
    return "it has version " + std::to_string(Version) +
           " of the format, and this program reads version " +
           std::to_string(ProfileBlob::Version);
  if (Size > BytesLeft)
    return "it is cut short, or its size is false: its header says " +
           std::to_string(Size) + " bytes, and there are " +
           std::to_string(BytesLeft);
  if (Size < ProfileBlob::HeaderBytes || Size % 8 ||
      Cells > (Size - ProfileBlob::HeaderBytes) / 8)
    return "its size is false: " + std::to_string(Size) +
           " bytes cannot be a header and " + std::to_string(Cells) + " cells";
  if (Blob.SampleBits > ProfileBlob::MaxSampleBits)
    return "its header has " + std::to_string(Blob.SampleBits) +
           " bits of sampling, which is too many";
  Reader Body{Input.take(Size - ProfileBlob::HeaderBytes)};
  Blob.Cells.resize(Cells);
  for (uint64_t &Cell : Blob.Cells)
    Cell = Body.number(8);
  return readTable(Body, Blob);
}

ParsedProfileDump sqtt::parseProfileDump(std::string_view Bytes) {
  if (Bytes.empty())
    return {{}, "it is empty"};
  if (Bytes.size() > ParsedProfileDump::MaxBytes)
    return {{},
            "it is too large: a dump has at most " +
                std::to_string(ParsedProfileDump::MaxBytes >> 20) + " MiB"};
  ParsedProfileDump Dump;
  for (Reader Input{Bytes}; !Input.Rest.empty();) {
    size_t Offset = Bytes.size() - Input.Rest.size();
    std::string Problem = readBlob(Input, Dump.Blobs.emplace_back());
    if (Offset && !Problem.empty())
      Problem.insert(0, "from byte " + std::to_string(Offset) + " on: ");
    if (!Problem.empty())
      return {{}, Problem};
  }
  return Dump;
}
