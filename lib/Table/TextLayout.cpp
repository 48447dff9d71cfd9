//===- TextLayout.cpp - Fit a table's columns to a width ------------------===//

#include "Support/ShortNames.h"
#include "Support/Text.h"
#include "Table/CellShortener.h"
#include "sqtt/Table/TextWriter.h"
#include <map>

using namespace llvm;
using namespace sqtt;

using Line = std::vector<std::string>;

constexpr unsigned Gap = 2, Narrowest = 12;

namespace {
/// A column of one table, and the room that it gets.
struct ColumnLayout {
  ColumnLayout(const TextColumn &Shown, Line Cells, unsigned Room);

  bool canShrink() const {
    return Shown->Aligned >= TextColumn::Text && Width > Narrowest;
  }
  /// Returns a rank, which is greater the less the column needs its last
  /// character.
  std::pair<unsigned, unsigned> slack() const;

  const TextColumn *Shown;
  /// Only a column of text or of paths has one.
  std::optional<CellShortener> Shortener;
  /// It is 0 for a column that is left out.
  unsigned Width = 0;
  /// With less room than these, cells take several lines, and words are split.
  unsigned UnwrappedWidth = 0, UnbrokenWidth = 0;
};
} // namespace

ColumnLayout::ColumnLayout(const TextColumn &Shown, Line Cells, unsigned Room)
    : Shown(&Shown) {
  constexpr unsigned ReadableName = 24;
  for (std::string &Text : Cells) {
    Text = printable(Text);
    Width = std::max(Width, std::min(widthOf(Text), Room));
  }
  if (Width)
    Width = std::max(Width, widthOf(Shown.Title));
  if (Shown.Aligned == TextColumn::Name)
    UnwrappedWidth = ReadableName;
  if (Shown.Aligned != TextColumn::Text && Shown.Aligned != TextColumn::Path)
    return;
  Shortener.emplace(std::move(Cells), Shown.Aligned == TextColumn::Path);
  UnwrappedWidth = std::max(Shortener->UnwrappedWidth, widthOf(Shown.Title));
  UnbrokenWidth = std::min(Shortener->UnbrokenWidth, Room / 3);
}

// The end of a path says most of it, so a path's width counts double.
std::pair<unsigned, unsigned> ColumnLayout::slack() const {
  unsigned Spare = Width <= UnbrokenWidth        ? 0
                   : Width <= UnwrappedWidth     ? 1
                   : Width <= Shown->UsefulWidth ? 2
                                                 : 3;
  return {Spare, Width << (Spare == 3 && Shown->Aligned == TextColumn::Path)};
}

static void fitColumns(MutableArrayRef<ColumnLayout> Columns, unsigned Room) {
  // Whether the table fits, if each column shrinks to what \p Least gives it.
  auto Fits = [&](function_ref<unsigned(const ColumnLayout &)> Least) {
    unsigned Total = 0;
    for (const ColumnLayout &Laid : Columns)
      if (Laid.canShrink())
        Total += std::clamp(Least(Laid), Narrowest, Laid.Width) + Gap;
      else if (Laid.Width)
        Total += Laid.Width + Gap;
    return Total <= Room + Gap;
  };
  auto Useful = [](const ColumnLayout &Laid) {
    return std::max(Laid.Shown->UsefulWidth, Laid.UnbrokenWidth);
  };
  for (ColumnLayout &Laid : Columns)
    if (Laid.Shown->IsOptional && !Fits(Useful))
      Laid.Width = 0;
  // Before a word is split, the widest column of numbers is left out. The first
  // column stays, since it ranks the rows.
  while (!Fits(std::mem_fn(&ColumnLayout::UnbrokenWidth))) {
    ColumnLayout *Widest = nullptr;
    for (ColumnLayout &Laid : Columns.drop_front())
      if (Laid.Shown->Aligned == TextColumn::Number &&
          Laid.Width > (Widest ? Widest->Width : 0))
        Widest = &Laid;
    if (!Widest)
      break;
    Widest->Width = 0;
  }
  // The column with most slack loses a character, again and again.
  while (!Fits(std::mem_fn(&ColumnLayout::Width))) {
    ColumnLayout *Slackest = nullptr;
    for (ColumnLayout &Laid : Columns)
      if (Laid.canShrink() && (!Slackest || Laid.slack() > Slackest->slack()))
        Slackest = &Laid;
    if (!Slackest)
      break;
    --Slackest->Width;
  }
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

/// Breaks \p Text, which is printable, into lines that fit \p Laid. A word of
/// code that is too long is cut, and any other is split.
static Line wrapCell(std::string Text, const ColumnLayout &Laid) {
  bool IsCode = Laid.Shown->Aligned == TextColumn::Code;
  size_t Lead = std::min<size_t>(Text.find_first_not_of(" ?!"), Narrowest / 4);
  size_t Indent = IsCode ? 6 : Lead + 2;
  Line Parts;
  while ((IsCode || Laid.Shortener) && widthOf(Text) > Laid.Width) {
    size_t Cut = Text.rfind(' ', Laid.Width), Rest = Cut + 1;
    if (Cut == std::string::npos || Cut <= Indent) {
      if (IsCode)
        break;
      for (Cut = Laid.Width; !json::isUTF8(StringRef(Text).take_front(Cut));)
        --Cut;
      Rest = Cut;
    }
    Parts.push_back(Text.substr(0, Cut));
    Text.replace(0, Rest, Indent, ' ');
  }
  Parts.push_back(shortened(Text, Laid.Width));
  return Parts;
}

/// Prints one row. Each of \p Cells is the lines of a column's cell.
static void printRow(raw_ostream &OS, ArrayRef<Line> Cells,
                     ArrayRef<ColumnLayout> Columns) {
  size_t Height = 1;
  for (const Line &Parts : Cells)
    Height = std::max(Height, Parts.size());
  for (size_t Part : seq(Height)) {
    std::string Printed;
    for (auto [Parts, Laid] : zip(Cells, Columns)) {
      if (!Laid.Width)
        continue;
      std::string Text = Part < Parts.size() ? Parts[Part] : "";
      std::string Padding(Laid.Width - std::min(Laid.Width, widthOf(Text)),
                          ' ');
      Printed
          .append(Laid.Shown->Aligned == TextColumn::Number ? Padding + Text
                                                            : Text + Padding)
          .append(Gap, ' ');
    }
    OS << StringRef(Printed).rtrim(' ') << '\n';
  }
}

void TextWriter::lines(ArrayRef<Line> Lines, ArrayRef<TextColumn> Columns,
                       bool IsAttached) {
  if (Lines.empty())
    return;
  if (!IsAttached)
    blankLine();
  std::vector<ColumnLayout> Layout;
  for (auto [Index, Shown] : enumerate(Columns)) {
    Line Cells;
    for (const Line &Given : Lines)
      Cells.push_back(Given[Index]);
    Layout.emplace_back(Shown, std::move(Cells), Width);
  }
  fitColumns(Layout, Width);

  std::vector<Line> Cells(Columns.size()), Names(Columns.size());
  for (auto [Index, Laid] : enumerate(Layout)) {
    Cells[Index] = {shortened(Laid.Shown->Title, Laid.Width)};
    if (Laid.Shown->Aligned == TextColumn::Name)
      Names[Index] = fitNames(Lines, Index, Laid.Width);
  }
  printRow(OS, Cells, Layout);
  for (auto [Row, Given] : enumerate(Lines)) {
    for (auto [Index, Laid] : enumerate(Layout))
      if (Laid.Width)
        Cells[Index] =
            wrapCell(Laid.Shortener
                         ? Laid.Shortener->fit(Row, Laid.Width)
                         : printable(Names[Index].empty() ? Given[Index]
                                                          : Names[Index][Row]),
                     Laid);
    printRow(OS, Cells, Layout);
  }
}
