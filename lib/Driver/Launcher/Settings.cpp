//===- Settings.cpp - The SQTT_* variables as flags -----------------------===//

#include "Driver/Launcher/Settings.h"
#include "Driver/Launcher/Files.h"
#include "Driver/Launcher/Program.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Process.h"

using namespace llvm;
using namespace sqtt;

namespace {
struct Setting {
  StringLiteral Variable;
  /// The values that the header alone can honour, with spaces between them. A
  /// star stands for any value, for a setting that only modifies another.
  StringLiteral ValuesWithoutPasses;

  std::string value() const {
    return StringRef(sys::Process::GetEnv(Variable).value_or("")).trim().str();
  }
  std::string flag() const {
    StringRef Name = Variable.drop_front(strlen("SQTT_"));
    Name.consume_front("MARKER_");
    return (Name.starts_with("PROFILE_") ? "-sqtt-" : "-sqtt-marker-") +
           join(split(Name.lower(), '_'), "-");
  }
};
} // namespace

constexpr StringLiteral Off = "0 n no false off none";
constexpr StringLiteral AllUnits = "-1 0xffffffff";
constexpr StringLiteral ProfileVariable = "SQTT_PROFILE_USE";

// The launcher cannot link the passes' own table, which needs all of LLVM. A
// test checks that the two have the same rows.
constexpr Setting Settings[] = {
    {"SQTT_INSTRUMENT_FUNCTIONS", Off},
    {"SQTT_INSTRUMENT_BARRIERS", Off},
    {"SQTT_INSTRUMENT_MEMORY", Off},
    {"SQTT_TRACE_ADDRESSES", Off},
    {"SQTT_ADDRESS_FORMAT", "*"},
    {"SQTT_MEM_BARRIER", "fence on hw 2"},
    {"SQTT_SCHED_BARRIERS", "1 y yes true on"},
    {"SQTT_SCOPE_WAVE", AllUnits},
    {"SQTT_SCOPE_SIMD", "-1 0xffffffff 0xf 15"},
    {"SQTT_SCOPE_CU", "-1 0xffffffff 0xffff"},
    {"SQTT_SCOPE_WG", AllUnits},
    {"SQTT_SCOPE_CLONE", "*"},
    {"SQTT_SHADER_CLOCK_BITS", "0"},
    {"SQTT_SHADER_CLOCK_SHIFT", "*"},
    {"SQTT_MARKER_MODE", "real"},
    {"SQTT_DEFER", "*"},
    {"SQTT_PROFILE_GENERATE", Off},
    {"SQTT_PROFILE_SAMPLE_BITS", "*"},
    {ProfileVariable, ""},
    {"SQTT_PROFILE_DIVERGENT", "*"},
};

std::vector<std::string> sqtt::pluginArguments(const Twine &Flag) {
  return {"-Xclang", "-mllvm", "-Xclang", Flag.str()};
}

Expected<std::vector<std::string>> sqtt::settingsAsArguments() {
  std::vector<std::string> Arguments;
  for (const Setting &Row : Settings) {
    std::string Value = Row.value();
    if (Value.empty())
      continue;
    append_range(Arguments, pluginArguments(Row.flag() + "=" + Value));
    if (Row.Variable != ProfileVariable)
      continue;
    Expected<std::string> Profile = readFile(Value);
    if (!Profile)
      return createStringError(ProfileVariable + ": " +
                               toString(Profile.takeError()));
    // Nothing reads this. It makes a cache miss when the profile has changed.
    Arguments.push_back("-fplugin-arg-sqtt-profile=" + digestOf(*Profile));
  }
  return Arguments;
}

std::vector<std::string> sqtt::settingsThatNeedPasses() {
  std::vector<std::string> UnmetSettings;
  for (const Setting &Row : Settings) {
    std::string Value = Row.value();
    if (!Value.empty() && Row.ValuesWithoutPasses != "*" &&
        !is_contained(split(Row.ValuesWithoutPasses, ' '),
                      StringRef(Value).lower()))
      UnmetSettings.push_back((Row.Variable + "=" + Value).str());
  }
  return UnmetSettings;
}

bool sqtt::isSetting(StringRef Variable) {
  return any_of(Settings,
                [&](const Setting &Row) { return Row.Variable == Variable; });
}

void sqtt::warnOfMisspeltSettings() {
  // Other programs of the toolkit, and users' scripts, have SQTT_* names too.
  constexpr unsigned MaxTypos = 2;
  for (StringRef Entry : environment()) {
    StringRef Variable = Entry.split('=').first;
    if (!Variable.starts_with_insensitive("SQ") || isSetting(Variable))
      continue;
    auto Typos = [&](const Setting &Row) {
      return Row.Variable.edit_distance_insensitive(Variable);
    };
    const Setting &Nearest =
        *min_element(Settings, [&](const Setting &A, const Setting &B) {
          return Typos(A) < Typos(B);
        });
    if (Typos(Nearest) <= MaxTypos)
      errs() << "sqtt-cc: warning: " << Variable << " is no setting, and is "
             << "ignored; did you mean " << Nearest.Variable << "?\n";
  }
}
