#include <cmath>
#include <map>

#include "core/error.h"
#include "core/text.h"
#include "io/byte_order.h"
#include "io/encoding.h"
#include "regions/curves.h"
#include "regions/geometry.h"
#include "regions/roi_layout.h"

namespace lamina::regions::roi {
namespace {

void checkSound(const Region& region) {
  if (const std::string flaw = flawOf(region); !flaw.empty()) throw Error(flaw);
}

class Decoder {
 public:
  Decoder(std::string_view bytes, const Shape& shape) : bytes_(bytes), shape_(shape) {}

  Regions decode() const {
    if (!bytes_.starts_with(kMagic)) throw Error("it does not begin as an ImageJ region does");
    need(0, kHeaderBytes);
    if (secondHeader() != 0) need(secondHeader(), kHeaderBytes);
    Region region = whole(kShapeFloats) > 0 ? composite() : plainShape();
    region = shifted(std::move(region));
    checkSound(region);
    const bool may_bend = !region.isBoxed() && region.kind != Kind::Points && whole(kShapeFloats) <= 0;
    if (may_bend && hasOption(kSplineOption, 218))
      region.paths = {splineThrough(region.paths[0], region.isArea())};
    addAttributes(region);
    checkSound(region);
    return region.kind == Kind::Points ? splitByPlane(region) : Regions{region};
  }

 private:
  void need(Index offset, Index length) const {
    if (offset < 0 || length < 0 || offset + length > std::ssize(bytes_))
      throw Error(concat("it ends after ", bytes_.size(), " bytes, before all that its header promises"));
  }

  template <class T>
  T number(Index offset) const {
    need(offset, sizeof(T));
    return io::loadNumber<T>(bytes_.data() + offset, std::endian::big);
  }

  Index whole(Index offset) const { return number<std::int32_t>(offset); }
  Index unsignedShort(Index offset) const { return number<std::uint16_t>(offset); }
  /// Sixteen bits stand for -5000 to 60535.
  Index coordinate(Index offset) const { return (unsignedShort(offset) + 5000) % 65536 - 5000; }
  Point floatPoint(Index offset) const { return {number<float>(offset + 4), number<float>(offset)}; }
  Index secondHeader() const { return whole(kSecondHeader); }
  bool hasOption(int option, int since_version) const {
    return unsignedShort(kVersion) >= since_version && (unsignedShort(kOptions) & option) != 0;
  }

  static Region shifted(Region region) {
    for (Path& path : region.paths) {
      for (Point& point : path) point = {point.y + shiftOf(region), point.x + shiftOf(region)};
    }
    return region;
  }

  Region plainShape() const {
    const auto type = number<std::uint8_t>(kType);
    switch (static_cast<Type>(type)) {
      case Type::Rectangle:
        return rectangle();
      case Type::Oval:
        return {Kind::Ellipse, {corners()}};
      case Type::Line:
        return {Kind::Line, {Path{floatPoint(kFloats), floatPoint(kFloats + 8)}}};
      case Type::FreeLine:
      case Type::Polyline:
      case Type::Angle:
        return {Kind::Line, {points()}};
      case Type::Polygon:
      case Type::Traced:
        return {Kind::Polygon, {points()}};
      case Type::Freehand:
        return {Kind::Freehand, {points()}};
      case Type::Point:
        return {Kind::Points, {points()}};
      default:
        throw Error(concat("there is no region of type ", int{type}));
    }
  }

  /// Around the pixels that ImageJ measures, which are whole even where the box is not.
  Path corners() const {
    Point low{static_cast<double>(coordinate(kTop)), static_cast<double>(coordinate(kLeft))};
    const auto side = [this](Index from, Index to) {
      return static_cast<double>((unsignedShort(to) - unsignedShort(from)) & 0xFFFF);
    };
    Point size{side(kTop, kBottom), side(kLeft, kRight)};
    if (hasOption(kSubPixelOption, 223)) {
      low = floatPoint(kFloats);
      size = floatPoint(kFloats + 8);
    }
    low = {std::trunc(low.y), std::trunc(low.x)};
    return {low, {low.y + std::max(std::ceil(size.y), 1.0), low.x + std::max(std::ceil(size.x), 1.0)}};
  }

  Region rectangle() const {
    Region box{Kind::Rectangle, {corners()}};
    const Index diameter = coordinate(kCornerDiameter);
    if (diameter <= 0) return box;
    checkSound(box);
    return {Kind::Freehand, {roundedRectangle(box.paths[0][0], box.paths[0][1], diameter)}};
  }

  Path points() const {
    const Index count = unsignedShort(kCount) > 0 ? unsignedShort(kCount) : whole(kLongCount);
    const bool fine = hasOption(kSubPixelOption, 222);
    need(kHeaderBytes, count * (fine ? 12 : 4));
    Path path;
    for (Index i = 0; i < count; ++i) {
      if (fine) {
        path.push_back({number<float>(kHeaderBytes + 8 * count + 4 * i),
                        number<float>(kHeaderBytes + 4 * count + 4 * i)});
      } else {
        path.push_back(
            {static_cast<double>(coordinate(kTop) +
                                 std::max<Index>(0, coordinate(kHeaderBytes + 2 * (count + i)))),
             static_cast<double>(coordinate(kLeft) + std::max<Index>(0, coordinate(kHeaderBytes + 2 * i)))});
      }
    }
    return path;
  }

  Region composite() const {
    constexpr std::array<Index, 5> kPointsOfVerb = {1, 1, 2, 3, 0};
    constexpr Index kMostPoints = Index{1} << 22;
    const Index end = kHeaderBytes + 4 * whole(kShapeFloats);
    need(0, end);
    Region region{Kind::Polygon};
    Index count = 0;
    for (Index at = kHeaderBytes; at < end;) {
      const auto code = number<float>(at);
      const bool known = code >= 0 && code <= 4 && (code < 1 || !region.paths.empty());
      if (!known) throw Error("its outline has a part that is no line or curve");
      const Index points = kPointsOfVerb.at(static_cast<std::size_t>(code));
      if (at + 4 + 8 * points > end) throw Error("its outline breaks off");
      const auto point = [&](Index i) { return floatPoint(at + 4 + 8 * i); };
      const auto verb = static_cast<Verb>(static_cast<int>(code));
      if (verb == Verb::Move) region.paths.emplace_back();
      Path& path = region.paths.back();
      count -= std::ssize(path);
      if (points == 1) path.push_back(point(0));
      if (verb == Verb::Quadratic)
        addBezier(path, between(path.back(), point(0), 2.0 / 3), between(point(1), point(0), 2.0 / 3),
                  point(1));
      if (verb == Verb::Cubic) addBezier(path, point(0), point(1), point(2));
      count += std::ssize(path);
      if (count > kMostPoints) throw Error(concat("its outline has more than ", kMostPoints, " points"));
      at += 4 + 8 * points;
    }
    for (Path& path : region.paths) {
      if (path.size() > 1 && path.back() == path.front()) path.pop_back();
    }
    return region;
  }

  /// Channels change fastest, then slices. A plane that the stack has not is a slice that it has not.
  void pinToPlane(Region& region, Index plane) const {
    if (plane <= 0) return;
    const Index index = plane - 1;
    region.c = region.z = region.t = std::nullopt;
    if (shape_.c > 1) region.c = index % shape_.c;
    if (shape_.t > 1) region.t = index / shape_.c / shape_.z;
    if (shape_.t > 1 && shape_.z > 1) region.z = index / shape_.c % shape_.z;
    if (shape_.t == 1 && shape_.z > 1) region.z = index / shape_.c;
  }

  void addAttributes(Region& region) const {
    if (const auto colour = number<std::uint32_t>(kStrokeColour); colour != 0) {
      region.colour = {static_cast<std::uint8_t>(colour >> 16), static_cast<std::uint8_t>(colour >> 8),
                       static_cast<std::uint8_t>(colour)};
    }
    pinToPlane(region, whole(kPlane));
    double width = coordinate(kStrokeWidth);
    if (const Index second = secondHeader(); second != 0) {
      if (const auto exact = number<float>(second + kFloatStrokeWidth); exact > 0) width = exact;
      if (whole(second + kChannel) > 0) region.c = whole(second + kChannel) - 1;
      // On a stack without that axis, such as a projection, the region is of use all the same.
      if (whole(second + kSlice) > 0 && shape_.z > 1) region.z = whole(second + kSlice) - 1;
      if (whole(second + kFrame) > 0 && shape_.t > 1) region.t = whole(second + kFrame) - 1;
      const Index start = whole(second + kNameOffset);
      std::u16string name;
      for (Index i = 0; start != 0 && i < whole(second + kNameLength); ++i)
        name += number<char16_t>(start + 2 * i);
      region.name = io::asUtf8(name);
    }
    if (region.kind == Kind::Line) region.width = static_cast<int>(std::clamp<double>(width, 1, kWidestLine));
  }

  Regions splitByPlane(Region region) const {
    const bool may_have = secondHeader() != 0 && unsignedShort(kVersion) >= 227;
    const Index counters = may_have ? whole(secondHeader() + kCounters) : 0;
    if (counters == 0) return {region};
    std::map<Index, Path> by_plane;
    for (Index i = 0; i < std::ssize(region.paths[0]); ++i)
      by_plane[whole(counters + 4 * i) >> 8].push_back(region.paths[0][i]);
    region.paths.clear();
    if (by_plane.size() * region.name.size() > bytes_.size() * 256) throw Error("its name is too long");
    Regions parts;
    for (const auto& [plane, path] : by_plane) {
      Region& part = parts.emplace_back(region);
      part.paths = {path};
      pinToPlane(part, plane);
    }
    return parts;
  }

  std::string_view bytes_;
  Shape shape_;
};

}  // namespace

Regions decode(std::string_view bytes, const Shape& shape) {
  return Decoder(bytes, shape).decode();
}

}  // namespace lamina::regions::roi
