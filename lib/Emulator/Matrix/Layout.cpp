//===- Layout.cpp - Which lane holds which element ------------------------===//

#include "Emulator/Matrix/Layout.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::emulator;

namespace {
struct Dealing {
  unsigned Run;
  StringLiteral Order = "";
};

struct LayoutRow {
  Generation Gen;
  unsigned WaveSize;
  enum Kinds : uint8_t { Dense, Sparse, Mixed } Kind;
  unsigned Bits, K;
  /// Indexed by MatrixRole.
  Dealing Operands[3];
};
} // namespace

constexpr LayoutRow LayoutRows[] = {
#define LAYOUT(Gen, WaveSize, Kind, Bits, K, ...)                              \
  {Generation::Gen, WaveSize, LayoutRow::Kind, Bits, K, {__VA_ARGS__}},
#include "Emulator/Matrix/Layouts.def"
};

std::optional<MatrixLayout> MatrixLayout::find(const MatrixInstruction &Inst,
                                               const Gpu &Chip,
                                               unsigned WaveSize,
                                               MatrixRole Role, unsigned Bits,
                                               bool IsMixed) {
  LayoutRow::Kinds Kind = IsMixed           ? LayoutRow::Mixed
                          : Inst.isSparse() ? LayoutRow::Sparse
                                            : LayoutRow::Dense;
  const LayoutRow *Row = find_if(LayoutRows, [&](const LayoutRow &Row) {
    return Row.Gen == Chip.Gen && Row.WaveSize == WaveSize &&
           Row.Kind == Kind && (!Row.Bits || Row.Bits == Bits) &&
           (!Row.K || Row.K == Inst.K);
  });
  if (Row == std::end(LayoutRows))
    return std::nullopt;
  auto [Run, Order] = Row->Operands[static_cast<size_t>(Role)];

  MatrixLayout Layout;
  Layout.Lines = Role == MatrixRole::A ? Inst.M : Inst.N;
  Layout.Length = Role == MatrixRole::D ? Inst.M : Inst.K;
  // Only the smallest results do not fill a wave with one block.
  Layout.BlocksInGroup = Role != MatrixRole::D || Inst.M == 4 ? Inst.Blocks : 1;
  if (Order.empty())
    append_range(Layout.Groups,
                 seq(WaveSize / (Layout.Lines * Layout.BlocksInGroup)));
  for (char Place = '0'; Order.contains(Place); ++Place)
    Layout.Groups.push_back(Order.find(Place));
  Layout.Copies = std::max<size_t>(Order.count('0'), 1);
  unsigned InLine = Layout.Length * (Inst.Blocks / Layout.BlocksInGroup);
  Layout.Slots = InLine / Layout.Groups.size();
  Layout.Run = Run ? Run : Layout.Slots;
  return Layout;
}

ElementPlace MatrixLayout::place(unsigned Block, unsigned Line,
                                 unsigned Position) const {
  Position += Block / BlocksInGroup * Length;
  unsigned Turn = Position / Run, Count = Groups.size();
  return {(Groups[Turn % Count] * BlocksInGroup + Block % BlocksInGroup) *
                  Lines +
              Line,
          Turn / Count * Run + Position % Run};
}
