//===- Assembler.cpp - Text to machine code -------------------------------===//

#include "Rewrite/Assembler.h"
#include "Support/LLVMVersions.h"
#include "llvm-c/Target.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCFixup.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCObjectFileInfo.h"
#include "llvm/MC/MCParser/MCTargetAsmParser.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/SourceMgr.h"
#include <mutex>

using namespace llvm;
using namespace sqtt;
using namespace sqtt::rewrite;

namespace {
/// Keeps the encoding of each instruction, and writes no object.
class EncodingStreamer final : public MCStreamer {
public:
  EncodingStreamer(MCContext &Context, const MCCodeEmitter &Emitter)
      : MCStreamer(Context), Emitter(Emitter) {}

  void emitInstruction(const MCInst &Inst,
                       const MCSubtargetInfo &Subtarget) override {
    SmallString<16> Bytes;
    SmallVector<MCFixup> Fixups;
    Emitter.encodeInstruction(Inst, Bytes, Fixups, Subtarget);
    Encoded.emplace_back(Bytes);
  }
  bool emitSymbolAttribute(MCSymbol *, MCSymbolAttr) override { return true; }
  void emitCommonSymbol(MCSymbol *, uint64_t, Align) override {}
  void emitZerofill(MCSection *, MCSymbol *, uint64_t, Align, SMLoc) override {}

  std::vector<std::string> Encoded;

private:
  const MCCodeEmitter &Emitter;
};

struct AssemblyLine {
  /// It is null for a label.
  const std::string *Bytes = nullptr;
  /// The label that it places, or the one that it branches to.
  StringRef Label;
};
} // namespace

void rewrite::setBranchDistance(char *Branch, int64_t Distance) {
  assert(isInt<16>(Distance / 4 - 1) && "the target is out of reach");
  support::endian::write16le(Branch, Distance / 4 - 1);
}

Error Assembler::encode(ArrayRef<Encoding *> Lines) {
  static std::once_flag Once;
  std::call_once(Once, [] {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUAsmParser();
  });
  std::string Text, Problem;
  for (const Encoding *Line : Lines)
    Text.append(Line->getKey()).push_back('\n');
  SourceMgr Sources;
  Sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(Text), {});
  Sources.setDiagHandler(
      [](const SMDiagnostic &Diag, void *Message) {
        *static_cast<std::string *>(Message) =
            ("`" + Diag.getLineContents() + "`: " + Diag.getMessage()).str();
      },
      &Problem);

  const Triple TT("amdgcn-amd-amdhsa");
  const llvm::Target &Backend =
      *TargetRegistry::lookupTarget(tripleArgument(TT), Problem);
  const MCTargetOptions Options;
  std::unique_ptr<MCRegisterInfo> Registers(
      Backend.createMCRegInfo(mcTripleArgument(TT)));
  std::unique_ptr<MCAsmInfo> Syntax(
      Backend.createMCAsmInfo(*Registers, mcTripleArgument(TT), Options));
  std::unique_ptr<MCInstrInfo> Instructions(Backend.createMCInstrInfo());
  std::unique_ptr<MCSubtargetInfo> Subtarget(
      Backend.createMCSubtargetInfo(mcTripleArgument(TT), Arch.Processor->Name,
                                    "+wavefrontsize" + utostr(Arch.WaveSize)));
  MCContext Context(TT, Syntax.get(), Registers.get(), Subtarget.get(),
                    &Sources);
  std::unique_ptr<MCObjectFileInfo> Sections(
      Backend.createMCObjectFileInfo(Context, /*PIC=*/true));
  Context.setObjectFileInfo(Sections.get());
  std::unique_ptr<MCCodeEmitter> Emitter(
      Backend.createMCCodeEmitter(*Instructions, Context));
  EncodingStreamer Streamer(Context, *Emitter);
  // The streamer owns it.
  Backend.createNullTargetStreamer(Streamer);
  std::unique_ptr<MCAsmParser> Parser(
      createMCAsmParser(Sources, Context, Streamer, *Syntax));
  std::unique_ptr<MCTargetAsmParser> TargetParser(
      Backend.createMCAsmParser(*Subtarget, *Parser, *Instructions, Options));
  Parser->setTargetParser(*TargetParser);
  if (Parser->Run(/*NoInitialTextSection=*/false, /*NoFinalize=*/true) ||
      Streamer.Encoded.size() != Lines.size())
    return createStringError("LLVM cannot assemble the marker code " + Problem);
  for (auto [Line, Bytes] : zip(Lines, Streamer.Encoded))
    Line->second = std::move(Bytes);
  return Error::success();
}

static std::string link(ArrayRef<AssemblyLine> Lines) {
  std::string Code;
  SmallDenseMap<StringRef, int64_t, 16> Labels;
  SmallVector<std::pair<int64_t, StringRef>, 16> Branches;
  for (const auto &[Bytes, Label] : Lines)
    if (Bytes) {
      if (!Label.empty())
        Branches.emplace_back(Code.size(), Label);
      Code += *Bytes;
    } else if (Label != StringRef(EndOfBlock).trim()) {
      Labels[Label] = int64_t(Code.size());
    } else {
      for (auto [Offset, Destination] : std::exchange(Branches, {}))
        setBranchDistance(&Code[Offset], Labels.at(Destination) - Offset);
    }
  return Code;
}

Error Assembler::assemble(ArrayRef<std::string *> Texts) {
  std::vector<std::vector<AssemblyLine>> Parsed(Texts.size());
  std::vector<Encoding *> Unknown;
  for (auto [Text, Lines] : zip(Texts, Parsed))
    for (StringRef Line : split(*Text, '\n')) {
      Line = Line.ltrim('\t');
      if (Line.empty())
        continue;
      if (Line == StringRef(EndOfBlock).trim() || Line.consume_back(":")) {
        Lines.push_back({nullptr, Line});
        continue;
      }
      auto [Opcode, Label] = Line.split(' ');
      bool IsBranch = Label.starts_with(".L");
      auto [It, IsNew] = IsBranch ? Encodings.try_emplace((Opcode + " 0").str())
                                  : Encodings.try_emplace(Line);
      if (IsNew)
        Unknown.push_back(&*It);
      Lines.push_back({&It->second, IsBranch ? Label : ""});
    }
  if (Error Err = Unknown.empty() ? Error::success() : encode(Unknown))
    return Err;
  for (auto [Text, Lines] : zip(Texts, Parsed))
    *Text = link(Lines);
  return Error::success();
}
