//===- Arguments.cpp - A command's flags, apart from any parser -----------===//

#include "sqtt/Support/Arguments.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace sqtt;

ArrayRef<std::string> Arguments::list(StringRef Name) const {
  auto Flag = Values.find(Name);
  return Flag == Values.end() ? ArrayRef<std::string>()
                              : ArrayRef(Flag->second);
}

template <typename T> static bool isNumber(StringRef Text) {
  return parseNumber<T>(Text).has_value();
}

/// Says what \p Flag takes, unless \p Value is such.
static std::optional<std::string> findExpectation(const Parameter &Flag,
                                                  StringRef Value) {
  switch (Flag.Kind) {
  case Parameter::Switch:
    if (!is_contained({"true", "1", "false", "0"}, Value))
      return "true or false";
    break;
  case Parameter::Cycle:
    // A number in hexadecimal is most likely a pc.
    if (!isNumber<int64_t>(Value) || Value.starts_with("0x"))
      return "a cycle in decimal";
    break;
  case Parameter::Count:
  case Parameter::WideCount:
    if (!isNumber<uint64_t>(Value))
      return "a whole number that is not negative";
    if (Flag.Kind == Parameter::Count && !isNumber<uint32_t>(Value))
      return "a number up to " + utostr(UINT32_MAX);
    break;
  case Parameter::Choice:
    if (SmallVector<StringRef> Words(split(Flag.ValueName, '|'));
        !is_contained(Words, Value))
      return "one of " + join(Words, ", ");
    break;
  case Parameter::Text:
    break;
  }
  return std::nullopt;
}

/// Names the flag among \p Parameters that a user may have meant by \p Flag.
static StringRef hintFor(const Parameter &Flag,
                         ArrayRef<Parameter> Parameters) {
  auto IsRegion = [](const Parameter &Other) { return Other.Name == "region"; };
  return Flag.Kind == Parameter::Cycle && any_of(Parameters, IsRegion)
             ? "; for the code between two pcs or lines, give --region "
               "NAME=FROM,TO"
             : "";
}

Error Arguments::check(ArrayRef<Parameter> Parameters) {
  for (auto &[Name, Given] : Values) {
    const auto *Flag = find_if(Parameters, [&Name = Name](const Parameter &P) {
      return P.Name == Name;
    });
    if (Flag == Parameters.end())
      return createStringError("there is no flag --" + Name + " here");
    std::vector<std::string> Checked;
    for (StringRef Text : Given) {
      SmallVector<StringRef> Pieces;
      Text.split(Pieces, ',',
                 Flag->Repeats == Parameter::CommaSeparated ? -1 : 0);
      for (StringRef Piece : Pieces) {
        Checked.push_back(Flag->Kind == Parameter::Text ? Piece.str()
                                                        : Piece.trim().lower());
        if (auto Expectation = findExpectation(*Flag, Checked.back()))
          return createStringError("--" + Name + " takes " + *Expectation +
                                   ", and not '" + Piece + "'" +
                                   hintFor(*Flag, Parameters));
      }
    }
    if (Flag->Kind == Parameter::Switch && !Checked.empty() &&
        is_contained({"false", "0"}, Checked.back()))
      Checked.clear();
    Given = std::move(Checked);
  }
  return Error::success();
}
