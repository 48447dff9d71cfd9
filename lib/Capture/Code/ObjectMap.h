//===- ObjectMap.h - Find the code object that holds a pc -------*- C++ -*-===//

#ifndef SQTT_LIB_CAPTURE_CODE_OBJECTMAP_H
#define SQTT_LIB_CAPTURE_CODE_OBJECTMAP_H

#include "Capture/Code/CodeObject.h"
#include "Capture/Code/Listing.h"
#include "sqtt/Capture/Program.h"
#include <functional>
#include <mutex>

namespace sqtt {

/// Returns the warning for an object that was compiled for another generation.
Diagnostic wrongProcessor(const CodeObject &Object, TraceFormat Format);

/// Implements Program, and lets Capture add the objects whose place it infers.
class ObjectMap final : public Program {
public:
  /// \p FindWaveSize returns the wave size that the trace shows. It is called
  /// at most once, to print code whose object does not state its wave size.
  ObjectMap(const DispatchFiles &Files, TraceFormat Format,
            std::function<unsigned()> FindWaveSize);

  /// Records that \p Object ran with that id, or was loaded at that address.
  void bindId(uint64_t Id, std::shared_ptr<CodeObject> Object);
  void bindBase(uint64_t Base, std::shared_ptr<CodeObject> Object);
  /// Returns whether a code object, and not just a listing, holds \p Inst.
  bool hasObjectFor(Pc Inst);
  /// Returns whether `code.json` lists other code than \p Object for that id.
  bool contradictsListing(uint64_t Id, CodeObject &Object);
  void addDiagnostic(Diagnostic Diag);

  std::optional<CodeInfo> describe(TraceFormat WaveFormat, Pc Inst) override;
  Pc withDisplacement(Pc Inst) override;
  const Funcmap *funcmapAt(Pc Entry) override;
  std::string text(Pc Inst) override;
  std::vector<SourceFrame> frames(Pc Inst) override;
  std::optional<FunctionRange> functionAt(Pc Inst) override;
  const ParsedFuncmap *parsedFuncmapAt(Pc Entry) override;
  std::string originOf(Pc Inst) override;
  uint64_t baseOf(Pc Inst) override;
  const CodeObject *objectOf(Pc Inst) override;
  bool hasStaticScopes(Pc Inst) override;
  std::vector<CompiledSource> compiledSources(llvm::StringRef Path) override;
  std::vector<ObjectFile> unusedUserObjects() override;
  std::vector<Diagnostic> diagnostics() override;
  std::vector<Diagnostic> debugInfoDiagnostics() override;

private:
  /// The code that is known for one id or one load address.
  struct Mapping {
    /// The file to open. There is none if the object's place was inferred.
    std::optional<ObjectFile> File;
    std::shared_ptr<CodeObject> Object = {};
    std::shared_ptr<Listing> ListedCode = {};
    bool IsLoaded = false, IsUsed = false;
  };
  /// The result of looking up a pc. Each pointer may be null.
  struct Location {
    /// The object if there is one, or else the listing.
    CodeText *Code = nullptr;
    CodeObject *Object = nullptr;
    Listing *ListedCode = nullptr;
    /// The address within the object.
    uint64_t Address = 0;
  };
  Location locate(Pc Inst);
  Mapping &mappingOf(uint64_t Id);
  void load(Mapping &Mapped, uint64_t Id);
  std::shared_ptr<Listing> listingOf(uint64_t Id);

  const TraceFormat Format;
  const ObjectList Objects;
  std::mutex Mutex;
  /// Ids are added as they are met, since a process may have thousands.
  std::map<uint64_t, Mapping> ById;
  std::multimap<uint64_t, Mapping, std::greater<>> ByBase;
  /// The objects whose debug information frames() has opened.
  std::vector<const CodeObject *> ObjectsWithLines;
  /// The path of `code.json`, until it has been read into `Listings`.
  std::string UnreadListingPath;
  Listing::ById Listings;
  std::vector<Diagnostic> Diagnostics;
  std::function<unsigned()> FindWaveSize;
  std::optional<unsigned> TracedWaveSize;
};

} // namespace sqtt

#endif // SQTT_LIB_CAPTURE_CODE_OBJECTMAP_H
