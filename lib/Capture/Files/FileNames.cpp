//===- FileNames.cpp - What the profilers' file names say -----------------===//

#include "Capture/Files/FileNames.h"
#include "sqtt/Decoder/TraceFormat.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace sqtt;

/// Removes \p Label and the number after it from the end of \p Name, and
/// returns that number.
static std::optional<uint64_t> takeNumber(StringRef &Name, StringRef Label) {
  StringRef Rest = Name.rtrim("0123456789");
  uint64_t Number = 0;
  if (Name.substr(Rest.size()).getAsInteger(10, Number) ||
      !Rest.consume_back(Label))
    return std::nullopt;
  Name = Rest;
  return Number;
}

TraceName sqtt::parseTraceName(StringRef Name) {
  constexpr uint64_t MaxEngine = 65535;
  StringRef Stem = sys::path::stem(Name), Rest = Stem;
  std::optional<uint64_t> Dispatch = takeNumber(Rest, "_");
  std::optional<uint64_t> Engine = takeNumber(Rest, "_shader_engine_");
  std::optional<uint64_t> Agent = takeNumber(Rest, "_");
  if (Dispatch && Engine && Agent && *Engine <= MaxEngine)
    return {Producer::Rocprofv3, Rest.str(), Agent, Dispatch, *Engine};

  Rest = Stem;
  Engine = takeNumber(Rest, "");
  if (!Engine || *Engine > MaxEngine)
    return {Producer::Unknown, Stem.str(), {}, {}, {}};
  StringRef Shared = Rest;
  if (Shared.consume_back("_se"))
    if (StringRef Kernel = Shared; takeNumber(Kernel, "_v"))
      return {Producer::Rocprofv2, Shared.str(), {}, {}, *Engine};
  return {Producer::Unknown, Rest.str(), {}, {}, *Engine};
}

std::optional<ObjectName> sqtt::parseObjectName(StringRef Name) {
  StringRef Rest = sys::path::stem(Name);
  std::optional<uint64_t> Id = takeNumber(Rest, "_code_object_id_");
  if (!Id || *Id == 0)
    return std::nullopt;
  return ObjectName{Rest.rsplit('_').first.str(), *Id};
}

bool sqtt::hasTraceExtension(StringRef Name) {
  return Name.ends_with_insensitive(".att");
}

bool sqtt::hasObjectExtension(StringRef Name) {
  return is_contained({".out", ".hsaco", ".co", ".elf"},
                      sys::path::extension(Name).lower());
}

std::string sqtt::viewerFolderName(uint64_t Agent, uint64_t Dispatch) {
  return ("ui_output_agent_" + Twine(Agent) + "_dispatch_" + Twine(Dispatch))
      .str();
}

std::optional<std::pair<uint64_t, uint64_t>>
sqtt::parseViewerFolderName(StringRef Name) {
  std::optional<uint64_t> Dispatch = takeNumber(Name, "_dispatch_");
  std::optional<uint64_t> Agent = takeNumber(Name, "ui_output_agent_");
  if (!Dispatch || !Agent || !Name.empty())
    return std::nullopt;
  return std::pair(*Agent, *Dispatch);
}

// The attributes are taken from the right until an existing file is left, so
// that the path may have commas.
Expected<ObjectFile> sqtt::parseObjectSpec(StringRef Spec) {
  ObjectFile Object;
  StringRef Path = Spec;
  auto Refuse = [&](const Twine &Reason) {
    return createStringError("--code-object " + Spec + ": " + Reason);
  };
  while (!sys::fs::exists(Path)) {
    auto [Before, Attribute] = Path.rsplit(',');
    std::string Lower = Attribute.trim().lower();
    auto [Key, Value] = StringRef(Lower).split('=');
    uint64_t Number = 0;
    if (!Attribute.contains('=') || Attribute.contains('/'))
      break;
    if (Key == "cpu") {
      if (!traceFormatOf(Value))
        return Refuse("'" + Value + "' is no known processor of " +
                      listTraceFormats());
      Object.Processor = Value;
    } else if (Key != "id" && Key != "base") {
      return Refuse("'" + Key + "' is not id, base or cpu");
    } else if (Value.getAsInteger(Value.starts_with("0x") ? 0 : 10, Number)) {
      return Refuse("'" + Value + "' is not a number");
    } else {
      (Key == "id" ? Object.Id : Object.Base) = Number;
    }
    Path = Before;
  }
  if (Object.Id == 0U)
    return Refuse(
        "ids start at 1; give base= for a trace without load records");
  if (std::optional<ObjectName> Named =
          parseObjectName(sys::path::filename(Path));
      Named && !Object.Id && !Object.Base)
    Object.Id = Named->Id;
  Object.File = InputFile(Path.str());
  Object.IsUserSupplied = true;
  return Object;
}
