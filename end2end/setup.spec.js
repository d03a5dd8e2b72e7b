// The download is mocked: tests send nothing beyond loopback.

import { mkdirSync, readdirSync, writeFileSync } from "node:fs";

import { expect, test } from "@playwright/test";

import { run } from "./support/processes.js";

test("a micromamba download with the wrong checksum is refused and removed", async () => {
  const [tools, cache] = ["tools", "cache"].map((name) => test.info().outputPath(name));
  for (const folder of [tools, cache]) mkdirSync(folder);
  writeFileSync(`${tools}/curl`, '#!/bin/sh\nwhile [ "$1" != --output ]; do shift; done\necho tampered >"$2"\n', { mode: 0o755 });

  const env = { PATH: `${tools}:${process.env.PATH}` };
  const { code, stderr } = await run(`${import.meta.dirname}/../scripts/fetch-micromamba`, [cache], { env });
  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining("the micromamba download has SHA-256") });
  expect(readdirSync(cache)).toEqual([]);
});
