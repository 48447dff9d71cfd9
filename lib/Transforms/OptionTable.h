//===- OptionTable.h - The options as text ----------------------*- C++ -*-===//

#ifndef SQTT_LIB_TRANSFORMS_OPTIONTABLE_H
#define SQTT_LIB_TRANSFORMS_OPTIONTABLE_H

#include "sqtt/Transforms/Options.h"

namespace sqtt {

/// One row of the table of options. Flags, pass parameters, environment
/// variables, the stored state and the manual's reference all come from it.
struct OptionInfo {
  /// The pass parameter.
  llvm::StringLiteral Name;
  /// Empty for an option that is only a pass parameter.
  llvm::StringLiteral Variable;
  /// The values that it takes; empty for a switch.
  llvm::StringLiteral Values;
  /// One whole sentence.
  llvm::StringLiteral Help;
  /// Whether a module remembers it for later passes.
  bool IsStored;

  /// The error says what is expected, and does not name the option.
  llvm::Error (*Parse)(Options &, llvm::StringRef);
  std::string (*Print)(const Options &);
  bool (*IsGiven)(const Options &);
  void (*Copy)(Options &To, const Options &From);

  /// Such as `sqtt-marker-scope-cu` or `sqtt-profile-use`.
  std::string flag() const;
  /// The default value, as a reader of the manual would call it.
  std::string defaultText() const;
};

llvm::ArrayRef<OptionInfo> optionTable();

/// The row of the option called \p Name, or null.
const OptionInfo *findOption(llvm::StringRef Name);

} // namespace sqtt

#endif // SQTT_LIB_TRANSFORMS_OPTIONTABLE_H
