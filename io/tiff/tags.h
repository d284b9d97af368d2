#pragma once

#include <cstdint>

// The numbers of TIFF 6.0 and of those who have extended it.
namespace lamina::io::tiff {

enum class Tag : std::uint16_t {
  SubfileType = 254,
  Width = 256,
  Height = 257,
  BitsPerSample = 258,
  Compression = 259,
  Photometric = 262,
  FillOrder = 266,
  Description = 270,
  Make = 271,
  Model = 272,
  StripOffsets = 273,
  SamplesPerPixel = 277,
  RowsPerStrip = 278,
  StripByteCounts = 279,
  XResolution = 282,
  YResolution = 283,
  PlanarConfiguration = 284,
  T4Options = 292,
  T6Options = 293,
  ResolutionUnit = 296,
  Software = 305,
  DateTime = 306,
  Artist = 315,
  Predictor = 317,
  ColourMap = 320,
  TileWidth = 322,
  TileHeight = 323,
  TileOffsets = 324,
  TileByteCounts = 325,
  SubDirectories = 330,
  SampleFormat = 339,
  JpegTables = 347,
  YCbCrSubsampling = 530,
  ImageDepth = 32997,
  OlympusSis = 33560,
  MetaMorphSettings = 33628,
  MetaMorphPlanes = 33629,
  ZeissSem = 34118,
  ZeissLsm = 34412,
  FeiSfeg = 34680,
  FeiHelios = 34682,
  LercParameters = 50674,
  ImageJByteCounts = 50838,
  ImageJMetadata = 50839,
  GatanXUnit = 65003,
  GatanYUnit = 65004,
  GatanZUnit = 65005,
  GatanXScale = 65009,
  GatanYScale = 65010,
  GatanZScale = 65011,
};

enum class FieldType : std::uint16_t {
  Byte = 1,
  Ascii = 2,
  Short = 3,
  Long = 4,
  Rational = 5,
  Undefined = 7,
  Float = 11,
  Double = 12,
  Long8 = 16,
};

enum class Compression : std::uint16_t {
  None = 1,
  Lzw = 5,
  OldJpeg = 6,
  Jpeg = 7,
  Deflate = 8,
  PackBits = 32773,
  OldDeflate = 32946,
  SgiLog = 34676,
  SgiLog24 = 34677,
};

enum class Photometric : std::uint16_t { MinIsWhite = 0, MinIsBlack = 1, Rgb = 2, Palette = 3, YCbCr = 6 };
enum class Predictor : std::uint16_t { None = 1, Horizontal = 2, FloatingPoint = 3 };
enum class SampleFormat : std::uint16_t { Unsigned = 1, Signed = 2, Float = 3, Void = 4 };
enum class ResolutionUnit : std::uint16_t { None = 1, Inch = 2, Centimetre = 3 };

}  // namespace lamina::io::tiff
