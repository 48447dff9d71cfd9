//===- Rgp.cpp - The container of the graphics drivers --------------------===//

#include "Capture/Files/Rgp.h"
#include "llvm/BinaryFormat/MsgPackReader.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/MD5.h"
#include <map>

using namespace llvm;
using namespace sqtt;

constexpr uint64_t FileHeaderBytes = 56, ChunkHeaderBytes = 16;
/// The offset of the first record in a chunk of code objects or of load events.
constexpr uint64_t FirstRecord = 32;

/// Reads a little-endian field. A field past the end reads as 0.
static uint64_t field(StringRef Bytes, uint64_t Offset, uint32_t Size = 4) {
  return DataExtractor(Bytes, /*IsLittleEndian=*/true, 8)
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
    TraceData = 2,
    CodeObjects = 9,
    LoadEvents = 10
  };
  void readChunk(StringRef Chunk, uint64_t Offset);
  void readObjects(StringRef Chunk, uint64_t Offset);
  void readLoads(StringRef Chunk);
  void noteDamage(const Twine &Problem, uint64_t Offset) {
    if (Result.Damage.empty())
      Result.Damage = (Problem + " at offset " + Twine(Offset)).str();
  }

  StringRef File;
  RgpContents Result;
  /// The traces, by the index that pairs a description chunk with its data
  /// chunk.
  std::map<uint8_t, RgpContents::Trace> Traces;
  std::map<Hash, std::vector<uint64_t>> Loads;
};

} // namespace

void RgpReader::readObjects(StringRef Chunk, uint64_t Offset) {
  uint64_t Cursor = FirstRecord;
  for (uint64_t Remaining = field(Chunk, 28); Remaining; --Remaining) {
    uint64_t Size = field(Chunk, Cursor);
    if (Size == 0 || Cursor + 4 + Size > Chunk.size())
      return noteDamage("a code object is cut short", Offset + Cursor);
    Result.Objects.push_back({Chunk.substr(Cursor + 4, Size), {}});
    Cursor += 4 + Size;
  }
}

void RgpReader::readLoads(StringRef Chunk) {
  constexpr uint64_t MinSize = 32, AddressMask = (uint64_t(1) << 48) - 1;
  uint64_t Size = std::max(field(Chunk, 24), MinSize),
           Remaining = field(Chunk, 28);
  for (uint64_t Cursor = FirstRecord;
       Remaining && Cursor + Size <= Chunk.size(); Cursor += Size, --Remaining)
    if (field(Chunk, Cursor) == 0)
      Loads[{field(Chunk, Cursor + 16, 8), field(Chunk, Cursor + 24, 8)}]
          .push_back(field(Chunk, Cursor + 8, 8) & AddressMask);
}

void RgpReader::readChunk(StringRef Chunk, uint64_t Offset) {
  auto Index = static_cast<uint8_t>(field(Chunk, 1, 1));
  switch (field(Chunk, 0, 1)) {
  case Description:
    Traces[Index].Engine = field(Chunk, 16);
    Traces[Index].TracedUnit = field(Chunk, 28);
    break;
  case TraceData: {
    uint64_t Size = field(Chunk, 20);
    Traces.try_emplace(Index, RgpContents::Trace{Index, 0, {}});
    Traces[Index].Data = File.substr(field(Chunk, 16), Size);
    if (Traces[Index].Data.size() != Size)
      noteDamage("a trace is cut short", Offset);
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

/// Mesa puts the hash that identifies an object's load event in its metadata.
static std::optional<Hash> pipelineHash(StringRef Elf) {
  msgpack::Reader Reader(Elf.split(".internal_pipeline_hash").second);
  msgpack::Object Values[3];
  for (msgpack::Object &Value : Values)
    if (!expectedToOptional(Reader.read(Value)).value_or(false))
      return std::nullopt;
  if (Values[0].Kind != msgpack::Type::Array ||
      Values[1].Kind != msgpack::Type::UInt ||
      Values[2].Kind != msgpack::Type::UInt)
    return std::nullopt;
  return Hash(Values[1].UInt, Values[2].UInt);
}

/// tinygrad uses the MD5 of the object instead, taken before it is padded.
static std::vector<Hash> possibleHashes(StringRef Elf) {
  if (std::optional<Hash> Stated = pipelineHash(Elf))
    return {*Stated};
  std::vector<Hash> Hashes;
  for (size_t Padding = 0; Padding < 4 && Padding < Elf.size(); ++Padding) {
    uint64_t Low = MD5Hash(Elf.drop_back(Padding));
    Hashes.emplace_back(Low, Low);
  }
  return Hashes;
}

RgpContents RgpReader::read() {
  for (uint64_t Cursor = std::max(field(File, 16), FileHeaderBytes);
       Cursor < File.size();) {
    uint64_t Size = field(File, Cursor + 8);
    if (Size < ChunkHeaderBytes) {
      noteDamage("a chunk has an impossible size", Cursor);
      break;
    }
    if (Size > File.size() - Cursor)
      noteDamage("the file ends within the chunk", Cursor);
    readChunk(File.substr(Cursor, Size), Cursor);
    Cursor += Size;
  }
  for (const auto &[Index, Trace] : Traces)
    if (!Trace.Data.empty())
      Result.Traces.push_back(Trace);
  for (RgpContents::Object &Object : Result.Objects)
    for (Hash Candidate : possibleHashes(Object.Elf))
      if (auto Loaded = Loads.extract(Candidate))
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
