//===- Module.cpp - The extension behind the package ----------------------===//
//
// sqtt/_native.pyi describes it. Paths and messages cross as bytes.
//
//===----------------------------------------------------------------------===//

#include "Python/Arrow.h"
#include "Python/Compile.h"
#include "Python/Reader.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Parallel.h"
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

namespace nb = nanobind;
using namespace sqtt;
using namespace sqtt::python;

static std::string fromBytes(const nb::bytes &Own) {
  return {Own.c_str(), Own.size()};
}

static std::vector<std::string> fromBytes(const std::vector<nb::bytes> &All) {
  std::vector<std::string> Texts;
  Texts.reserve(All.size());
  for (const nb::bytes &Own : All)
    Texts.push_back(fromBytes(Own));
  return Texts;
}

static nb::bytes toBytes(const std::string &Text) {
  return nb::bytes(Text.data(), Text.size());
}

/// Calls `warn` or `fail` of sqtt._errors.
static void tell(const char *How, const std::string &Message) {
  nb::module_::import_("sqtt._errors").attr(How)(toBytes(Message));
}

/// From any thread: has the main thread call \p Work, which may raise, when it
/// next runs Python. Fails if too many calls are waiting.
static bool callLater(std::function<void()> Work) {
  auto Call = [](void *Given) {
    std::unique_ptr<std::function<void()>> Own(
        static_cast<std::function<void()> *>(Given));
    try {
      (*Own)();
      return 0;
    } catch (nb::python_error &Raised) {
      Raised.restore();
      return -1;
    }
  };
  auto *Own = new std::function<void()>(std::move(Work));
  if (!Py_AddPendingCall(Call, Own))
    return true;
  delete Own;
  return false;
}

static nb::capsule streamOf(const Schema &Fields,
                            std::function<std::shared_ptr<Rows>()> Next) {
  return nb::capsule(newArrowStream(Fields, std::move(Next)),
                     "arrow_array_stream", deleteArrowStream);
}

static nb::list namesOf(const Schema &Fields) {
  nb::list Names;
  for (const Field &Own : Fields)
    Names.append(Own.Name);
  return Names;
}

static nb::dlpack::dtype dtypeOf(ColumnType Type) {
  switch (Type) {
  case ColumnType::U8:
    return nb::dtype<uint8_t>();
  case ColumnType::U32:
    return nb::dtype<uint32_t>();
  case ColumnType::U64:
    return nb::dtype<uint64_t>();
  case ColumnType::I64:
    return nb::dtype<int64_t>();
  case ColumnType::F64:
    return nb::dtype<double>();
  case ColumnType::I32:
  case ColumnType::Text:
    break;
  }
  return nb::dtype<int32_t>();
}

namespace {
/// Python never owns rows by itself, since Arrow may release them on any
/// thread.
struct SharedRows {
  std::shared_ptr<Rows> Own;
};
struct SharedReader {
  std::shared_ptr<Reader> Own;
};
using Values = nb::ndarray<nb::ro, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using GivenColumn =
    std::tuple<std::string, Values, std::optional<std::vector<std::string>>>;
} // namespace

static nb::tuple columnOf(nb::pointer_and_handle<SharedRows> Self,
                          size_t Index) {
  Rows &All = *Self.p->Own;
  const Column *Own = nullptr;
  {
    nb::gil_scoped_release Unlocked;
    Own = &All.column(Index);
  }
  ColumnType Type = All.Fields[Index].Type;
  nb::list Texts;
  const std::vector<int32_t> &Offsets = Own->Texts.Offsets;
  for (size_t At : llvm::seq(Offsets.size() - 1))
    Texts.append(nb::str(Own->Texts.Bytes.data() + Offsets[At],
                         Offsets[At + 1] - Offsets[At]));
  return nb::make_tuple(
      nb::ndarray<nb::numpy, nb::ro>(Own->Values.data(), {All.size()}, Self.h,
                                     {}, dtypeOf(Type)),
      Type == ColumnType::Text ? nb::object(Texts) : nb::none());
}

/// The package has checked their sizes, and that labels are distinct.
static SharedRows copyColumns(const std::vector<GivenColumn> &Given,
                              size_t Count) {
  Schema Fields;
  std::vector<Column> Columns;
  for (const auto &[Name, Array, Texts] : Given) {
    Field &Own = Fields.emplace_back(Field{Name, ColumnType::Text});
    for (ColumnType Type : {ColumnType::U8, ColumnType::U32, ColumnType::I32,
                            ColumnType::U64, ColumnType::I64, ColumnType::F64})
      if (!Texts && Array.dtype() == dtypeOf(Type))
        Own.Type = Type;
    Column &Copy = Columns.emplace_back();
    std::copy_n(static_cast<const char *>(Array.data()), Array.nbytes(),
                Copy.allocate<char>(Array.nbytes()));
    for (const std::string &Text : Texts.value_or(std::vector<std::string>()))
      Copy.Texts.numberOf(Text);
  }
  return {std::make_shared<GivenRows>(std::move(Fields), Count,
                                      std::move(Columns))};
}

static ChosenDispatches choose(const std::vector<nb::bytes> &Paths,
                               const std::vector<nb::bytes> &Objects,
                               std::map<std::string, nb::bytes> Texts,
                               std::optional<uint64_t> Agent,
                               std::vector<unsigned> Engines,
                               bool AssumeEntry) {
  DispatchChoice Choice{{fromBytes(Paths), fromBytes(Objects),
                         fromBytes(Texts.at("dispatch")),
                         fromBytes(Texts.at("process")), Agent},
                        fromBytes(Texts.at("kernel")),
                        fromBytes(Texts.at("compat")),
                        std::move(Engines),
                        AssumeEntry};
  ChosenDispatches Chosen;
  std::string Problem;
  {
    nb::gil_scoped_release Unlocked;
    Problem = toString(Chosen.choose(Choice));
  }
  if (!Problem.empty())
    tell("fail", Problem);
  return Chosen;
}

static void checkSignals() {
  nb::gil_scoped_acquire Locked;
  if (PyErr_CheckSignals())
    throw nb::python_error();
}

/// Arrow cannot pass on what a signal's handler raises. So the stream ends, and
/// Python raises that as soon as the consumer returns to it.
static std::shared_ptr<Rows> nextForArrow(Reader &From,
                                          unsigned long MainThread) {
  auto Poll = [&] {
    if (PyThread_get_thread_ident() == MainThread)
      checkSignals();
  };
  try {
    Poll();
    std::shared_ptr<Rows> Batch = From.next(Poll);
    for (std::string &Message : From.takeWarnings())
      callLater([Message = std::move(Message)] { tell("warn", Message); });
    return Batch;
  } catch (const nb::python_error &) {
    if (!callLater([Raised = std::current_exception()] {
          std::rethrow_exception(Raised);
        }))
      throw;
    return nullptr;
  }
}

static std::optional<SharedRows> nextOf(const SharedReader &Self) {
  Reader &Own = *Self.Own;
  std::shared_ptr<Rows> Batch;
  {
    nb::gil_scoped_release Unlocked;
    Batch = Own.next(checkSignals);
  }
  for (const std::string &Message : Own.takeWarnings())
    tell("warn", Message);
  return Batch ? std::optional(SharedRows{Batch}) : std::nullopt;
}

static nb::bytes compileOrFail(const nb::bytes &Source, std::string Processor,
                               std::string Features,
                               std::vector<std::string> Steps,
                               std::map<std::string, std::string> Settings) {
  Compilation Job{fromBytes(Source), std::move(Processor), std::move(Features),
                  std::move(Steps), std::move(Settings)};
  Compiled Result;
  {
    nb::gil_scoped_release Unlocked;
    Result = compile(Job);
  }
  for (const std::string &Message : Result.Warnings)
    tell("warn", Message);
  if (!Result.Errors.empty())
    tell("fail", llvm::join(Result.Errors, "\n"));
  return toBytes(Result.Output);
}

static const TraceTable &tableNamed(const std::string &Name) {
  return Name == "waves"     ? waveTable()
         : Name == "markers" ? markerTable()
                             : instructionTable();
}

// NOLINTNEXTLINE(performance-unnecessary-value-param,
// readability-identifier-naming)
NB_MODULE(_native, Module) {
  // LLVM's pool of threads would not survive a fork.
  llvm::parallel::strategy = llvm::hardware_concurrency(1);
  nb::set_leak_warnings(false);
  Module.attr("version") = SQTT_VERSION;
  Module.def("compile", compileOrFail);
  Module.def("choose", choose);
  Module.def("copy_columns", copyColumns);
  Module.def("names_of", [](const std::string &Name) {
    return namesOf(tableNamed(Name).Fields);
  });

  nb::class_<SharedRows>(Module, "Rows")
      .def("__len__", [](const SharedRows &Self) { return Self.Own->size(); })
      .def("names",
           [](const SharedRows &Self) { return namesOf(Self.Own->Fields); })
      .def("column", columnOf)
      .def("stream", [](const SharedRows &Self) {
        return streamOf(Self.Own->Fields, [Left = Self.Own]() mutable {
          return std::exchange(Left, nullptr);
        });
      });
  nb::class_<SharedReader>(Module, "Reader").def("next", nextOf);
  nb::class_<ChosenDispatches>(Module, "Chosen")
      .def("dispatches",
           [](const ChosenDispatches &Self) {
             nb::list All;
             for (const DispatchFiles &Files : Self.Dispatches)
               All.append(nb::make_tuple(Files.Number, Files.Agent,
                                         toBytes(Files.Process)));
             return All;
           })
      .def("read",
           [](const ChosenDispatches &Self, const std::string &Name,
              size_t BatchRows) {
             return SharedReader{
                 Reader::create(Self, tableNamed(Name), BatchRows)};
           })
      .def("stream", [](const ChosenDispatches &Self, const std::string &Name,
                        size_t BatchRows) {
        auto From = Reader::create(Self, tableNamed(Name), BatchRows);
        auto Main = nb::cast<unsigned long>(nb::module_::import_("threading")
                                                .attr("main_thread")()
                                                .attr("ident"));
        return streamOf(From->Table.Fields,
                        [From, Main] { return nextForArrow(*From, Main); });
      });
}
