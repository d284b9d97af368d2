#include "io/tiff/reshaped_source.h"

#include "io/plane_order.h"
#include "io/planes.h"
#include "io/stored_source.h"

namespace lamina::io::tiff {
namespace {

/// Finds values by their place in the stored array, reading one page at a time.
class FlatReader {
 public:
  FlatReader(const Source& pages, bool planar)
      : pages_(pages),
        shape_(pages.info().shape),
        planar_(planar || shape_.c == 1),
        page_(buffer_.takePlane(shape_.c * shape_.y, shape_.x, pages.info().type)) {}

  const std::byte* at(Index place) {
    const Index pixels = shape_.y * shape_.x;
    if (!held_.contains(place)) {
      const Index z = place / (pixels * shape_.c);
      for (Index c = 0; c < shape_.c; ++c) {
        pages_.read(shape_.volume(0, c).slice(z),
                    page_.region({c * shape_.y, (c + 1) * shape_.y}, {0, shape_.x}));
      }
      held_ = {z * pixels * shape_.c, (z + 1) * pixels * shape_.c};
    }
    const Index i = place - held_.begin;
    return page_.data + (planar_ ? i : i % shape_.c * pixels + i / shape_.c) * sampleBytes(page_.type);
  }

 private:
  const Source& pages_;
  Shape shape_;
  bool planar_;
  Buffer buffer_;
  PlaneView page_;
  Range held_;
};

class ReshapedSource final : public StoredSource {
 public:
  /// `steps` holds the values from one index to the next along each axis.
  ReshapedSource(const std::filesystem::path& path, StackInfo info, std::string order,
                 std::shared_ptr<const Source> pages, bool planar, Shape steps)
      : StoredSource(path, std::move(info), std::move(order)),
        pages_(std::move(pages)),
        planar_(planar),
        steps_(steps) {}

 private:
  void readSlice(const Box& slice, const PlaneView& into) const override {
    FlatReader reader(*pages_, planar_);
    const Index first = slice.t * steps_.t + slice.c * steps_.c + slice.z.begin * steps_.z +
                        slice.y.begin * steps_.y + slice.x.begin * steps_.x;
    const int bytes = sampleBytes(into.type);
    // The values are taken in stored order, so that no page is read twice.
    const bool by_rows = steps_.y > steps_.x;
    for (Index outer = 0; outer < (by_rows ? into.height : into.width); ++outer) {
      for (Index inner = 0; inner < (by_rows ? into.width : into.height); ++inner) {
        const Index y = by_rows ? outer : inner;
        const Index x = by_rows ? inner : outer;
        std::memcpy(into.row(y) + x * bytes, reader.at(first + y * steps_.y + x * steps_.x), bytes);
      }
    }
  }

  std::shared_ptr<const Source> pages_;
  bool planar_;
  Shape steps_;
};

}  // namespace

std::shared_ptr<const Source> reshape(const std::filesystem::path& path, std::shared_ptr<const Source> pages,
                                      bool planar, const std::vector<Axis>& axes) {
  StackInfo info{.type = pages->info().type, .calibration = pages->info().calibration};
  Shape steps;
  Index step = pageCount(axes);
  std::string order;
  for (const Axis& axis : axes) {
    lengthOf(info.shape, axis.letter) = axis.length;
    lengthOf(steps, axis.letter) = step /= axis.length;
    if (axis.letter != 'Y' && axis.letter != 'X') order += axis.letter;
  }
  for (const char letter : {'T', 'Z', 'C'}) {
    if (order.find(letter) == std::string::npos) order += letter;
  }
  return std::make_shared<ReshapedSource>(path, std::move(info), order, std::move(pages), planar, steps);
}

}  // namespace lamina::io::tiff
