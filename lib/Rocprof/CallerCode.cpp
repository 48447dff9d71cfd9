//===- CallerCode.cpp - Instructions from a C caller ----------------------===//

#include "Rocprof/CallerCode.h"

using namespace sqtt;
using namespace sqtt::rocprof;

std::optional<CodeInfo> CallerCode::describe(TraceFormat Format, Pc Where) {
  return Given.OnIsa ? fromCallback(Format, Where) : fromObjects(Format, Where);
}

std::optional<CodeInfo> CallerCode::fromCallback(TraceFormat Format, Pc Where) {
  constexpr uint64_t MaxText = 1 << 20, MaxSize = 255;
  uint64_t Size = 0, Length = 0;
  auto Ask = [&] {
    Length = Text.size();
    return Given.OnIsa(Text.data(), &Size, &Length,
                       {Where.Address, Where.Object}, Given.IsaUser);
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
                                                Pc Where) const {
  if (Where.Object) {
    auto It = Given.Objects.find(Where.Object);
    if (It == Given.Objects.end())
      return std::nullopt;
    return classifyEncoding(Format, It->second->Image.codeAt(Where.Address));
  }
  for (const auto &[Id, Object] : Given.Objects)
    if (uint64_t Address = Where.Address - Object->Address;
        Address < Object->Size)
      if (Bytes Code = Object->Image.codeAt(Address); Code.Size)
        return classifyEncoding(Format, Code);
  return std::nullopt;
}
