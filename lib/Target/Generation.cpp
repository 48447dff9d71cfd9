//===- Generation.cpp - The tables of generations and trace formats -------===//

#include "sqtt/Target/Generation.h"

using namespace sqtt;

constexpr uint32_t HwId = 4, HwId1 = 23, HwId2 = 24;
constexpr RegisterField Gfx9IdFields[] = {
    {HwId, 0, 4}, {HwId, 4, 2}, {HwId, 8, 4}, {HwId, 16, 4}};
constexpr RegisterField RdnaIdFields[] = {
    {HwId1, 0, 5}, {HwId1, 8, 2}, {HwId1, 10, 4}, {HwId2, 16, 5}};

// clang-format off
/// The features that all generations from gfx10 on have.
#define RDNA_FEATURES                                                          \
  Feature::Wave32, Feature::ImmediateMarker, Feature::Vop3Literal,             \
  Feature::NoCarrySuffix, Feature::StoreCounter, Feature::MatrixQueue

/// Indexed by Generation.
constexpr GenerationInfo Generations[] = {
    {"gfx9", TraceFormat::Gfx9, /*M0WaitStates=*/1, Gfx9IdFields,
     {Feature::Wave64, Feature::LaneReadHazard, Feature::MatrixOperandHazard,
      Feature::SimdMask, Feature::BarrierRecordPair}},
    {"gfx10.1", TraceFormat::Gfx10, /*M0WaitStates=*/4, RdnaIdFields,
     {RDNA_FEATURES, Feature::Wave64, Feature::WgpMode,
      Feature::WaitTokenAtStart, Feature::MemoryOperandHazard,
      Feature::LdsBranchHazard}},
    {"gfx10.3", TraceFormat::Gfx10, /*M0WaitStates=*/4, RdnaIdFields,
     {RDNA_FEATURES, Feature::Wave64, Feature::WgpMode,
      Feature::WaitTokenAtStart}},
    {"gfx11", TraceFormat::Gfx11, /*M0WaitStates=*/4, RdnaIdFields,
     {RDNA_FEATURES, Feature::Wave64, Feature::WgpMode,
      Feature::LaneMaskHazard, Feature::ForwardingHazard,
      Feature::MarkersOfTracedUnitOnly}},
    {"gfx12", TraceFormat::Gfx12, /*M0WaitStates=*/4, RdnaIdFields,
     {RDNA_FEATURES, Feature::Wave64, Feature::WgpMode, Feature::ClockPacking,
      Feature::ClockRegister, Feature::True16, Feature::SplitWaitCounters,
      Feature::ScalarWriteHazard, Feature::MarkersOfTracedUnitOnly}},
    {"gfx12.5", TraceFormat::Gfx1250, /*M0WaitStates=*/4, RdnaIdFields,
     {RDNA_FEATURES, Feature::ClockPacking, Feature::True16,
      Feature::SplitWaitCounters, Feature::WideBufferBase,
      Feature::MatrixOperandHazard}},
};
#undef RDNA_FEATURES

/// Indexed by TraceFormat.
constexpr TraceFormatInfo TraceFormats[] = {
    // name    major  usual      richest    unit   wait  buffer
    {"gfx9",       9, "gfx942",  "gfx950",  "CU",     4,      0},
    {"gfx10",     10, "gfx1030", "gfx1030", "WGP",    3,      0},
    {"gfx11",     11, "gfx1100", "gfx1151", "WGP",    3,    511},
    {"gfx12",     12, "gfx1201", "gfx1201", "WGP",    3,      0},
    {"gfx1250",   12, "gfx1250", "gfx1250", "WGP",    3,      0},
};
// clang-format on

const GenerationInfo &sqtt::infoOf(Generation Gen) {
  return Generations[static_cast<size_t>(Gen)];
}

const TraceFormatInfo &sqtt::infoOf(TraceFormat Format) {
  return TraceFormats[static_cast<size_t>(Format)];
}

bool sqtt::hasFeature(TraceFormat Format, Feature Wanted) {
  for (const GenerationInfo &Gen : Generations)
    if (Gen.Format == Format && !Gen.Features.contains(Wanted))
      return false;
  return true;
}

std::vector<TraceFormatInfo> sqtt::allTraceFormats() {
  return {std::begin(TraceFormats), std::end(TraceFormats)};
}

std::string sqtt::listTraceFormats() {
  std::string List;
  for (const TraceFormatInfo &Format : TraceFormats) {
    if (!List.empty())
      List += &Format + 1 == std::end(TraceFormats) ? " and " : ", ";
    List += Format.Name;
  }
  return List;
}
