//===- OffloadBundle.cpp - Read clang's offload bundles -------------------===//

#include "Support/Objects/OffloadBundle.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace sqtt;

constexpr StringLiteral CompressedMagic = "CCOB";

static Error damaged(const Twine &Reason) {
  return createStringError("an offload bundle is damaged: " + Reason);
}

static DataExtractor readerOf(StringRef Bytes) {
  return {Bytes, /*IsLittleEndian=*/true, /*AddressSize=*/8};
}

/// Visits the bundle at the start of \p Rest, and drops it from there.
static Error takePlainBundle(StringRef &Rest, BundleEntryVisitor Visit) {
  DataExtractor Reader = readerOf(Rest);
  DataExtractor::Cursor Cursor(BundleMagic.size());
  uint64_t End = 0;
  for (uint64_t Remaining = Reader.getU64(Cursor); Cursor && Remaining;
       --Remaining) {
    uint64_t Offset = Reader.getU64(Cursor), Size = Reader.getU64(Cursor),
             IdSize = Reader.getU64(Cursor);
    StringRef Id = Reader.getBytes(Cursor, IdSize);
    if (!Cursor)
      break;
    if (Offset > Rest.size() || Size > Rest.size() - Offset)
      return damaged("an entry lies beyond its end");
    End = std::max(End, Offset + Size);
    if (Error Err = Visit(Id, Rest.substr(Offset, Size)))
      return Err;
  }
  if (errorToBool(Cursor.takeError()))
    return damaged("its list of entries is cut short");
  Rest = Rest.drop_front(std::max(End, Cursor.tell()));
  return Error::success();
}

/// Returns the size of the zstd frame at the start of \p Bytes, by RFC 8878.
/// Unlike zlib, zstd refuses bytes that follow its stream.
static uint64_t zstdFrameSize(StringRef Bytes) {
  constexpr unsigned RepeatedByte = 1, DictionaryIdSizes[] = {0, 1, 2, 4};
  DataExtractor Reader = readerOf(Bytes);
  DataExtractor::Cursor Cursor(4);
  unsigned Descriptor = Reader.getU8(Cursor), SizeField = Descriptor >> 6;
  bool IsSingleSegment = Descriptor & 32, HasChecksum = Descriptor & 4;
  Reader.skip(Cursor, !IsSingleSegment + DictionaryIdSizes[Descriptor & 3] +
                          (SizeField ? 1U << SizeField : IsSingleSegment));
  for (bool IsLast = false; Cursor && !IsLast;) {
    uint32_t Block = Reader.getU24(Cursor);
    IsLast = Block & 1;
    Reader.skip(Cursor, (Block >> 1 & 3) == RepeatedByte ? 1 : Block >> 3);
  }
  Reader.skip(Cursor, HasChecksum ? 4 : 0);
  return errorToBool(Cursor.takeError()) ? Bytes.size() : Cursor.tell();
}

/// Unpacks the compressed bundle at the start of \p Rest, and drops it from
/// there.
static Expected<std::unique_ptr<MemoryBuffer>>
takeCompressedBundle(StringRef &Rest) {
  constexpr uint64_t MaxUnpacked = uint64_t(16) << 30;
  DataExtractor Reader = readerOf(Rest);
  DataExtractor::Cursor Cursor(CompressedMagic.size());
  unsigned Version = Reader.getU16(Cursor), Method = Reader.getU16(Cursor),
           FieldSize = Version < 3 ? 4 : 8;
  uint64_t End = Version > 1 ? Reader.getUnsigned(Cursor, FieldSize) : 0;
  size_t Size = Reader.getUnsigned(Cursor, FieldSize);
  Reader.skip(Cursor, /*The hash*/ 8);
  if (errorToBool(Cursor.takeError()))
    return damaged("its header is cut short");
  if (Version < 1 || Version > 3 || Method > 1)
    return createStringError("a compressed bundle has version " +
                             Twine(Version) + " and method " + Twine(Method) +
                             "; only versions 1 to 3, with zlib or zstd, are "
                             "known");
  bool IsZstd = Method == 1;
  if (const char *Reason = compression::getReasonIfUnsupported(
          IsZstd ? compression::Format::Zstd : compression::Format::Zlib))
    return createStringError("a compressed bundle cannot be unpacked: " +
                             Twine(Reason));
  // The first version does not give its own size.
  if (Version == 1)
    End = IsZstd ? Cursor.tell() + zstdFrameSize(Rest.drop_front(Cursor.tell()))
                 : std::min(Rest.size(),
                            Rest.find(Rest.take_front(8), Cursor.tell()));
  if (End < Cursor.tell() || End > Rest.size())
    return damaged("its compressed data is cut short");
  if (Size > MaxUnpacked)
    return createStringError("a compressed bundle unpacks to over 16 GiB");

  auto Unpacked = WritableMemoryBuffer::getNewUninitMemBuffer(Size);
  if (!Unpacked)
    return createStringError("there is no memory to unpack a bundle of " +
                             Twine(Size) + " bytes");
  ArrayRef<uint8_t> Packed =
      arrayRefFromStringRef(Rest.slice(Cursor.tell(), End));
  auto *Out = reinterpret_cast<uint8_t *>(Unpacked->getBufferStart());
  if (Error Err = IsZstd ? compression::zstd::decompress(Packed, Out, Size)
                         : compression::zlib::decompress(Packed, Out, Size))
    return damaged(toString(std::move(Err)));
  if (Size != Unpacked->getBufferSize())
    return damaged("it unpacks to less than its header says");
  Rest = Rest.drop_front(End);
  return std::move(Unpacked);
}

static Error takeBundle(StringRef &Rest, BundleEntryVisitor Visit) {
  if (Rest.starts_with(BundleMagic))
    return takePlainBundle(Rest, Visit);
  if (!Rest.starts_with(CompressedMagic))
    return damaged("it does not begin as a bundle does");
  auto Unpacked = takeCompressedBundle(Rest);
  if (!Unpacked)
    return Unpacked.takeError();
  StringRef Bundle = (*Unpacked)->getBuffer();
  if (!Bundle.starts_with(BundleMagic))
    return createStringError("its compressed bundle holds no code objects");
  return takePlainBundle(Bundle, Visit);
}

bool sqtt::isOffloadBundle(StringRef Bytes) {
  return Bytes.starts_with(BundleMagic) || Bytes.starts_with(CompressedMagic);
}

Error sqtt::forEachBundleEntry(StringRef Bytes, BundleEntryVisitor Visit) {
  while (!(Bytes = Bytes.ltrim('\0')).empty())
    if (Error Err = takeBundle(Bytes, Visit))
      return Err;
  return Error::success();
}
