#include <cmath>

#include "io/byte_order.h"
#include "io/encoding.h"
#include "regions/geometry.h"
#include "regions/roi_layout.h"

namespace lamina::regions::roi {
namespace {

class Encoder {
 public:
  explicit Encoder(const Region& region) : region_(region), shift_(shiftOf(region)) {
    const auto [low, high] = boundsOf(region);
    low_ = {std::floor(low.y - shift_), std::floor(low.x - shift_)};
    high_ = {std::ceil(high.y - shift_), std::ceil(high.x - shift_)};
  }

  std::string encode(const Shape& shape) {
    constexpr int kWrittenVersion = 228;
    bytes_.replace(0, kMagic.size(), kMagic);
    putShort(kVersion, kWrittenVersion);
    putShort(kTop, low_.y);
    putShort(kLeft, low_.x);
    putShort(kBottom, high_.y);
    putShort(kRight, high_.x);
    const Path& first = region_.paths[0];
    if (region_.isBoxed()) {
      addBox();
    } else if (region_.paths.size() > 1) {
      addComposite();
    } else if (region_.kind == Kind::Line && first.size() == 2) {
      setType(Type::Line);
      putPoint(kFloats, {first[0].y - shift_, first[0].x - shift_});
      putPoint(kFloats + 8, {first[1].y - shift_, first[1].x - shift_});
    } else {
      addPoints();
    }
    addAttributes(shape);
    return bytes_;
  }

 private:
  template <class T>
  void put(Index offset, T value) {
    bytes_.resize(std::max(bytes_.size(), offset + sizeof(T)));
    io::storeNumber(&bytes_[offset], value, std::endian::big);
  }

  Index end() const { return std::ssize(bytes_); }
  void putWhole(Index offset, Index value) { put(offset, static_cast<std::int32_t>(value)); }
  void putShort(Index offset, double value) {
    put(offset, static_cast<std::uint16_t>(static_cast<Index>(value)));
  }
  void putPoint(Index offset, const Point& point) {
    put(offset, static_cast<float>(point.x));
    put(offset + 4, static_cast<float>(point.y));
  }
  void setType(Type type) { put(kType, static_cast<std::uint8_t>(type)); }

  /// Readers differ on 16 bits beyond this, so floats are written too.
  bool fitsShorts() const {
    return std::min(low_.y, low_.x) >= -5000 &&
           std::max({high_.y, high_.x, high_.y - low_.y, high_.x - low_.x}) <= INT16_MAX;
  }

  void addBox() {
    setType(region_.kind == Kind::Ellipse ? Type::Oval : Type::Rectangle);
    if (fitsShorts()) return;
    putShort(kOptions, kSubPixelOption);
    putPoint(kFloats, low_);
    putPoint(kFloats + 8, {high_.y - low_.y, high_.x - low_.x});
  }

  void addComposite() {
    setType(Type::Rectangle);
    const auto add_verb = [this](Verb verb) { put(end(), static_cast<float>(static_cast<int>(verb))); };
    for (const Path& path : region_.paths) {
      for (const Point& point : path) {
        add_verb(&point == path.data() ? Verb::Move : Verb::Line);
        putPoint(end(), point);
      }
      add_verb(Verb::Close);
    }
    putWhole(kShapeFloats, (end() - kHeaderBytes) / 4);
  }

  void addPoints() {
    setType(region_.kind == Kind::Polygon    ? Type::Polygon
            : region_.kind == Kind::Freehand ? Type::Freehand
            : region_.kind == Kind::Line     ? Type::Polyline
                                             : Type::Point);
    const Path& path = region_.paths[0];
    if (path.size() <= UINT16_MAX) {
      putShort(kCount, static_cast<double>(path.size()));
    } else {
      putWhole(kLongCount, std::ssize(path));
    }
    bool whole = fitsShorts();
    for (const auto axis : {&Point::x, &Point::y}) {
      for (const Point& point : path) {
        const double place = point.*axis - shift_;
        whole = whole && place == std::round(place);
        putShort(end(), std::round(place) - low_.*axis);
      }
    }
    if (whole) return;
    putShort(kOptions, kSubPixelOption);
    for (const auto axis : {&Point::x, &Point::y}) {
      for (const Point& point : path) put(end(), static_cast<float>(point.*axis - shift_));
    }
  }

  void addAttributes(const Shape& shape) {
    if (const std::optional<Rgb>& colour = region_.colour)
      put<std::uint32_t>(kStrokeColour, 0xFF000000U | colour->red << 16 | colour->green << 8 | colour->blue);
    if (region_.kind == Kind::Line && region_.width > 1) putShort(kStrokeWidth, region_.width);
    const Index second = end();
    putWhole(kSecondHeader, second);
    bytes_.resize(second + kHeaderBytes);
    // ImageJ goes by the number of the plane, unless the stack has several axes.
    const std::optional<Index>& only_pin = shape.z > 1 ? region_.z : region_.t;
    if (shape.planes() == std::max(shape.z, shape.t) && shape.planes() > 1) {
      putWhole(kPlane, only_pin.value_or(-1) + 1);
    } else {
      putWhole(second + kChannel, region_.c.value_or(-1) + 1);
      putWhole(second + kSlice, region_.z.value_or(-1) + 1);
      putWhole(second + kFrame, region_.t.value_or(-1) + 1);
    }
    const std::u16string name = io::asUtf16(region_.name);
    putWhole(second + kNameOffset, end());
    putWhole(second + kNameLength, std::ssize(name));
    for (const char16_t letter : name) put(end(), letter);
  }

  const Region& region_;
  double shift_;
  /// Whole numbers around it, in ImageJ's coordinates.
  Point low_;
  Point high_;
  std::string bytes_ = std::string(kHeaderBytes, '\0');
};

}  // namespace

std::string encode(const Region& region, const Shape& shape) {
  return Encoder(region).encode(shape);
}

}  // namespace lamina::regions::roi
