//===- AddressSites.cpp - The address records among markers ---------------===//

#include "TraceAnalysis/Memory/AddressSites.h"
#include "TraceAnalysis/Memory/SiteInstructions.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace sqtt;

/// Merges and splits the site's accesses as the back end is likely to. Returns
/// nothing if the widths or offsets are implausibly large.
static std::optional<std::vector<SiteAccess>>
instructionsOf(const AddressSite &Site) {
  constexpr uint32_t MaxWidth = 16, MaxBytes = 1 << 16;
  std::vector<SiteAccess> Sorted = Site.Accesses, Merged;
  sort(Sorted, [](const SiteAccess &A, const SiteAccess &B) {
    return std::tie(A.Offset, A.Width) < std::tie(B.Offset, B.Width);
  });
  // Loads may overlap too: the back end reads each place once.
  bool MayMerge = Site.Record.Kind != AccessKind::Atomic &&
                  Site.Record.Layout != AddressLayout::Permute;
  uint64_t Bytes = 0;
  for (SiteAccess Access : Sorted) {
    Bytes += std::max(Access.Width, 1U);
    if (Bytes > MaxBytes || Access.Offset > INT64_MAX - MaxBytes)
      return std::nullopt;
    if (SiteAccess *Last = Merged.empty() ? nullptr : &Merged.back();
        MayMerge && Last && Access.Width && Last->Width &&
        Last->Offset + Last->Width >= Access.Offset &&
        Access.Offset - Last->Offset + Access.Width <= MaxWidth &&
        (Site.Record.Kind == AccessKind::Load ||
         Last->Offset + Last->Width == Access.Offset)) {
      Last->Width = std::max<uint32_t>(
          Last->Width, Access.Offset - Last->Offset + Access.Width);
      continue;
    }
    for (; Access.Width > MaxWidth;
         Access.Width -= MaxWidth, Access.Offset += MaxWidth)
      Merged.push_back({Access.Offset, MaxWidth});
    Merged.push_back(Access);
  }
  return Merged;
}

const ResolvedSite *AddressSites::find(const DecodedMarker &Marker) {
  if (!Marker.Payload.Size || Marker.IsPartial)
    return nullptr;
  auto [It, IsNew] = Sites.try_emplace(Marker.Row);
  std::optional<ResolvedSite> &Resolved = It->second;
  if (IsNew)
    if (auto Site = AddressSite::fromRow(Marker.Id, *Marker.Row))
      if (auto Instructions = instructionsOf(*Site))
        Resolved = ResolvedSite{std::move(*Site), std::move(*Instructions)};
  if (IsNew && Resolved && Resolved->Origin) {
    Resolved->Instructions = Resolved->Accesses;
    Resolved->IsFromCode = true;
  } else if (IsNew && Resolved && Code && !Resolved->Pattern &&
             !Resolved->Accesses.front().Width)
    if (std::optional<SiteCode> FromCode =
            Code->find(Marker.Wave->Entry, Resolved->Id, *Marker.Wave->Map)) {
      Resolved->Instructions = std::move(FromCode->Instructions);
      Resolved->MergedInto = FromCode->MergedInto;
      Resolved->IsFromCode = true;
    }
  return Resolved ? &*Resolved : nullptr;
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
