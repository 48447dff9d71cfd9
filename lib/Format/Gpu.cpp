//===- Gpu.cpp - The table of GPUs ----------------------------------------===//

#include "sqtt/Format/Gpu.h"
#include <cstddef>

using namespace sqtt;

constexpr Gpu Gpus[] = {
    {"gfx900", Generation::Gfx9},
    {"gfx902", Generation::Gfx9},
    {"gfx904", Generation::Gfx9},
    {"gfx906", Generation::Gfx9},
    {"gfx908", Generation::Gfx9},
    {"gfx909", Generation::Gfx9},
    {"gfx90a", Generation::Gfx9},
    {"gfx90c", Generation::Gfx9},
    {"gfx942", Generation::Gfx9},
    {"gfx950", Generation::Gfx9},
    {"gfx9-generic", Generation::Gfx9},
    {"gfx9-4-generic", Generation::Gfx9},
    {"gfx1010", Generation::Gfx101},
    {"gfx1011", Generation::Gfx101},
    {"gfx1012", Generation::Gfx101},
    {"gfx1013", Generation::Gfx101},
    {"gfx10-1-generic", Generation::Gfx101},
    {"gfx1030", Generation::Gfx103},
    {"gfx1031", Generation::Gfx103},
    {"gfx1032", Generation::Gfx103},
    {"gfx1033", Generation::Gfx103},
    {"gfx1034", Generation::Gfx103},
    {"gfx1035", Generation::Gfx103},
    {"gfx1036", Generation::Gfx103},
    {"gfx10-3-generic", Generation::Gfx103},
    {"gfx1100", Generation::Gfx11},
    {"gfx1101", Generation::Gfx11},
    {"gfx1102", Generation::Gfx11},
    {"gfx1103", Generation::Gfx11},
    {"gfx1150", Generation::Gfx11},
    {"gfx1151", Generation::Gfx11},
    {"gfx1152", Generation::Gfx11},
    {"gfx1153", Generation::Gfx11},
    {"gfx11-generic", Generation::Gfx11},
    {"gfx1200", Generation::Gfx12},
    {"gfx1201", Generation::Gfx12},
    {"gfx12-generic", Generation::Gfx12},
    {"gfx1250", Generation::Gfx125},
    {"gfx1251", Generation::Gfx125},
};

const Gpu *sqtt::findGpu(std::string_view Name) {
  for (const Gpu &Candidate : Gpus)
    if (Candidate.Name == Name)
      return &Candidate;
  return nullptr;
}

RegisterField Gpu::field(HardwareId Id) const {
  constexpr uint32_t HwId = 4, HwId1 = 23, HwId2 = 24;
  // Indexed by HardwareId. From gfx10 on, the "compute unit" is the WGP.
  constexpr RegisterField Gfx9Fields[] = {
      {HwId, 0, 4}, {HwId, 4, 2}, {HwId, 8, 4}, {HwId, 16, 4}};
  constexpr RegisterField LaterFields[] = {
      {HwId1, 0, 5}, {HwId1, 8, 2}, {HwId1, 10, 4}, {HwId2, 16, 5}};
  const auto &Fields = Gen == Generation::Gfx9 ? Gfx9Fields : LaterFields;
  return Fields[static_cast<size_t>(Id)];
}
