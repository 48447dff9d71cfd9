//===- TokenDump.cpp - The tokens of a capture ----------------------------===//

#include "Export/Dump/Dump.h"
#include "Export/Dump/RecordWriter.h"
#include "Support/Text.h"
#include "sqtt/Encoder/TraceText.h"
#include "llvm/Support/Format.h"

using namespace llvm;
using namespace sqtt;

namespace {

class TokenPrinter {
public:
  TokenPrinter(raw_ostream &OS, RecordWriter &Records, TraceFormat Format)
      : OS(OS), Records(Records), Format(Format) {}

  void print(Bytes Trace);

private:
  void flushRun();
  void printJson();
  void printTail(Bytes Trace, uint64_t Position);

  raw_ostream &OS;
  RecordWriter &Records;
  TraceFormat Format;
  /// The first of a run of equal tokens that take no time, and their number.
  Token First;
  uint64_t Count = 0;
};

} // namespace

void TokenPrinter::printJson() {
  Records.begin("token")
      .word("name", First.Layout->Name)
      .number("time", First.Time)
      .number("bit_offset", First.BitOffset)
      .number("repeat", Count);
  for (const Field *Which = First.Layout->Fields; *Which != Field::None;
       ++Which)
    Records.hex(nameOf(*Which), First[*Which]);
  Records.end();
}

void TokenPrinter::flushRun() {
  constexpr unsigned CommentColumn = 56;
  if (Count && Records.isJson()) {
    printJson();
  } else if (Count) {
    std::string Line = formatToken(Format, First);
    if (Count > 1)
      Line.append(" *").append(std::to_string(Count));
    OS << left_justify(Line, CommentColumn) << " # t=" << First.Time << " @"
       << First.offset() << (First.BitOffset % 8 ? ".5" : "") << '\n';
  }
  Count = 0;
}

void TokenPrinter::printTail(Bytes Trace, uint64_t Position) {
  while (Position < Trace.Size * 8 && !Records.isJson()) {
    uint64_t Value = 0;
    unsigned Bits = 0;
    for (; Bits < 64 && Position < Trace.Size * 8; Bits += 4, Position += 4)
      Value |= uint64_t(Trace.Data[Position / 8] >> Position % 8 & 0xF) << Bits;
    OS << ".bits " << Bits << ' ' << format_hex(Value, 0)
       << "  # a token that is cut short\n";
  }
}

void TokenPrinter::print(Bytes Trace) {
  TokenReader Reader([&](const Token &T) {
    if (Count && (T.Layout != First.Layout || T.Low != First.Low ||
                  T.High != First.High || T.Time != First.Time))
      flushRun();
    if (Count++ == 0)
      First = T;
    return true;
  });
  Reader.feed(Trace);
  uint64_t Info = Reader.finish();
  flushRun();
  printTail(Trace, Info);
}

Error sqtt::dumpTokens(raw_ostream &OS, Capture &TheCapture, bool AsJson) {
  RecordWriter Records(OS, AsJson);
  Error Problems = Error::success();
  for (auto [Index, Engine] : enumerate(TheCapture.files().Engines)) {
    TraceIdentity Identity = TheCapture.identify(Index);
    if (!Identity.Format) {
      Problems = joinErrors(
          std::move(Problems),
          createFileError(Engine.File.name(),
                          createStringError(Twine(Identity.Problem))));
      continue;
    }
    if (AsJson)
      Records.begin("engine")
          .number("engine", Engine.Number)
          .word("format", nameOf(*Identity.Format))
          .comment("file", Engine.File.name())
          .end();
    else
      OS << "# engine " << Engine.Number << ": "
         << printable(Engine.File.name()) << "\n.format "
         << nameOf(*Identity.Format) << '\n';
    TokenPrinter(OS, Records, *Identity.Format).print(TheCapture.bytes(Index));
  }
  Records.finish(json::Object());
  return Problems;
}
