// The real programs under test: the sandbox, the console and kubectl.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createTlsServer, request } from "node:https";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";

export const ROLLCALL = process.env.ROLLCALL_BINARY ?? join(import.meta.dirname, "../../target/tested/rollcall");

// Nothing in the caller's environment may point a program at another cluster.
const environment = { PATH: process.env.PATH, TMPDIR: tmpdir(), KUBECONFIG: "/nonexistent", ROLLCALL_NODE_TOOLS: process.env.ROLLCALL_NODE_TOOLS };

/** Runs a program to its end, outside the checkout. */
export function run(program, args, { input = "", env = {} } = {}) {
  return new Promise((resolve) => {
    const options = { env: { ...environment, ...env }, cwd: tmpdir(), maxBuffer: 1 << 28 };
    const child = execFile(program, args, options, (error, stdout, stderr) => {
      resolve({ code: error ? error.code : 0, stdout, stderr });
    });
    // A program that refuses its input may exit before it has read it all.
    child.stdin.on("error", () => {}).end(input);
  });
}

export function start(program, args, env = {}) {
  const child = spawn(program, args, { env: { ...environment, ...env }, cwd: tmpdir() });
  const closed = once(child, "close");
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  let errors = "";
  child.stderr.on("data", (text) => (errors += text));
  const stop = (signal) => {
    child.kill(typeof signal === "string" ? signal : "SIGTERM");
    return closed;
  };
  process.once("exit", stop);
  child.once("close", () => process.off("exit", stop));
  return {
    child,
    stop,
    errors: () => errors,
    async nextLine() {
      const { value } = await lines.next();
      if (value === undefined) throw new Error(`${program} ended with ${await closed}:\n${errors}`);
      return value;
    },
  };
}

export async function startSandbox(args, profile = "debug", variables = {}) {
  const { child, nextLine, stop } = start(join(process.env.CARGO_TARGET_DIR, profile, "rollcall-sandbox"), args, variables);
  const kubeconfig = (await nextLine()).replace("export KUBECONFIG=", "");
  const env = { KUBECONFIG: kubeconfig, KUBECACHEDIR: join(dirname(kubeconfig), "kubectl-cache") };
  const { clusters, users } = JSON.parse(readFileSync(kubeconfig));
  const { server, "certificate-authority": authority } = clusters[0].cluster;
  const credentials = { ca: readFileSync(authority), headers: { authorization: `Bearer ${users[0].user.token}` } };
  return {
    kubeconfig,
    env,
    pid: child.pid,
    stop,
    async kubectl(line, input) {
      // kubectl ends too soon to gain from collecting garbage, which takes a quarter of its time.
      const { code, stdout, stderr } = await run("kubectl", line.split(" "), { input, env: { ...env, GOGC: "off" } });
      if (code !== 0) throw new Error(`kubectl ${line}: ${stderr}`);
      return stdout.trim();
    },
    /** Reads a path of the API, or posts `object` to it. This costs far less than starting kubectl. */
    async request(path, object) {
      const sending = request(server + path, { ...credentials, method: object ? "POST" : "GET" });
      const [answer] = await once(sending.end(JSON.stringify(object)), "response");
      const body = await json(answer);
      if (answer.statusCode >= 300) throw new Error(`${path}: ${body.message}`);
      return body;
    },
    /** `command` is "stop-api", "start-api", "restart-kubelet NODE" or "route HOST PORT". */
    async tell(command) {
      child.stdin.write(`${command}\n`);
      await nextLine();
    },
  };
}

/** `delays` shortens some of the console's own, as in "request=5s,probe=3s". */
export async function startConsole(kubeconfig, { listen = "127.0.0.1:0", flags = [], delays } = {}) {
  return untilServing(start(ROLLCALL, ["serve", "--kubeconfig", kubeconfig, "--listen", listen, ...flags], { ROLLCALL_TEST_DELAYS: delays }));
}

export async function untilServing({ child, nextLine, stop, errors }) {
  const link = await nextLine();
  return { link, origin: new URL(link).origin, pid: child.pid, stop, log: errors };
}

/** An address on loopback that nothing listens on. */
export async function freeHost() {
  const { host, stop } = await serve();
  await stop();
  return host;
}

/** A key and a self-signed certificate for 127.0.0.1, as files in `folder`. */
export async function certify(folder) {
  const [key, certificate] = ["key.pem", "certificate.pem"].map((name) => join(folder, name));
  const request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=tests -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE";
  const { code, stderr } = await run("openssl", [...request.split(" "), "-keyout", key, "-out", certificate]);
  if (code !== 0) throw new Error(`openssl: ${stderr}`);
  return { key, certificate };
}

/** A server of the test's own, on loopback. `tls` is what `certify` gives. */
export async function serve(handler, tls) {
  const secure = () => createTlsServer({ key: readFileSync(tls.key), cert: readFileSync(tls.certificate), requestCert: true, rejectUnauthorized: false }, handler);
  const server = (tls ? secure() : createServer(handler)).listen(0, "127.0.0.1");
  await once(server, "listening");
  return { host: `127.0.0.1:${server.address().port}`, stop: () => new Promise((resolve) => server.close(resolve).closeAllConnections()) };
}
