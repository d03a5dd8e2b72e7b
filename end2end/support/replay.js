import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { PODS_ON_EACH } from "../replay/objects.js";
import { untilReady } from "./fixtures.js";
import { start, startConsole } from "./processes.js";

/** The console on a made-up fleet, which is fed to it as lists and watch events; see `../replay`. */
export async function onReplay(nodes, use, podsOnEach = PODS_ON_EACH) {
  const { child, nextLine, stop } = start(process.execPath, [join(import.meta.dirname, "../replay/server.js"), `${nodes}`, `${podsOnEach}`]);
  const folder = mkdtempSync(join(tmpdir(), "rollcall-replay-"));
  const [name, kubeconfig] = ["sandbox", join(folder, "kubeconfig")];
  const clusters = [{ name, cluster: { server: `http://127.0.0.1:${await nextLine()}` } }];
  writeFileSync(kubeconfig, JSON.stringify({ clusters, contexts: [{ name, context: { cluster: name } }], "current-context": name }));
  const [began, server] = [performance.now(), await startConsole(kubeconfig)];
  try {
    await untilReady(server, 600_000);
    return await use({ server, startUp: performance.now() - began, tell: (command) => (child.stdin.write(`${command}\n`), nextLine()) });
  } finally {
    await Promise.all([server.stop(), stop()]);
    rmSync(folder, { recursive: true });
  }
}
