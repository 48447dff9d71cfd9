//===- AddressSites.cpp - The address records among markers ---------------===//

#include "TraceAnalysis/Memory/AddressSites.h"
#include "TraceAnalysis/Memory/SiteInstructions.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace sqtt;

/// Nothing if the widths and offsets are beyond belief.
static std::optional<std::vector<SiteAccess>>
instructionsOf(const AddressSite &Site) {
  constexpr uint32_t Widest = 16, MostBytes = 1 << 16;
  std::vector<SiteAccess> Sorted = Site.Accesses, Merged;
  sort(Sorted, [](const SiteAccess &A, const SiteAccess &B) {
    return std::tie(A.Offset, A.Width) < std::tie(B.Offset, B.Width);
  });
  // Loads may overlap too: the back end reads each place once.
  bool MayMerge = Site.Record.Kind != AccessKind::Atomic &&
                  Site.Record.Layout != AddressLayout::Permute;
  uint64_t Bytes = 0;
  for (SiteAccess Own : Sorted) {
    Bytes += std::max(Own.Width, 1U);
    if (Bytes > MostBytes || Own.Offset > INT64_MAX - MostBytes)
      return std::nullopt;
    if (SiteAccess *Last = Merged.empty() ? nullptr : &Merged.back();
        MayMerge && Last && Own.Width && Last->Width &&
        Last->Offset + Last->Width >= Own.Offset &&
        Own.Offset - Last->Offset + Own.Width <= Widest &&
        (Site.Record.Kind == AccessKind::Load ||
         Last->Offset + Last->Width == Own.Offset)) {
      Last->Width = std::max<uint32_t>(Last->Width,
                                       Own.Offset - Last->Offset + Own.Width);
      continue;
    }
    for (; Own.Width > Widest; Own.Width -= Widest, Own.Offset += Widest)
      Merged.push_back({Own.Offset, Widest});
    Merged.push_back(Own);
  }
  return Merged;
}

const KnownSite *AddressSites::of(const DecodedMarker &Marker) {
  if (!Marker.Payload.Size || Marker.IsPartial)
    return nullptr;
  auto [It, IsNew] = Known.try_emplace(Marker.Row);
  std::optional<KnownSite> &Own = It->second;
  if (IsNew)
    if (auto Site = AddressSite::fromRow(Marker.Id, *Marker.Row))
      if (auto Instructions = instructionsOf(*Site))
        Own = KnownSite{std::move(*Site), std::move(*Instructions)};
  if (IsNew && Own && Code && !Own->Pattern && !Own->Accesses.front().Width)
    if (std::optional<SiteCode> Found =
            Code->find(Marker.Wave->Entry, Own->Id, *Marker.Wave->Map)) {
      Own->Instructions = std::move(Found->Instructions);
      Own->MergedInto = Found->MergedInto;
      Own->IsFromCode = true;
    }
  return Own ? &*Own : nullptr;
}

std::string_view sqtt::spaceName(AddressLayout Layout) {
  constexpr std::string_view Names[] = {"global", "lds", "permute", "buffer",
                                        "buffer"};
  return Names[static_cast<size_t>(Layout)];
}

std::string_view sqtt::nameOf(AccessKind Kind) {
  constexpr std::string_view Names[] = {"load", "store", "atomic"};
  return Names[static_cast<size_t>(Kind)];
}
