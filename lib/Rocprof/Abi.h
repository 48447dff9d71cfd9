//===- Abi.h - The binary interface of AMD's decoder ------------*- C++ -*-===//
//
// The layouts of releases 0.1.6 and 0.2, which differ only in bytes that the
// first one reserves, and those of the record filter and of markers, which are
// in no release yet. Callers use AMD's own headers.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_ROCPROF_ABI_H
#define SQTT_LIB_ROCPROF_ABI_H

#include "sqtt/Decoder/Wave.h"

// NOLINTBEGIN(performance-enum-size): C enums have four bytes.
namespace sqtt::amd {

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
  PerfEventRecord,
  WaveRecord,
  InfoRecord,
  EventRecord,
  ShaderDataRecord,
  RealtimeRecord,
  FrequencyRecord,
  OtherSimdRecord,
  DispatchRecord,
  MarkerRecord,
  RecordTypeCount,
};

enum Info : int32_t {
  NoInfo,
  DataLost,
  StitchIncomplete,
  WaveIncomplete,
  MarkerIncomplete,
};
// NOLINTEND(performance-enum-size)

struct Pc {
  uint64_t Address, Object;
};

struct Occupancy {
  Pc Entry;
  uint64_t Time;
  uint8_t Reserved, Cu, Simd, Slot;
  uint32_t IsStart : 1, Me : 3, Pipe : 4, HasWorkgroup : 1, Workgroup : 7,
      Cluster : 5, Unused : 11;
};

struct PerfEvent {
  int64_t Time;
  uint16_t Values[4];
  uint8_t Cu, Bank;
};

struct Instruction {
  /// The category in the low byte, and the stall above it.
  uint32_t CategoryAndStall;
  int32_t Duration;
  int64_t Time;
  Pc Inst;
};

struct Wave {
  uint8_t Cu, Simd, Slot, Contexts, Dispatcher, Workgroup, Cluster, Reserved;
  uint64_t Size;
  int64_t Begin, End;
  uint64_t TimelineSize, InstructionsSize;
  StateSpan *Timeline;
  Instruction *Instructions;
};

struct Realtime {
  int64_t Time;
  uint64_t Reference, Reserved;
};

struct ShaderData {
  int64_t Time;
  uint64_t Value;
  uint8_t Cu, Simd, Slot, Flags;
  uint32_t Reserved;
};

struct OtherSimd {
  uint64_t Size;
  int64_t Time;
  uint16_t Cycles;
  uint8_t Cu, Kind;
};

struct Event {
  uint64_t Size;
  int64_t Time;
  int32_t Type;
  uint8_t Me, Pipe;
  uint16_t Flags;
  uint64_t Payload, Offset;
};

struct Dispatch {
  uint64_t Size;
  int64_t Time;
  uint8_t Me, Pipe;
  uint16_t UserSgprs;
  int32_t Flags;
  uint32_t Vgprs, Sgprs, LdsBytes, WorkgroupSize[3];
  uint64_t PacketAddress, Offset;
  Pc Entry;
};

struct MarkerDescription {
  uint64_t Size, Object;
  const char *Name, *Location;
  uint32_t Id;
  /// This is 0 if the funcmap lacks the id, and otherwise 1 for a function, 2
  /// for a scope and 3 for a point.
  uint32_t Kind;
  uint32_t PayloadWords;
  uint8_t WaveSize, Reserved[3];
};

struct Marker {
  /// The two lower flags are the bits of a MarkerAction.
  static constexpr uint32_t NewWave = 4, Incomplete = 8;

  uint64_t Size;
  ShaderData Header;
  Pc Entry;
  const MarkerDescription *Description;
  const uint32_t *Payload;
  uint32_t Flags, PayloadWords;
};

struct RecordRequest {
  static constexpr uint32_t Immediate = 1;

  uint64_t Size;
  uint32_t Type, Flags;
};

struct RecordFilter {
  uint64_t Size;
  /// The requests lie end to end. Each begins with its size in bytes.
  const void *Requests;
  uint64_t Count;
};

struct Version {
  uint64_t Size;
  uint32_t Major, Minor, Patch;
};

struct Handle {
  uint64_t Id;
};

static_assert(sizeof(Occupancy) == 32 && sizeof(PerfEvent) == 24 &&
              sizeof(Instruction) == 32 && sizeof(Wave) == 64 &&
              sizeof(StateSpan) == 8 && sizeof(Realtime) == 24 &&
              sizeof(ShaderData) == 24 && sizeof(OtherSimd) == 24 &&
              sizeof(Event) == 40 && sizeof(Dispatch) == 80 &&
              sizeof(MarkerDescription) == 48 && sizeof(Marker) == 72 &&
              sizeof(RecordRequest) == 16 && sizeof(RecordFilter) == 24 &&
              sizeof(Version) == 24);

using DataCallback = uint64_t (*)(uint8_t **Buffer, uint64_t *Size, void *User);
using RecordCallback = Status (*)(RecordType Type, void *Records,
                                  uint64_t Count, void *User);
using IsaCallback = Status (*)(char *Text, uint64_t *InstructionBytes,
                               uint64_t *TextSize, Pc Inst, void *User);

// NOLINTBEGIN(readability-identifier-naming): AMD's names.
extern "C" {
Status rocprof_trace_decoder_parse_data(DataCallback OnData,
                                        RecordCallback OnRecords,
                                        IsaCallback OnIsa, void *User);
const char *rocprof_trace_decoder_get_info_string(int32_t Notice);
const char *rocprof_trace_decoder_get_status_string(int32_t Code);
Status rocprof_trace_decoder_create_handle(Handle *Out);
Status rocprof_trace_decoder_destroy_handle(Handle Decoder);
Status rocprof_trace_decoder_codeobj_load(Handle Decoder, uint64_t Id,
                                          uint64_t Address, uint64_t LoadSize,
                                          const void *Elf, uint64_t Size);
Status rocprof_trace_decoder_codeobj_unload(Handle Decoder, uint64_t Id);
Status rocprof_trace_decoder_set_isa_callback(Handle Decoder, IsaCallback OnIsa,
                                              void *User);
Status rocprof_trace_decoder_set_se_data_callback(Handle Decoder,
                                                  DataCallback OnData,
                                                  void *User);
Status rocprof_trace_decoder_parse(Handle Decoder, const void *Data,
                                   uint64_t Size, RecordCallback OnRecords,
                                   void *User);
Status rocprof_trace_decoder_set_record_filter(Handle Decoder,
                                               const RecordFilter *Filter);
Status rocprof_trace_decoder_quick_scan(Handle Decoder, uint64_t Chunk,
                                        const void *Data, uint64_t Size,
                                        RecordCallback OnRecords, void *User);
Status rocprof_trace_decoder_build_standalone(Handle Decoder, uint64_t Chunk,
                                              const void *Data, uint64_t Size,
                                              uint64_t Begin, uint64_t End,
                                              void *Out, uint64_t *OutSize);
Status rocprof_trace_decoder_get_version(Version *Out);
}
// NOLINTEND(readability-identifier-naming)

} // namespace sqtt::amd

#endif // SQTT_LIB_ROCPROF_ABI_H
