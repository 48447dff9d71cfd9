//===- ProfileUse.cpp - Give a module the weights of a profile ------------===//

#include "Transforms/PGO/ProfileUse.h"
#include "Analysis/Places.h"
#include "Format/ProfileDump.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace llvm;
using namespace sqtt;

constexpr StringLiteral UsedName = "sqtt.profiled";

void ProfileApplier::warnOfStale(const Function &F) {
  Report.warn(
      F, "the profile " + quoted(*Opts.ProfileFile) + " is stale for " +
             quoted(F.getName()) +
             ", which gets no weights: its code changed, or is "
             "compiled with other flags, or at another point of the pipeline");
}

void ProfileApplier::warnOfMissing(ArrayRef<Function *> Missing) {
  if (!Missing.empty())
    Report.warn(
        {}, "the profile " + quoted(*Opts.ProfileFile) + " has no record for " +
                quoted(Missing.front()->getName()) +
                (Missing.size() > 1
                     ? " and " + std::to_string(Missing.size() - 1) + " more"
                     : ""));
}

// Any text passes for a profile of counters, so that kind is tried last.
static Expected<bool> useFile(ProfileApplier &Applier,
                              std::unique_ptr<MemoryBuffer> File) {
  if (File->getBuffer().starts_with(ProfileMagic))
    return createStringError("it is a dump; convert it with sqtt profile");
  using namespace sampleprof;
  if (SampleProfileReaderExtBinary::hasFormat(*File) ||
      SampleProfileReaderRawBinary::hasFormat(*File) ||
      (TextInstrProfReader::hasFormat(*File) &&
       SampleProfileReaderText::hasFormat(*File))) {
    auto Reader = SampleProfileReader::create(File, Applier.M.getContext(),
                                              *vfs::getRealFileSystem());
    if (!Reader)
      return errorCodeToError(Reader.getError());
    return Applier.useSamples(**Reader);
  }
  auto Reader = InstrProfReader::create(std::move(File));
  if (!Reader)
    return Reader.takeError();
  return Applier.useCounters(**Reader);
}

bool sqtt::useProfile(Module &M, ModuleAnalysisManager &MAM,
                      const Options &Opts, Reporter &Report) {
  if (Opts.ProfileFile->empty()) {
    Report.error({}, "sqtt-profile-use needs a profile: give <file=FILE>, "
                     "-sqtt-profile-use=FILE or SQTT_PROFILE_USE");
    return false;
  }
  // A link runs this pass again, after each unit has used the profile.
  if (M.getNamedMetadata(UsedName))
    return false;
  if (M.getProfileSummary(/*IsCS=*/false)) {
    Report.warn({}, "the module already has a profile, so " +
                        quoted(*Opts.ProfileFile) + " is not used");
    return false;
  }
  ProfileApplier Applier{M, MAM, Opts, Report};
  auto File = MemoryBuffer::getFile(*Opts.ProfileFile);
  Expected<bool> Changed = File ? useFile(Applier, std::move(*File))
                                : errorCodeToError(File.getError());
  if (Changed && *Changed)
    M.getOrInsertNamedMetadata(UsedName);
  if (Changed)
    return *Changed;
  Report.error({}, "cannot read the profile " + quoted(*Opts.ProfileFile) +
                       ": " + toString(Changed.takeError()));
  return false;
}
