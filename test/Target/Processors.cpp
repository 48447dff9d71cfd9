//===- Processors.cpp - The table of processors, as Markdown --------------===//
//
// Tests take the names of all rows from here, and the manual takes the table.
//
//===----------------------------------------------------------------------===//

#include "sqtt/Target/Gpu.h"
#include <iostream>

int main() {
  auto YesOrNo = [](bool Holds) { return Holds ? "yes" : "no"; };
  std::cout << "| Processor | Generation | Waves on a SIMD | VGPRs of a SIMD | "
               "LDS of a CU or WGP | Matrix cycles known | `sqtt-run` |\n"
               "|---|---|--:|--:|--:|---|---|\n";
  for (const sqtt::Gpu *Chip : sqtt::allGpus())
    std::cout << "| " << Chip->Name << " | " << infoOf(Chip->Gen).Name << " | "
              << Chip->Unit.WaveSlots << " | " << Chip->Unit.Vgprs << " | "
              << Chip->Unit.LdsBytes / 1024 << " KiB | "
              << YesOrNo(Chip->Matrix != sqtt::MatrixCore::None) << " | "
              << YesOrNo(Chip->IsEmulated) << " |\n";
}
