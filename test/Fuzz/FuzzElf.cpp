//===- FuzzElf.cpp - Load any file, and classify its code -----------------===//

#include "Fuzz.h"
#include "sqtt/Decoder/CodeImage.h"

using namespace sqtt;
using namespace sqtt::test;

constexpr TraceFormat Formats[] = {TraceFormat::Gfx9, TraceFormat::Gfx10,
                                   TraceFormat::Gfx11, TraceFormat::Gfx12,
                                   TraceFormat::Gfx1250};

static void lookUp(const CodeImage &Image, uint64_t Address,
                   const uint8_t *Data, size_t Size) {
  Bytes Code = Image.codeAt(Address);
  requireWithin(Code.Data, Code.Size, Data, Size);
  for (TraceFormat Format : Formats)
    require(classifyEncoding(Format, Code).value_or(CodeInfo()).Size <=
                Code.Size,
            "an instruction is longer than its section");
  if (const CodeImage::Function *Found = Image.functionAt(Address))
    require(Address - Found->Address < Found->Size,
            "a function does not hold the address that found it");
}

int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  constexpr uint64_t MaxWalked = 512;
  std::string Problem;
  std::optional<CodeImage> Image = CodeImage::read({Data, Size}, Problem);
  require(Image.has_value() == Problem.empty(),
          "a file must give either an image or a problem");
  if (!Image) {
    // Any other input serves as the text of an instruction.
    for (TraceFormat Format : Formats)
      classifyText(Format, {reinterpret_cast<const char *>(Data), Size},
                   Size % 40);
    return 0;
  }
  for (const auto &[Address, Code] : Image->sections()) {
    requireWithin(Code.Data, Code.Size, Data, Size);
    for (uint64_t At = 0; At < std::min(Code.Size, MaxWalked); At += 4)
      lookUp(*Image, Address + At, Data, Size);
    for (uint64_t Edge : {Address, Address + Code.Size})
      for (int Step : {-5, -1, 0})
        lookUp(*Image, Edge + Step, Data, Size);
  }
  for (const CodeImage::Function &Function : Image->functions()) {
    requireWithin(Function.Name.data(), Function.Name.size(), Data, Size);
    lookUp(*Image, Function.Address, Data, Size);
    lookUp(*Image, Function.Address + Function.Size, Data, Size);
  }
  return 0;
}
