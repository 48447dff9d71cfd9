//===- CodeObject.cpp - A code object, with its debug information ---------===//

#include "Capture/Code/CodeObject.h"
#include "Capture/Code/FuncmapSection.h"
#include "Capture/Code/KernelDescriptor.h"
#include "Support/Files/FileKind.h"
#include "Support/LLVMVersions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FormatVariadic.h"
#include <cxxabi.h>

using namespace llvm;
using namespace sqtt;

std::string sqtt::demangled(const std::string &Symbol) {
  if (!StringRef(Symbol).starts_with("_Z"))
    return Symbol;
  std::unique_ptr<char, void (*)(void *)> Text(
      abi::__cxa_demangle(Symbol.c_str(), nullptr, nullptr, nullptr),
      std::free);
  // An older C++ library does not know bfloat16.
  return Text ? Text.get() : demangle(Symbol);
}

Expected<std::shared_ptr<CodeObject>> CodeObject::open(ObjectFile Source) {
  auto Refuse = [&](const Twine &Reason) {
    return createFileError(Source.File.name(), createStringError(Reason));
  };
  Expected<StringRef> Contents = Source.File.open();
  if (!Contents)
    return createFileError(Source.File.name(), Contents.takeError());
  if (is_contained(
          {file_magic::offload_bundle, file_magic::offload_bundle_compressed},
          file_magic::Impl(identify_magic(*Contents))))
    return Refuse(
        "this is an offload bundle, not a code object; unpack it with "
        "clang-offload-bundler");
  std::string Problem = explainArchive(*Contents);
  if (!Problem.empty())
    return Refuse(Problem);
  std::optional<CodeImage> Image =
      CodeImage::read({Contents->data(), Contents->size()}, Problem);
  if (!Image)
    return Refuse(Problem);
  std::string Processor = Source.Processor;
  if (Processor.empty() && Image->machine()) {
    const Gpu *Chip = findGpuByElfMachine(Image->machine());
    if (!Chip)
      return Refuse(formatv(
          "its ELF header names the unknown processor {0:x}; supported are "
          "{1}, and --code-object FILE,cpu=NAME reads it as one of those",
          Image->machine(), listTraceFormats()));
    Processor = Chip->Name;
  }
  if (!Processor.empty() && !llvmHasProcessor(Processor))
    return Refuse(needsNewerLLVM(Processor));
  auto Object =
      std::make_shared<CodeObject>(Source.File, std::move(*Image), Processor);
  if (Bytes Section = Object->Image.origins(); Section.Size) {
    std::optional<OriginMap> Origins = OriginMap::read(
        {reinterpret_cast<const char *>(Section.Data), Section.Size});
    if (!Origins)
      return Refuse("its section " + StringRef(OriginsSection) +
                    " is damaged, or from a later release");
    Object->Origins = std::move(*Origins);
  }
  return Object;
}

CodeObject::CodeObject(InputFile File, CodeImage Image, std::string Processor)
    : File(std::move(File)), Image(std::move(Image)),
      Processor(std::move(Processor)) {}

CodeObject::~CodeObject() = default;

StringRef CodeObject::contents() const {
  return cantFail(InputFile(File).open());
}

const ParsedFuncmap &CodeObject::funcmap() {
  if (!CachedFuncmap)
    CachedFuncmap = expectedToOptional(readFuncmapSection(MemoryBufferRef(
                                           cantFail(File.open()), File.name())))
                        .value_or(std::nullopt)
                        .value_or(ParsedFuncmap());
  return *CachedFuncmap;
}

// Code without a symbol counts as one function, up to the next that has one.
std::optional<FunctionRange> CodeObject::functionAt(uint64_t Address) const {
  if (const CodeImage::Function *Named = Image.functionAt(Address))
    return FunctionRange{std::string(Named->Name), Named->Address, Named->Size};
  for (const CodeImage::Section &Section : Image.sections()) {
    if (Address - Section.Address >= Section.Code.Size)
      continue;
    uint64_t Begin = Section.Address, End = Begin + Section.Code.Size;
    for (const CodeImage::Function &Other : Image.functions())
      if (Other.Address > Address)
        End = std::min(End, Other.Address);
      else
        Begin = std::max(Begin, Other.Address + Other.Size);
    return FunctionRange{"", Begin, End - Begin};
  }
  return std::nullopt;
}

static bool hasTwoWaveSizes(TraceFormat Format) {
  return hasFeature(Format, Feature::Wave32) &&
         hasFeature(Format, Feature::Wave64);
}

// Only a kernel states its size. A function has that of the kernels that may
// call it.
std::optional<unsigned> CodeObject::waveSizeAt(TraceFormat Format,
                                               uint64_t Address) {
  if (!hasTwoWaveSizes(Format))
    return assumedGpu(Format).defaultWaveSize();
  if (!WaveSizes) {
    WaveSizes = readWaveSizes(contents());
    auto Sizes = to_vector(map_range(
        *WaveSizes, [](const auto &Kernel) { return Kernel.getValue(); }));
    if (!Sizes.empty() && all_equal(Sizes))
      (*WaveSizes)[""] = Sizes.front();
  }
  const CodeImage::Function *Function = Image.functionAt(Address);
  for (StringRef Name : {Function ? StringRef(Function->Name) : "", {}})
    if (unsigned Size = WaveSizes->lookup(Name))
      return Size;
  return std::nullopt;
}

std::string CodeObject::text(TraceFormat Format, uint64_t Address) {
  return text(Format, Address, waveSizeAt(Format, Address).value_or(32));
}

std::string CodeObject::text(TraceFormat Format, uint64_t Address,
                             unsigned WaveSize) {
  std::optional<CodeInfo> Info = classify(Format, Address);
  if (!Info)
    return "";
  bool IsWide = WaveSize == 64 && hasTwoWaveSizes(Format);
  std::optional<Disassembler> &Chosen = IsWide ? Wave64Printer : Printer;
  if (!Chosen)
    Chosen.emplace(*findGpu(Processor.empty() ? infoOf(Format).RichestProcessor
                                              : Processor),
                   IsWide ? "-wavefrontsize32,+wavefrontsize64" : "");
  ArrayRef<uint8_t> Code(Image.codeAt(Address).Data,
                         std::max<size_t>(Info->Size, 4));
  if (std::optional<std::string> Text = Chosen->text(Code))
    return *Text;

  // Hardware runs some encodings that LLVM rejects.
  std::vector<std::string> Words;
  for (size_t Offset = 0; Offset < Code.size(); Offset += 4)
    Words.push_back(
        formatv("{0:x8}", support::endian::read32le(&Code[Offset])));
  return formatv(".long {0} ; {1}", join(Words, ", "), nameOf(Info->Class));
}

DebugInfo &CodeObject::openDebugInfo() {
  if (!Debug)
    Debug =
        std::make_unique<DebugInfo>(MemoryBufferRef(contents(), File.name()));
  return *Debug;
}

std::vector<SourceFrame> CodeObject::frames(uint64_t Address) {
  // Only the original code has its inlined frames.
  if (const OriginRun *Run = Origins.find(Address))
    Address = Run->originOf(Address);
  return openDebugInfo().frames(Address, Image.codeAt(Address));
}
