//===- SourceTree.cpp - Cycles by function, line and opcode ---------------===//

#include "TraceAnalysis/Hotspots/SourceTree.h"

using namespace llvm;
using namespace sqtt;

/// A file, a line and a name.
using Key = std::tuple<StringRef, unsigned, StringRef>;

SourceTree sqtt::buildSourceTree(const Hotspots &Ranked) {
  constexpr size_t MaxFrames = 64;
  // In a map, a path comes just before those that it begins.
  std::map<std::vector<Key>, SourceTree::Node> Nodes;
  std::map<Key, SourceTree::Node> Lines;
  for (const InstructionCost &Row : Ranked.Instructions) {
    auto Charge = [&](auto &Map, const auto &At, SourceTree::Node Fresh) {
      Fresh.Heaviest = Row.Where;
      auto &Own = Map.try_emplace(At, std::move(Fresh)).first->second;
      Own.Cycles += Row.Spent.cycles();
      Own.Exposed += Row.Exposed;
    };
    std::vector<Key> Path;
    auto Descend = [&](StringRef Name, const SourceFrame &Line) {
      Path.emplace_back(Line.File, Line.Line, Name);
      Charge(Nodes, Path, {unsigned(Path.size() - 1), Name.str(), Line, {}});
    };
    const SourceFrame None;
    Descend(Row.Where.isKnown() ? StringRef(Row.Function) : "(no pc)", None);
    std::set<Key> Charged;
    ArrayRef<SourceFrame> Frames = ArrayRef(Row.Frames).take_back(MaxFrames);
    for (const SourceFrame &Frame : reverse(Frames)) {
      if (&Frame != &Frames.back() && !Frame.Function.empty())
        Descend(Frame.Function, None);
      if (Frame.File.empty() || !Frame.Line)
        continue;
      Descend("", Frame);
      if (Charged.insert(Path.back()).second)
        Charge(Lines, Path.back(), {0, "", Frame, {}});
    }
    if (!Row.Text.empty())
      Descend(StringRef(Row.Text).split(' ').first, None);
  }
  SourceTree Tree;
  append_range(Tree.Nodes, make_second_range(Nodes));
  append_range(Tree.Lines, make_second_range(Lines));
  return Tree;
}
