//===- Tokens.cpp - The tokens of a capture -------------------------------===//

#include "Export/Dump/Dump.h"
#include "Export/Dump/RecordWriter.h"
#include "Support/Text.h"
#include "sqtt/Encoder/TraceText.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

using namespace llvm;
using namespace sqtt;

namespace {

class TokenPrinter {
public:
  TokenPrinter(raw_ostream &OS, RecordWriter &Records, TraceFormat Format)
      : OS(OS), Records(Records), Format(Format) {}

  void print(const Capture &TheCapture, size_t Engine);

private:
  void flushRun();
  void printJson();
  void printTail(Bytes Trace, uint64_t Position);

  raw_ostream &OS;
  RecordWriter &Records;
  TraceFormat Format;
  /// The first of a run of equal tokens that take no time, and their number.
  Token RunToken;
  uint64_t RunLength = 0;
};

} // namespace

void TokenPrinter::printJson() {
  Records.begin("token")
      .word("name", RunToken.Layout->Name)
      .number("time", RunToken.Time)
      .number("bit_offset", RunToken.BitOffset)
      .number("repeat", RunLength);
  for (const Field *FieldId = RunToken.Layout->Fields; *FieldId != Field::None;
       ++FieldId)
    Records.hex(nameOf(*FieldId), RunToken[*FieldId]);
  Records.end();
}

void TokenPrinter::flushRun() {
  constexpr unsigned CommentColumn = 56;
  if (RunLength && Records.isJson()) {
    printJson();
  } else if (RunLength) {
    std::string Line = formatToken(Format, RunToken);
    if (RunLength > 1)
      Line.append(" *").append(std::to_string(RunLength));
    OS << left_justify(Line, CommentColumn) << " # t=" << RunToken.Time << " @"
       << RunToken.offset() << (RunToken.BitOffset % 8 ? ".5" : "") << '\n';
  }
  RunLength = 0;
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

void TokenPrinter::print(const Capture &TheCapture, size_t Engine) {
  TokenReader Reader([&](const Token &T) {
    if (RunLength && (T.Layout != RunToken.Layout || T.Low != RunToken.Low ||
                      T.High != RunToken.High || T.Time != RunToken.Time))
      flushRun();
    if (RunLength++ == 0)
      RunToken = T;
    return true;
  });
  constexpr size_t ChunkBytes = 1 << 18;
  Bytes Trace = TheCapture.bytes(Engine);
  for (StringRef Rest = toStringRef(ArrayRef(Trace.Data, Trace.Size));
       !Rest.empty(); Rest = Rest.substr(ChunkBytes)) {
    StringRef Chunk = Rest.take_front(ChunkBytes);
    Reader.feed({Chunk.data(), Chunk.size()});
    TheCapture.files().Engines[Engine].File.release(Chunk);
    if (TheCapture.options().OnProgress)
      TheCapture.options().OnProgress(Chunk.size());
  }
  uint64_t CoveredBits = Reader.finish();
  flushRun();
  printTail(Trace, CoveredBits);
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
    TokenPrinter(OS, Records, *Identity.Format).print(TheCapture, Index);
  }
  Records.finish(json::Object());
  return Problems;
}
