import { globSync } from "node:fs";

import { expect } from "@playwright/test";

/** The paths of our own manifests, followed by the public ones in the folder that ROLLCALL_CORPUS names, if it is set. */
export function corpus() {
  const folders = [`${import.meta.dirname}/../../crates/model/tests/manifests`, process.env.ROLLCALL_CORPUS].filter(Boolean);
  return folders.flatMap((folder) => {
    const files = globSync(`${folder}/*.yaml`);
    expect(files, `the manifests in ${folder}`).not.toEqual([]);
    return files;
  });
}
