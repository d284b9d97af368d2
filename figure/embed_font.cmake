# Writes SOURCE, in which fontFile() gives the bytes of FONT.
file(READ ${FONT} digits HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${digits}")
file(WRITE ${SOURCE} "#include <span>
namespace lamina::figure {
std::span<const unsigned char> fontFile() {
  static const unsigned char bytes[] = \"${bytes}\";
  return {bytes, sizeof(bytes) - 1};
}
}
")
