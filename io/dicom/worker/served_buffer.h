#pragma once

#include <streambuf>

#include "io/worker/serve.h"

namespace lamina::io::dicom {

/// The file as GDCM wants it. Reading beyond its end throws, since GDCM would carry on without the bytes.
class ServedBuffer : public std::streambuf {
 public:
  explicit ServedBuffer(ServedFile& file) : file_(file) {}

  Index position() const { return start_ + (gptr() - eback()); }
  bool ranOut() const { return ran_out_; }

 private:
  static constexpr Index kWindowBytes = 8192;

  int_type underflow() override {
    start_ = position();
    window_ = file_.read(start_, kWindowBytes);
    setg(window_.data(), window_.data(), window_.data() + window_.size());
    ran_out_ = window_.empty();
    if (ran_out_) throw std::ios_base::failure("end of file");
    return traits_type::to_int_type(window_[0]);
  }

  pos_type seekoff(off_type offset, std::ios_base::seekdir from, std::ios_base::openmode mode) override {
    return seekpos(offset + (from == std::ios_base::cur   ? position()
                             : from == std::ios_base::end ? file_.size()
                                                          : 0),
                   mode);
  }

  pos_type seekpos(pos_type wanted, std::ios_base::openmode) override {
    const Index offset = wanted;
    if (offset < start_ || offset > start_ + std::ssize(window_)) {
      start_ = offset;
      window_.clear();
    }
    setg(window_.data(), window_.data() + (offset - start_), window_.data() + window_.size());
    return wanted;
  }

  ServedFile& file_;
  Index start_ = 0;
  std::string window_;
  bool ran_out_ = false;
};

}  // namespace lamina::io::dicom
