#include "pipeline/table_file.h"

#include <gtest/gtest.h>

#include <cmath>

namespace lamina {
namespace {

TEST(TableFile, RowsSayWhichVolumeTheyAreOf) {
  Table all;
  appendRows(all, {{{"size", {100000, 0.1}}}}, 0, 1);
  appendRows(all, {{{"size", {}}}}, 1, 0);
  appendRows(all, {{{"size", {NAN}}}}, 1, 1);
  EXPECT_EQ(tableToCsv(all), "t,c,size\n0,1,100000\n0,1,0.1\n1,1,NaN\n");
}

TEST(TableFile, ATablesOwnTimeColumnIsKept) {
  Table all;
  appendRows(all, {{{"t", {0, 1}}, {"shift_x", {0, -2.5}}}}, 0, 3);
  EXPECT_EQ(tableToCsv(all), "t,c,shift_x\n0,3,0\n1,3,-2.5\n");
}

TEST(TableFile, ATableWithoutRowsHasItsHeader) {
  Table all;
  appendRows(all, {{{"a, \"b\"", {}}}}, 0, 0);
  EXPECT_EQ(tableToCsv(all), "t,c,\"a, \"\"b\"\"\"\n");
}

TEST(TableFile, NamesAreNeverFormulas) {
  const Table table{{{"=A1", {0, 1, 2, 3}, {"=1+1", "@x", "-2;3", "DAPI"}}, {"shift", {-1, 0, 1, 2}}}};
  EXPECT_EQ(tableToCsv(table), "'=A1,shift\n'=1+1,-1\n'@x,0\n\"'-2;3\",1\nDAPI,2\n");
}

}  // namespace
}  // namespace lamina
