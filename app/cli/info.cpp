#include <openssl/evp.h>

#include <bit>

#include "app/cli/commands.h"
#include "app/cli/json.h"
#include "core/text.h"
#include "core/thread_pool.h"

namespace lamina::cli {
namespace {

/// Of the stored values in TCZYX order. Planes are decoded side by side, a batch at a time.
std::string sha256Of(const io::Source& source, const Job& job) {
  static_assert(std::endian::native == std::endian::little, "The digest is of little-endian samples");
  constexpr Index kBatchBytes = Index{32} << 20;
  const StackInfo& info = source.info();
  const Shape& shape = info.shape;
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  const auto check = [](int status) {
    if (status != 1) throw Error("OpenSSL cannot compute SHA-256 here. Check its configuration.");
  };
  check(context ? EVP_DigestInit(context.get(), EVP_sha256()) : 0);

  ThreadPool threads;
  const Index batch = std::clamp<Index>(kBatchBytes / info.planeBytes(), 1, shape.planes());
  const auto buffer = std::make_unique_for_overwrite<std::byte[]>(batch * info.planeBytes());
  for (Index first = 0; first < shape.planes(); first += batch) {
    job.report("checksum", static_cast<double>(first) / static_cast<double>(shape.planes()));
    const Index count = std::min(batch, shape.planes() - first);
    threads.forEach(count, [&](Index i) {
      const Index volume = (first + i) / shape.z;
      source.read(
          shape.volume(volume / shape.c, volume % shape.c).slice((first + i) % shape.z),
          {&buffer[i * info.planeBytes()], shape.x * sampleBytes(info.type), shape.y, shape.x, info.type});
    });
    check(EVP_DigestUpdate(context.get(), buffer.get(), count * info.planeBytes()));
  }

  std::array<unsigned char, 32> digest{};
  check(EVP_DigestFinal(context.get(), digest.data(), nullptr));
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string hex;
  for (const unsigned char byte : digest) hex += {kDigits[byte / 16], kDigits[byte % 16]};
  return hex;
}

Json infoJson(const io::Dataset& dataset, const StackInfo& info) {
  Json json = stackToJson(info);
  json["format"] = dataset.format;
  json["rescale"] =
      info.rescale ? Json{{"slope", info.rescale->slope}, {"intercept", info.rescale->intercept}} : Json();
  for (Index c = 0; c < info.shape.c; ++c) {
    const Channel channel = info.channel(c);
    const std::optional<Interval>& range = channel.display_range;
    json["channels"].push_back(
        {{"name", channel.name}, {"display_range", range ? Json{range->low, range->high} : Json()}});
  }
  for (const io::Series& series : dataset.series) {
    Json entry = stackToJson(series.source->info());
    entry["name"] = series.name;
    json["series"].push_back(std::move(entry));
  }
  json["has_recipe"] = !dataset.recipe.empty();
  json["warnings"] = dataset.warnings;
  return json;
}

Facts infoFacts(const io::Dataset& dataset, const StackInfo& info) {
  const std::string voxel = describeVoxel(info.calibration);
  Facts facts = {{"Name", dataset.name},
                 {"Format", dataset.format},
                 {"Size", concat(describe(info.shape), " (", formatBytes(info.bytes()), ")")},
                 {"Type", concat(nameOf(info.type), ", ", nameOf(info.kind))},
                 {"Voxel", voxel.empty() ? "unknown" : voxel}};
  if (const std::optional<double> interval_s = info.calibration.frame_interval_s) {
    facts.emplace_back("Frame interval", formatNumber(*interval_s, 6) + " s");
  }
  if (info.rescale) {
    facts.emplace_back("Rescale",
                       concat("slope ", info.rescale->slope, ", intercept ", info.rescale->intercept));
  }
  for (std::size_t c = 0; c < info.channels.size(); ++c) {
    if (!info.channels[c].name.empty()) facts.emplace_back(concat("Channel ", c), info.channels[c].name);
  }
  for (std::size_t i = 0; dataset.series.size() > 1 && i < dataset.series.size(); ++i) {
    const io::Series& series = dataset.series[i];
    facts.emplace_back(concat("Series ", i),
                       concat(series.name, series.name.empty() ? "" : ": ", describe(series.source->info())));
  }
  if (!dataset.recipe.empty()) facts.emplace_back("Recipe", "saved in the file, which --recipe can take");
  return facts;
}

/// With plain line ends, and without the control codes that a terminal would act on.
std::string forTerminal(std::string_view metadata) {
  std::string text;
  char previous = 0;
  for (const char letter : trim(metadata)) {
    if (letter == '\r' || (letter == '\n' && previous != '\r')) text += '\n';
    if (letter == '\t' || static_cast<unsigned char>(letter) >= ' ') text += letter;
    previous = letter;
  }
  return text.empty() ? "The file has no metadata." : text;
}

}  // namespace

void info(const InfoOptions& options, Console& console) {
  const Job job = console.job();
  InputOptions input = options.input;
  input.series_chosen = true;  // All are listed.
  const io::Dataset dataset = openInput(input, console, job);
  const io::Source& source = *dataset.series[options.input.series].source;
  if (options.json) {
    Json json = infoJson(dataset, source.info());
    if (options.sha256) json["sha256"] = sha256Of(source, job);
    if (options.metadata) json["metadata"] = dataset.metadata;
    console.print(jsonText(json));
  } else {
    Facts facts = infoFacts(dataset, source.info());
    if (options.sha256) facts.emplace_back("SHA-256", sha256Of(source, job));
    console.printFacts(facts);
    if (options.metadata) console.print(concat("\n", forTerminal(dataset.metadata), "\n"));
  }
}

}  // namespace lamina::cli
