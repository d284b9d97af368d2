#include "io/picture/opencv_module.h"

#include <opencv2/core/utils/logger.hpp>
#include <opencv2/imgcodecs.hpp>

#include "io/module.h"

namespace lamina::io::picture {
namespace {

Decoded decode(std::string_view file) {
  auto image = std::make_shared<cv::Mat>();
  try {
    *image = cv::imdecode({reinterpret_cast<const uchar*>(file.data()), static_cast<int>(file.size())},
                          cv::IMREAD_UNCHANGED);
  } catch (const cv::Exception& failure) {
    if (failure.code == cv::Error::StsNoMem) throw std::bad_alloc();
  }
  if (image->empty() || (image->depth() != CV_8U && image->depth() != CV_16U)) return {};
  return {.owner = image,
          .data = image->ptr<std::byte>(),
          .row_bytes = static_cast<Index>(image->step[0]),
          .height = image->rows,
          .width = image->cols,
          .samples = image->channels(),
          .type = image->depth() == CV_8U ? SampleType::UInt8 : SampleType::UInt16};
}

std::string encodePng(const PlaneView& plane, bool small) {
  const cv::Mat image(static_cast<int>(plane.height), static_cast<int>(plane.width),
                      plane.type == SampleType::UInt8 ? CV_8UC1 : CV_16UC1, plane.data, plane.pitch_bytes);
  const std::vector<int> settings =
      small ? std::vector<int>{cv::IMWRITE_PNG_COMPRESSION, 6} : std::vector<int>();
  std::vector<uchar> file;
  try {
    if (cv::imencode(".png", image, file, settings)) return {file.begin(), file.end()};
  } catch (const cv::Exception&) {
    return {};
  }
  return {};
}

}  // namespace
}  // namespace lamina::io::picture

LAMINA_MODULE_ENTRY {
  // A failure reaches the user as an Error that names the file.
  cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
  static constexpr lamina::io::picture::OpenCvModule kFunctions{lamina::io::picture::decode,
                                                                lamina::io::picture::encodePng};
  return &kFunctions;
}
