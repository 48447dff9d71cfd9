//===- Layout.h - Place the copied and the planted code ---------*- C++ -*-===//

#ifndef SQTT_LIB_REWRITE_LAYOUT_H
#define SQTT_LIB_REWRITE_LAYOUT_H

#include "Rewrite/Assembler.h"
#include "Rewrite/CodeUnit.h"
#include "sqtt/Format/Origins.h"
#include <map>
#include <set>

namespace sqtt::rewrite {

/// The markers that belong to one instruction.
struct Planted {
  /// For waves that come from the instruction before it, and for those that
  /// begin a kernel or a call with it.
  std::string OnFallthrough, OnEntry;
  /// For all waves that come to it, after those two.
  std::string Before;
  /// For waves that take its branch.
  std::string OnBranch;
};

/// The section of new code.
struct NewCode {
  uint64_t Address = 0;
  std::string Bytes = {};
  OriginMap Origins = {};
  /// By original address: the new range of each copied instruction, with its
  /// markers. For an entry, the range begins where callers come in.
  std::map<uint64_t, std::pair<uint64_t, uint64_t>> Moved = {};
  /// The original addresses of the kernels and functions that moved.
  std::set<uint64_t> Entries = {};
};

/// Appends a copy of \p Unit to \p Section. \p Markers has the assembly of each
/// instruction's markers.
llvm::Error layOut(const CodeUnit &Unit, std::vector<Planted> Markers,
                   Assembler &Encoder, NewCode &Section);

} // namespace sqtt::rewrite

#endif // SQTT_LIB_REWRITE_LAYOUT_H
