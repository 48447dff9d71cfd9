//===- TableTest.cpp - One declaration, and every format ------------------===//

#include "sqtt/Table/Fields.h"
#include "sqtt/Table/TextWriter.h"
#include "sqtt/Table/Writers.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace sqtt;

namespace {
struct Stop {
  std::string Town;
  std::optional<int> Minutes;
};
struct Route {
  unsigned Number;
  double Load;
  std::vector<Stop> Stops;
};
struct Depot {
  std::string Name;
  std::optional<Stop> Home;
  std::vector<Route> Routes;
};
} // namespace

static Fields<Depot> depotFields() {
  auto StopFields =
      Fields<Stop>("Stop")
          .add("town", "Where it is.", &Stop::Town)
          .add("minutes", Unit::Count, "How long it takes.", &Stop::Minutes);
  return Fields<Depot>("Depot")
      .add("name", "Its name.", &Depot::Name)
      .key()
      .add("home", StopFields, "Its first stop.", &Depot::Home)
      .add("secret", "Only for text.", [](const Depot &) { return true; })
      .internal()
      .add("routes",
           Fields<Route>()
               .add("number", "Its number.", &Route::Number)
               .add("load", Unit::Share, "How full it is.", &Route::Load)
               .onlyIf(&Route::Number)
               .omittedIfNull()
               .add("stops", StopFields, "Its stops.", &Route::Stops),
           "Its routes.", &Depot::Routes);
}

static Table busyDepot() {
  return depotFields().tabulate(
      {"north",
       std::nullopt,
       {{0, 0.5, {{"a,\"b\"", 1}}}, {1234, 0.25, {{"=c\xFF", {}}, {"d", 3}}}}});
}

template <typename Writer> static std::string written(Writer Write) {
  std::string Text;
  raw_string_ostream OS(Text);
  Write(OS);
  return Text;
}

static std::string csvOf(const Table &Nested, StringRef Path) {
  return written([&](raw_ostream &OS) {
    writeCsv(OS, cantFail(flatten(Nested[0], Path)));
  });
}

TEST(Table, JsonNestsTablesAndKeepsNulls) {
  EXPECT_EQ(written([](raw_ostream &OS) { writeJson(OS, busyDepot()[0], 0); }),
            R"({"home":null,"name":"north","routes":[)"
            R"({"number":0,"stops":[{"minutes":1,"town":"a,\"b\""}]},)"
            R"({"load":0.25,"number":1234,"stops":[)"
            "{\"minutes\":null,\"town\":\"=c\uFFFD\"},"
            R"({"minutes":3,"town":"d"}]}]})");
}

TEST(Table, ANestedTableNamesItsParentsAndItsTextStaysText) {
  EXPECT_EQ(csvOf(busyDepot(), "routes.stops"),
            "name,routes_row,town,minutes\n"
            "\"north\",0,\"a,\"\"b\"\"\",1\n"
            "\"north\",1,\"'=c\uFFFD\",\n"
            "\"north\",1,\"d\",3\n");
}

TEST(Table, ColumnsDoNotDependOnTheData) {
  Table Empty = depotFields().tabulate({"south", std::nullopt, {}});
  EXPECT_EQ(csvOf(Empty, "routes.stops"), "name,routes_row,town,minutes\n");
  EXPECT_EQ(csvOf(Empty, ""), "name,home_town,home_minutes\n\"south\",,\n");
  FieldSchema HomeTown = cantFail(flatten(Empty[0], "")).schema().Children[1];
  EXPECT_EQ(HomeTown.Type, FieldType::Text);
  EXPECT_TRUE(HomeTown.IsNullable);
}

TEST(Table, AWrongPathListsTheTables) {
  EXPECT_EQ(toString(flatten(busyDepot()[0], "home").takeError()),
            "there is no table 'home'; there are routes, routes.stops");
}

TEST(Table, TextNeedsOnlyTheSchema) {
  EXPECT_EQ(written([](raw_ostream &OS) {
              TextWriter(OS, 80).record(busyDepot()[0]);
            }),
            "\n"
            "name   home.minutes\n"
            "north             -\n"
            "\n"
            "Its routes.\n"
            "number   load\n"
            "     0      -\n"
            "  1234  25.0%\n");
}

TEST(Table, TypeScriptTellsNullFromAbsent) {
  std::string Types = written(
      [](raw_ostream &OS) { writeTypeScript(OS, depotFields().schema()); });
  for (StringRef Member : {R"("home": Stop | null;)", R"("load"?: number;)",
                           R"("stops": Array<Stop>;)", "type Stop = {"})
    EXPECT_TRUE(StringRef(Types).contains(Member)) << Types;
  EXPECT_FALSE(StringRef(Types).contains("secret"));
}
