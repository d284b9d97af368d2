#include "tests/ui/staleness.h"

#include "core/text.h"
#include "pipeline/table_file.h"
#include "tests/support/backend_test.h"

namespace lamina::testing {
namespace {

using ::testing::AssertionFailure;
using ::testing::AssertionResult;
using ::testing::AssertionSuccess;

/// A volume that has been reduced to fit the budget is left out, unless the other is reduced alike.
std::vector<Block> blocksOfPicture(const preview::Picture& picture, const preview::Picture& other) {
  std::vector<Block> blocks;
  blocks.reserve(picture.slices.size());
  for (const preview::Slice& slice : picture.slices) blocks.push_back(slice.block);
  if (picture.objects) blocks.push_back(*picture.objects);
  for (std::size_t i = 0; i < picture.sightings.size(); ++i) {
    if (i < other.sightings.size() && picture.sightings[i].reduction != other.sightings[i].reduction)
      continue;
    blocks.insert(blocks.end(), picture.sightings[i].blocks.begin(), picture.sightings[i].blocks.end());
  }
  return blocks;
}

AssertionResult samePictures(const preview::Frame& actual, const preview::Frame& fresh,
                             std::optional<preview::Picture> preview::Frame::*which) {
  const std::optional<preview::Picture>& one = actual.*which;
  const std::optional<preview::Picture>& other = fresh.*which;
  if (!one && !other) return AssertionSuccess();
  if (!one) return AssertionFailure() << "A picture is missing: " << actual.failure;
  if (!other) return AssertionFailure() << "There should be no picture: " << fresh.failure;
  if (one->node->key != other->node->key) return AssertionFailure() << "The picture is of another result.";
  if (one->position != other->position) {
    const auto words = [](const preview::Position& at) {
      return concat("t ", at.t, ", c ", at.c, ", z ", at.z);
    };
    return AssertionFailure() << "The picture is at " << words(one->position) << ", not "
                              << words(other->position);
  }
  const std::vector<Block> blocks = blocksOfPicture(*one, *other);
  const std::vector<Block> wanted = blocksOfPicture(*other, *one);
  if (blocks.size() != wanted.size())
    return AssertionFailure() << "The picture has " << blocks.size() << " layers, not " << wanted.size();
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    AssertionResult same =
        sameVoxels(download(*actual.backend, blocks[i]), download(*fresh.backend, wanted[i]));
    if (!same) return same << " in layer " << i;
  }
  return AssertionSuccess();
}

std::string textOfFindings(const preview::Findings& findings) {
  return ::testing::PrintToString(findings.values) + findings.warning + "\n" +
         (findings.table ? tableToCsv(*findings.table) : "");
}

}  // namespace

AssertionResult sameFrames(const preview::Frame& actual, const preview::Frame& fresh) {
  AssertionResult same = samePictures(actual, fresh, &preview::Frame::picture);
  return same ? samePictures(actual, fresh, &preview::Frame::before) : same;
}

AssertionResult sameFindings(const preview::Outline& actual, const preview::Outline& fresh,
                             bool may_be_outdated) {
  for (std::size_t step = 0; step < fresh.steps.size(); ++step) {
    const preview::StepReport& report = actual.steps.at(step);
    const preview::StepReport& wanted = fresh.steps[step];
    if (may_be_outdated && !report.findings.complete) continue;
    if (report.failure != wanted.failure) {
      return AssertionFailure() << "Step " << step + 1 << " fails with '" << report.failure << "', not '"
                                << wanted.failure << "'.";
    }
    // Nothing after a failure is looked into, and what is not followed is known only by chance.
    if (!wanted.failure.empty()) break;
    if (!wanted.findings.complete) continue;
    if (report.findings.outdated) return AssertionFailure() << "Step " << step + 1 << " stays out of date.";
    if (textOfFindings(report.findings) == textOfFindings(wanted.findings)) continue;
    return AssertionFailure() << "Step " << step + 1 << " has found\n"
                              << textOfFindings(report.findings) << "\nand not\n"
                              << textOfFindings(wanted.findings);
  }
  return AssertionSuccess();
}

}  // namespace lamina::testing
