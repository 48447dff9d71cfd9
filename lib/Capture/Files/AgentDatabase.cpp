//===- AgentDatabase.cpp - The GPUs in rocprofv3's results.db -------------===//

#include "Capture/Files/AgentDatabase.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/FileSystem.h"
#include <set>

using namespace llvm;
using namespace sqtt;

namespace {

using Rows = std::vector<std::vector<std::string>>;

/// SQLite is loaded when it is first needed, so that neither a build nor the
/// wheel depends on it for a few facts. It is present wherever rocprofv3 or
/// Python is.
class Database {
public:
  explicit Database(StringRef Path);
  Database(const Database &) = delete;
  ~Database() {
    if (Connection)
      function<int(void *)>("sqlite3_close")(Connection);
  }

  /// A query that fails has no rows.
  Rows select(const Twine &Query);

private:
  template <typename Signature> Signature *function(const char *Name) {
    return reinterpret_cast<Signature *>(Library.getAddressOfSymbol(Name));
  }

  sys::DynamicLibrary Library =
      sys::DynamicLibrary::getLibrary("libsqlite3.so.0");
  void *Connection = nullptr;
};

} // namespace

Database::Database(StringRef Path) {
  constexpr int ReadOnly = 0x1, NameIsUri = 0x40;
  // An immutable database gets no lock, and no journal beside it.
  std::string Uri = "file:";
  for (const char &Byte : Path)
    Uri += "%" + toHex(StringRef(&Byte, 1));
  Uri += "?immutable=1";
  if (auto *OpenDatabase =
          function<int(const char *, void **, int, const char *)>(
              "sqlite3_open_v2"))
    OpenDatabase(Uri.c_str(), &Connection, ReadOnly | NameIsUri, nullptr);
}

Rows Database::select(const Twine &Query) {
  using RowCallback = int (*)(void *, int, char **, char **);
  RowCallback AddRow = [](void *Context, int Count, char **Cells, char **) {
    auto &Row = static_cast<Rows *>(Context)->emplace_back();
    for (const char *Cell : ArrayRef(Cells, Count))
      Row.emplace_back(Cell ? Cell : "");
    return 0;
  };
  Rows Result;
  if (!Connection ||
      function<int(void *, const char *, RowCallback, void *, char **)>(
          "sqlite3_exec")(Connection, Query.str().c_str(), AddRow, &Result,
                          nullptr))
    return {};
  return Result;
}

AgentInfo sqtt::readAgentDatabase(StringRef Path) {
  AgentInfo Common;
  if (!sys::fs::is_regular_file(Path))
    return Common;
  Database Results(Path);
  std::set<std::string> Columns[4];
  // Each run has a table with its own suffix. The view over them is not read,
  // since a view can be written to run for ever.
  for (const auto &Table : Results.select(
           "SELECT replace(name, '\"', '\"\"') FROM sqlite_master WHERE type = "
           "'table' AND name GLOB 'rocpd_info_agent*' LIMIT 64"))
    for (const auto &Gpu :
         Results.select("SELECT name, json_extract(extdata, '$.product_name'), "
                        "json_extract(extdata, '$.cu_count'), "
                        "json_extract(extdata, '$.device_id') FROM \"" +
                        Table[0] + "\" WHERE type = 'GPU' LIMIT 1024"))
      for (auto [Values, Value] : zip(Columns, Gpu))
        Values.insert(Value);
  auto CommonValue = [&](size_t Column) {
    return Columns[Column].size() == 1 ? *Columns[Column].begin() : "";
  };
  Common.Processor = CommonValue(0);
  Common.ProductName = CommonValue(1);
  to_integer(CommonValue(2), Common.ComputeUnits, 10);
  to_integer(CommonValue(3), Common.DeviceId, 10);
  return Common;
}
