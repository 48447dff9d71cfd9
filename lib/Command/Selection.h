//===- Selection.h - From a command's flags to its dispatches ---*- C++ -*-===//

#ifndef SQTT_LIB_COMMAND_SELECTION_H
#define SQTT_LIB_COMMAND_SELECTION_H

#include "Support/Files/OverwriteGuard.h"
#include "sqtt/Command/Command.h"
#include "sqtt/TraceAnalysis/View.h"

namespace sqtt {

/// The groups of flags that several commands share.
enum SharedFlags : uint8_t {
  /// Those that name a capture and its dispatches, which all commands here
  /// take.
  CaptureFlags = 0,
  SliceFlags = 1,
  TopFlag = 2,
  SourceFlags = 4,
  /// SliceFlags includes these.
  RegionFlags = 8,
};

/// \p Specific, and then the flags of \p Groups, which is a set of SharedFlags.
std::vector<Parameter> withSharedFlags(unsigned Groups,
                                       std::vector<Parameter> Specific);
constexpr llvm::StringRef CaptureOperands = "<folder, .att or .rgp file>...";

/// Returns the regions of --region, and then those of --regions.
llvm::Expected<std::vector<CodeRegion>> readRegions(const Arguments &Flags);
CaptureSelector readCaptureSelector(const Arguments &Flags);
llvm::Expected<ViewOptions> readViewOptions(const Arguments &Flags,
                                            const Frontend &Client);

/// The dispatches that a command's flags name.
class CommandSelection : public DispatchSelection {
public:
  static llvm::Expected<CommandSelection> create(const Arguments &Flags,
                                                 Frontend &Client,
                                                 const CaptureSelector &Names);
  static llvm::Expected<CommandSelection> create(const Arguments &Flags,
                                                 Frontend &Client) {
    return create(Flags, Client, readCaptureSelector(Flags));
  }

  /// For a view that lists no scopes. It selects the regions of --region,
  /// unless a scope is selected.
  void limitToRegions(const Arguments &Flags);
  /// For commands whose output holds only so many dispatches.
  llvm::Error requireAtMost(size_t Count) const;
  /// For commands that write files. If the capture has no wave, this fails at
  /// once, and tells the frontend why.
  llvm::Error checkNotEmpty() const;
  /// Fails if writing \p Output would cost the user a file.
  llvm::Error checkOutput(llvm::StringRef Output,
                          llvm::ArrayRef<FileKind> Replaceable = {}) const;
  /// Returns a guard that knows every file of the dispatches.
  OverwriteGuard guardInputs() const;
  /// Gives the frontend what a user must know of \p Info, for commands whose
  /// output has no room for it.
  void diagnose(const DispatchInfo &Info) const;

private:
  explicit CommandSelection(Frontend &Client) : Client(&Client) {}

  Frontend *Client;
  std::vector<std::string> RegionFiles;
};

} // namespace sqtt

#endif // SQTT_LIB_COMMAND_SELECTION_H
