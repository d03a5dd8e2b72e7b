import { globSync } from "node:fs";

import { expect, test } from "@playwright/test";

/** The paths of the public manifests. Without them the calling test is skipped, and says so. */
export function corpus() {
  test.skip(!process.env.ROLLCALL_CORPUS, "ROLLCALL_CORPUS is not set");
  const files = globSync(`${process.env.ROLLCALL_CORPUS}/*.yaml`);
  expect(files).not.toEqual([]);
  return files;
}
