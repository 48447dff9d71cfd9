//===- Command.cpp - What a compiler's command line asks for --------------===//

#include "Driver/Launcher/Command.h"
#include "Driver/Launcher/Program.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace sqtt;

static bool isOneOf(StringRef Text, std::initializer_list<StringRef> Choices) {
  return is_contained(Choices, Text);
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
static std::vector<std::string> joinValues(ArrayRef<std::string> Arguments) {
  std::vector<std::string> Joined;
  for (size_t I = 0; I < Arguments.size(); ++I) {
    StringRef Argument = Arguments[I];
    StringRef Next =
        I + 1 < Arguments.size() ? StringRef(Arguments[I + 1]) : "";
    if (isOneOf(Argument, {"-x", "-D"}))
      Joined.push_back((Argument + Next).str());
    else if (isOneOf(Argument, {"--language", "--sysroot"}))
      Joined.push_back((Argument + "=" + Next).str());
    else if (Argument == "-target")
      Joined.push_back(("--target=" + Next).str());
    else if (!takesValue(Argument)) {
      Joined.push_back(Argument.str());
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

/// Updates \p Kind if \p Flag is `-fNAME`, `-fNAME=KIND` or `-fno-NAME`.
static void readLto(StringRef Flag, StringRef Name, Command::Lto &Kind) {
  auto [Key, Value] = Flag.split('=');
  if (Key.consume_front("-fno-") && Key == Name)
    Kind = Command::Lto::None;
  else if (Key.consume_front("-f") && Key == Name)
    Kind = Value == "thin" ? Command::Lto::Thin : Command::Lto::Full;
}

Expected<Command> sqtt::readCommand(ArrayRef<std::string> Arguments) {
  Expected<CommandLine> Expanded = expandResponseFiles(Arguments);
  if (!Expanded)
    return Expanded.takeError();

  Command Result;
  Command::Lto Lto = Command::Lto::None, OffloadLto = Command::Lto::None;
  bool HasSource = false, HasOpenMP = false, NamesGpu = false;
  bool NamesTarget = false;
  bool CompilesAllAsHip = false, OnlyInputsFollow = false;
  std::string ExplicitLanguage = "none";
  for (const std::string &Text : joinValues(*Expanded)) {
    StringRef Argument = Text;
    auto [Key, Value] = Argument.split('=');
    if (OnlyInputsFollow || Argument == "-" || !Argument.starts_with("-")) {
      bool IsGuessed = ExplicitLanguage == "none";
      StringRef Language = IsGuessed ? languageOf(Argument) : ExplicitLanguage;
      Result.HasInput = true;
      Result.HasDeviceSource |= Language.starts_with("hip");
      Result.HasCxxSource |= IsGuessed && Language == "c++";
      HasSource |= !Language.empty() && !Language.starts_with("assembler");
    } else if (Argument == "--") {
      OnlyInputsFollow = true;
    } else if (Argument.consume_front("-x") ||
               Argument.consume_front("--language=")) {
      ExplicitLanguage = Argument.str();
    } else if (isOneOf(Argument, {"-c", "--compile", "-S", "-E", "-M", "-MM",
                                  "-fsyntax-only"})) {
      Result.StopsBeforeLink = true;
    } else if (isOneOf(Argument, {"-fgpu-rdc", "-fno-gpu-rdc"})) {
      Result.HasRelocatableDeviceCode = Argument == "-fgpu-rdc";
    } else if (isOneOf(Argument, {"--hip-link", "--offload-link"})) {
      Result.LinksOffloadCode = true;
    } else if (isOneOf(Argument,
                       {"--offload-new-driver", "--no-offload-new-driver"})) {
      Result.UsesNewOffloadDriver = Argument == "--offload-new-driver";
    } else if (isOneOf(Key, {"-fopenmp", "-fno-openmp"})) {
      HasOpenMP = Key == "-fopenmp";
    } else if (Argument == "-###") {
      Result.OnlyPrintsJobs = true;
    } else if (Argument == "--hipstdpar") {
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
      readLto(Argument, "lto", Lto);
      readLto(Argument, "offload-lto", OffloadLto);
    }
  }

  // With --target, the toolchain may not be that of the machine which runs the
  // plugin.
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
