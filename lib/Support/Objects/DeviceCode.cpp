//===- DeviceCode.cpp - The code objects inside a file --------------------===//

#include "Support/Objects/DeviceCode.h"
#include "Support/Objects/OffloadBundle.h"
#include "sqtt/Target/Gpu.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Object/OffloadBinary.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include <map>

using namespace llvm;
using namespace sqtt;

namespace {

/// Searches nested containers. Each level calls only the levels within it, so a
/// file cannot make the search recurse without end.
class CodeObjectFinder {
public:
  CodeObjectFinder(const DeviceCodeFilter &Filter,
                   function_ref<Error(const DeviceCode &)> Visit)
      : Filter(Filter), Visit(Visit) {}

  Error searchArchive(StringRef Bytes);
  Error searchFile(StringRef Bytes);
  /// Returns an error that says why, if no code object was visited.
  Error finish() const;

private:
  Error searchSections(const object::ObjectFile &Host);
  Error searchOffloadBinaries(StringRef Bytes);
  Error searchBundles(StringRef Bytes);
  Error offerEntry(StringRef Id, StringRef Bytes);
  Error offer(StringRef Target, StringRef Bytes);

  const DeviceCodeFilter &Filter;
  function_ref<Error(const DeviceCode &)> Visit;
  /// How many code objects each target has had so far.
  std::map<std::string, unsigned> Units;
  bool SawBitcode = false, VisitedAny = false;
};

} // namespace

Error CodeObjectFinder::offer(StringRef Target, StringRef Bytes) {
  SawBitcode |= identify_magic(Bytes) == file_magic::bitcode;
  if (!Bytes.starts_with(ELF::ElfMagic))
    return Error::success();
  DeviceCodePlace Place{Target.str(), ++Units[Target.str()]};
  StringRef Wanted = StringRef(Filter.Processor).trim();
  if ((Filter.Unit && Filter.Unit != Place.Unit) ||
      (!Wanted.empty() && !Wanted.equals_insensitive(Target) &&
       !Wanted.equals_insensitive(Place.processor())))
    return Error::success();
  VisitedAny = true;
  // LLVM reads an ELF file in place, and a container need not align it.
  std::unique_ptr<MemoryBuffer> Aligned;
  if (!isAddrAligned(Align(8), Bytes.data()))
    Aligned = MemoryBuffer::getMemBufferCopy(Bytes);
  return Visit({Place, Aligned ? Aligned->getBuffer() : Bytes});
}

Error CodeObjectFinder::offerEntry(StringRef Id, StringRef Bytes) {
  // Versions differ in how many fields of the triple come before the target.
  size_t Start = Id.find("-gfx");
  return Start == StringRef::npos ? Error::success()
                                  : offer(Id.drop_front(Start + 1), Bytes);
}

Error CodeObjectFinder::searchBundles(StringRef Bytes) {
  return forEachBundleEntry(Bytes, [&](StringRef Id, StringRef Entry) {
    return offerEntry(Id, Entry);
  });
}

Error CodeObjectFinder::searchOffloadBinaries(StringRef Bytes) {
  SmallVector<object::OffloadFile> Files;
  std::vector<std::pair<std::string, std::string>> Images;
  // LLVM's reader trusts the offsets of strings and images.
  bool IsSound = false;
  CrashRecoveryContext::Enable();
  CrashRecoveryContext().RunSafely([&] {
    if (errorToBool(object::extractOffloadBinaries({Bytes, ""}, Files)))
      return;
    for (const object::OffloadFile &File : Files) {
      StringRef Container = File.getBinary()->getData(),
                Image = File.getBinary()->getImage();
      if (Image.begin() < Container.begin() ||
          Image.begin() > Container.end() ||
          Image.size() > size_t(Container.end() - Image.begin()))
        return;
      if (File.getBinary()->getTriple().starts_with("amdg"))
        Images.emplace_back(File.getBinary()->getArch(), Image);
    }
    IsSound = true;
  });
  if (!IsSound)
    return createStringError("an offload binary is damaged, or is newer than "
                             "LLVM " LLVM_VERSION_STRING);
  for (const auto &[Target, Image] : Images)
    if (Error Err = isOffloadBundle(Image) ? searchBundles(Image)
                                           : offer(Target, Image))
      return Err;
  return Error::success();
}

Error CodeObjectFinder::searchSections(const object::ObjectFile &Host) {
  for (const object::SectionRef &Section : Host.sections()) {
    Expected<StringRef> Name = Section.getName();
    if (!Name)
      return Name.takeError();
    bool HasBundles = *Name == ".hip_fatbin",
         HasBinaries = Name->starts_with(".llvm.offloading");
    if (!HasBundles && !HasBinaries && !Name->starts_with(BundleMagic))
      continue;
    if (Section.isVirtual())
      return createStringError("the content of its section " + *Name +
                               " was stripped");
    Expected<StringRef> Bytes = Section.getContents();
    if (!Bytes)
      return Bytes.takeError();
    if (Error Err = HasBundles    ? searchBundles(*Bytes)
                    : HasBinaries ? searchOffloadBinaries(*Bytes)
                                  : offerEntry(*Name, *Bytes))
      return Err;
  }
  return Error::success();
}

Error CodeObjectFinder::searchFile(StringRef Bytes) {
  if (isOffloadBundle(Bytes))
    return searchBundles(Bytes);
  if (identify_magic(Bytes) == file_magic::offload_binary)
    return searchOffloadBinaries(Bytes);
  if (!Bytes.starts_with(ELF::ElfMagic))
    return offer("", Bytes);
  auto Object = object::ObjectFile::createELFObjectFile({Bytes, ""});
  if (!Object)
    return Object.takeError();
  const auto &Elf = cast<object::ELFObjectFileBase>(**Object);
  if (Elf.getEMachine() != ELF::EM_AMDGPU)
    return searchSections(Elf);
  const Gpu *Chip =
      findGpuByElfMachine(Elf.getPlatformFlags() & ELF::EF_AMDGPU_MACH);
  return offer(Chip ? StringRef(Chip->Name) : "", Bytes);
}

Error CodeObjectFinder::searchArchive(StringRef Bytes) {
  auto Archive = object::Archive::create({Bytes, ""});
  if (!Archive)
    return Archive.takeError();
  if ((*Archive)->isThin())
    return createStringError("it is a thin archive; name one of its members");
  Error Damage = Error::success();
  for (const object::Archive::Child &Member : (*Archive)->children(Damage)) {
    Expected<StringRef> Content = Member.getBuffer();
    // An archive aligns its members to two bytes only.
    if (Error Err =
            Content ? searchFile(
                          MemoryBuffer::getMemBufferCopy(*Content)->getBuffer())
                    : Content.takeError())
      return joinErrors(std::move(Err), std::move(Damage));
  }
  return Damage;
}

Error CodeObjectFinder::finish() const {
  if (VisitedAny)
    return Error::success();
  if (Units.empty())
    return createStringError(
        SawBitcode
            ? "it holds bitcode, as -fgpu-rdc and -flto leave it, and no "
              "GPU code yet; name the linked program or library"
            : "it holds no code for an AMD GPU");
  std::vector<std::string> Targets;
  Targets.reserve(Units.size());
  for (const auto &[Target, Count] : Units)
    Targets.push_back(Target +
                      (Count > 1 ? " in " + utostr(Count) + " units" : ""));
  return createStringError(
      "it has no " + (Filter.Unit ? "unit " + utostr(Filter.Unit) : "code") +
      (Filter.Processor.empty() ? "" : " for " + Filter.Processor) +
      "; it has " + join(Targets, ", "));
}

Error sqtt::forEachCodeObject(StringRef File, const DeviceCodeFilter &Filter,
                              function_ref<Error(const DeviceCode &)> Visit) {
  file_magic Kind = identify_magic(File);
  if (!File.starts_with(ELF::ElfMagic) && !isOffloadBundle(File) &&
      !is_contained({file_magic::archive, file_magic::offload_binary,
                     file_magic::bitcode},
                    Kind))
    return createStringError("it is no ELF file, archive or offload bundle");
  CodeObjectFinder Finder(Filter, Visit);
  if (Error Err = Kind == file_magic::archive ? Finder.searchArchive(File)
                                              : Finder.searchFile(File))
    return Err;
  return Finder.finish();
}
