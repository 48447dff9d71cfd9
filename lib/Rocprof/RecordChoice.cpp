//===- RecordChoice.cpp - The records that a caller wants -----------------===//

#include "Rocprof/RecordChoice.h"
#include "Decoder/Tokens/Window.h"

using namespace sqtt;
using namespace sqtt::rocprof;

std::optional<RecordChoice>
RecordChoice::from(const amd::RecordFilter *Filter) {
  constexpr uint32_t MayComeSingly =
      1U << amd::OccupancyRecord | 1U << amd::ShaderDataRecord |
      1U << amd::RealtimeRecord | 1U << amd::MarkerRecord;
  RecordChoice Choice;
  if (!Filter)
    return Choice;
  if (Filter->Size < sizeof *Filter || (Filter->Count && !Filter->Requests) ||
      Filter->Count > amd::RecordTypeCount)
    return std::nullopt;
  Choice.Wanted = 0;
  const auto *Next = static_cast<const uint8_t *>(Filter->Requests);
  for (uint64_t Left = Filter->Count; Left; --Left) {
    if (loadUnaligned<uint64_t>(Next) < sizeof(amd::RecordRequest))
      return std::nullopt;
    auto Request = loadUnaligned<amd::RecordRequest>(Next);
    if (Request.Type >= amd::RecordTypeCount ||
        Choice.Wanted >> Request.Type & 1 ||
        Request.Flags & ~amd::RecordRequest::Immediate)
      return std::nullopt;
    Choice.Wanted |= 1U << Request.Type;
    Choice.Singly |= Request.Flags << Request.Type;
    Next += Request.Size;
  }
  if (Choice.Singly & ~MayComeSingly)
    return std::nullopt;
  return Choice;
}
