// The binary on its own, as a stranger meets it.

import { copyFileSync, readdirSync } from "node:fs";
import { join } from "node:path";

import { LIST, WORKERS, button, daemonSet, expect, legend, link, typeManifest, untilReady, visit } from "./support/fixtures.js";
import { ROLLCALL, run, start, untilServing } from "./support/processes.js";
import { test } from "./support/team.js";

const ROOT = join(import.meta.dirname, "..");

test("a copy in an empty folder creates a DaemonSet, with the checkout out of its sight", async ({ page, later, folder, sandbox, namespace }) => {
  copyFileSync(ROLLCALL, join(folder, "rollcall"));
  const script = 'mount -t tmpfs tmpfs "$0" && cd "$1" && exec ./rollcall serve --listen 127.0.0.1:0';
  const server = later(await untilServing(start("unshare", ["--map-root-user", "--mount", "sh", "-c", script, ROOT, folder], { KUBECONFIG: sandbox.kubeconfig })));
  await untilReady(server);
  await visit(page, server.link);
  await link(page, "Create from YAML").click();
  await page.getByLabel("Default namespace").fill(namespace);
  await typeManifest(page, daemonSet("agent"));
  await button(page, "Review plan").click();
  await button(page, "Create DaemonSet").click();
  await expect(page).toHaveURL(`${server.origin}${LIST}/${namespace}/agent`);
  await expect(legend(page)).toContainText(`Updated and available ${WORKERS}`);
  expect(readdirSync(folder)).toEqual(["rollcall"]);
});

test("it has help, a version and completions, and offers the demo where there is no kubeconfig", async ({ folder }) => {
  expect((await run(ROLLCALL, ["--help"])).stdout).toMatch(/serve.*plan.*explain.*completions/s);
  expect((await run(ROLLCALL, ["--version"])).stdout).toMatch(/^rollcall \d+\.\d+\.\d+\n$/);
  const complete = 'source <("$0" completions bash); COMP_WORDS=(rollcall serve --read); COMP_CWORD=2; _rollcall rollcall --read serve; echo "${COMPREPLY[@]}"';
  expect((await run("bash", ["-c", complete, ROLLCALL])).stdout).toBe("--read-only\n");
  for (const KUBECONFIG of [undefined, join(folder, "missing")]) {
    expect(await run(ROLLCALL, ["serve"], { env: { KUBECONFIG, HOME: folder } })).toMatchObject({ code: 1, stderr: expect.stringMatching(/there is no kubeconfig at .* `make demo`/) });
  }
});

// `cargo install` itself would compile every dependency on the way to this.
test("the build script refuses a release without its pages, and says what to run", async ({ folder }) => {
  expect((await run("rustc", ["--edition=2024", join(ROOT, "build.rs"), "-o", join(folder, "build")])).stderr).toBe("");
  const say = async (cwd) => (await run("env", ["-C", cwd, "PROFILE=release", "CARGO_FEATURE_SSR=1", join(folder, "build")])).stdout;
  expect(await say(folder)).toMatch(/^cargo::error=.*`make dist`/m);
  expect(await say(ROOT)).not.toContain("cargo::error");
});
