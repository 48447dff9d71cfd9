//===- TextTable.cpp - Columns that fit a terminal ------------------------===//

#include "Table/TextTable.h"
#include "Support/ShortNames.h"
#include "Support/Text.h"
#include "llvm/Support/Unicode.h"
#include <map>

using namespace llvm;
using namespace sqtt;

constexpr unsigned Gap = 2, Hanging = 6;

static unsigned widthOf(StringRef Text) {
  int Width = sys::unicode::columnWidthUTF8(Text);
  return Width < 0 ? Text.size() : Width;
}

std::vector<unsigned> TextTable::widths(unsigned Width) const {
  constexpr unsigned Narrowest = 12;
  std::vector<unsigned> Widths(Columns.size());
  unsigned Total = 0;
  for (auto [Index, Own] : enumerate(Widths)) {
    for (const std::vector<std::string> &Row : Rows)
      Own = std::max(Own, std::min(widthOf(printable(Row[Index])), Width));
    if (Own)
      Own = std::max(Own, widthOf(Columns[Index].Title));
    Total += Own ? Own + Gap : 0;
  }
  unsigned Least = Total;
  for (auto [Column, Own] : zip(Columns, Widths))
    if (Column.Holds >= Text)
      Least -= Own - std::min(Own, std::max(Column.Useful, Narrowest));
  for (auto [Column, Own] : zip(Columns, Widths))
    if (Column.IsOptional && Own && Least > Width + Gap) {
      Least -= Own + Gap;
      Total -= std::exchange(Own, 0) + Gap;
    }
  // The widest of the columns that can give way does, again and again. The end
  // of a path says most of it, so a path counts double.
  for (; Total > Width + Gap; --Total) {
    unsigned *Widest = nullptr, Most = 0;
    for (auto [Index, Own] : enumerate(Widths)) {
      unsigned Weight = Own <= Columns[Index].Useful
                            ? 1
                            : Own << (Columns[Index].Holds == Path);
      if (Columns[Index].Holds >= Text && Own > Narrowest && Weight > Most)
        std::tie(Widest, Most) = std::pair(&Own, Weight);
    }
    if (!Widest)
      break;
    --*Widest;
  }
  // As a last resort, the widest column of numbers goes.
  while (Total > Width + Gap) {
    unsigned *Widest = nullptr;
    for (auto [Column, Own] : zip(Columns, Widths))
      if (Column.Holds == Number && Own > (Widest ? *Widest : 0))
        Widest = &Own;
    if (!Widest)
      break;
    Total -= std::exchange(*Widest, 0) + Gap;
  }
  return Widths;
}

std::vector<std::string> TextTable::fitNames(size_t Index,
                                             unsigned Room) const {
  std::vector<std::string> Leads, Names;
  for (const std::vector<std::string> &Row : Rows) {
    StringRef Cell = Row[Index];
    size_t Lead =
        Cell.take_front(Cell.find_first_not_of(" (+):0123456789")).rfind(' ') +
        1;
    Leads.emplace_back(Cell.take_front(Lead));
    Names.push_back(printable(Cell.drop_front(Lead)));
  }
  std::map<size_t, std::vector<std::string>> ByLeadLength;
  for (auto [Row, Lead] : enumerate(Leads)) {
    auto [Short, IsNew] = ByLeadLength.try_emplace(Lead.size());
    if (IsNew)
      Short->second =
          abbreviateNames(Names, Room - std::min<size_t>(Room, Lead.size()));
    Lead += Short->second[Row];
  }
  return Leads;
}

void TextTable::print(raw_ostream &OS, unsigned Width) const {
  std::vector<unsigned> Widths = widths(Width);
  auto PrintRow = [&](auto CellAt) {
    std::string Line;
    for (auto [Index, Room] : enumerate(Widths)) {
      if (!Room)
        continue;
      Kind Holds = Columns[Index].Holds;
      std::string Cell = CellAt(Index);
      for (size_t Indent = Line.size(), Cut = 0;
           Holds == Code && Cell.size() > Room &&
           (Cut = Cell.rfind(' ', Room)) != std::string::npos &&
           Cut > Hanging;) {
        OS << Line << printable(StringRef(Cell).take_front(Cut)) << '\n';
        Line.assign(Indent, ' ');
        Cell.replace(0, Cut + 1, Hanging, ' ');
      }
      Cell = shortened(Cell, Room, Holds == Path);
      std::string Padding(Room - std::min(Room, widthOf(Cell)), ' ');
      Line.append(Holds == Number ? Padding + Cell : Cell + Padding)
          .append(Gap, ' ');
    }
    OS << StringRef(Line).rtrim(' ') << '\n';
  };
  PrintRow([&](size_t Index) { return Columns[Index].Title; });
  std::vector<std::vector<std::string>> Names(Columns.size());
  for (auto [Index, Column] : enumerate(Columns))
    if (Column.Holds == Name)
      Names[Index] = fitNames(Index, Widths[Index]);
  for (size_t Row = 0; Row < Rows.size(); ++Row)
    PrintRow([&](size_t Index) {
      return Names[Index].empty() ? Rows[Row][Index] : Names[Index][Row];
    });
}
