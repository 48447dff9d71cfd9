//===- SourceTree.cpp - Cycles by function, line and opcode ---------------===//

#include "TraceAnalysis/Hotspots/SourceTree.h"

using namespace llvm;
using namespace sqtt;

/// A file, a line and a name.
using Key = std::tuple<StringRef, unsigned, StringRef>;

SourceTree sqtt::buildSourceTree(const Hotspots &Ranked) {
  constexpr size_t MaxFrames = 64;
  // A map sorts each path just before the paths that extend it, which gives
  // depth-first order.
  std::map<std::vector<Key>, SourceTree::Node> Nodes;
  std::map<Key, SourceTree::Node> Lines;
  for (const InstructionCost &Row : Ranked.Instructions) {
    auto Charge = [&](auto &Map, const auto &MapKey, SourceTree::Node NewNode) {
      NewNode.HottestPC = Row.PC;
      auto &Sum = Map.try_emplace(MapKey, std::move(NewNode)).first->second;
      Sum.Cycles += Row.WaveCost.cycles();
      Sum.Exposed += Row.Exposed;
    };
    std::vector<Key> Path;
    auto Descend = [&](StringRef Name, const SourceFrame &Line) {
      Path.emplace_back(Line.File, Line.Line, Name);
      Charge(Nodes, Path, {unsigned(Path.size() - 1), Name.str(), Line, {}});
    };
    const SourceFrame NoLine;
    Descend(Row.PC.isKnown() ? StringRef(Row.Function) : "(no pc)", NoLine);
    std::set<Key> Charged;
    ArrayRef<SourceFrame> Frames = ArrayRef(Row.Frames).take_back(MaxFrames);
    for (const SourceFrame &Frame : reverse(Frames)) {
      if (&Frame != &Frames.back() && !Frame.Function.empty())
        Descend(Frame.Function, NoLine);
      if (Frame.File.empty() || !Frame.Line)
        continue;
      Descend("", Frame);
      if (Charged.insert(Path.back()).second)
        Charge(Lines, Path.back(), {0, "", Frame, {}});
    }
    if (!Row.Text.empty())
      Descend(StringRef(Row.Text).split(' ').first, NoLine);
  }
  SourceTree Tree;
  append_range(Tree.Nodes, make_second_range(Nodes));
  append_range(Tree.Lines, make_second_range(Lines));
  return Tree;
}
