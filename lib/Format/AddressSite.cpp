//===- AddressSite.cpp - What an address record's words mean --------------===//

#include "sqtt/Format/AddressSite.h"
#include "Format/RowText.h"

using namespace sqtt;
using std::string_view;

constexpr string_view Compact = "compact_";
/// Indexed by LanePattern.
constexpr string_view PatternNames[] = {"unit",  "uniform",   "strided",
                                        "tiled", "scattered", "wide"};

string_view sqtt::toString(LanePattern Pattern) {
  return PatternNames[static_cast<size_t>(Pattern)];
}

std::string sqtt::formatAccesses(const std::vector<SiteAccess> &Accesses) {
  std::string Text;
  for (const SiteAccess &Access : Accesses)
    Text.append(Text.empty() ? "" : "+")
        .append(std::to_string(Access.Offset))
        .append(":")
        .append(std::to_string(Access.Width));
  return Text;
}

std::optional<std::vector<SiteAccess>> sqtt::parseAccesses(string_view Text) {
  std::vector<SiteAccess> Accesses;
  do {
    std::optional<int64_t> Offset = parseNumber<int64_t>(takeUntil(Text, ":"));
    std::optional<uint32_t> Width = parseNumber(takeUntil(Text, "+"));
    if (!Offset || !Width)
      return std::nullopt;
    Accesses.push_back({*Offset, *Width});
  } while (!Text.empty());
  return Accesses;
}

uint32_t AddressSite::payloadWords() const {
  if (!Pattern)
    return Record.payloadWords(Lanes);
  const uint32_t PatternWords[] = {1, 1, 2, 4, Lanes, 2 * Lanes};
  bool HasHighWord =
      Record.Layout == AddressLayout::Pointer && Pattern != LanePattern::Wide;
  return Lanes / 32 + Record.sharedWords() + HasHighWord +
         PatternWords[static_cast<size_t>(*Pattern)];
}

FuncmapMarker AddressSite::row() const {
  FuncmapMarker Row{MarkerKind::Point, Record.name(), "", payloadWords()};
  if (Pattern) {
    Row.Name.insert(AddressRecordPrefix.size(), Compact);
    Row.Details = "pattern=" + std::string(toString(*Pattern)) + ';' +
                  setting("site", Id) + ';' + setting("lanes", Lanes) + ';';
    if (Pattern == LanePattern::Unit)
      Row.Details += setting("stride", Stride) + ';';
  }
  if (Origin)
    Row.Details += "pc=" + std::to_string(Origin) + ';';
  if (Pattern || Origin || Accesses.front().Width)
    Row.Details += "accesses=" + formatAccesses(Accesses);
  return Row;
}

std::optional<AddressSite> AddressSite::fromRow(uint32_t Id,
                                                const FuncmapMarker &Row) {
  std::string Name = Row.Name;
  bool IsCompact =
      Name.size() > AddressRecordPrefix.size() &&
      Name.compare(AddressRecordPrefix.size(), Compact.size(), Compact) == 0;
  if (IsCompact)
    Name.erase(AddressRecordPrefix.size(), Compact.size());
  std::optional<AddressRecord> Record = AddressRecord::fromName(Name);
  auto Accesses =
      parseAccesses(findSetting(Row.Details, "accesses").value_or("0:0"));
  if (!Record || !Accesses)
    return std::nullopt;
  auto Number = [&](string_view Key) {
    return parseNumber(findSetting(Row.Details, Key).value_or("")).value_or(0);
  };

  AddressSite Site{
      *Record, std::nullopt, Record->waveSize(Row.PayloadWords).value_or(0),
      0,       Id,           std::move(*Accesses)};
  Site.Origin =
      parseNumber<uint64_t>(findSetting(Row.Details, "pc").value_or(""))
          .value_or(0);
  if (IsCompact) {
    const string_view *End = PatternNames + patternCount(Record->Layout);
    const string_view *PatternName = std::find(
        PatternNames, End, findSetting(Row.Details, "pattern").value_or(""));
    if (PatternName == End || Record->Layout == AddressLayout::StructBuffer)
      return std::nullopt;
    Site.Pattern = static_cast<LanePattern>(PatternName - PatternNames);
    Site.Id = Number("site");
    Site.Lanes = Number("lanes");
    Site.Stride = Number("stride");
  }
  if ((Site.Lanes != 32 && Site.Lanes != 64) ||
      Site.payloadWords() != Row.PayloadWords)
    return std::nullopt;
  return Site;
}

/// Each lane's address, or for a buffer its offset.
static void decodeLanes(const AddressSite &Site, const uint32_t *Words,
                        uint64_t *Out) {
  bool IsPointer = Site.Record.Layout == AddressLayout::Pointer;
  LanePattern Pattern = Site.Pattern.value_or(
      IsPointer ? LanePattern::Wide : LanePattern::Scattered);
  if (Pattern == LanePattern::Wide) {
    for (size_t Lane = 0; Lane < Site.Lanes; ++Lane)
      Out[Lane] = Words[2 * Lane] | uint64_t(Words[2 * Lane + 1]) << 32;
    return;
  }
  uint64_t High = IsPointer ? uint64_t(*Words++) << 32 : 0;
  if (Pattern == LanePattern::Scattered) {
    for (uint32_t Lane = 0; Lane < Site.Lanes; ++Lane)
      Out[Lane] = High | Words[Lane];
    return;
  }
  bool IsTiled = Pattern == LanePattern::Tiled;
  uint32_t Stride = Pattern == LanePattern::Unit      ? Site.Stride
                    : Pattern == LanePattern::Uniform ? 0
                                                      : Words[1];
  uint32_t Jump = IsTiled ? Words[2] : 0, Shift = IsTiled ? Words[3] % 32 : 0;
  for (uint32_t Lane = 0; Lane < Site.Lanes; ++Lane)
    Out[Lane] = High | (Words[0] + Lane * Stride + (Lane >> Shift) * Jump);
}

void AddressSite::decode(const uint32_t *Payload, const SiteAccess &Access,
                         Generation Gen, LaneAddresses &Out) const {
  Out.Active = Payload[0] | (Lanes == 64 ? uint64_t(Payload[1]) << 32 : 0);
  const uint32_t *Shared = Payload + (Pattern ? Lanes / 32 : 2),
                 *Words = Shared + Record.sharedWords();
  decodeLanes(*this, Words, Out.Of);

  uint64_t Base = 0, Mask = Record.Layout == AddressLayout::Pointer
                                ? UINT64_MAX
                                : UINT32_MAX;
  if (Record.sharedWords()) {
    unsigned Bits = hasFeature(Gen, Feature::WideBufferBase) ? 57 : 48;
    Base = ((Shared[0] | uint64_t(Shared[1]) << 32) &
            ((uint64_t(1) << Bits) - 1)) +
           Shared[2];
  }
  // Triton masks a lane with this offset, which is beyond its buffers. AMD's
  // record may have added the instruction's own offset to it.
  constexpr uint32_t MaskedOffset = 1U << 31, MaxImmediate = 4095;
  if (Record.Layout == AddressLayout::Buffer)
    for (uint32_t Lane = 0; Lane < Lanes; ++Lane)
      if (uint32_t(Out.Of[Lane]) - MaskedOffset <= (Pattern ? 0 : MaxImmediate))
        Out.Active &= ~(uint64_t(1) << Lane);
  for (uint32_t Lane = 0; Lane < Lanes; ++Lane)
    Out.Of[Lane] = Base + ((Out.Of[Lane] + Access.Offset) & Mask);
  // gfx1250 has the stride in a word that is not sent.
  if (Record.Layout == AddressLayout::StructBuffer &&
      !hasFeature(Gen, Feature::WideBufferBase))
    for (uint32_t Lane = 0; Lane < Lanes; ++Lane)
      Out.Of[Lane] +=
          uint64_t(Words[Lanes + Lane]) * (Shared[1] >> 16 & 0x3FFF);
}
