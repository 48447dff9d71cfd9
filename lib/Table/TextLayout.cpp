//===- TextLayout.cpp - Fit a table's columns to a width ------------------===//

#include "Support/ShortNames.h"
#include "Support/Text.h"
#include "sqtt/Table/TextWriter.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Unicode.h"
#include <map>

using namespace llvm;
using namespace sqtt;

using Line = std::vector<std::string>;

constexpr unsigned Gap = 2, HangingIndent = 6;

static unsigned widthOf(StringRef Text) {
  int Width = sys::unicode::columnWidthUTF8(Text);
  return Width < 0 ? Text.size() : Width;
}

std::string sqtt::shortened(StringRef Text, unsigned Width, bool KeepsEnd) {
  std::string Safe = printable(Text);
  if (widthOf(Safe) <= Width)
    return Safe;
  // No character is wider than it is long, so cutting bytes is enough.
  size_t Room = Width - std::min(Width, 3U);
  StringRef Kept = KeepsEnd ? StringRef(Safe).take_back(Room)
                            : StringRef(Safe).take_front(Room);
  while (!json::isUTF8(Kept))
    Kept = KeepsEnd ? Kept.drop_front() : Kept.drop_back();
  return KeepsEnd ? "..." + Kept.str() : Kept.str() + "...";
}

/// The width of each column, or 0 for one that is left out.
static std::vector<unsigned>
fitColumns(ArrayRef<Line> Lines, ArrayRef<TextColumn> Columns, unsigned Room) {
  constexpr unsigned Narrowest = 12;
  std::vector<unsigned> Widths(Columns.size());
  unsigned Total = 0;
  for (auto [Index, Width] : enumerate(Widths)) {
    for (const Line &Cells : Lines)
      Width = std::max(Width, std::min(widthOf(printable(Cells[Index])), Room));
    if (Width)
      Width = std::max(Width, widthOf(Columns[Index].Title));
    Total += Width ? Width + Gap : 0;
  }
  auto CanShrink = [](const TextColumn &Shown) {
    return Shown.Aligned >= TextColumn::Text;
  };
  unsigned LeastTotal = Total;
  for (auto [Shown, Width] : zip(Columns, Widths))
    if (CanShrink(Shown))
      LeastTotal -=
          Width - std::min(Width, std::max(Shown.UsefulWidth, Narrowest));
  for (auto [Shown, Width] : zip(Columns, Widths))
    if (Shown.IsOptional && Width && LeastTotal > Room + Gap) {
      LeastTotal -= Width + Gap;
      Total -= std::exchange(Width, 0) + Gap;
    }
  // The widest column that can shrink loses a character, again and again. The
  // end of a path says most of it, so a path counts double.
  for (; Total > Room + Gap; --Total) {
    unsigned *Widest = nullptr, MostWeight = 0;
    for (auto [Shown, Width] : zip(Columns, Widths)) {
      unsigned Weight = Width <= Shown.UsefulWidth
                            ? 1
                            : Width << (Shown.Aligned == TextColumn::Path);
      if (CanShrink(Shown) && Width > Narrowest && Weight > MostWeight)
        std::tie(Widest, MostWeight) = std::pair(&Width, Weight);
    }
    if (!Widest)
      break;
    --*Widest;
  }
  // As a last resort, the widest column of numbers is left out.
  while (Total > Room + Gap) {
    unsigned *Widest = nullptr;
    for (auto [Shown, Width] : zip(Columns, Widths))
      if (Shown.Aligned == TextColumn::Number && Width > (Widest ? *Widest : 0))
        Widest = &Width;
    if (!Widest)
      break;
    Total -= std::exchange(*Widest, 0) + Gap;
  }
  return Widths;
}

/// The cells of the column \p Index, which holds names, abbreviated together.
static Line fitNames(ArrayRef<Line> Lines, size_t Index, unsigned Room) {
  Line Cells, Names;
  for (const Line &Given : Lines) {
    StringRef Text = Given[Index];
    size_t LeadLength =
        Text.take_front(Text.find_first_not_of(" (+):0123456789")).rfind(' ') +
        1;
    Cells.emplace_back(Text.take_front(LeadLength));
    Names.push_back(printable(Text.drop_front(LeadLength)));
  }
  std::map<size_t, Line> ByLeadLength;
  for (auto [Row, Text] : enumerate(Cells)) {
    auto [Short, IsNew] = ByLeadLength.try_emplace(Text.size());
    if (IsNew)
      Short->second =
          abbreviateNames(Names, Room - std::min<size_t>(Room, Text.size()));
    Text += Short->second[Row];
  }
  return Cells;
}

void TextWriter::lines(ArrayRef<Line> Lines, ArrayRef<TextColumn> Columns,
                       bool IsAttached) {
  if (Lines.empty())
    return;
  if (!IsAttached)
    blankLine();
  std::vector<unsigned> Widths = fitColumns(Lines, Columns, Width);
  auto PrintLine = [&](function_ref<std::string(size_t)> CellAt) {
    std::string Printed;
    for (auto [Index, Room] : enumerate(Widths)) {
      if (!Room)
        continue;
      TextColumn::Alignment Aligned = Columns[Index].Aligned;
      std::string Text = CellAt(Index);
      for (size_t Indent = Printed.size(), Cut = 0;
           Aligned == TextColumn::Code && Text.size() > Room &&
           (Cut = Text.rfind(' ', Room)) != std::string::npos &&
           Cut > HangingIndent;) {
        OS << Printed << printable(StringRef(Text).take_front(Cut)) << '\n';
        Printed.assign(Indent, ' ');
        Text.replace(0, Cut + 1, HangingIndent, ' ');
      }
      Text = shortened(Text, Room, Aligned == TextColumn::Path);
      std::string Padding(Room - std::min(Room, widthOf(Text)), ' ');
      Printed
          .append(Aligned == TextColumn::Number ? Padding + Text
                                                : Text + Padding)
          .append(Gap, ' ');
    }
    OS << StringRef(Printed).rtrim(' ') << '\n';
  };
  PrintLine([&](size_t Index) { return Columns[Index].Title; });
  std::vector<Line> Names(Columns.size());
  for (auto [Index, Shown] : enumerate(Columns))
    if (Shown.Aligned == TextColumn::Name)
      Names[Index] = fitNames(Lines, Index, Widths[Index]);
  for (size_t Row : seq(Lines.size()))
    PrintLine([&](size_t Index) {
      return Names[Index].empty() ? Lines[Row][Index] : Names[Index][Row];
    });
}
