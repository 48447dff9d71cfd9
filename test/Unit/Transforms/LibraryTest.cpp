//===- LibraryTest.cpp - The passes inside another program ----------------===//

#include "Support/LLVMVersions.h"
#include "sqtt/Format/Funcmap.h"
#include "sqtt/Transforms/Instrument.h"
#include "sqtt/Transforms/Passes.h"
#include "sqtt/Transforms/Printers.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/OptimizationLevel.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include <gtest/gtest.h>
#include <thread>

using namespace llvm;
using namespace sqtt;

constexpr StringLiteral Kernel = R"(
  target triple = "amdgcn-amd-amdhsa"
  define amdgpu_kernel void @k(ptr addrspace(1) %p) {
    store i32 1, ptr addrspace(1) %p
    call void @llvm.amdgcn.s.barrier()
    ret void
  })";

static std::unique_ptr<Module> parse(StringRef Text, LLVMContext &Context) {
  SMDiagnostic Problem;
  return parseAssemblyString(Text, Problem, Context);
}

static void countWarnings(LLVMContext &Context, unsigned &Warnings) {
  Context.setDiagnosticHandlerCallBack(
      [](const DiagnosticInfo *Info, void *Count) {
        *static_cast<unsigned *>(Count) += Info->getSeverity() == DS_Warning;
      },
      &Warnings);
}

static std::string funcmapOf(Module &M) {
  for (GlobalVariable &Global : M.globals())
    if (Global.getSection() == StringRef(FuncmapSection))
      return cast<ConstantDataArray>(Global.getInitializer())
          ->getAsCString()
          .str();
  return "";
}

/// The funcmap that the late passes give Kernel, or the error.
static std::string instrument(LLVMContext &Context, const Options &Opts) {
  std::unique_ptr<Module> M = parse(Kernel, Context);
  if (Error Err = instrumentModule(*M, Opts))
    return toString(std::move(Err));
  return funcmapOf(*M);
}

/// The text of LLVM's -O3 pipeline, as \p Builder makes it.
static std::string defaultPipelineOf(PassBuilder &Builder) {
  std::string Text;
  raw_string_ostream OS(Text);
  Builder.buildPerModuleDefaultPipeline(OptimizationLevel::O3)
      .printPipeline(OS, [](StringRef Name) { return Name; });
  return Text;
}

TEST(Library, NamesAloneLeaveTheHostsPipelinesAsTheyAre) {
  PassBuilder Plain, Named, Joined;
  registerPassNames(Named);
  registerPasses(Joined);
  ModulePassManager MPM;
  EXPECT_FALSE(errorToBool(Named.parsePassPipeline(MPM, "sqtt-late")));
  EXPECT_EQ(defaultPipelineOf(Named), defaultPipelineOf(Plain));
  EXPECT_NE(defaultPipelineOf(Joined).find("sqtt-lower-markers"),
            std::string::npos);
}

TEST(Library, ReadsNoEnvironment) {
  setenv("SQTT_INSTRUMENT_BARRIERS", "1", /*replace=*/1);
  LLVMContext Context;
  Options Opts;
  Opts.Processor = "gfx942";
  EXPECT_EQ(instrument(Context, Opts), "K:k\n");
  unsetenv("SQTT_INSTRUMENT_BARRIERS");
}

TEST(Library, KeepsTheOptionsOfThreadsApart) {
  Options Barriers, Addresses;
  Barriers.Processor = "gfx942";
  Barriers.Barriers = true;
  Addresses.Processor = "gfx1100";
  Addresses.Features = "+wavefrontsize64";
  Addresses.Addresses = {/*Memory=*/true, /*Lds=*/false};
  auto Repeat = [](const Options &Opts, const char *Expected) {
    LLVMContext Context;
    for (unsigned Round = 0; Round < 50; ++Round)
      ASSERT_EQ(instrument(Context, Opts), Expected);
  };
  std::thread Other(Repeat, Barriers, "K:k\nP:1:barrier\n");
  Repeat(Addresses,
         "K:k\nW:64\nP:1:addr_trace_store\nR:1:extra_payload_count=130\n");
  Other.join();
}

TEST(Library, OptimisesInTwoThreadsAsInOne) {
  InitializeAllTargets();
  InitializeAllTargetMCs();
  auto Compile = [](std::string &Funcmap) {
    LLVMContext Context;
    std::unique_ptr<Module> M = parse(R"(
      target triple = "amdgcn-amd-amdhsa"
      @name = private constant [5 x i8] c"work\00"
      declare void @sqtt_marker_enter(ptr)
      declare void @sqtt_marker_exit(ptr)
      define internal void @f(ptr addrspace(1) %p) {
        store i32 1, ptr addrspace(1) %p
        call void @llvm.amdgcn.s.barrier()
        ret void
      }
      define amdgpu_kernel void @k(ptr addrspace(1) %p) {
        call void @sqtt_marker_enter(ptr @name)
        call void @f(ptr addrspace(1) %p)
        call void @sqtt_marker_exit(ptr @name)
        ret void
      })",
                                      Context);
    std::string Ignored;
    std::unique_ptr<TargetMachine> Machine(
        TargetRegistry::lookupTarget(tripleArgument(tripleOf(*M)), Ignored)
            ->createTargetMachine(tripleArgument(tripleOf(*M)), "gfx1201", "",
                                  {}, std::nullopt));
    Options Opts = cantFail(
        Options::fromParameters("instrument-functions=1;instrument-barriers;"
                                "trace-addresses=memory;shader-clock-bits=8"));
    cantFail(optimizeAndInstrument(*M, *Machine, OptimizationLevel::O3, Opts));
    Funcmap = funcmapOf(*M);
  };
  std::string First, Second, Alone;
  std::thread Other(Compile, std::ref(First));
  Compile(Second);
  Other.join();
  Compile(Alone);
  EXPECT_EQ(First, Alone);
  EXPECT_EQ(Second, Alone);
  for (StringRef Row : {":work\n", ":f\n", ":barrier\n", "W:32\n"})
    EXPECT_TRUE(StringRef(Alone).contains(Row)) << Alone;
}

TEST(Library, ReturnsOneErrorAndLeavesTheContextUsable) {
  LLVMContext Context;
  const DiagnosticHandler *Handler = Context.getDiagHandlerPtr();
  Options Opts;
  std::string Message = instrument(Context, Opts);
  EXPECT_TRUE(
      StringRef(Message).starts_with("in function \"k\": sqtt: no processor"))
      << Message;
  EXPECT_EQ(StringRef(Message).count('\n'), 0U);
  EXPECT_EQ(Context.getDiagHandlerPtr(), Handler);
  Opts.Processor = "gfx1201";
  EXPECT_EQ(instrument(Context, Opts), "K:k\n");
}

TEST(Library, LeavesWarningsToTheContext) {
  LLVMContext Context;
  unsigned Warnings = 0;
  countWarnings(Context, Warnings);
  std::unique_ptr<Module> M = parse(R"(
    target triple = "amdgcn-amd-amdhsa"
    define amdgpu_kernel void @k() "target-cpu"="gfx942" {
      call void asm sideeffect "; sqtt.exit", ""()
      ret void
    })",
                                    Context);
  EXPECT_FALSE(errorToBool(instrumentModule(*M)));
  EXPECT_EQ(Warnings, 1U);
}

TEST(Library, KnowsWhichValuesLanesShare) {
  LLVMContext Context;
  unsigned Warnings = 0;
  countWarnings(Context, Warnings);
  std::unique_ptr<Module> M = parse(R"(
    target triple = "amdgcn-amd-amdhsa"
    define amdgpu_kernel void @k(ptr addrspace(8) %buffer) "target-cpu"="gfx942" {
      call void asm sideeffect "; sqtt.enter work", ""()
      %thread = call i32 @llvm.amdgcn.workitem.id.x()
      call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 1, ptr addrspace(8) %buffer, i32 %thread, i32 0, i32 0)
      %first = icmp eq i32 %thread, 0
      br i1 %first, label %left, label %right
    left:
      call void asm sideeffect "; sqtt.exit", ""()
      ret void
    right:
      call void asm sideeffect "; sqtt.exit", ""()
      ret void
    })",
                                    Context);
  Options Opts;
  Opts.Addresses = TracedSpaces{true, false};
  Opts.Records = AddressFormat::Compact;
  EXPECT_FALSE(errorToBool(instrumentModule(*M, Opts)));
  // A wave would send both exits.
  EXPECT_EQ(Warnings, 1U);
  // Only a descriptor that all lanes share has a compact record.
  EXPECT_NE(funcmapOf(*M).find("addr_trace_compact_"), std::string::npos);
}

TEST(Library, RefusesAModuleWithNoTarget) {
  LLVMContext Context;
  Module M("empty", Context);
  EXPECT_NE(toString(instrumentModule(M)).find("no triple"), std::string::npos);
}

static std::string metadataOf(const Module &M) {
  std::string Text;
  raw_string_ostream OS(Text);
  printMetadata(OS, M);
  return Text;
}

TEST(PrintMetadata, ShowsNothingOfAnEarlierModule) {
  LLVMContext Context;
  EXPECT_EQ(metadataOf(*parse("!a = !{!7}\n!7 = !{!\"x\"}", Context)),
            "!a = !{!0}\n!0 = !{!\"x\"}\n");
  EXPECT_EQ(metadataOf(*parse("!b = !{!7}\n!7 = !{i8 1}", Context)),
            "!b = !{!0}\n!0 = !{i8 1}\n");
}

TEST(PrintMetadata, PrintsAChainOfAMillionOnAnOrdinaryStack) {
  constexpr size_t Length = 1000000;
  LLVMContext Context;
  Module M("chain", Context);
  MDNode *Node = MDNode::getDistinct(Context, {});
  for (size_t Made = 1; Made < Length; ++Made)
    Node = MDNode::getDistinct(Context, {Node});
  M.getOrInsertNamedMetadata("chain")->addOperand(Node);
  std::string Text = metadataOf(M);
  EXPECT_EQ(StringRef(Text).count('\n'), Length + 1);
  EXPECT_TRUE(StringRef(Text).ends_with("\n!999999 = distinct !{}\n"));
}
