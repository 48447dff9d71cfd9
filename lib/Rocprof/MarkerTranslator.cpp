//===- MarkerTranslator.cpp - Markers, in AMD's layout --------------------===//

#include "Rocprof/MarkerTranslator.h"

using namespace sqtt;
using namespace sqtt::rocprof;

std::optional<uint64_t> MarkerTranslator::objectAt(Pc Entry) const {
  if (Entry.Object && Config.Objects.count(Entry.Object))
    return Entry.Object;
  if (!Entry.Object && Entry.isKnown())
    for (const auto &[Id, Object] : Config.Objects)
      if (Entry.Address - Object->Address < Object->Size)
        return Id;
  return std::nullopt;
}

const Funcmap *MarkerTranslator::funcmapAt(Pc Entry) {
  std::optional<uint64_t> Id = objectAt(Entry);
  if (!Id)
    return nullptr;
  auto [It, IsNew] = Funcmaps.try_emplace(*Id);
  if (IsNew) {
    std::string Rows;
    for (Bytes Section : Config.Objects.at(*Id)->Image.funcmaps())
      Rows.append(Section.Data, Section.Data + Section.Size) += '\n';
    It->second = parseFuncmap(Rows).Map;
  }
  return &It->second;
}

void MarkerTranslator::onWaveBegin(const MarkerWave &W) {
  if (W.Index >= Waves.size())
    Waves.resize(W.Index + 1);
  Waves[W.Index] = {objectAt(W.Entry).value_or(0), false};
}

const amd::MarkerDescription &
MarkerTranslator::describe(const DecodedMarker &Marker) {
  uint64_t Object = Waves[Marker.Wave->Index].Object;
  auto [It, IsNew] = Descriptions.try_emplace({Object, Marker.Id});
  amd::MarkerDescription &Description = It->second;
  if (!IsNew)
    return Description;
  Description.Size = sizeof Description;
  Description.Object = Object;
  Description.Id = Marker.Id;
  Description.WaveSize = Marker.Wave->Map->WaveSize;
  if (const FuncmapMarker *Row = Marker.Row) {
    Description.Name = Row->Name.c_str();
    Description.Location =
        Row->Location.empty() ? nullptr : Row->Location.c_str();
    Description.Kind = static_cast<uint32_t>(Row->Kind) + 1;
    Description.PayloadWords = Row->PayloadWords;
  }
  return Description;
}

void MarkerTranslator::onMarkers(Batch<DecodedMarker> Markers) {
  Translated.clear();
  for (const DecodedMarker &Marker : Markers) {
    const MarkerWave &W = *Marker.Wave;
    uint32_t Word = Marker.Action == MarkerAction::Exit
                        ? BareExitWord
                        : markerWord(Marker.Id, Marker.Action);
    auto Flags = static_cast<uint32_t>(Marker.Action);
    if (!std::exchange(Waves[W.Index].HasSent, true))
      Flags |= amd::Marker::NewWave;
    if (Marker.IsPartial)
      Flags |= amd::Marker::Incomplete;
    Translated.push_back(
        {sizeof(amd::Marker),
         {Marker.Time, Word, W.Where.Cu, W.Where.Simd, W.Where.Slot, 0, 0},
         {W.Entry.Address, W.Entry.Object},
         &describe(Marker),
         Marker.Payload.Size ? Marker.Payload.Data : nullptr,
         Flags,
         static_cast<uint32_t>(Marker.Payload.Size)});
  }
  if (!Translated.empty())
    Records.sendArray(amd::MarkerRecord, Translated.data(), Translated.size());
}
