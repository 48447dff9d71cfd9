//===- Command.cpp - What a compiler's command line asks for --------------===//

#include "Driver/Launcher/Command.h"
#include "Driver/Launcher/Program.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace sqtt;

static bool isOneOf(StringRef Word, std::initializer_list<StringRef> Words) {
  return is_contained(Words, Word);
}

/// Whether the next argument is a value of \p Flag, and so no input or flag.
static bool takesValue(StringRef Flag) {
  if (Flag.starts_with("-X"))
    return !Flag.starts_with("-Xarch_") || Flag == "-Xarch_host";
  return isOneOf(Flag, {"-o",           "--output",  "-MF",      "-MJ",
                        "-MQ",          "-MT",       "-I",       "-L",
                        "-B",           "-l",        "-U",       "-include",
                        "-include-pch", "-imacros",  "-isystem", "-iquote",
                        "-idirafter",   "-isysroot", "-mllvm",   "--config"});
}

/// Rewrites `-x hip` as `-xhip`, and so on, and drops the values of the flags
/// that do not concern us.
static std::vector<std::string> joinValues(ArrayRef<std::string> Words) {
  std::vector<std::string> Joined;
  for (size_t I = 0; I < Words.size(); ++I) {
    StringRef Word = Words[I];
    StringRef Next = I + 1 < Words.size() ? StringRef(Words[I + 1]) : "";
    if (isOneOf(Word, {"-x", "-D"}))
      Joined.push_back((Word + Next).str());
    else if (isOneOf(Word, {"--language", "--sysroot"}))
      Joined.push_back((Word + "=" + Next).str());
    else if (Word == "-target")
      Joined.push_back(("--target=" + Next).str());
    else if (!takesValue(Word)) {
      Joined.push_back(Word.str());
      continue;
    }
    ++I;
  }
  return Joined;
}

/// The language that clang takes \p File for, as far as it concerns us. It is
/// empty for a linker's input.
static StringRef languageOf(StringRef File) {
  StringRef Suffix = sys::path::extension(File);
  if (isOneOf(Suffix, {".hip", ".hipi"}))
    return "hip";
  if (isOneOf(Suffix, {".cpp", ".cxx", ".cc", ".C", ".cu", ".cuh"}))
    return "c++";
  if (isOneOf(Suffix,
              {".c", ".i", ".ii", ".c++", ".cl", ".clcpp", ".ll", ".bc"}))
    return "other";
  return "";
}

static bool namesGpuTriple(StringRef Text) {
  return Text.contains("amdgcn") || Text.contains("amdgpu");
}

/// Follows \p Flag if it is `-fNAME`, `-fNAME=KIND` or `-fno-NAME`.
static void readLto(StringRef Flag, StringRef Name, Command::Lto &Kind) {
  auto [Key, Value] = Flag.split('=');
  if (Key.consume_front("-fno-") && Key == Name)
    Kind = Command::Lto::None;
  else if (Key.consume_front("-f") && Key == Name)
    Kind = Value == "thin" ? Command::Lto::Thin : Command::Lto::Full;
}

Expected<Command> sqtt::readCommand(ArrayRef<std::string> Arguments) {
  Expected<CommandLine> Words = expandResponseFiles(Arguments);
  if (!Words)
    return Words.takeError();

  Command Result;
  Command::Lto Lto = Command::Lto::None, OffloadLto = Command::Lto::None;
  bool HasSource = false, HasOpenMP = false, NamesGpu = false;
  bool NamesTarget = false;
  bool CompilesAllAsHip = false, OnlyInputsFollow = false;
  std::string GivenLanguage = "none";
  for (const std::string &Text : joinValues(*Words)) {
    StringRef Word = Text;
    auto [Key, Value] = Word.split('=');
    if (OnlyInputsFollow || Word == "-" || !Word.starts_with("-")) {
      bool IsGuessed = GivenLanguage == "none";
      StringRef Language = IsGuessed ? languageOf(Word) : GivenLanguage;
      Result.HasInput = true;
      Result.HasDeviceSource |= Language.starts_with("hip");
      Result.HasCxxSource |= IsGuessed && Language == "c++";
      HasSource |= !Language.empty() && !Language.starts_with("assembler");
    } else if (Word == "--") {
      OnlyInputsFollow = true;
    } else if (Word.consume_front("-x") || Word.consume_front("--language=")) {
      GivenLanguage = Word.str();
    } else if (isOneOf(Word, {"-c", "--compile", "-S", "-E", "-M", "-MM",
                              "-fsyntax-only"})) {
      Result.StopsBeforeLink = true;
    } else if (isOneOf(Word, {"-fgpu-rdc", "-fno-gpu-rdc"})) {
      Result.HasRelocatableDeviceCode = Word == "-fgpu-rdc";
    } else if (isOneOf(Word, {"--hip-link", "--offload-link"})) {
      Result.LinksOffloadCode = true;
    } else if (isOneOf(Word,
                       {"--offload-new-driver", "--no-offload-new-driver"})) {
      Result.UsesNewOffloadDriver = Word == "--offload-new-driver";
    } else if (isOneOf(Key, {"-fopenmp", "-fno-openmp"})) {
      HasOpenMP = Key == "-fopenmp";
    } else if (Word == "-###") {
      Result.OnlyPrintsJobs = true;
    } else if (Word == "--hipstdpar") {
      CompilesAllAsHip = true;
    } else if (Key == "--target") {
      Result.TargetsGpu = namesGpuTriple(Value);
      NamesTarget = true;
    } else if (Key == "--offload-arch") {
      NamesGpu |= Value.contains("gfx") || Value == "native";
    } else if (isOneOf(Key, {"-fopenmp-targets", "--offload-targets"})) {
      NamesGpu |= namesGpuTriple(Value);
      Result.NamesOpenMPTargets = true;
    } else if (Key == "-DSQTT_ENABLED") {
      Result.DefinesEnabledMacro = true;
    } else if (Key == "-fpass-plugin" && Value.ends_with("SQTTPlugin.so")) {
      Result.Plugin = Value.str();
    } else if (isOneOf(Key, {"--rocm-path", "--hip-path"})) {
      Result.RocmFlags.push_back(Text);
    } else if (isOneOf(Key,
                       {"--gcc-toolchain", "--gcc-install-dir", "--sysroot"})) {
      Result.ToolchainFlags.push_back(Text);
    } else {
      readLto(Word, "lto", Lto);
      readLto(Word, "offload-lto", OffloadLto);
    }
  }

  // They are then for another machine than the one that runs the plugin.
  if (NamesTarget)
    Result.ToolchainFlags.clear();
  Result.DeviceLto = Result.TargetsGpu ? Lto : OffloadLto;
  Result.HasDeviceSource |= HasSource && CompilesAllAsHip;
  // In a HIP source, OpenMP is for the host alone.
  Result.OffloadsOpenMP = HasOpenMP && NamesGpu && !Result.HasDeviceSource;
  Result.HasDeviceSource |=
      HasSource && (Result.TargetsGpu || Result.OffloadsOpenMP);
  return Result;
}
