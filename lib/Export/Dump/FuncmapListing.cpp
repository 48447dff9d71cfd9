//===- FuncmapListing.cpp - A funcmap as text and as JSON -----------------===//

#include "Export/Dump/FuncmapListing.h"
#include "Support/Text.h"
#include "sqtt/Format/AddressSite.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace sqtt;

static std::string label(const std::string &Name, StringRef Location,
                         bool IsSymbol) {
  std::string Text = printable(IsSymbol ? demangle(Name) : Name);
  return Location.empty() ? Text : Text + "  (" + printable(Location) + ")";
}

/// What the row says besides its payload count, in words if it is understood.
static std::string detailsOf(uint32_t Id, const FuncmapMarker &Marker) {
  constexpr size_t MostShown = 4;
  std::optional<AddressSite> Site = AddressSite::fromRow(Id, Marker);
  if (!Site || Marker.Details.empty())
    return printable(Marker.Details);
  std::string Text;
  raw_string_ostream OS(Text);
  if (std::optional<LanePattern> Pattern = Site->Pattern) {
    OS << "site " << Site->Id << ", " << toString(*Pattern);
    if (Pattern == LanePattern::Unit)
      OS << " stride of " << Site->Stride;
    // All the patterns of a site have the same accesses.
    if (Site->Id != Id)
      return Text;
    OS << "; ";
  }
  ListSeparator Comma;
  for (const SiteAccess &Own : ArrayRef(Site->Accesses).take_front(MostShown))
    OS << Comma << (Own.Width ? counted(Own.Width, "byte") : "unknown width")
       << " at " << (Own.Offset < 0 ? "" : "+") << Own.Offset;
  if (Site->Accesses.size() > MostShown)
    OS << " and " << Site->Accesses.size() - MostShown << " more";
  return Text;
}

static void printFuncmapText(raw_ostream &OS, const Funcmap &Map) {
  constexpr const char *Row = "{0,6}  {1,-8}  {2,7}  {3}\n";
  OS << formatv(Row, "id", "kind", "payload", "name");
  for (const FuncmapKernel &Kernel : Map.Kernels)
    OS << formatv(Row, "", "kernel", "",
                  label(Kernel.Name, Kernel.Location, true));
  for (const auto &[Id, Marker] : Map.Markers) {
    OS << formatv(Row, Id, StringRef(toString(Marker.Kind)),
                  Marker.PayloadWords ? utostr(Marker.PayloadWords) : "",
                  label(Marker.Name, Marker.Location,
                        Marker.Kind == MarkerKind::Function));
    if (std::string Details = detailsOf(Id, Marker); !Details.empty())
      OS << formatv(Row, "", "", "", "  " + Details);
  }
  if (Map.WaveSize)
    OS << "Address records have " << Map.WaveSize << " lanes.\n";
  if (Map.Clock.isPacked())
    OS << "Headers carry " << Map.Clock.Bits
       << " bits of the shader clock, from bit " << Map.Clock.Shift << ".\n";
}

void sqtt::printFuncmapsText(raw_ostream &OS, ArrayRef<UnitFuncmap> Units) {
  ListSeparator BlankLine("\n");
  for (const UnitFuncmap &Unit : Units) {
    if (Units.size() > 1)
      OS << BlankLine << printable(Unit.Place.str()) << ":\n";
    printFuncmapText(OS, Unit.Parsed.Map);
  }
}

static json::Object markerJson(uint32_t Id, const FuncmapMarker &Marker) {
  json::Object Own{{"id", Id},
                   {"kind", StringRef(toString(Marker.Kind))},
                   {"name", textOrNull(Marker.Name)},
                   {"location", textOrNull(Marker.Location)},
                   {"payload_words", Marker.PayloadWords}};
  if (Marker.Details.empty())
    return Own;
  Own["details"] = jsonText(Marker.Details);
  if (std::optional<AddressSite> Site = AddressSite::fromRow(Id, Marker)) {
    std::optional<LanePattern> Pattern = Site->Pattern;
    Own["address_site"] = json::Object{
        {"site", Site->Id},
        {"lanes", Site->Lanes},
        {"pattern", textOrNull(Pattern ? toString(*Pattern) : "")},
        {"stride",
         Pattern == LanePattern::Unit ? json::Value(Site->Stride) : nullptr},
        {"accesses", jsonArray(Site->Accesses, [](const SiteAccess &Access) {
           return json::Object{
               {"offset", Access.Offset},
               {"width", Access.Width ? json::Value(Access.Width) : nullptr}};
         })}};
  }
  return Own;
}

static json::Object funcmapJson(const ParsedFuncmap &Parsed) {
  const Funcmap &Map = Parsed.Map;
  json::Array Kernels, Markers, Problems;
  for (const FuncmapKernel &Kernel : Map.Kernels)
    Kernels.push_back(json::Object{{"name", textOrNull(Kernel.Name)},
                                   {"location", textOrNull(Kernel.Location)}});
  for (const auto &[Id, Marker] : Map.Markers)
    Markers.push_back(markerJson(Id, Marker));
  for (const FuncmapProblem &Problem : Parsed.Problems)
    Problems.push_back(json::Object{
        {"row", Problem.Row},
        {"kind",
         Problem.What == FuncmapProblem::Kind::Clash ? "clash" : "bad_row"},
        {"message", textOrNull(Problem.Message)}});
  json::Value Clock = nullptr;
  if (Map.Clock.isPacked())
    Clock = json::Object{{"bits", Map.Clock.Bits}, {"shift", Map.Clock.Shift}};
  return json::Object{
      {"kernels", std::move(Kernels)},
      {"markers", std::move(Markers)},
      {"wave_size", Map.WaveSize ? json::Value(Map.WaveSize) : nullptr},
      {"clock", std::move(Clock)},
      {"problems", std::move(Problems)}};
}

void sqtt::printFuncmapsJson(raw_ostream &OS, ArrayRef<UnitFuncmap> Units) {
  json::Object Document;
  if (Units.size() == 1)
    Document = funcmapJson(Units.front().Parsed);
  else
    Document["code_objects"] = jsonArray(Units, [](const UnitFuncmap &Unit) {
      json::Object Entry = funcmapJson(Unit.Parsed);
      Entry["processor"] = textOrNull(Unit.Place.Target);
      Entry["unit"] = Unit.Place.Unit;
      return Entry;
    });
  Document["schema_version"] = SchemaVersion;
  OS << formatv("{0:2}\n", json::Value(std::move(Document)));
}
