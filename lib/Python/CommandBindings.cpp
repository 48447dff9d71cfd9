//===- CommandBindings.cpp - The commands of sqtt for Python --------------===//

#include "Python/Bindings.h"

#include "Python/NativeWork.h"
#include "sqtt/Command/Command.h"
#include "sqtt/Table/Writers.h"
#include <cmath>
#include <future>

using namespace llvm;
using namespace sqtt;
using namespace sqtt::python;

namespace {

/// Keeps what a command says, until its caller has the GIL again.
struct RecordingFrontend final : Frontend {
  Error show(Table Result, function_ref<void(TextWriter &, Cell)>) override {
    raw_string_ostream OS(Json);
    writeJson(OS, Result[0], /*Indent=*/0);
    return Error::success();
  }
  void diagnose(ArrayRef<Diagnostic> Diagnostics) override {
    for (const Diagnostic &Diag : Diagnostics)
      if (Diag.Severity == Diagnostic::Warning)
        Warnings.push_back(warningText(Diag));
  }

  std::string Json;
  std::vector<std::string> Warnings;
};

} // namespace

static Command commandNamed(StringRef Name) {
  for (const CommandEntry &Entry : commands())
    if (Entry.Name == Name)
      return Entry.Create();
  fail("there is no command '" + Name.str() + "'");
}

static Object listCommands(PyObject *, PyObject *) {
  return toList(commands(), [](const CommandEntry &Entry) {
    Object Flags = toList(Entry.Create().Parameters, [](const Parameter &Flag) {
      return toTuple(toStr(Flag.Name), toStr(Flag.ValueName), toStr(Flag.Help));
    });
    return toTuple(toStr(Entry.Name), toStr(Entry.Description),
                   toBool(Entry.CreateView), Flags);
  });
}

/// The command runs on another thread, so that this one can handle signals. If
/// a handler raises, the command is stopped and has ended before this returns.
static Object runCommand(PyObject *, PyObject *Tuple) {
  const char *Name = nullptr;
  PyObject *Operands = nullptr, *Flags = nullptr;
  unpack(Tuple, "sOO", &Name, &Operands, &Flags);
  Arguments CommandLine;
  CommandLine.Operands = textsOf(Operands);
  forEach(Flags, [&](PyObject *Flag) {
    PyObject *FlagName = nullptr, *Value = nullptr;
    unpack(Flag, "OO", &FlagName, &Value);
    CommandLine.add(textOf(FlagName), textOf(Value));
  });
  Command TheCommand = commandNamed(Name);
  RecordingFrontend Client;
  auto Stop = std::make_shared<std::atomic<bool>>(false);
  Client.Stop = Stop;
  std::string Problem;
  {
    WithoutGil Unlocked;
    std::future<std::string> Outcome = std::async(std::launch::async, [&] {
      NativeWork Working;
      return toString(TheCommand.run(CommandLine, Client));
    });
    try {
      while (Outcome.wait_until(nextPoll()) != std::future_status::ready)
        checkSignals();
    } catch (const PythonError &) {
      *Stop = true;
      throw;
    }
    Problem = Outcome.get();
  }
  return toTuple(toBytes(Client.Json), toList(Client.Warnings, toBytes),
                 toBytes(Problem));
}

/// Appends to \p Out a value that `json.loads` made from such a column.
static void appendJson(PyObject *Value, Column &Out) {
  const FieldSchema &Schema = Out.field();
  // JSON has no infinity and no NaN.
  if (Value == Py_None && Schema.Type == FieldType::Double &&
      !Schema.IsNullable)
    return Out.append<double>(NAN);
  if (Value == Py_None)
    return Out.appendNull();
  switch (Schema.Type) {
  case FieldType::Record:
    for (Column &Child : Out.Children) {
      const FieldSchema &Member = Child.field();
      const char *Key = Member.Name.c_str();
      // A document of an earlier release lacks the newer fields.
      if (Member.IsInternal || !PyMapping_HasKeyString(Value, Key))
        Child.appendNull();
      else
        appendJson(checked(PyMapping_GetItemString(Value, Key)).get(), Child);
    }
    return Out.endRecord();
  case FieldType::List:
    forEach(Value,
            [&](PyObject *Element) { appendJson(Element, Out.Children[0]); });
    return Out.endList();
  case FieldType::Text:
    return Out.appendText(textOf(Value));
  case FieldType::Double:
    Out.append(PyFloat_AsDouble(Value));
    break;
  default:
    Out.appendInteger(PyLong_AsUnsignedLongLongMask(Value));
  }
  if (PyErr_Occurred())
    throw PythonError();
}

/// The number of fields that \p Record shares with \p Schema, and then the
/// opposite of the number that it lacks.
static std::pair<int, int> similarity(PyObject *Record,
                                      const FieldSchema &Schema) {
  const FieldSchema &Last = Schema.Children.back();
  if (Last.Name == "dispatches" &&
      PyMapping_HasKeyString(Record, "dispatches")) {
    Object Dispatches = checked(PyMapping_GetItemString(Record, "dispatches"));
    return similarity(checked(PySequence_GetItem(Dispatches.get(), 0)).get(),
                      Last.Children[0]);
  }
  std::pair<int, int> Score;
  for (const FieldSchema &Member : Schema.Children)
    PyMapping_HasKeyString(Record, Member.Name.c_str())
        ? ++Score.first
        : Score.second -= !Member.IsInternal;
  return Score;
}

/// A view is only a `dict`, which may have been pickled, edited or read from
/// JSON. The schema that fits it best gives it columns again.
static Object tableOfView(PyObject *, PyObject *Tuple) {
  static const auto Schemas = [] {
    std::vector<FieldSchema> OfCommands;
    for (const CommandEntry &Entry : commands())
      append_range(OfCommands, Entry.Create().Schemas);
    return OfCommands;
  }();
  const char *Path = nullptr;
  PyObject *Document = nullptr;
  unpack(Tuple, "Os", &Document, &Path);
  Table Result(std::make_shared<FieldSchema>(
      *max_element(Schemas, [&](const FieldSchema &A, const FieldSchema &B) {
        return similarity(Document, A) < similarity(Document, B);
      })));
  appendJson(Document, Result.rows());
  Expected<Table> Flat = tableOf(Result, Path);
  if (Flat)
    return toRows(std::move(*Flat));
  PyErr_SetString(PyExc_KeyError, toString(Flat.takeError()).c_str());
  throw PythonError();
}

void python::bindCommands(PyObject *Module) {
  static PyMethodDef Functions[] = {method<listCommands>("commands"),
                                    method<runCommand>("run"),
                                    method<tableOfView>("table_of"),
                                    {}};
  addFunctions(Module, Functions);
}
