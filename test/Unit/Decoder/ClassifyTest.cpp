//===- ClassifyTest.cpp - Both classifiers against LLVM's disassembler ----===//

#include "EncodingSweep.h"
#include "sqtt/Decoder/Code.h"
#include "sqtt/Target/Gpu.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/MC/MCInstrAnalysis.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/MCTargetOptions.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/TargetParser.h"
#include <gtest/gtest.h>

using namespace llvm;
using namespace sqtt;
using namespace sqtt::test;

namespace {

/// Bits of MCInstrDesc::TSFlags, whose header LLVM does not install.
enum Flag : uint8_t {
  Salu = 0,
  Valu = 1,
  Sopk = 5,
  Sopp = 6,
  Buffer = 17,
  TypedBuffer = 18,
  ScalarMemory = 19,
  Image = 20,
  VectorImage = 21,
  VectorSample = 22,
  Export = 23,
  Flat = 24,
  Lds = 25,
  LdsDirect = 28,
  Mfma = 54,
  Wmma = 59,
  SparseWmma = 63,
};

struct Decoded {
  MCInst Inst;
  const MCInstrDesc *Desc = nullptr;
  StringRef Name;
  uint64_t Size = 0;
  std::string Text;

  bool is(Flag Bit) const { return Desc->TSFlags >> Bit & 1; }
};

class Disassembler {
public:
  Disassembler(StringRef Processor, StringRef Features)
      : Registers(target().createMCRegInfo(Amdgcn)),
        Syntax(target().createMCAsmInfo(*Registers, Amdgcn, Options)),
        Subtarget(target().createMCSubtargetInfo(Amdgcn, Processor, Features)),
        Instructions(target().createMCInstrInfo()),
        Context(Amdgcn, Syntax.get(), Registers.get(), Subtarget.get()),
        Reader(target().createMCDisassembler(*Subtarget, Context)),
        Printer(target().createMCInstPrinter(Amdgcn, 0, *Syntax, *Instructions,
                                             *Registers)),
        Analysis(target().createMCInstrAnalysis(Instructions.get())) {}

  bool decode(const InstructionWords &Words, Decoded &Out) const {
    ArrayRef Code(reinterpret_cast<const uint8_t *>(Words.data()),
                  sizeof Words);
    Out.Inst = {};
    if (Reader->getInstruction(Out.Inst, Out.Size, Code, 0, nulls()) !=
        MCDisassembler::Success)
      return false;
    Out.Desc = &Instructions->get(Out.Inst.getOpcode());
    Out.Name = Instructions->getName(Out.Inst.getOpcode());
    Out.Text.clear();
    raw_string_ostream Stream(Out.Text);
    Printer->printInst(&Out.Inst, 0, "", *Subtarget, Stream);
    return true;
  }

  /// The bytes from the end of a direct branch or call to its target.
  std::optional<int64_t> distance(const Decoded &I) const {
    constexpr uint64_t Address = 1 << 20;
    if (uint64_t Target = 0;
        Analysis->evaluateBranch(I.Inst, Address, I.Size, Target))
      return Target - Address - I.Size;
    // MCInstrAnalysis looks only at the first operand.
    if (I.Desc->isCall() && I.is(Sopk))
      return 4 * static_cast<int16_t>(I.Inst.getOperand(1).getImm());
    return std::nullopt;
  }

  unsigned opcodeCount() const { return Instructions->getNumOpcodes(); }

private:
  const Target &target() const {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUDisassembler();
    std::string Error;
    return *TargetRegistry::lookupTarget(Amdgcn, Error);
  }

  Triple Amdgcn{"amdgcn-amd-amdhsa"};
  MCTargetOptions Options;
  std::unique_ptr<MCRegisterInfo> Registers;
  std::unique_ptr<MCAsmInfo> Syntax;
  std::unique_ptr<MCSubtargetInfo> Subtarget;
  std::unique_ptr<MCInstrInfo> Instructions;
  MCContext Context;
  std::unique_ptr<MCDisassembler> Reader;
  std::unique_ptr<MCInstPrinter> Printer;
  std::unique_ptr<MCInstrAnalysis> Analysis;
};

} // namespace

/// No flag tells these apart, so they go by the names of LLVM's records. The
/// first that fits decides.
constexpr std::pair<StringLiteral, InstClass> ScalarsByName[] = {
    {"S_TRAP", InstClass::Trap},
    {"S_RFE_", InstClass::IndirectJump},
    {"S_CBRANCH_", InstClass::IndirectJump},
    {"S_DELAY_ALU", InstClass::Silent},
    {"S_SET_VGPR_MSB", InstClass::Silent},
    {"S_NOP", InstClass::Immediate},
    {"S_CLAUSE", InstClass::Immediate},
    {"S_INST_PREFETCH", InstClass::Immediate},
    {"S_WAIT_EVENT", InstClass::ImmediateOrMessage},
    {"S_WAIT", InstClass::Wait},
    {"S_SENDMSG", InstClass::Message},
    {"S_TTRACEDATA", InstClass::Message},
    {"S_BARRIER_SIGNAL", InstClass::BarrierSignal},
    {"S_BARRIER_WAIT", InstClass::BarrierWait},
    {"S_BARRIER_INIT", InstClass::ImmediateOrMessage},
    {"S_BARRIER_JOIN", InstClass::ImmediateOrMessage},
    {"S_BARRIER_LEAVE", InstClass::ImmediateOrMessage},
    {"S_BARRIER", InstClass::Barrier},
    {"S_WAKEUP", InstClass::ImmediateOrMessage},
    {"S_SLEEP", InstClass::ImmediateOrMessage},
    {"S_GET_BARRIER_STATE", InstClass::ScalarControl},
    {"S_GETREG", InstClass::ScalarControl},
    {"S_SETREG", InstClass::ScalarControl},
    {"S_SETVSKIP", InstClass::ScalarControl},
    {"S_SETPRIO_INC_WG", InstClass::ScalarControl},
    {"S_SET_GPR_IDX_O", InstClass::ScalarControl},
    {"S_SET_GPR_IDX_MODE", InstClass::ScalarControl},
    {"S_ROUND_MODE", InstClass::ScalarControl},
    {"S_DENORM_MODE", InstClass::ScalarControl},
    {"S_VERSION", InstClass::ScalarControl},
};

static InstClass expectedOfScalar(TraceFormat Format, const Decoded &I) {
  if (I.Desc->isCall())
    return I.is(Sopk) ? InstClass::DirectCall : InstClass::IndirectCall;
  if (I.Desc->isReturn())
    return I.Name.starts_with("S_CODE_END") ? InstClass::Padding
                                            : InstClass::End;
  if (I.Desc->isBranch() && I.is(Sopp))
    return I.Desc->isBarrier() ? InstClass::Branch
                               : InstClass::ConditionalBranch;
  if (I.Desc->isBranch())
    return I.is(Sopk) ? InstClass::SubvectorLoop : InstClass::IndirectJump;
  if (I.Name.starts_with("S_WAITCNT_DEPCTR"))
    return Format < TraceFormat::Gfx12 ? InstClass::Immediate
                                       : InstClass::Silent;
  for (auto [Prefix, Class] : ScalarsByName)
    if (I.Name.starts_with(Prefix))
      return Class;
  return I.is(Sopp) ? InstClass::ImmediateOrMessage : InstClass::Scalar;
}

static InstClass expectedOfVector(TraceFormat Format, const Decoded &I) {
  if (I.Name.starts_with("V_ACCVGPR_"))
    return InstClass::Accumulator;
  if (I.is(Mfma) || I.is(Wmma) || I.is(SparseWmma) ||
      I.Name.contains("_LD_SCALE"))
    return I.Size == 16 ? InstClass::ScaledMatrix : InstClass::Matrix;
  if (I.Name.starts_with("V_MOV_B64") && Format >= TraceFormat::Gfx12)
    return InstClass::VectorMove64;
  return InstClass::Vector;
}

static InstClass expectedClass(TraceFormat Format, const Decoded &I) {
  if (I.is(Export))
    return InstClass::Silent;
  if (I.is(Lds) && Format == TraceFormat::Gfx9 &&
      StringRef(I.Text).ends_with(" gds"))
    return InstClass::Silent;
  if (I.is(Lds) || I.is(LdsDirect))
    return InstClass::Lds;
  if (I.is(Flat))
    return InstClass::Flat;
  if (I.is(Buffer) || I.is(TypedBuffer) || I.is(Image) || I.is(VectorImage) ||
      I.is(VectorSample) || I.Name.starts_with("TENSOR_"))
    return InstClass::VectorMemory;
  if (I.is(ScalarMemory))
    return InstClass::ScalarMemory;
  if (I.is(Salu))
    return expectedOfScalar(Format, I);
  if (I.is(Valu) || I.Name == "V_ILLEGAL")
    return expectedOfVector(Format, I);
  return InstClass::Unknown;
}

static auto fields(const CodeInfo &Info) {
  return std::tuple(nameOf(Info.Class), int(Info.Size), int(Info.Role),
                    int(Info.Register), Info.Operand);
}

/// What the classifiers get wrong about an instruction, or "".
static std::string findFault(TraceFormat Format, const Disassembler &Llvm,
                             const InstructionWords &Words, const Decoded &I) {
  auto Classify = [&](size_t Size) {
    return classifyEncoding(Format, {Words.data(), Size});
  };
  CodeInfo Info = Classify(sizeof Words).value_or(CodeInfo());
  InstClass Class = expectedClass(Format, I);
  if (Info.Class != Class || Class == InstClass::Unknown)
    return "its class is " + std::string(nameOf(Class)) + ", not " +
           std::string(nameOf(Info.Class));
  if (Info.Size != I.Size)
    return "its size is " + utostr(I.Size) + ", not " + utostr(Info.Size);
  if (fields(Classify(I.Size).value_or(CodeInfo())) != fields(Info))
    return "the bytes after it matter";
  if (Classify(I.Size - 1))
    return "it is accepted without its last byte";
  if (int64_t Distance = Llvm.distance(I).value_or(0);
      Info.Role != PcArithmetic::AddLiteral && Info.Operand != Distance)
    return "its target is at " + itostr(Distance) + ", not " +
           itostr(Info.Operand);
  if (CodeInfo ByText = classifyText(Format, I.Text, I.Size);
      fields(ByText) != fields(Info))
    return "its text gives " + testing::PrintToString(fields(ByText)) +
           ", and its bits " + testing::PrintToString(fields(Info));
  return "";
}

/// Whether a field that this opcode does not use asks for a literal, for DPP or
/// for GDS. LLVM ignores it, no assembler writes it, and nothing says what the
/// hardware does.
static bool hasStrayRequest(const Disassembler &Llvm,
                            const InstructionWords &Words, const Decoded &I) {
  constexpr uint32_t FirstRequest = 0xE9, LastRequest = 0xFF, Gds = 1 << 16;
  auto IsIgnored = [&](size_t Word, uint32_t Mask) {
    InstructionWords Cleared = Words;
    Cleared[Word] &= ~Mask;
    Decoded Other;
    return Llvm.decode(Cleared, Other) && Other.Text == I.Text &&
           Other.Size == I.Size;
  };
  for (unsigned Low : {0, 32, 41, 50}) {
    uint32_t Source = Words[Low / 32] >> Low % 32 & (Low ? 0x1FF : 0xFF);
    if (Low < 8 * I.Size && Source >= FirstRequest && Source <= LastRequest &&
        IsIgnored(Low / 32, Source << Low % 32))
      return true;
  }
  return I.is(Lds) && Words[0] & Gds && IsIgnored(0, Gds);
}

/// LLVM 22 crashes on a literal that names a barrier, and on a factor of
/// v_wmma_f32_16x16x128_f8f6f4 that is not in VGPRs.
static bool crashesLlvm(TraceFormat Format, const InstructionWords &Words) {
  constexpr uint32_t BothVgprs = 0x20100;
  if (Format == TraceFormat::Gfx1250 && Words[0] >> 16 == 0xCC33)
    return (Words[1] & BothVgprs) != BothVgprs;
  unsigned Op = Words[0] >> 8 & 0xFF, Source = Words[0] & 0xFF;
  return Format >= TraceFormat::Gfx12 && Words[0] >> 23 == 0x17D &&
         ((Op >= 78 && Op <= 82) || Op == 87) && Source >= 0xFE;
}

static std::vector<std::string> processors() {
  SmallVector<StringRef> Names;
  AMDGPU::fillValidArchListAMDGCN(Names);
  std::vector<std::string> Traced;
  for (StringRef Name : Names)
    if (findGpu(Name))
      Traced.push_back(Name.str());
  return Traced;
}

/// A little under the number of LLVM 22.1's opcodes that the sweep meets. The
/// first that fits decides.
static unsigned leastOpcodes(StringRef Processor) {
  constexpr std::pair<StringLiteral, unsigned> Floors[] = {
      {"gfx950", 2600},  {"gfx9", 2440},   {"gfx101", 2810},
      {"gfx10-1", 2810}, {"gfx10", 2690},  {"gfx115", 3740},
      {"gfx11", 3680},   {"gfx125", 4680}, {"gfx12", 4270}};
  for (auto [Prefix, Count] : Floors)
    if (Processor.starts_with(Prefix))
      return Count;
  return UINT_MAX;
}

TEST(Classifiers, AreCheckedOnEveryProcessor) {
  EXPECT_GE(processors().size(), 39U);
}

using ClassifiersOf = testing::TestWithParam<std::string>;

TEST_P(ClassifiersOf, AgreeWithLlvmOnEveryOpcode) {
  const Gpu &Processor = *findGpu(GetParam());
  TraceFormat Format = traceFormatOf(GetParam()).value_or(TraceFormat::Gfx9);
  BitVector Met, Reported;
  for (unsigned WaveSize : {32, 64}) {
    if (!Processor.hasWaveSize(WaveSize))
      continue;
    Disassembler Llvm(GetParam(), "+wavefrontsize" + utostr(WaveSize));
    Met.resize(Llvm.opcodeCount());
    Reported.resize(Llvm.opcodeCount());
    Decoded I;
    auto Check = [&](const InstructionWords &Words) {
      if (crashesLlvm(Format, Words) || !Llvm.decode(Words, I))
        return;
      unsigned Opcode = I.Inst.getOpcode();
      std::string Fault = findFault(Format, Llvm, Words, I);
      if (!Fault.empty() && hasStrayRequest(Llvm, Words, I))
        return;
      Met.set(Opcode);
      if (Fault.empty() || Reported[Opcode])
        return;
      Reported.set(Opcode);
      ADD_FAILURE() << I.Name.str() << I.Text << " [" << utohexstr(Words[0])
                    << ' ' << utohexstr(Words[1]) << ' ' << utohexstr(Words[2])
                    << "]: " << Fault;
    };
    sweepEncodings(Format, WaveSize != Processor.defaultWaveSize(), Check);
  }
  RecordProperty("opcodes", static_cast<int>(Met.count()));
  EXPECT_GE(Met.count(), leastOpcodes(GetParam()));
}

INSTANTIATE_TEST_SUITE_P(, ClassifiersOf, testing::ValuesIn(processors()),
                         [](const auto &Info) {
                           std::string Name = Info.param;
                           llvm::replace(Name, '-', '_');
                           return Name;
                         });
