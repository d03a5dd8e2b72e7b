// The console's image, and ways into a real node that runs it.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";

import { ROLLCALL, run } from "./processes.js";

export const ROOT = join(import.meta.dirname, "../..");

/** Runs a program in the checkout, and gives its output. It throws if the program fails. */
export async function output(...command) {
  const { code, stdout, stderr } = await run("env", ["-C", ROOT, ...command], { env: { ROLLCALL_CACHE: process.env.ROLLCALL_CACHE } });
  if (code !== 0) throw new Error(`${command.join(" ")}: ${stderr}`);
  return stdout.trim();
}

/** Does what `make image` does, with the binary under test. It gives the archive's path. */
export async function buildImage(folder) {
  const archive = join(folder, "image.tar");
  await output("scripts/image", ROLLCALL, archive);
  return archive;
}

export async function enterNode(sandbox, name) {
  const pid = await output("pgrep", `--parent=${sandbox.pid}`, "--full", `node.sh ${name} `);
  const tool = (path) => join(process.env.ROLLCALL_NODE_TOOLS, path);
  return {
    loadImage: (archive) => output(tool("usr/bin/ctr"), `--address=/proc/${pid}/root/run/containerd/containerd.sock`, "--namespace=k8s.io", "images", "import", archive),
    /** Leads a port of the host's loopback to an address in the node's network. */
    async forward(address, port) {
      const clients = new Set();
      const server = createServer({ noDelay: true }, (client) => {
        const relay = spawn("nsenter", [`--target=${pid}`, "--net", tool("bin/busybox"), "nc", address, port], { stdio: ["pipe", "pipe", "ignore"] });
        clients.add(client.on("error", () => {}).on("close", () => relay.kill()));
        client.pipe(relay.stdin.on("error", () => {}));
        relay.stdout.pipe(client);
      }).listen(0, "127.0.0.1");
      await once(server, "listening");
      return { port: server.address().port, stop: () => (clients.forEach((client) => client.destroy()), server.close()) };
    },
  };
}
