//===- Program.h - All the code of one dispatch -----------------*- C++ -*-===//

#ifndef SQTT_LIB_CAPTURE_PROGRAM_H
#define SQTT_LIB_CAPTURE_PROGRAM_H

#include "Capture/CodeObject.h"
#include "Capture/Listing.h"
#include "sqtt/Decoder/Markers.h"
#include <functional>
#include <mutex>

namespace sqtt {

Diagnostic wrongProcessor(const CodeObject &Object, TraceFormat Format);

/// Maps pcs to code. An object is opened when a pc first needs it. It may be
/// used from several threads.
class Program final : public CodeSource, public FuncmapSource {
public:
  Program(const DispatchFiles &Files, TraceFormat Format);

  /// Says that \p Code ran as that id, or from that address.
  void bind(uint64_t Id, std::shared_ptr<CodeObject> Code);
  void bindAt(uint64_t Base, std::shared_ptr<CodeObject> Code);
  /// \p Find gives the wave size that the trace shows. It is called once at
  /// most, for code whose object does not say.
  void setWaveSizeFinder(std::function<unsigned()> Find) {
    FindWaveSize = std::move(Find);
  }
  /// Whether a code object is known for \p Where, and not just a listing.
  bool hasObjectFor(Pc Where);
  /// Whether `code.json` lists that id, and \p Code is not what it lists.
  bool contradictsListing(uint64_t Id, CodeObject &Code);

  std::optional<CodeInfo> describe(TraceFormat, Pc Where) override;
  const Funcmap *funcmapAt(Pc Entry) override;
  /// The same, with what is wrong with it.
  const ParsedFuncmap *parsedFuncmapAt(Pc Entry);
  /// Its address is that of pcs like \p Where.
  std::optional<FunctionRange> functionAt(Pc Where);
  std::string text(Pc Where);
  std::vector<SourceFrame> frames(Pc Where);
  /// What the line tables that frames() has read say of a file.
  std::vector<CompiledSource> compiledSources(llvm::StringRef Path);
  /// A warning for each object in whose debug information frames() met damage.
  std::vector<Diagnostic> debugInfoFindings();
  /// The file that gives the code at \p Where; "" if there is none.
  std::string originOf(Pc Where);
  /// What is added to the addresses of that object to give pcs like \p Where.
  uint64_t baseOf(Pc Where);
  /// The object in use for \p Where, or null.
  const CodeObject *objectOf(Pc Where);

  /// The objects that the user placed where no pc has been so far.
  std::vector<ObjectFile> givenInVain();

  void add(Diagnostic More);
  /// In an order that does not depend on when objects were opened.
  std::vector<Diagnostic> findings();

private:
  struct Unit {
    /// Nothing if the object was bound.
    std::optional<ObjectFile> Source;
    std::shared_ptr<CodeObject> Object;
    std::shared_ptr<Listing> Listed;
    bool IsSettled = false, IsUsed = false;
  };
  struct Located {
    CodeText *Code = nullptr;
    const Unit *In = nullptr;
    uint64_t Address = 0;
  };
  Located locate(Pc Where);
  Unit &unitOf(uint64_t Id);
  void settle(Unit &Own, uint64_t Id);
  std::shared_ptr<Listing> listingOf(uint64_t Id);

  const TraceFormat Format;
  const ObjectList Objects;
  std::mutex Lock;
  /// Filled as ids are met, since a process may have thousands.
  std::map<uint64_t, Unit> ById;
  std::multimap<uint64_t, Unit, std::greater<>> ByBase;
  /// Those that were asked for lines.
  std::vector<std::shared_ptr<CodeObject>> WithLines;
  std::string UnreadListings;
  Listing::ById Listings;
  std::vector<Diagnostic> Diagnostics;
  std::function<unsigned()> FindWaveSize;
  unsigned TracedWaveSize = 32;
};

} // namespace sqtt

#endif // SQTT_LIB_CAPTURE_PROGRAM_H
