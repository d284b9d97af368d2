// Compiled once for each depth, with the headers of the library for that depth.
#include "io/dicom/ijg.h"

#include <csetjmp>
#include <cstdio>

extern "C" {
#include <jpeglib.h>
// It needs the settings that the first brings in.
#include <jerror.h>
}

namespace lamina::io::dicom {
namespace {

/// The library's way out of a failure is a long jump, so all that needs destroying is kept here.
class IjgDecoder {
 public:
  explicit IjgDecoder(std::string_view bytes) {
    state_.err = jpeg_std_error(&errors_);
    state_.client_data = this;
    errors_.error_exit = giveUp;
    errors_.emit_message = judgeMessage;
    source_.next_input_byte = reinterpret_cast<const JOCTET*>(bytes.data());
    source_.bytes_in_buffer = bytes.size();
    source_.init_source = source_.term_source = [](j_decompress_ptr) {};
    // The library takes this for a pause, and gives no more rows.
    source_.fill_input_buffer = [](j_decompress_ptr) -> boolean { return FALSE; };
    source_.skip_input_data = [](j_decompress_ptr state, long count) {
      const std::size_t skipped = std::min<std::size_t>(std::max(count, 0L), state->src->bytes_in_buffer);
      state->src->next_input_byte += skipped;
      state->src->bytes_in_buffer -= skipped;
    };
    source_.resync_to_restart = jpeg_resync_to_restart;
  }
  IjgDecoder(const IjgDecoder&) = delete;
  IjgDecoder& operator=(const IjgDecoder&) = delete;
  ~IjgDecoder() { jpeg_destroy_decompress(&state_); }

  /// Returns whether it gave all rows.
  bool decode(const Codestream& codestream, bool keeps_colours, std::string& samples) {
    if (setjmp(way_out_) != 0) return false;
    jpeg_create_decompress(&state_);
    state_.src = &source_;
    if (jpeg_read_header(&state_, TRUE) != JPEG_HEADER_OK) return false;
    // DICOM's attribute says what the colours are, but a lossy JFIF stream is always YCbCr.
    if (keeps_colours || state_.saw_JFIF_marker == FALSE || state_.process == JPROC_LOSSLESS) {
      state_.jpeg_color_space = state_.out_color_space = JCS_UNKNOWN;
    }
    if (jpeg_start_decompress(&state_) == FALSE || state_.output_width != codestream.width ||
        state_.output_height != codestream.height || state_.output_components != codestream.samples) {
      return false;
    }
    const std::size_t row_bytes = codestream.width * codestream.samples * sizeof(JSAMPLE);
    while (state_.output_scanline < state_.output_height) {
      samples.resize(samples.size() + row_bytes);
      auto* row = reinterpret_cast<JSAMPLE*>(&samples[samples.size() - row_bytes]);
      if (jpeg_read_scanlines(&state_, &row, 1) != 1) return false;
    }
    return true;
  }

 private:
  static void giveUp(j_common_ptr state) {
    std::longjmp(static_cast<IjgDecoder*>(state->client_data)->way_out_, 1);
  }

  /// Most warnings mean that pixels are made up. Sound files from scanners draw these.
  static void judgeMessage(j_common_ptr state, int level) {
    const int code = state->err->msg_code;
    const bool harmless = code == JWRN_EXTRANEOUS_DATA || code == JWRN_JFIF_MAJOR ||
                          code == JWRN_ADOBE_XFORM || code == JWRN_NOT_SEQUENTIAL;
    if (level < 0 && !harmless) giveUp(state);
  }

  jpeg_decompress_struct state_{};
  jpeg_error_mgr errors_{};
  jpeg_source_mgr source_{};
  std::jmp_buf way_out_{};
};

}  // namespace

template <int kBits>
std::string decodeWithIjg(std::string_view bytes, const Codestream& codestream, const PixelFormat& format) {
  std::string samples;
  if (!IjgDecoder(bytes).decode(codestream, format.photometric.starts_with("YBR_FULL"), samples)) return {};
  return samples;
}

template std::string decodeWithIjg<BITS_IN_JSAMPLE>(std::string_view, const Codestream&, const PixelFormat&);

}  // namespace lamina::io::dicom
