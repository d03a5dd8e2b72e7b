// The image of `make image`. The Dockerfile is read and not built, since that would need a container engine.

import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { test as base, expect } from "@playwright/test";

import { ROOT, buildImage, output } from "./support/image.js";
import { ROLLCALL, certify, run } from "./support/processes.js";

const test = base.extend({
  folder: async ({}, use) => {
    const folder = mkdtempSync(join(tmpdir(), "rollcall-image-"));
    await use(folder);
    rmSync(folder, { recursive: true });
  },
});

/** What each instruction of the Dockerfile's last stage sets in an image's configuration. */
const SETTINGS = {
  ENV: (text) => ({ Env: [text] }),
  USER: (text) => ({ User: text }),
  EXPOSE: (text) => ({ ExposedPorts: { [`${text}/tcp`]: {} } }),
  ENTRYPOINT: (text) => ({ Entrypoint: JSON.parse(text) }),
  CMD: (text) => ({ Cmd: JSON.parse(text) }),
};

test("the archive has the Dockerfile's files, user, port, entrypoint and command", async ({ folder }) => {
  const [build, last] = readFileSync(join(ROOT, "Dockerfile"), "utf8").replaceAll(/^#.*\n/gm, "").trim().split("\nFROM scratch\n");
  const [, layOut] = build.match(/make dist && scripts\/tool (\S+) dist\/rollcall \/image\n$/);
  const [copy, ...instructions] = last.split("\n");
  expect(copy).toBe("COPY --from=build /image /");
  const settings = instructions.map((line) => line.match(/(\S+) (.*)/)).map(([, name, text]) => SETTINGS[name](text));

  const root = join(folder, "root");
  const [archive] = await Promise.all([buildImage(folder), output(layOut, ROLLCALL, root)]);
  await output("tar", "--extract", "--file", archive, "--directory", folder);
  const blob = ({ digest }) => join(folder, "blobs", ...digest.split(":"));
  const read = (path) => JSON.parse(readFileSync(path));
  const manifest = read(blob(read(join(folder, "index.json")).manifests[0]));
  expect(read(blob(manifest.config)).config).toEqual(Object.assign({}, ...settings));

  const unpacked = join(folder, "unpacked");
  mkdirSync(unpacked);
  for (const layer of manifest.layers) await output("tar", "--extract", "--preserve-permissions", "--file", blob(layer), "--directory", unpacked);
  const modes = async (top) => (await output("find", top, "-mindepth", "1", "-printf", "%P %M\n")).split("\n").sort();
  expect(await modes(unpacked)).toEqual(await modes(root));
  expect(await run("diff", ["--recursive", unpacked, root])).toMatchObject({ code: 0, stdout: "" });
});

test("crane accepts the archive, and the same binary gives the same bytes", async ({ folder }) => {
  // A small binary stands in for the console, because crane compresses all that it checks.
  const [first, second] = ["first.tar", "second.tar"].map((name) => join(folder, name));
  const binary = join(process.env.ROLLCALL_CACHE, "env/bin/luac");
  await output("scripts/image", binary, first);
  expect(await output("crane", "validate", "--tarball", first)).toContain("PASS");
  await output("sh", "-c", 'umask 077 && scripts/image "$0" "$1"', binary, second);
  expect(await run("cmp", [first, second])).toMatchObject({ code: 0 });
});

test("with the image's files alone, the console looks a name up in DNS and trusts the image's authorities", async ({ folder }) => {
  test.skip(!process.env.ROLLCALL_NODE_TOOLS, "it needs iproute2, which comes with the real nodes");
  const root = join(folder, "root");
  const [{ key, certificate }] = await Promise.all([certify(folder), output("scripts/image-root", ROLLCALL, root)]);
  const authorities = join(root, "etc/ssl/certs/ca-certificates.crt");
  expect(readFileSync(authorities, "utf8")).toContain("BEGIN CERTIFICATE");
  writeFileSync(authorities, readFileSync(certificate), { flag: "a" });
  writeFileSync(join(root, "etc/resolv.conf"), "nameserver 127.0.0.1\n");
  const cluster = { server: "https://api.sandbox.test", "tls-server-name": "127.0.0.1" };
  writeFileSync(join(root, "kubeconfig"), JSON.stringify({ clusters: [{ name: "a", cluster }], contexts: [{ name: "a", context: { cluster: "a" } }], "current-context": "a" }));

  const isolated = ["--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"];
  const server = ["node", join(import.meta.dirname, "support/named-server.js"), key, certificate];
  const { stdout, stderr } = await run("unshare", [...isolated, ...server, "chroot", root, "/usr/local/bin/rollcall", "report", "--kubeconfig=/kubeconfig"]);
  expect(stdout, stderr).toBe("api.sandbox.test\n");
});
