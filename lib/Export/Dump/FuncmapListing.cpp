//===- FuncmapListing.cpp - A funcmap as text and as a table --------------===//

#include "Export/Dump/FuncmapListing.h"
#include "Support/Text.h"
#include "sqtt/Format/AddressSite.h"
#include "sqtt/Table/Fields.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace sqtt;

static std::string label(const std::string &Name, StringRef Location,
                         bool IsSymbol) {
  std::string Text = printable(IsSymbol ? demangle(Name) : Name);
  return Location.empty() ? Text : Text + "  (" + printable(Location) + ")";
}

/// Returns the details of a funcmap row, in words if they describe an address
/// record.
static std::string detailsOf(uint32_t Id, const FuncmapMarker &Marker) {
  constexpr size_t MaxShown = 4;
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
  for (const SiteAccess &Access : ArrayRef(Site->Accesses).take_front(MaxShown))
    OS << Comma
       << (Access.Width ? counted(Access.Width, "byte") : "unknown width")
       << " at " << (Access.Offset < 0 ? "" : "+") << Access.Offset;
  if (Site->Accesses.size() > MaxShown)
    OS << " and " << Site->Accesses.size() - MaxShown << " more";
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

static Fields<AddressSite> addressSiteFields() {
  auto AccessFields =
      Fields<SiteAccess>()
          .add("offset", Unit::Bytes, "Its distance from the recorded address.",
               &SiteAccess::Offset)
          .add("width", Unit::Bytes,
               "The size that each lane accesses, if it is known.",
               &SiteAccess::Width)
          .onlyIf(&SiteAccess::Width);
  return Fields<AddressSite>()
      .add("site", "The id that all the rows of this site share.",
           &AddressSite::Id)
      .add("lanes", Unit::Count, "The size of the wave.", &AddressSite::Lanes)
      .add("pattern",
           "The pattern of the lanes' addresses, in a compact record.",
           [](const AddressSite &Site) {
             return std::string(Site.Pattern ? toString(*Site.Pattern) : "");
           })
      .nullIfEmpty()
      .add("stride", Unit::Bytes,
           "The distance between two lanes, for the pattern `unit`.",
           &AddressSite::Stride)
      .onlyIf([](const AddressSite &Site) {
        return Site.Pattern == LanePattern::Unit;
      })
      .add("accesses", AccessFields, "The accesses that the record stands for.",
           &AddressSite::Accesses);
}

static auto markerFields() {
  using Row = std::pair<const uint32_t, FuncmapMarker>;
  auto RowFields =
      Fields<FuncmapMarker>()
          .add("kind", "`function`, `scope` or `point`.",
               [](const FuncmapMarker &Marker) {
                 return std::string(toString(Marker.Kind));
               })
          .add("name", "The marker's name, or a function's symbol.",
               &FuncmapMarker::Name)
          .nullIfEmpty()
          .add("location", "Its position in the source.",
               &FuncmapMarker::Location)
          .nullIfEmpty()
          .add("payload_words", Unit::Count,
               "The words that follow its header.",
               &FuncmapMarker::PayloadWords)
          .add("details", "The row's other attributes, as they are written.",
               &FuncmapMarker::Details)
          .nullIfEmpty()
          .omittedIfNull();
  return Fields<Row>()
      .add("id", "The id in the marker's header.", &Row::first)
      .include(RowFields, &Row::second)
      .add("address_site", addressSiteFields(),
           "What the details say, if the marker is an address record.",
           [](const Row &Entry) {
             return Entry.second.Details.empty()
                        ? std::nullopt
                        : AddressSite::fromRow(Entry.first, Entry.second);
           })
      .omittedIfNull();
}

static Fields<ParsedFuncmap> funcmapFields() {
  auto KernelFields =
      Fields<FuncmapKernel>()
          .add("name", "The kernel's symbol.", &FuncmapKernel::Name)
          .nullIfEmpty()
          .add("location", "Its position in the source.",
               &FuncmapKernel::Location)
          .nullIfEmpty();
  auto ClockFields =
      Fields<ClockLayout>()
          .add("bits", Unit::Count, "The bits of the clock in a header.",
               &ClockLayout::Bits)
          .add("shift", "The lowest bit of the clock that is sent.",
               &ClockLayout::Shift)
          .nullUnless(&ClockLayout::isPacked);
  auto MapFields =
      Fields<Funcmap>()
          .add("kernels", KernelFields, "The instrumented kernels.",
               &Funcmap::Kernels)
          .add("markers", markerFields(), "The markers, in order of id.",
               &Funcmap::Markers)
          .add("wave_size", Unit::Count,
               "The lanes in an address record, if there is one.",
               &Funcmap::WaveSize)
          .onlyIf(&Funcmap::WaveSize)
          .add("clock", ClockFields,
               "The clock in the headers, if they carry one.", &Funcmap::Clock);
  auto ProblemFields =
      Fields<FuncmapProblem>()
          .add("row", "The number of the row, from 1.", &FuncmapProblem::Row)
          .add("kind", "`clash` or `bad_row`.",
               [](const FuncmapProblem &Problem) {
                 return Problem.What == FuncmapProblem::Kind::Clash ? "clash"
                                                                    : "bad_row";
               })
          .add("message", "What is wrong.", &FuncmapProblem::Message)
          .nullIfEmpty();
  return Fields<ParsedFuncmap>("Funcmap")
      .include(MapFields, &ParsedFuncmap::Map)
      .add("problems", ProblemFields, "The rows that clash or cannot be read.",
           &ParsedFuncmap::Problems);
}

template <typename Row> static Fields<Row> documentFields(StringRef Name) {
  return Fields<Row>(Name).add("schema_version",
                               "The version of this document's format.",
                               [](const Row &) { return SchemaVersion; });
}

static Fields<ParsedFuncmap> singleFuncmapFields() {
  return documentFields<ParsedFuncmap>("FuncmapDocument")
      .include(funcmapFields(), Itself);
}

static Fields<ArrayRef<UnitFuncmap>> funcmapListFields() {
  auto UnitFields =
      Fields<UnitFuncmap>()
          .add("processor",
               "The processor, with any features that the file names.",
               [](const UnitFuncmap &Code) { return Code.Place.Target; })
          .nullIfEmpty()
          .add("unit", "Its number among the processor's code objects, from 1.",
               [](const UnitFuncmap &Code) { return Code.Place.Unit; })
          .include(funcmapFields(), &UnitFuncmap::Parsed);
  return documentFields<ArrayRef<UnitFuncmap>>("FuncmapListDocument")
      .add("code_objects", UnitFields, "The code objects that have a funcmap.",
           Itself);
}

Table sqtt::tabulateFuncmaps(ArrayRef<UnitFuncmap> Units) {
  return Units.size() == 1 ? singleFuncmapFields().tabulate(Units[0].Parsed)
                           : funcmapListFields().tabulate(Units);
}

std::vector<FieldSchema> sqtt::funcmapSchemas() {
  FieldSchema Single = singleFuncmapFields().schema();
  FieldSchema List = funcmapListFields().schema();
  Single.Name = List.Name = "funcmap";
  Single.Meaning = "The funcmap of a file's only instrumented code object.";
  List.Meaning =
      "The funcmaps of a file with several instrumented code objects.";
  return {Single, List};
}
