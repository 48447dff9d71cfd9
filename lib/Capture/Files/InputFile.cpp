//===- InputFile.cpp - A file that is mapped on first use -----------------===//

#include "sqtt/Capture/InputFile.h"
#include "llvm/Support/Process.h"
#include <sys/mman.h>

using namespace llvm;
using namespace sqtt;

InputFile InputFile::slice(StringRef Bytes, const Twine &Label) const {
  InputFile Slice = *this;
  Slice.Name = (Name + " (" + Label + ")").str();
  Slice.Contents = Bytes;
  return Slice;
}

Expected<StringRef> InputFile::open() {
  if (Buffer)
    return Contents;
  auto Mapped = MemoryBuffer::getFileOrSTDIN(Name, /*IsText=*/false,
                                             /*RequiresNullTerminator=*/false);
  if (!Mapped)
    return errorCodeToError(Mapped.getError());
  Buffer = std::move(*Mapped);
  return Contents = Buffer->getBuffer();
}

void InputFile::release(StringRef Bytes) const {
  if (Buffer->getBufferKind() != MemoryBuffer::MemoryBuffer_MMap)
    return;
  size_t Skew = reinterpret_cast<uintptr_t>(Bytes.data()) %
                sys::Process::getPageSizeEstimate();
  madvise(const_cast<char *>(Bytes.data() - Skew), Bytes.size() + Skew,
          MADV_DONTNEED);
}
