#include "io/nd2/variant.h"

#include <pugixml.hpp>

#include "io/decompress.h"
#include "io/encoding.h"
#include "io/planes.h"

namespace lamina::io::nd2 {
namespace {

constexpr int kMaxVariantDepth = 64;
constexpr Index kMaxVariantItems = 500'000;
constexpr Index kMaxInflatedBytes = Index{1} << 25;

enum class ItemType : std::uint8_t {
  Bool = 1,
  Int32,
  UInt32,
  Int64,
  UInt64,
  Double,
  Pointer,
  String,
  Bytes,
  Level = 11,
  Compressed = 'L'
};

class VariantParser {
 public:
  explicit VariantParser(const File& file) : file_(file) {}

  void parseItems(std::string_view bytes, Index count, Variant& parent, int depth) {
    for (; count > 0 && !bytes.empty(); --count) {
      countItem(depth);
      const Index size_before = std::ssize(bytes);
      const auto type = takeNumber<ItemType>(bytes);
      const Index name_length = takeNumber<std::uint8_t>(bytes);
      if (type == ItemType::Compressed) return parseCompressed(bytes, parent, depth);
      Variant& item = parent.children.emplace_back();
      std::string_view name = take(bytes, 2 * name_length);
      item.name = takeText(name);
      if (type != ItemType::Level) {
        takeValue(bytes, type, item);
        continue;
      }
      // A level's length counts from its type, and a table of its items' positions follows it.
      const Index items = takeNumber<std::uint32_t>(bytes);
      const Index length = std::max<Index>(takeNumber<Index>(bytes), 0);
      parseItems(take(bytes, length - (size_before - std::ssize(bytes))), items, item, depth + 1);
      bytes.remove_prefix(std::min(8 * items, std::ssize(bytes)));
    }
  }

  void convertElements(pugi::xml_node node, Variant& parent, int depth) {
    for (const pugi::xml_node element : node.children()) {
      if (element.type() != pugi::node_element) continue;
      countItem(depth);
      Variant& item =
          parent.children.emplace_back(Variant{element.name(), element.attribute("value").value()});
      if (element.attribute("runtype").value() == std::string_view("bool")) {
        item.value = concat(int{element.attribute("value").as_bool()});
      }
      convertElements(element, item, depth + 1);
    }
  }

 private:
  void countItem(int depth) {
    if (depth > kMaxVariantDepth || ++items_ > kMaxVariantItems) {
      throw file_.damaged("its metadata is beyond the limit of ", kMaxVariantItems, " items or ",
                          kMaxVariantDepth, " levels");
    }
  }

  std::string_view take(std::string_view& bytes, Index count) const {
    if (count < 0 || count > std::ssize(bytes)) throw file_.damaged("an item of its metadata is cut short");
    const std::string_view taken = bytes.substr(0, count);
    bytes.remove_prefix(count);
    return taken;
  }

  template <class T>
  T takeNumber(std::string_view& bytes) const {
    return loadNumber<T>(take(bytes, sizeof(T)).data(), std::endian::little);
  }

  std::string takeText(std::string_view& bytes) const {
    std::u16string text;
    while (!bytes.empty()) {
      const auto unit = takeNumber<char16_t>(bytes);
      if (unit == 0) break;
      text += unit;
    }
    return asUtf8(text);
  }

  void takeValue(std::string_view& bytes, ItemType type, Variant& item) const {
    item.is_bytes = type == ItemType::Bytes;
    // clang-format off
    switch (type) {
      case ItemType::Bool: item.value = concat(int{takeNumber<std::uint8_t>(bytes) != 0}); break;
      case ItemType::Int32: item.value = concat(takeNumber<std::int32_t>(bytes)); break;
      case ItemType::UInt32: item.value = concat(takeNumber<std::uint32_t>(bytes)); break;
      case ItemType::Int64: item.value = concat(takeNumber<std::int64_t>(bytes)); break;
      case ItemType::UInt64:
      case ItemType::Pointer: item.value = concat(takeNumber<std::uint64_t>(bytes)); break;
      case ItemType::Double: item.value = concat(takeNumber<double>(bytes)); break;
      case ItemType::String: item.value = takeText(bytes); break;
      case ItemType::Bytes: item.value = take(bytes, takeNumber<Index>(bytes)); break;
      default: throw file_.damaged("its metadata has an item of the unknown type ", static_cast<int>(type));
    }
    // clang-format on
  }

  void parseCompressed(std::string_view bytes, Variant& parent, int depth) {
    take(bytes, 10);
    Buffer buffer;
    const std::span<std::byte> room = buffer.take(kMaxInflatedBytes - inflated_bytes_);
    const std::optional<Index> size = decompressZlib(std::as_bytes(std::span(bytes)), room);
    if (!size)
      throw file_.damaged("its metadata cannot be decompressed to ", formatBytes(kMaxInflatedBytes),
                          " or less");
    inflated_bytes_ += *size;
    parseItems({reinterpret_cast<const char*>(room.data()), static_cast<std::size_t>(*size)}, 1, parent,
               depth + 1);
  }

  const File& file_;
  Index items_ = 0;
  Index inflated_bytes_ = 0;
};

}  // namespace

const Variant& Variant::operator[](std::string_view child) const {
  static const Variant kEmpty;
  const auto found = std::ranges::find(children, child, &Variant::name);
  return found == children.end() ? kEmpty : *found;
}

const Variant& Variant::unwrapped() const {
  if (children.size() != 1) return *this;
  const Variant& only = children.front();
  const bool wraps =
      only.name.empty() || only.name == "variant" || only.name == "no_name" || only.name.starts_with("SLx");
  return wraps ? only.unwrapped() : *this;
}

std::optional<double> Variant::number() const {
  return parseNumber(value);
}

Index Variant::count() const {
  return std::max<Index>(parseInteger(value).value_or(0), 0);
}

bool Variant::flag(Index index) const {
  if (is_bytes) return value.empty() || (index < std::ssize(value) && value[index] != 0);
  return children.empty() || (index < std::ssize(children) && children[index].count() != 0);
}

Variant parseVariant(const File& file, std::string_view data) {
  Variant root;
  VariantParser parser(file);
  if (data.starts_with('<') || data.starts_with("\xFF\xFE<")) {
    pugi::xml_document document;
    if (!document.load_buffer(data.data(), data.size())) throw file.damaged("its metadata is not XML");
    parser.convertElements(document.root(), root, 0);
  } else {
    parser.parseItems(data, 1, root, 0);
  }
  return root.unwrapped();
}

std::string formatVariant(const Variant& variant, int depth) {
  std::string text;
  Index number = 0;
  for (const Variant& item : variant.children) {
    ++number;
    if (item.empty()) continue;
    text += concat(std::string(2 * depth, ' '), item.name.empty() ? concat("#", number) : item.name);
    if (item.children.empty())
      text += item.is_bytes ? concat(" = (", item.value.size(), " bytes)") : concat(" = ", item.value);
    text += concat("\n", formatVariant(item, depth + 1));
  }
  return text;
}

}  // namespace lamina::io::nd2
