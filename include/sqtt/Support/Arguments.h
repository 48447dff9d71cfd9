//===- Arguments.h - A command's flags, apart from any parser ---*- C++ -*-===//
//
// The command line and Python's keywords both fill Arguments, so that a flag is
// declared and checked in one place.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_SUPPORT_ARGUMENTS_H
#define SQTT_SUPPORT_ARGUMENTS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <map>

namespace sqtt {

/// One flag of a command or of a view.
struct Parameter {
  enum ValueKind : uint8_t {
    /// It is on or off.
    Switch,
    /// A time in a trace, in decimal. It may be negative.
    Cycle,
    /// An integer that is not negative, and fits 32 bits.
    Count,
    /// The same, for 64 bits.
    WideCount,
    Text,
    /// One of the words of ValueName, which `|` separates, in any letter case.
    Choice,
  };
  enum Repetition : uint8_t { Once, Repeated, CommaSeparated };

  llvm::StringRef Name;
  ValueKind Kind = Switch;
  /// What the help calls its value.
  llvm::StringRef ValueName;
  llvm::StringRef Help;
  Repetition Repeats = Once;
};

/// Reads a whole number in decimal, or in hexadecimal after `0x`. A leading
/// zero does not make it octal, because users pad numbers to line them up.
template <typename T> std::optional<T> parseNumber(llvm::StringRef Text) {
  T Number = 0;
  unsigned Radix = Text.consume_front_insensitive("0x") ? 16 : 10;
  return Text.getAsInteger(Radix, Number) ? std::nullopt
                                          : std::optional(Number);
}

/// What a user gave a command: operands, and the values of flags, as text.
class Arguments {
public:
  /// Adds a value for a flag. For a switch it is "true" or "false".
  Arguments &add(llvm::StringRef Name, llvm::StringRef Value = "true") {
    Values[Name.str()].emplace_back(Value);
    return *this;
  }

  /// Fails unless each flag is one of \p Parameters and has a valid value. It
  /// splits lists, and gives each value the form that the functions below read.
  llvm::Error check(llvm::ArrayRef<Parameter> Parameters);

  /// Whether a flag was given, or a switch is on.
  bool has(llvm::StringRef Name) const { return !list(Name).empty(); }
  llvm::ArrayRef<std::string> list(llvm::StringRef Name) const;
  /// The last value of a flag, or else \p Default.
  std::string text(llvm::StringRef Name, llvm::StringRef Default = "") const {
    return has(Name) ? list(Name).back() : Default.str();
  }
  template <typename T> std::optional<T> number(llvm::StringRef Name) const {
    return parseNumber<T>(text(Name));
  }

  std::vector<std::string> Operands;

private:
  std::map<std::string, std::vector<std::string>, std::less<>> Values;
};

} // namespace sqtt

#endif // SQTT_SUPPORT_ARGUMENTS_H
