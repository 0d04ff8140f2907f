// Each visitor over one small layout. The bytes are worked out by hand.

#include <gmock/gmock.h>

#include "core/testing/script.h"
#include "core/value/json.h"
#include "core/visitors/inspector.h"
#include "core/visitors/loader.h"
#include "core/visitors/outline.h"
#include "core/visitors/show.h"
#include "core/wire/codings.h"
#include "core/wire/layout_of.h"

namespace wiretape {
namespace {

using ::testing::ElementsAre;

struct Point {
  uint8_t x = 0;
  uint8_t y = 0;
};

template <typename Io>
void Describe(Io& io, Point& m) {
  io.Field("x", kU8, m.x);
  io.Field("y", kU8, m.y);
}

struct Route {
  std::string_view name;
  List<Point> points;
  std::optional<uint8_t> speed;
  Point home;
  uint8_t laps = 1;
};

template <typename Io>
void Describe(Io& io, Route& m) {
  io.Field("name", MarkAs<Mark::kSecret>(String<Fixed<uint8_t>>()), m.name);
  io.Field("points", ListOf{kU8, kStruct}, m.points);
  io.Field("speed", OptionalOf{kU8}, m.speed);
  io.Tuple("home", [&] {
    io.Field("", kU8, m.home.x);
    io.Field("", kU8, m.home.y);
  });
  io.Lenient([&] { io.Field("laps", kU8, m.laps); });
  io.Require(m.laps < 100, "too many laps");
  io.Computed("stops", [&] { return Value(m.points.size()); });
}

constexpr std::string_view kHex = "0161 02 0304 0506 0107 0809 0a";
constexpr std::string_view kFields =
    "{'name':'a','points':[{'x':3,'y':4},{'x':5,'y':6}],'speed':7,'home':[8,9],'laps':10,"
    "'stops':2}";

class VisitorsTest : public testing::Test {
 protected:
  Value Inspect(std::string_view hex) {
    bytes_ = FromHex(hex).value();
    route_ = {};
    Reader reader({}, bytes_, arena_);
    Inspector inspector({}, reader, &spans_);
    Describe<Visitor>(inspector, route_);
    problem_ = inspector.problem().ToString();
    return inspector.TakeFields();
  }

  // The hex that the fields stand for, or why they cannot be loaded.
  std::string Load(std::string_view fields) {
    const auto no_nesting = [](const Value&) -> Result<Buffer> { return Fail("nested"); };
    Loader loader({}, arena_, no_nesting);
    Route route;
    const Status loaded =
        loader.Load(QuotedJson(fields), [&] { Describe<Visitor>(loader, route); });
    if (!loaded) return loaded.error().message;
    ByteWriter out;
    Writer writer({}, out, {});
    Describe(writer, route);
    return ToHex(out.bytes());
  }

  Buffer bytes_;
  Arena arena_;
  Route route_;
  std::vector<FieldSpan> spans_;
  std::string problem_;
};

TEST_F(VisitorsTest, InspectingGivesTheFields) {
  EXPECT_EQ(Inspect(kHex), QuotedJson(kFields));
  EXPECT_EQ(problem_, "");
}

TEST_F(VisitorsTest, SpansCoverEveryByteAndCarryTheMarks) {
  Inspect("0161 01 0304 00 0809 0a");
  std::vector<std::string> places;
  places.reserve(spans_.size());
  for (const FieldSpan& span : spans_) {
    places.push_back(fmt::format("{} {}+{}", span.path.ToString(), span.offset, span.size));
  }
  EXPECT_THAT(places, ElementsAre("name 0+2", "points 2+1", "points[0].x 3+1", "points[0].y 4+1",
                                  "speed 5+1", "home[0] 6+1", "home[1] 7+1", "laps 8+1"));
  EXPECT_EQ(spans_[0].mark, Mark::kSecret);
  EXPECT_EQ(AsText(spans_[0].content), "a");
  EXPECT_FALSE(spans_[1].value.has_value());
}

TEST_F(VisitorsTest, AFailureNamesItsFieldAndKeepsThoseBeforeIt) {
  EXPECT_EQ(Inspect("0161 02 0304 05"),
            QuotedJson("{'name':'a','points':[{'x':3,'y':4},{'x':5}]}"));
  EXPECT_EQ(problem_, "field points[1].y at byte 6: needs 1 byte, 0 left");
}

TEST_F(VisitorsTest, ABrokenRequirementBlamesTheLastField) {
  Inspect("00 00 00 0000 64");
  EXPECT_EQ(problem_, "field laps at byte 5: too many laps");
}

TEST_F(VisitorsTest, AnAbsentFieldShowsItsDefaultOrNull) {
  const Value fields = Inspect("00 00 00 0000");
  EXPECT_EQ(fields["laps"], Value(1));
  EXPECT_THAT(fields.Find("speed"), testing::Pointee(Value()));
  EXPECT_THAT(problem_, testing::HasSubstr("a field that every writer sends is missing"));
}

TEST_F(VisitorsTest, LoadingGivesTheBytesAndDefaultsWhatIsMissing) {
  EXPECT_EQ(Load(kFields), ToHex(FromHex(kHex).value()));
  EXPECT_EQ(Load("{'speed':null}"), "000000000001");
}

TEST_F(VisitorsTest, AnUnknownKeyIsAnErrorUnlessItsValueIsBlank) {
  EXPECT_EQ(Load("{'points':[{'z':1}]}"),
            "fields.points[0]: there is no field \"z\" here; there are: x, y");
  EXPECT_EQ(Load("{'points':[{'z':0}]}"), "0001000000000001");
}

TEST_F(VisitorsTest, LoadingNamesAValueOfTheWrongShape) {
  EXPECT_EQ(Load("{'points':5}"), "fields.points: expected a list, got 5");
  EXPECT_EQ(Load("{'home':[1,2,3]}"), "fields.home: expected a list of 2, got [1,2,3]");
  EXPECT_EQ(Load("{'laps':100}"), "fields: too many laps");
}

TEST_F(VisitorsTest, AnOutlineNamesEveryField) {
  EXPECT_EQ(Outline(kLayoutOf<Route>, {}), "name, points[{x, y}], speed, home(_, _), laps, stops");
}

TEST_F(VisitorsTest, ShowingAFilledStructAgreesWithInspectingItsBytes) {
  const auto show = [&](Visitor& io) { io.Field("route", kStruct, route_); };
  for (const std::string_view hex : {kHex, std::string_view("00 00 00 0000 01")}) {
    const Value inspected = Inspect(hex);
    EXPECT_EQ(ShowField({}, show), inspected);
  }
}

TEST_F(VisitorsTest, ShowingAValueThatWasLeftOutDoesNotChangeTheStruct) {
  List<uint8_t> left_out;
  EXPECT_EQ(ShowField({}, [&](Visitor& io) { io.Field("v", kU8, io.Allocate(left_out, 1)[0]); }),
            Value(0));
  EXPECT_EQ(left_out.begin(), nullptr);
}

}  // namespace
}  // namespace wiretape
