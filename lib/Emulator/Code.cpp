//===- Code.cpp - The instructions that waves have reached ----------------===//

#include "Emulator/Code.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::emulator;

Code::Code(const KernelLaunch &Of)
    : Of(Of),
      Format(traceFormatOf(Of.Kernel.Chip->Name).value_or(TraceFormat::Gfx9)),
      Reader(*Of.Kernel.Chip,
             "+wavefrontsize" + std::to_string(Of.Kernel.waveSize())) {}

Action Code::bind(StringRef Text, uint32_t Word) const {
  const Gpu &Chip = *Of.Kernel.Chip;
  if (auto [One, Other] = Text.split(" :: "); !Other.empty()) {
    Statement First(One, Word), Second(Other, Word);
    return bindDual(First, Second, Chip);
  }
  for (auto Bind :
       {bindControl, bindCrossLane, bindMatrix, bindMemory, bindArithmetic}) {
    Statement Own(Text, Word);
    if (Action Run = Bind(Own, Chip))
      return Own.isUnderstood() ? Run : nullptr;
  }
  return nullptr;
}

const Decoded *Code::at(uint64_t Pc) {
  if (auto Found = Known.find(Pc); Found != Known.end())
    return &Found->second;
  ArrayRef<uint8_t> Rest = Of.Kernel.Image;
  if (Pc % 4 || Pc - Of.CodeBase >= Rest.size())
    return nullptr;
  Rest = Rest.drop_front(Pc - Of.CodeBase);
  std::optional<CodeInfo> Info =
      classifyEncoding(Format, {Rest.data(), Rest.size()});
  if (!Info)
    return nullptr;
  uint32_t Word = support::endian::read32le(Rest.data());
  std::optional<std::string> Text =
      Info->Size ? Reader.text(Rest.take_front(Info->Size)) : std::nullopt;
  return &(Known[Pc] = {Text.value_or(formatv(".long {0:x8}", Word)), *Info,
                        Text ? bind(*Text, Word) : nullptr});
}
