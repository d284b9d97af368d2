// The worker that io/dicom/elements.cpp asks. A request is the offset of the first data element. The answer
// is:
//
//   FACTS     some of "big cut encapsulated floats words"
//   DEFLATED  the offset of what is deflated, if the rest of the file is
//   PIXELS    the begin and end of each range of Elements::pixels
//   and for each value its group, keyword and text. The group is "file", "shared" or the number of a frame.

#include <gdcmDataSet.h>
#include <gdcmExplicitDataElement.h>
#include <gdcmFragment.h>
#include <gdcmImplicitDataElement.h>
#include <gdcmSequenceOfItems.h>
#include <gdcmSwapper.h>
#include <gdcmTrace.h>

#include <istream>

#include "io/byte_order.h"
#include "io/dicom/worker/attributes.h"
#include "io/dicom/worker/served_buffer.h"
#include "io/file_error.h"
#include "io/limits.h"

namespace lamina::io::dicom {
namespace {

Tag tagOf(const gdcm::DataElement& element) {
  return element.GetTag().GetElementTag();
}

const Attribute* attributeOf(const gdcm::DataElement& element) {
  const auto* const found = std::ranges::lower_bound(kAttributes, tagOf(element), {}, &Attribute::tag);
  return found != kAttributes.end() && found->tag == tagOf(element) ? found : nullptr;
}

template <class Number>
std::string numbersAsText(std::string_view bytes) {
  std::string text;
  for (std::size_t i = 0; i + sizeof(Number) <= bytes.size(); i += sizeof(Number))
    text += concat(i == 0 ? "" : "\\", loadNumber<Number>(&bytes[i], std::endian::native));
  return text;
}

std::string textOf(const gdcm::DataElement& element, Form form) {
  const gdcm::ByteValue* const value = element.GetByteValue();
  if (value == nullptr) return {};
  const std::string_view bytes(value->GetPointer(), value->GetLength());
  if (form == Form::Text) return std::string(trim(bytes.substr(0, bytes.find('\0'))));
  return form == Form::Words ? numbersAsText<std::uint16_t>(bytes) : numbersAsText<std::uint32_t>(bytes);
}

/// Has GDCM read one element at a time. Its gdcm::Reader cannot say where the pixels are without loading all
/// their frames, nor give what is whole of a truncated file.
class HeaderReader {
 public:
  explicit HeaderReader(ServedFile& file) : file_(file), buffer_(file) { in_.exceptions(std::ios::badbit); }

  Message answer(Index offset) {
    // GDCM takes the memory for a value before it reads it.
    file_.allow(0, std::min(file_.size(), kMaxMetadataBytes));
    bool cut = false;
    try {
      in_.seekg(offset);
      readAll();
    } catch (const std::bad_alloc&) {
      cut = true;
    } catch (...) {  // GDCM also throws plain texts.
      if (!buffer_.ranOut() && pixels_.empty()) {
        throw fileError(file_.path(), "is truncated or damaged: its data elements make no sense near byte ",
                        buffer_.position(), ". Try another copy of it.");
      }
    }
    if (cut || buffer_.ranOut() || buffer_.position() > file_.size()) facts_ += " cut";
    values_.insert(values_.begin(), {facts_, deflated_offset_, packNumbers(pixels_)});
    return {std::move(values_)};
  }

 private:
  std::string peek(Index count) {
    std::string bytes(count, '\0');
    in_.read(bytes.data(), count).seekg(-count, std::ios::cur);
    return bytes;
  }

  void readAll() {
    while (peek(2) == std::string_view("\2\0", 2))
      readElement<gdcm::ExplicitDataElement, gdcm::SwapperNoOp>();
    if (syntax_ == "1.2.840.10008.1.2.1.99") {
      deflated_offset_ = concat(buffer_.position());
      return;
    }
    // Files often state the wrong syntax, or none.
    const auto is_capital = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
    auto read = &HeaderReader::readElement<gdcm::ExplicitDataElement, gdcm::SwapperNoOp>;
    if (!std::ranges::all_of(peek(6).substr(4), is_capital)) {
      read = &HeaderReader::readElement<gdcm::ImplicitDataElement, gdcm::SwapperNoOp>;
    } else if (syntax_ == "1.2.840.10008.1.2.2") {
      read = &HeaderReader::readElement<gdcm::ExplicitDataElement, gdcm::SwapperDoOp>;
      facts_ += " big";
    }
    while (buffer_.position() < file_.size() && (this->*read)()) {
    }
  }

  /// False after the pixels.
  template <class Element, class Swapper>
  bool readElement() {
    constexpr std::uint32_t kLongestValue = 1 << 17;
    Element element;
    element.template ReadPreValue<Swapper>(in_);
    const Tag tag = tagOf(element);
    if (tag == 0 && element.GetVL() == 0) throw gdcm::Exception("zeros");
    if (tag == kPixels || tag == kFloatPixels || tag == kDoublePixels) {
      locatePixels<Swapper>(element);
      return false;
    }
    const Attribute* const attribute = attributeOf(element);
    const bool groups = tag == kSharedGroups || tag == kPerFrameGroups;
    if (!groups && !element.GetVL().IsUndefined() &&
        (attribute == nullptr || element.GetVL() > kLongestValue)) {
      in_.seekg(element.GetVL(), std::ios::cur);
      return true;
    }
    element.template ReadValue<Swapper>(in_);
    if (groups) {
      keepItems(element, tag == kSharedGroups ? "shared" : "");
    } else {
      keep(element, "file");
    }
    return true;
  }

  void keep(const gdcm::DataElement& element, const std::string& group) {
    const Attribute* const attribute = attributeOf(element);
    if (attribute == nullptr) return;
    if (attribute->form == Form::Macro) return keepItems(element, group);
    values_.insert(values_.end(), {group, std::string(attribute->keyword), textOf(element, attribute->form)});
    if (attribute->keyword == "TransferSyntaxUID") syntax_ = values_.back();
  }

  /// Without a `group`, each item is a frame.
  void keepItems(const gdcm::DataElement& sequence, const std::string& group) {
    const gdcm::SmartPointer<gdcm::SequenceOfItems> items = sequence.GetValueAsSQ();
    for (std::size_t i = 0; items != nullptr && i < items->GetNumberOfItems(); ++i) {
      for (const gdcm::DataElement& element : items->GetItem(i + 1).GetNestedDataSet().GetDES())
        keep(element, group.empty() ? concat(i) : group);
    }
  }

  template <class Swapper>
  void locatePixels(const gdcm::DataElement& element) {
    if (tagOf(element) != kPixels) facts_ += " floats";
    if (element.GetVR() == gdcm::VR::OW) facts_ += " words";
    if (!element.GetVL().IsUndefined()) {
      pixels_ = {buffer_.position(), std::min(buffer_.position() + Index{element.GetVL()}, file_.size())};
      in_.seekg(element.GetVL(), std::ios::cur);
      return;
    }
    facts_ += " encapsulated";
    gdcm::Fragment fragment;
    // The first item is the table of offsets, which is often empty.
    for (bool first = true;
         fragment.ReadPreValue<Swapper>(in_) && fragment.GetTag() == gdcm::Fragment().GetTag();
         first = false) {
      const Index begin = buffer_.position();
      in_.seekg(fragment.GetVL(), std::ios::cur);
      if (!first && buffer_.position() > begin && buffer_.position() <= file_.size())
        pixels_.insert(pixels_.end(), {begin, buffer_.position()});
    }
  }

  ServedFile& file_;
  ServedBuffer buffer_;
  std::istream in_{&buffer_};
  std::string syntax_;
  std::string facts_;
  std::string deflated_offset_;
  std::vector<Index> pixels_;
  std::vector<std::string> values_;
};

}  // namespace
}  // namespace lamina::io::dicom

int main() {
  using namespace lamina::io;
  gdcm::Trace::WarningOff();
  gdcm::Trace::ErrorOff();
  return serve([](ServedFile& file) {
    return [&file](const std::vector<std::string>& request) {
      return dicom::HeaderReader(file).answer(unpackNumbers(request.at(0)).at(0));
    };
  });
}
