//===- Funcmap.cpp - The table that names marker ids ----------------------===//

#include "sqtt/Format/Funcmap.h"
#include "Format/RowText.h"
#include <set>
#include <utility>

using namespace sqtt;
using std::string_view;

/// Indexed by MarkerKind.
constexpr string_view RowLetters = "FUP";
constexpr string_view PayloadKey = "extra_payload_count";
constexpr string_view ClockBitsKey = "shader_clock_bits";
constexpr string_view ClockShiftKey = "shader_clock_shift";

/// The only bytes that are ever escaped. AMD's writer escapes nothing, so any
/// other `%XX` in a table is plain text.
constexpr std::pair<char, string_view> Escapes[] = {
    {'\0', "%00"}, {'\t', "%09"}, {'\n', "%0A"}, {'\r', "%0D"},
    {' ', "%20"},  {'%', "%25"},  {'@', "%40"}};

string_view sqtt::toString(MarkerKind Kind) {
  constexpr string_view Names[] = {"function", "scope", "point"};
  return Names[static_cast<size_t>(Kind)];
}

/// The byte that an escape at the start of \p Text stands for.
static std::optional<char> leadingEscape(string_view Text) {
  if (Text.front() == '%')
    for (auto [Byte, Code] : Escapes)
      if (Text.substr(0, Code.size()) == Code)
        return Byte;
  return std::nullopt;
}

static std::string escape(string_view Text, bool IsName) {
  std::string Out;
  for (; !Text.empty(); Text.remove_prefix(1)) {
    char C = Text.front();
    bool IsTrimmed = Text.size() == 1 && (C == ' ' || C == '\t');
    if (C == '\0' || C == '\n' || C == '\r' || (C == '@' && IsName) ||
        IsTrimmed || leadingEscape(Text)) {
      for (auto [Byte, Code] : Escapes)
        if (Byte == C)
          Out += Code;
    } else {
      Out += C;
    }
  }
  return Out;
}

static std::string unescape(string_view Text) {
  std::string Out;
  while (!Text.empty()) {
    std::optional<char> Byte = leadingEscape(Text);
    Out += Byte.value_or(Text.front());
    Text.remove_prefix(Byte ? 3 : 1);
  }
  return Out;
}

static std::string namedRow(string_view Name, string_view Location) {
  std::string Row = escape(Name, /*IsName=*/true);
  if (!Location.empty())
    Row += '@' + escape(Location, /*IsName=*/false);
  return Row + '\n';
}

std::string sqtt::writeFuncmap(const Funcmap &Map) {
  std::string Out;
  auto WriteMarkers = [&](bool Functions) {
    for (const auto &[Id, Marker] : Map.Markers) {
      if ((Marker.Kind == MarkerKind::Function) != Functions)
        continue;
      std::string Key = ':' + std::to_string(Id) + ':';
      Out += RowLetters[static_cast<size_t>(Marker.Kind)] + Key +
             namedRow(Marker.Name, Marker.Location);
      if (Marker.PayloadWords)
        Out += 'R' + Key + setting(PayloadKey, Marker.PayloadWords) +
               (Marker.Details.empty() ? "" : ";") + Marker.Details + '\n';
    }
  };
  if (Map.Clock.isPacked())
    Out += "M:" + setting(ClockBitsKey, Map.Clock.Bits) + ';' +
           setting(ClockShiftKey, Map.Clock.Shift) + '\n';
  WriteMarkers(/*Functions=*/true);
  for (const FuncmapKernel &Kernel : Map.Kernels)
    Out += "K:" + namedRow(Kernel.Name, Kernel.Location);
  if (Map.WaveSize)
    Out += "W:" + std::to_string(Map.WaveSize) + '\n';
  WriteMarkers(/*Functions=*/false);
  return Out;
}

static std::string describe(const FuncmapMarker &Marker) {
  std::string Text = std::string(toString(Marker.Kind)) + " '" +
                     escape(Marker.Name, /*IsName=*/true) + "'";
  if (!Marker.Location.empty())
    Text += " at " + escape(Marker.Location, /*IsName=*/false);
  return Text;
}

namespace {
class FuncmapParser {
public:
  ParsedFuncmap parse(string_view Text) {
    while (!Text.empty())
      parseTable(takeUntil(Text, string_view("\0", 1)));
    // A payload row may stand before the row of its id.
    for (auto [Id, Words] : Payloads)
      if (auto It = Result.Map.Markers.find(Id);
          It != Result.Map.Markers.end()) {
        It->second.PayloadWords = Words;
        It->second.Details = Words ? Details[Id] : "";
      }
    return std::move(Result);
  }

private:
  void skipRow(std::string Message) {
    Result.Problems.push_back(
        {FuncmapProblem::Kind::BadRow, Row, std::move(Message)});
  }
  void reportClash(std::string Message) {
    Result.Problems.push_back(
        {FuncmapProblem::Kind::Clash, Row, std::move(Message)});
  }

  void reportIdClash(uint32_t Id, const std::string &Reason) {
    if (Clashing.insert(Id).second)
      reportClash("id " + std::to_string(Id) + " clashes: " + Reason);
  }

  /// Reads the rows of one linked unit.
  void parseTable(string_view Text) {
    TablePayloads.clear();
    while (!Text.empty()) {
      string_view Line = takeUntil(Text, "\n");
      Line = Line.substr(0, Line.find_last_not_of("\r \t") + 1);
      if (Line.empty())
        continue;
      ++Row;
      parseRow(Line);
    }
    // Two units may agree on an id's name, and not on its payload.
    for (auto [Id, Words] : TablePayloads) {
      if (!Result.Map.Markers.count(Id))
        continue;
      uint32_t Earlier = UnitPayloads.try_emplace(Id, Words).first->second;
      if (Earlier != Words)
        reportIdClash(Id, "it has both " + std::to_string(Earlier) + " and " +
                              std::to_string(Words) + " payload words");
    }
  }

  void parseRow(string_view Line) {
    if (Line.size() < 2 || Line[1] != ':')
      return skipRow("a row must start with a letter and a colon");
    string_view Body = Line.substr(2);
    if (size_t Kind = RowLetters.find(Line[0]); Kind != string_view::npos)
      return parseMarker(static_cast<MarkerKind>(Kind), Body);
    switch (Line[0]) {
    case 'K':
      return parseKernel(Body);
    case 'R':
      return parsePayload(Body);
    case 'W':
      return parseWaveSize(Body);
    case 'M':
      return parseClock(Body);
    default:
      return skipRow("unknown kind of row");
    }
  }

  void parseMarker(MarkerKind Kind, string_view Body) {
    std::optional<uint32_t> Id = parseNumber(takeUntil(Body, ":"));
    if (!Id)
      return skipRow("the id is not a 32-bit decimal number");
    string_view Name = takeUntil(Body, "@");
    if (Name.empty())
      return skipRow("the name is empty");
    FuncmapMarker Marker{Kind, unescape(Name), unescape(Body), 0};
    TablePayloads.try_emplace(*Id, 0);
    auto [It, IsNew] = Result.Map.Markers.try_emplace(*Id, Marker);
    if (IsNew || It->second == Marker)
      return;
    reportIdClash(*Id, "it is both " + describe(It->second) + " and " +
                           describe(Marker));
    It->second = std::move(Marker);
  }

  void parseKernel(string_view Body) {
    string_view Name = takeUntil(Body, "@");
    if (Name.empty())
      return skipRow("the name is empty");
    Result.Map.Kernels.push_back({unescape(Name), unescape(Body)});
  }

  void parsePayload(string_view Body) {
    std::optional<uint32_t> Id = parseNumber(takeUntil(Body, ":"));
    if (!Id)
      return skipRow("the id is not a 32-bit decimal number");
    std::optional<string_view> Text = findSetting(Body, PayloadKey);
    if (!Text)
      return;
    std::optional<uint32_t> Words = parseNumber(*Text);
    if (!Words)
      return skipRow("the payload count is not a 32-bit decimal number");
    Payloads[*Id] = TablePayloads[*Id] = *Words;
    std::string &RowDetails = Details[*Id] = "";
    while (!Body.empty())
      if (string_view Setting = takeUntil(Body, ";");
          Setting.find('=') != string_view::npos &&
          !findSetting(Setting, PayloadKey))
        RowDetails.append(RowDetails.empty() ? "" : ";")
            .append(Setting.substr(0, Setting.find_last_not_of("\r \t") + 1));
  }

  void parseWaveSize(string_view Body) {
    if (std::optional<uint32_t> Size = parseNumber(Body))
      Result.Map.WaveSize = *Size;
    else
      skipRow("the wave size is not a 32-bit decimal number");
  }

  void parseClock(string_view Body) {
    std::optional<string_view> BitsText = findSetting(Body, ClockBitsKey);
    if (!BitsText)
      return;
    std::optional<string_view> ShiftText = findSetting(Body, ClockShiftKey);
    std::optional<uint32_t> Bits = parseNumber(*BitsText);
    std::optional<uint32_t> Shift = parseNumber(ShiftText.value_or("0"));
    if (!Bits || !Shift || (*Bits && !ShiftText) ||
        !ClockLayout{*Bits, *Shift}.isValid())
      return skipRow("the clock layout is not valid");
    ClockLayout Clock{*Bits, *Shift};
    if (Result.Map.Clock.isPacked() && Result.Map.Clock != Clock)
      reportClash("the clock layout clashes with an earlier one");
    Result.Map.Clock = Clock;
  }

  ParsedFuncmap Result;
  /// Payload counts by id: the last given, those of the table being read, and
  /// those of the first table that had the id.
  std::map<uint32_t, uint32_t> Payloads, TablePayloads, UnitPayloads;
  std::map<uint32_t, std::string> Details;
  std::set<uint32_t> Clashing;
  size_t Row = 0;
};
} // namespace

ParsedFuncmap sqtt::parseFuncmap(string_view Text) {
  return FuncmapParser().parse(Text);
}
