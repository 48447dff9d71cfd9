//===- FoldedStacks.cpp - Scopes, as a flame graph's input ----------------===//

#include "Export/FoldedStacks.h"
#include "Support/Text.h"

using namespace llvm;
using namespace sqtt;

/// The format has no escapes. A `;` would begin another frame, and a last word
/// that is a number would be taken for a count.
static std::string frameName(StringRef Name) {
  std::string Safe;
  for (char C : printable(Name))
    Safe += C == ';' ? "\\x3B" : std::string(1, C);
  size_t Last = Safe.find_last_not_of("0123456789.");
  if (Last != std::string::npos && Safe[Last] == ' ')
    Safe[Last] = '_';
  return Safe;
}

void FoldedStacks::add(const ScopeProfile &Profile) {
  // The path of the latest row at each depth.
  std::vector<std::string> Paths;
  for (const ScopeRow &Row : Profile.Rows) {
    if (Row.isPoint())
      continue;
    Paths.resize(Row.Depth);
    // The two trees cover different waves, so their cycles must not be added
    // up.
    bool IsSecondTree = !Row.Depth && Row.IsFromCode && Profile.MarkedCycles;
    Paths.push_back((Row.Depth ? Paths.back() + ';' : "") +
                    frameName(Row.Name) +
                    (IsSecondTree ? " (traced waves)" : ""));
    if (Row.Node.SelfCycles)
      Cycles[Paths.back()] += Row.Node.SelfCycles;
    // The format has no comments either, so the caveat is a frame without
    // cycles.
    if (!Row.Depth && Profile.Info.IsEmulated)
      Cycles.try_emplace(Paths.back() + ";(times are made up)", 0);
  }
}

void FoldedStacks::print(raw_ostream &OS) const {
  for (const auto &[Path, Self] : Cycles)
    OS << Path << ' ' << Self << '\n';
}
