//===- DropIn.h - Call the drop-in as a stranger would ----------*- C++ -*-===//
//
// Nothing here comes from lib/Rocprof. The functions are found by name and the
// records are read by byte offset, as AMD's interface lays them out.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_TEST_UNIT_DROPIN_H
#define SQTT_TEST_UNIT_DROPIN_H

#include "sqtt/Encoder/TraceText.h"
#include <gtest/gtest.h>

#include <cstring>
#include <dlfcn.h>

namespace sqtt::test {

// NOLINTBEGIN(performance-enum-size): the sizes of C's enums.
enum Status : int32_t {
  Success,
  Error,
  OutOfResources,
  InvalidArgument,
  InvalidShaderData,
  NotImplemented,
};
enum RecordType : int32_t {
  GfxipRecord,
  OccupancyRecord,
  PerfRecord,
  WaveRecord,
  InfoRecord,
  EventRecord,
  ShaderDataRecord,
  RealtimeRecord,
  FrequencyRecord,
  OtherSimdRecord,
  DispatchRecord,
  MarkerRecord,
};
enum Notice : int32_t {
  NoNotice,
  DataLost,
  StitchIncomplete,
  WaveIncomplete,
  MarkerIncomplete
};
// NOLINTEND(performance-enum-size)

struct Handle {
  uint64_t Id = 0;
};
struct CodeAddress {
  uint64_t Address, Object;
};

using DataCallback = uint64_t (*)(uint8_t **, uint64_t *, void *);
using RecordCallback = Status (*)(RecordType, void *, uint64_t, void *);
using IsaCallback = Status (*)(char *, uint64_t *, uint64_t *, CodeAddress,
                               void *);

/// The library, open for as long as this lives.
class DropIn {
public:
  DropIn() = default;
  DropIn(const DropIn &) = delete;
  DropIn &operator=(const DropIn &) = delete;
  ~DropIn() { dlclose(Library); }

  static bool isLoaded() {
    void *Library = dlopen(SQTT_DROP_IN, RTLD_LAZY | RTLD_NOLOAD);
    return Library && dlclose(Library) == 0;
  }

  Status parseData(DataCallback OnData, RecordCallback OnRecords,
                   IsaCallback OnIsa, void *User) const {
    return call("parse_data", OnData, OnRecords, OnIsa, User);
  }
  const char *infoString(int32_t Kind) const {
    return call<const char *>("get_info_string", Kind);
  }
  const char *statusString(int32_t Code) const {
    return call<const char *>("get_status_string", Code);
  }
  Status version(void *Out) const { return call("get_version", Out); }
  Status create(Handle *Out) const { return call("create_handle", Out); }
  Status destroy(Handle Decoder) const {
    return call("destroy_handle", Decoder);
  }
  Status load(Handle Decoder, uint64_t Id, uint64_t Address, uint64_t LoadSize,
              const void *Elf, uint64_t Size) const {
    return call("codeobj_load", Decoder, Id, Address, LoadSize, Elf, Size);
  }
  Status unload(Handle Decoder, uint64_t Id) const {
    return call("codeobj_unload", Decoder, Id);
  }
  Status setIsa(Handle Decoder, IsaCallback OnIsa, void *User) const {
    return call("set_isa_callback", Decoder, OnIsa, User);
  }
  Status setData(Handle Decoder, DataCallback OnData, void *User) const {
    return call("set_se_data_callback", Decoder, OnData, User);
  }
  Status setFilter(Handle Decoder, const void *Filter) const {
    return call("set_record_filter", Decoder, Filter);
  }
  Status parse(Handle Decoder, const void *Data, uint64_t Size,
               RecordCallback OnRecords, void *User) const {
    return call("parse", Decoder, Data, Size, OnRecords, User);
  }

  template <typename Function> Function *find(const std::string &Name) const {
    void *Symbol = dlsym(Library, ("rocprof_trace_decoder_" + Name).c_str());
    if (!Symbol)
      throw std::runtime_error(dlerror());
    return reinterpret_cast<Function *>(Symbol);
  }

private:
  template <typename Result = Status, typename... Arguments>
  Result call(const std::string &Name, Arguments... Args) const {
    return find<Result(Arguments...)>(Name)(Args...);
  }

  void *Library = dlopen(SQTT_DROP_IN, RTLD_LAZY | RTLD_LOCAL);
};

/// A copy of an array of records.
struct Records {
  size_t Stride = 0;
  std::string Data;

  Records() = default;
  Records(const void *First, size_t Stride, size_t Count) : Stride(Stride) {
    if (Count)
      Data.assign(static_cast<const char *>(First), Stride * Count);
  }

  size_t size() const { return Stride ? Data.size() / Stride : 0; }
  template <typename T> T get(size_t Offset, size_t Index = 0) const {
    T Value{};
    std::string Field = Data.substr(Index * Stride + Offset, sizeof Value);
    std::memcpy(static_cast<void *>(&Value), Field.data(), Field.size());
    return Value;
  }
  /// One field of every record.
  template <typename T> std::vector<int64_t> column(size_t Offset) const {
    std::vector<int64_t> Values(size());
    for (size_t Index = 0; Index < Values.size(); ++Index)
      Values[Index] = get<T>(Offset, Index);
    return Values;
  }
};

using Numbers = std::vector<int64_t>;

/// One call of the record callback.
struct Delivery : Records {
  RecordType Type;
  uint64_t Count;
  uintptr_t Pointer;
  /// Copies of the arrays that a wave points to.
  Records Timeline, Instructions;

  Delivery(RecordType Type, const void *First, uint64_t Count)
      : Records(First, strideOf(Type), Count), Type(Type), Count(Count),
        Pointer(reinterpret_cast<uintptr_t>(First)) {
    if (Type != WaveRecord)
      return;
    Timeline = {get<void *>(48), 8, get<uint64_t>(32)};
    Instructions = {get<void *>(56), 32, get<uint64_t>(40)};
  }

  static size_t strideOf(RecordType Type) {
    constexpr size_t Sizes[] = {0, 32, 24, 64, 4, 40, 24, 24, 8, 24, 80, 72};
    return Sizes[Type];
  }
};

inline std::vector<uint8_t> assemble(const std::string &Text) {
  AssembledTrace Trace = assembleTrace(Text);
  EXPECT_EQ(Trace.Error, "") << "at line " << Trace.Line;
  return Trace.Bytes;
}

constexpr uint64_t ObjectId = 7, LoadAddress = 0x10000, LoadSize = 0x1000;

/// The kernel of the traces below, for gfx11.
struct KernelLine {
  uint64_t Address;
  std::string_view Text;
  uint32_t Bits;
};
constexpr KernelLine Kernel[] = {{0x100, "s_mov_b32 s0, s1", 0xBE800001},
                                 {0x104, "v_mov_b32_e32 v0, v1", 0x7E000301},
                                 {0x108, "s_cbranch_scc1 65534", 0xBFA2FFFE},
                                 {0x10C, "s_endpgm", 0xBFB00000}};
inline const Numbers KernelPcs = {0x100, 0x104, 0x108, 0x104, 0x108, 0x10C};

inline const std::string Prologue = R"(
  .format gfx11
  header wgp=1 simd=2
  .enable
  .load id=7 address=0x10000 size=0x1000
  .kernel 0x10100
)";
inline const std::string OneWave = R"(
  wave_start delta=2 wgp=1 simd=2 slot=3 count=32
  .run slot=3 salu valu jump valu next
  wave_end delta=5 wgp=1 simd=2 slot=3
)";

/// The other side of the three callbacks.
struct Caller {
  std::vector<std::vector<uint8_t>> Buffers;
  size_t DataCalls = 0;
  std::vector<Delivery> Deliveries;
  /// The address and the size of the buffer in each call of the ISA callback.
  Numbers AskedAddresses, Capacities;
  /// Goes between each mnemonic and its operands.
  std::string Padding;
  /// Gives the status that the record callback returns.
  std::function<Status(RecordType)> Answer = [](RecordType) { return Success; };

  explicit Caller(const std::vector<std::string> &Traces = {Prologue +
                                                            OneWave}) {
    for (const std::string &Text : Traces)
      Buffers.push_back(assemble(Text));
  }

  static uint64_t onData(uint8_t **Data, uint64_t *Size, void *User) {
    auto &Self = *static_cast<Caller *>(User);
    size_t Index = Self.DataCalls++;
    if (Index >= Self.Buffers.size())
      return 0;
    *Data = Self.Buffers[Index].data();
    return *Size = Self.Buffers[Index].size();
  }
  static Status onRecords(RecordType Type, void *First, uint64_t Count,
                          void *User) {
    auto &Self = *static_cast<Caller *>(User);
    Self.Deliveries.emplace_back(Type, First, Count);
    return Self.Answer(Type);
  }
  static Status onIsa(char *Text, uint64_t *Size, uint64_t *Length,
                      CodeAddress Inst, void *User) {
    auto &Self = *static_cast<Caller *>(User);
    Self.AskedAddresses.push_back(Inst.Address);
    Self.Capacities.push_back(*Length);
    for (const KernelLine &Line : Kernel) {
      if (Inst.Object != ObjectId || Inst.Address != Line.Address)
        continue;
      std::string Padded(Line.Text);
      Padded.insert(std::min(Padded.find(' '), Padded.size()), Self.Padding);
      uint64_t Capacity = std::exchange(*Length, Padded.size());
      if (Capacity < Padded.size())
        return OutOfResources;
      // There is no NUL, and what follows the text must not be read.
      std::fill(std::copy(Padded.begin(), Padded.end(), Text), Text + Capacity,
                '9');
      *Size = 4;
      return Success;
    }
    return InvalidArgument;
  }

  Status parseData(const DropIn &Library) {
    return Library.parseData(onData, onRecords, onIsa, this);
  }
  Status parse(const DropIn &Library, Handle Decoder) {
    return Library.parse(Decoder, Buffers[0].data(), Buffers[0].size(),
                         onRecords, this);
  }

  std::vector<Delivery> all(RecordType Type) const {
    std::vector<Delivery> Result;
    std::copy_if(Deliveries.begin(), Deliveries.end(),
                 std::back_inserter(Result),
                 [&](const Delivery &D) { return D.Type == Type; });
    return Result;
  }
  Delivery only(RecordType Type) const {
    std::vector<Delivery> Result = all(Type);
    EXPECT_EQ(Result.size(), 1U) << "calls with records of type " << Type;
    return Result.at(0);
  }
  Numbers pcs() const {
    return only(WaveRecord).Instructions.column<uint64_t>(16);
  }
  /// Returns the notices that were sent, sorted by their numbers.
  Numbers notices() const {
    Numbers Result;
    for (const Delivery &D : all(InfoRecord))
      Result.push_back(D.Count == 1 ? D.get<int32_t>(0) : -1);
    std::sort(Result.begin(), Result.end());
    return Result;
  }
};

} // namespace sqtt::test

#endif // SQTT_TEST_UNIT_DROPIN_H
