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
  T Number = 0;
  return !Text.getAsInteger(0, Number);
}

/// Says what \p Flag takes, unless \p Value is such.
static std::optional<std::string> findExpectation(const Parameter &Flag,
                                                  StringRef Value) {
  switch (Flag.Kind) {
  case Parameter::Switch:
    if (!is_contained({"true", "1", "false", "0"}, Value))
      return "true or false";
    break;
  case Parameter::Integer:
    if (!isNumber<int64_t>(Value))
      return "a whole number";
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
                                   ", and not '" + Piece + "'");
      }
    }
    if (Flag->Kind == Parameter::Switch && !Checked.empty() &&
        is_contained({"false", "0"}, Checked.back()))
      Checked.clear();
    Given = std::move(Checked);
  }
  return Error::success();
}
