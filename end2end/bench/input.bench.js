// How fast input past a limit is refused.

import { expect, test } from "../support/fixtures.js";
import { ROLLCALL, run } from "../support/processes.js";
import { medians, milliseconds, report } from "./measure.js";

const doubling = Array.from({ length: 40 }, (_, level) => `a${level + 1}: &a${level + 1} [*a${level}, *a${level}]\n`);
const INPUTS = {
  "64 MiB": ["#".repeat(64 << 20), "larger than"],
  "a million levels": ["[".repeat(1 << 20), "nested deeper"],
  "aliases that double 40 times": [`a0: &a0 x\n${doubling.join("")}`, "aliases expand"],
  "two million values": [`[${"1,".repeat(2_000_000)}]`, "more values"],
};

test("manifests past a limit", async ({ sandbox }) => {
  const rows = {};
  for (const [name, [input, cause]] of Object.entries(INPUTS)) {
    const refuse = async () => expect((await run(ROLLCALL, ["plan", "-f", "-", "--kubeconfig", sandbox.kubeconfig], { input })).stderr).toContain(cause);
    rows[name] = await medians(async () => ({ "refused in, ms": await milliseconds(refuse) }));
  }
  report("rollcall plan, from start to exit", rows);
});
