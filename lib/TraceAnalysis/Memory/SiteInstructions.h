//===- SiteInstructions.h - The instructions behind a record ----*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_MEMORY_SITEINSTRUCTIONS_H
#define SQTT_LIB_TRACEANALYSIS_MEMORY_SITEINSTRUCTIONS_H

#include "TraceAnalysis/Core/CodeModel.h"
#include "sqtt/Format/AddressSite.h"
#include <mutex>
#include <set>

namespace sqtt {

/// What the machine does for one address record.
struct SiteCode {
  /// Their offsets count from the record's address. There are none if the
  /// access was merged into that of another record.
  std::vector<SiteAccess> Instructions;
  /// The id of that record, or 0.
  uint32_t MergedInto = 0;
};

/// AMD's address records do not say how wide an access is, so this finds the
/// instructions behind each record in the code object. It may be used from
/// several threads.
class SiteInstructions {
public:
  explicit SiteInstructions(Capture &TheCapture) : Model(TheCapture) {}

  /// For the record \p Id of the kernel at \p Entry. Returns nothing if the
  /// code does not show it beyond doubt.
  std::optional<SiteCode> find(Pc Entry, uint32_t Id, const Funcmap &Map);

private:
  struct ObjectSites {
    std::set<Pc> ReadFunctions;
    bool HasReadCallees = false;
    /// A record whose copies disagree has an empty entry.
    std::map<uint32_t, std::optional<SiteCode>> ById;
  };
  void readFunctionAt(Pc Begin, const Funcmap &Map, ObjectSites &Sites);

  CodeModel Model;
  std::mutex Lock;
  std::map<const Funcmap *, ObjectSites> Objects;
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_MEMORY_SITEINSTRUCTIONS_H
