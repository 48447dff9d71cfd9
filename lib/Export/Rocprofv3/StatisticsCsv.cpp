//===- StatisticsCsv.cpp - rocprofv3's statistics file --------------------===//

#include "Export/Rocprofv3/StatisticsCsv.h"
#include "Support/Text.h"

using namespace llvm;
using namespace sqtt;

/// Unlike rocprofv3, this doubles quotes, and keeps a spreadsheet from taking a
/// name for a formula.
static void printCell(raw_ostream &OS, StringRef Text) {
  OS << '"' << (Text.find_first_of("=+-@") == 0 ? "'" : "");
  for (char C : printable(Text))
    OS << C << (C == '"' ? "\"" : "");
  OS << '"';
}

void sqtt::printStatisticsCsv(raw_ostream &OS, const Statistics &Stats) {
  OS << R"("CodeObj","Vaddr","Instruction","Hitcount","Latency","Stall","Idle","Source")"
     << '\n';
  for (const StatisticsRow &Row : Stats.Rows) {
    OS << Row.PC.Object << ',' << Row.PC.Address << ',';
    printCell(OS, Row.Text);
    OS << ',' << Row.Hits << ',' << Row.Latency << ',' << Row.Stall << ','
       << Row.Idle << ',';
    printCell(OS, Row.Source);
    OS << '\n';
  }
}
