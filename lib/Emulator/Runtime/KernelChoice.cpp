//===- KernelChoice.cpp - Find the kernel that a user names ---------------===//

#include "Emulator/Runtime/KernelChoice.h"
#include "Emulator/Runtime/Executable.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include <map>

using namespace llvm;
using namespace sqtt;
using namespace sqtt::emulator;

/// The code objects that hold each kernel, by its symbol.
using KernelPlaces = std::map<std::string, std::vector<DeviceCodePlace>>;

static std::string takeString(char *Allocated) {
  std::string Text = Allocated ? Allocated : "";
  std::free(Allocated);
  return Text;
}

/// The names of a kernel, from the most exact to the least.
static std::array<std::string, 6> spellingsOf(const std::string &Symbol) {
  // -fgpu-rdc adds a suffix to the symbol of a static kernel.
  std::string Mangled = Symbol.substr(0, Symbol.find('.'));
  ItaniumPartialDemangler Demangler;
  if (Demangler.partialDemangle(Mangled.c_str()) || !Demangler.isFunction())
    return {Symbol, Mangled};
  std::string Name = takeString(Demangler.getFunctionName(nullptr, nullptr)),
              Base =
                  takeString(Demangler.getFunctionBaseName(nullptr, nullptr)),
              Context = takeString(
                  Demangler.getFunctionDeclContextName(nullptr, nullptr));
  std::string Prefix = Context.empty() ? "" : Context + "::";
  return {Symbol,
          Name + takeString(Demangler.getFunctionParameters(nullptr, nullptr)),
          Name,
          StringRef(Name).substr(Prefix.size()).str(),
          Prefix + Base,
          Base};
}

static std::string withoutSpaces(std::string Text) {
  erase(Text, ' ');
  return Text;
}

/// The symbols that \p Name fits best.
static std::vector<std::string> findMatches(const KernelPlaces &Kernels,
                                            StringRef Name) {
  Name = Name.trim();
  Name.consume_front("void ");
  std::string Wanted = withoutSpaces(Name.str());
  // The best matches sort first: those in the right letter case, and then those
  // that leave out least.
  std::map<std::pair<bool, size_t>, std::vector<std::string>> Matches;
  for (const std::string &Symbol : make_first_range(Kernels)) {
    std::array Spellings = spellingsOf(Symbol);
    for (size_t Rank = 0; Rank < Spellings.size(); ++Rank)
      if (std::string Text = withoutSpaces(Spellings[Rank]);
          Wanted.empty() || StringRef(Text).equals_insensitive(Wanted))
        Matches[{Text != Wanted || Wanted.empty(), Rank}].push_back(Symbol);
  }
  return Matches.empty() ? std::vector<std::string>() : Matches.begin()->second;
}

/// Lists the kernels on one line if they fit, and otherwise one on each line.
static std::string listKernels(ArrayRef<std::string> Symbols) {
  constexpr size_t MaxListed = 40, LineWidth = 60;
  std::vector<std::string> Names;
  for (const std::string &Symbol : Symbols.take_front(MaxListed)) {
    std::string Name = demangle(Symbol);
    // Only the symbol tells static kernels of one name apart.
    Names.push_back(StringRef(Symbol).contains('.') ? Symbol : Name);
  }
  sort(Names);
  if (Symbols.size() > MaxListed)
    Names.push_back("and " + utostr(Symbols.size() - MaxListed) + " more");
  std::string Line = join(Names, ", ");
  return Line.size() <= LineWidth ? " " + Line : ":\n  " + join(Names, "\n  ");
}

static Expected<std::string> findSymbol(const KernelPlaces &Kernels,
                                        StringRef Name) {
  if (Kernels.empty())
    return createStringError("it has no kernel");
  std::vector<std::string> Matches = findMatches(Kernels, Name);
  if (Matches.size() == 1)
    return Matches.front();
  if (Matches.empty())
    return createStringError(
        "there is no kernel '" + Name + "'; it has" +
        listKernels(to_vector_of<std::string>(make_first_range(Kernels))));
  return createStringError((Name.empty()
                                ? "name a kernel with --kernel; it has"
                                : "several kernels are called '" + Name.str() +
                                      "'; give --kernel one of") +
                           listKernels(Matches));
}

/// Whether kernels of this symbol in two units may be different kernels.
static bool isPrivateToUnit(StringRef Symbol) {
  std::string Base = spellingsOf(Symbol.str()).back();
  return Symbol.contains("_GLOBAL__N_") ||
         Symbol.contains("L" + utostr(Base.size()) + Base);
}

Expected<KernelChoice>
sqtt::emulator::chooseKernel(StringRef File, const DeviceCodeFilter &Filter,
                             StringRef Name) {
  KernelPlaces Kernels;
  std::vector<std::string> NotEmulated;
  bool AnyIsEmulated = false;
  auto List = [&](const DeviceCode &Code) -> Error {
    StringRef Processor = Code.Place.processor();
    if (const Gpu *Chip = findGpu(Processor); !Chip || !Chip->IsEmulated) {
      if (Code.Place.Unit == std::max(Filter.Unit, 1U))
        NotEmulated.emplace_back(Processor.empty() ? "another processor"
                                                   : Processor);
      return Error::success();
    }
    AnyIsEmulated = true;
    auto Symbols = Executable::kernelSymbols(Code.Bytes);
    if (!Symbols)
      return Symbols.takeError();
    for (const std::string &Symbol : *Symbols)
      Kernels[Symbol].push_back(Code.Place);
    return Error::success();
  };
  if (Error Err = forEachCodeObject(File, Filter, List))
    return Err;
  if (!AnyIsEmulated)
    return notEmulated(join(NotEmulated, ", "));

  KernelChoice Choice;
  if (Error Err = findSymbol(Kernels, Name).moveInto(Choice.Symbol))
    return Err;
  ArrayRef<DeviceCodePlace> Places = Kernels[Choice.Symbol];
  const DeviceCodePlace &First = Places.front();
  SetVector<StringRef> Targets;
  std::vector<std::string> Units;
  for (const DeviceCodePlace &Place : Places) {
    Targets.insert(Place.Target);
    if (Place.Target == First.Target)
      Units.push_back(utostr(Place.Unit));
  }
  if (Units.size() > 1 && isPrivateToUnit(Choice.Symbol))
    return createStringError("units " + join(Units, ", ") +
                             " each have a kernel '" + demangle(Choice.Symbol) +
                             "' of their own; choose one with --unit");
  if (Places.size() > 1)
    Choice.Note = "running the kernel's copy for " + First.str();
  if (Targets.size() > 1)
    Choice.Note += "; --processor chooses among " + join(Targets, ", ");
  if (Units.size() > 1)
    Choice.Note += "; --unit chooses among " + join(Units, ", ");

  auto Keep = [&](const DeviceCode &Code) {
    if (Code.Place.Target == First.Target)
      Choice.Object = Code.Bytes;
    return Error::success();
  };
  if (Error Err = forEachCodeObject(File, {First.Target, First.Unit}, Keep))
    return Err;
  return Choice;
}
