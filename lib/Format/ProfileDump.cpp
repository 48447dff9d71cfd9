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

/// Past its end it gives zeros, and is no longer sound.
struct Reader {
  std::string_view take(uint64_t Count) {
    IsSound &= Count <= Rest.size();
    std::string_view Taken = Rest.substr(0, IsSound ? Count : 0);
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
  uint32_t atMost(uint64_t Most) {
    uint64_t Value = number();
    IsSound &= Value <= Most;
    return IsSound ? Value : 0;
  }
  /// Of items that take at least \p Bytes each, so that a false one allocates
  /// nothing.
  uint32_t count(unsigned Bytes) { return atMost(Rest.size() / Bytes); }
  std::string text() { return std::string(take(number())); }

  std::string_view Rest;
  bool IsSound = true;
};

} // namespace

std::string_view sqtt::plainProfileName(std::string_view Name) {
  Name.remove_prefix(Name.rfind(';') + 1);
  return Name.substr(0, Name.find(".intern."));
}

static void writeFunction(Writer &Out, const ProfiledFunction &Own) {
  Out.text(Own.Name);
  Out.number(Own.Hash, 8);
  for (uint32_t Count :
       {Own.Counters, Own.Branches, Own.ValueSites[0], Own.ValueSites[1]})
    Out.number(Count);
  Out.number(Own.Blocks.size());
  for (const ProfiledBlock &Block : Own.Blocks) {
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
  for (const ProfiledFunction &Own : Blob.Functions)
    writeFunction(Body, Own);
  Body.number(0, -Body.Bytes.size() % 8);

  Writer Head{std::string(ProfileMagic)};
  Head.number(ProfileBlob::Version);
  Head.number(Blob.SampleBits);
  Head.number(ProfileBlob::HeaderBytes + Body.Bytes.size(), 8);
  Head.number(Blob.Cells.size(), 8);
  return Head.Bytes + Body.Bytes;
}

static ProfiledFunction readFunction(Reader &In, size_t Files) {
  constexpr unsigned LeastBlockBytes = 28;
  ProfiledFunction Own;
  Own.Name = In.text();
  Own.Hash = In.number(8);
  Own.Counters = In.number();
  Own.Branches = In.number();
  for (uint32_t &Count : Own.ValueSites)
    Count = In.atMost(ProfileBlob::MaxValueSites);
  In.IsSound &= Own.Counters && !Own.Name.empty();
  Own.Blocks.resize(In.count(LeastBlockBytes));
  for (ProfiledBlock &Block : Own.Blocks) {
    for (ProfiledBlock::Place *Place : {&Block.Begin, &Block.End}) {
      Place->File = In.atMost(Files);
      Place->Line = In.number();
    }
    Block.Counter = In.atMost(Own.Counters);
    Block.Branch = In.atMost(Own.Branches);
    Block.Successors.resize(In.count(4));
    for (ProfiledBlock::Edge &Edge : Block.Successors) {
      uint32_t Word = In.atMost(4 * Own.Blocks.size() - 1);
      Edge = {Word / 4, (Word & 1) != 0, (Word & 2) != 0};
    }
  }
  return Own;
}

/// Returns the problem, if there is one.
static std::string readTable(Reader In, ProfileBlob &Blob) {
  constexpr unsigned LeastFunctionBytes = 32;
  Blob.Files.resize(In.count(4));
  for (std::string &File : Blob.Files)
    File = In.text();
  Blob.Functions.resize(In.count(LeastFunctionBytes));
  uint64_t Cells = 0, ValueSites = 0;
  for (ProfiledFunction &Own : Blob.Functions) {
    Own = readFunction(In, Blob.Files.size());
    Cells += Own.cells();
    ValueSites += Own.ValueSites[0] + Own.ValueSites[1];
  }
  if (!In.IsSound || In.Rest.size() >= 8 ||
      ValueSites > ProfileBlob::MaxValueSites)
    return "its table of functions is damaged";
  if (Cells != Blob.Cells.size())
    return "it has " + std::to_string(Blob.Cells.size()) +
           " cells, and its table describes " + std::to_string(Cells);
  return "";
}

static std::string readBlob(Reader &In, ProfileBlob &Blob) {
  size_t Left = In.Rest.size();
  if (In.Rest.substr(0, ProfileMagic.size()) != ProfileMagic.substr(0, Left))
    return "not a dump of profile counters: it does not begin with SQTTPROF";
  In.take(ProfileMagic.size());
  uint64_t Version = In.number();
  Blob.SampleBits = In.number();
  uint64_t Size = In.number(8), Cells = In.number(8);
  if (!In.IsSound)
    return "it is cut short, within its header";
  if (Version != ProfileBlob::Version)
    return "it has version " + std::to_string(Version) +
           " of the format, and this program reads version " +
           std::to_string(ProfileBlob::Version);
  if (Size > Left)
    return "it is cut short, or its size is false: its header says " +
           std::to_string(Size) + " bytes, and there are " +
           std::to_string(Left);
  if (Size < ProfileBlob::HeaderBytes || Size % 8 ||
      Cells > (Size - ProfileBlob::HeaderBytes) / 8)
    return "its size is false: " + std::to_string(Size) +
           " bytes cannot be a header and " + std::to_string(Cells) + " cells";
  if (Blob.SampleBits > ProfileBlob::MaxSampleBits)
    return "its header has " + std::to_string(Blob.SampleBits) +
           " bits of sampling, which is too many";
  Reader Body{In.take(Size - ProfileBlob::HeaderBytes)};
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
  for (Reader In{Bytes}; !In.Rest.empty();) {
    size_t Offset = Bytes.size() - In.Rest.size();
    std::string Problem = readBlob(In, Dump.Blobs.emplace_back());
    if (Offset && !Problem.empty())
      Problem.insert(0, "from byte " + std::to_string(Offset) + " on: ");
    if (!Problem.empty())
      return {{}, Problem};
  }
  return Dump;
}
