//===- CallerCode.cpp - Instructions from a C caller ----------------------===//

#include "Rocprof/CallerCode.h"

using namespace sqtt;
using namespace sqtt::rocprof;

std::optional<CodeInfo> CallerCode::describe(TraceFormat Format, Pc Inst) {
  return Config.OnIsa ? fromCallback(Format, Inst) : fromObjects(Format, Inst);
}

std::optional<CodeInfo> CallerCode::fromCallback(TraceFormat Format, Pc Inst) {
  constexpr uint64_t MaxText = 1 << 20, MaxSize = 255;
  uint64_t Size = 0, Length = 0;
  auto Ask = [&] {
    Length = Text.size();
    return Config.OnIsa(Text.data(), &Size, &Length,
                        {Inst.Address, Inst.Object}, Config.IsaUser);
  };
  amd::Status Answer = Ask();
  if (Answer == amd::OutOfResources && Length > Text.size() &&
      Length <= MaxText) {
    Text.resize(Length);
    Answer = Ask();
  }
  if (Answer != amd::Success)
    return std::nullopt;
  HasAnswered = true;
  std::string_view Line = std::string_view(Text).substr(0, Length);
  return classifyText(Format, Line.substr(0, Line.find('\0')),
                      std::clamp<uint64_t>(Size, 4, MaxSize));
}

std::optional<CodeInfo> CallerCode::fromObjects(TraceFormat Format,
                                                Pc Inst) const {
  if (Inst.Object) {
    auto It = Config.Objects.find(Inst.Object);
    if (It == Config.Objects.end())
      return std::nullopt;
    return classifyEncoding(Format, It->second->Image.codeAt(Inst.Address));
  }
  for (const auto &[Id, Object] : Config.Objects)
    if (uint64_t Address = Inst.Address - Object->Address;
        Address < Object->Size)
      if (Bytes Code = Object->Image.codeAt(Address); Code.Size)
        return classifyEncoding(Format, Code);
  return std::nullopt;
}
