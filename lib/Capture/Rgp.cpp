//===- Rgp.cpp - The container of the graphics drivers --------------------===//

#include "Capture/Rgp.h"
#include "llvm/BinaryFormat/MsgPackReader.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/MD5.h"
#include <map>

using namespace llvm;
using namespace sqtt;

constexpr uint64_t FileHeaderBytes = 56, ChunkHeaderBytes = 16;
/// Where the records of a chunk of code objects or of loads begin.
constexpr uint64_t FirstRecord = 32;

/// Fields past the end read as 0.
static uint64_t field(StringRef Data, uint64_t Offset, uint32_t Size = 4) {
  return DataExtractor(Data, /*IsLittleEndian=*/true, 8)
      .getUnsigned(&Offset, Size);
}

bool sqtt::isRgp(StringRef File) { return File.starts_with("B00P"); }

namespace {

using Hash = std::pair<uint64_t, uint64_t>;

class RgpReader {
public:
  explicit RgpReader(StringRef File) : File(File) {}
  RgpContents read();

private:
  enum ChunkType : uint8_t {
    Description = 1,
    Data = 2,
    CodeObjects = 9,
    LoadEvents = 10
  };
  void readChunk(StringRef Chunk, uint64_t Offset);
  void readObjects(StringRef Chunk, uint64_t Offset);
  void readLoads(StringRef Chunk);
  void damage(const Twine &What, uint64_t Offset) {
    if (Result.Damage.empty())
      Result.Damage = (What + " at offset " + Twine(Offset)).str();
  }

  StringRef File;
  RgpContents Result;
  /// By the index that pairs a description with its data.
  std::map<uint8_t, RgpContents::Trace> Traces;
  std::map<Hash, std::vector<uint64_t>> Loads;
};

} // namespace

void RgpReader::readObjects(StringRef Chunk, uint64_t Offset) {
  uint64_t At = FirstRecord;
  for (uint64_t Left = field(Chunk, 28); Left; --Left) {
    uint64_t Size = field(Chunk, At);
    if (Size == 0 || At + 4 + Size > Chunk.size())
      return damage("a code object is cut short", Offset + At);
    Result.Objects.push_back({Chunk.substr(At + 4, Size), {}});
    At += 4 + Size;
  }
}

void RgpReader::readLoads(StringRef Chunk) {
  constexpr uint64_t MinSize = 32, AddressMask = (uint64_t(1) << 48) - 1;
  uint64_t Size = std::max(field(Chunk, 24), MinSize), Left = field(Chunk, 28);
  for (uint64_t At = FirstRecord; Left && At + Size <= Chunk.size();
       At += Size, --Left)
    if (field(Chunk, At) == 0)
      Loads[{field(Chunk, At + 16, 8), field(Chunk, At + 24, 8)}].push_back(
          field(Chunk, At + 8, 8) & AddressMask);
}

void RgpReader::readChunk(StringRef Chunk, uint64_t Offset) {
  auto Index = static_cast<uint8_t>(field(Chunk, 1, 1));
  switch (field(Chunk, 0, 1)) {
  case Description:
    Traces[Index].Engine = field(Chunk, 16);
    Traces[Index].TracedUnit = field(Chunk, 28);
    break;
  case Data: {
    uint64_t Size = field(Chunk, 20);
    Traces.try_emplace(Index, RgpContents::Trace{Index, 0, {}});
    Traces[Index].Data = File.substr(field(Chunk, 16), Size);
    if (Traces[Index].Data.size() != Size)
      damage("a trace is cut short", Offset);
    break;
  }
  case CodeObjects:
    readObjects(Chunk, Offset);
    break;
  case LoadEvents:
    readLoads(Chunk);
    break;
  default:
    break;
  }
}

/// Mesa puts the hash of an object's load event in its metadata.
static std::optional<Hash> pipelineHash(StringRef Elf) {
  msgpack::Reader Reader(Elf.split(".internal_pipeline_hash").second);
  msgpack::Object Items[3];
  for (msgpack::Object &Item : Items)
    if (!expectedToOptional(Reader.read(Item)).value_or(false))
      return std::nullopt;
  if (Items[0].Kind != msgpack::Type::Array ||
      Items[1].Kind != msgpack::Type::UInt ||
      Items[2].Kind != msgpack::Type::UInt)
    return std::nullopt;
  return Hash(Items[1].UInt, Items[2].UInt);
}

/// tinygrad takes it from the MD5 of the object, without the padding.
static std::vector<Hash> possibleHashes(StringRef Elf) {
  if (std::optional<Hash> Own = pipelineHash(Elf))
    return {*Own};
  std::vector<Hash> Hashes;
  for (size_t Padding = 0; Padding < 4 && Padding < Elf.size(); ++Padding) {
    uint64_t Low = MD5Hash(Elf.drop_back(Padding));
    Hashes.emplace_back(Low, Low);
  }
  return Hashes;
}

RgpContents RgpReader::read() {
  for (uint64_t At = std::max(field(File, 16), FileHeaderBytes);
       At < File.size();) {
    uint64_t Size = field(File, At + 8);
    if (Size < ChunkHeaderBytes) {
      damage("a chunk has an impossible size", At);
      break;
    }
    if (Size > File.size() - At)
      damage("the file ends within the chunk", At);
    readChunk(File.substr(At, Size), At);
    At += Size;
  }
  for (const auto &[Index, Trace] : Traces)
    if (!Trace.Data.empty())
      Result.Traces.push_back(Trace);
  for (RgpContents::Object &Object : Result.Objects)
    for (Hash Own : possibleHashes(Object.Elf))
      if (auto Loaded = Loads.extract(Own))
        Object.Bases = std::move(Loaded.mapped());
  return std::move(Result);
}

Expected<RgpContents> sqtt::parseRgp(StringRef File) {
  if (File.starts_with("AMD_RDF") || File.starts_with("RTA_DATA"))
    return createStringError(
        "this is AMD's newer RDF container, which is not supported");
  if (!isRgp(File) || File.size() < FileHeaderBytes)
    return createStringError("not an RGP file: it lacks the header");
  if (uint64_t Major = field(File, 4); Major != 1)
    return createStringError("unknown RGP version " + Twine(Major) +
                             "; version 1 is supported");
  RgpContents Contents = RgpReader(File).read();
  if (Contents.Traces.empty())
    return createStringError(
        "this RGP file holds no thread trace" +
        (Contents.Damage.empty() ? "" : ": " + Contents.Damage));
  return Contents;
}
