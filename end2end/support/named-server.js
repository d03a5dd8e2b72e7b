// named-server.js KEY CERTIFICATE COMMAND...: runs a command, and prints the Host header of its first HTTPS request.
// It needs a network namespace of its own, in which it is both the DNS server and the host that every name leads to.

import { spawn } from "node:child_process";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";

const [key, certificate, program, ...args] = process.argv.slice(2);
const TYPE_A = 1;
// This record points to the question's name, and holds the address 127.0.0.1.
const LOOPBACK = Buffer.from("c00c000100010000000000047f000001", "hex");

const dns = createSocket("udp4", (question, { address, port }) => {
  const records = question.readUInt16BE(question.length - 4) === TYPE_A ? [LOOPBACK] : [];
  const answer = Buffer.concat([question, ...records]);
  // The header now says that this is an answer without an error, and how many records it has.
  answer.writeUInt16BE(0x8180, 2);
  answer.writeUInt16BE(records.length, 6);
  dns.send(answer, port, address);
});
const https = createServer({ key: readFileSync(key), cert: readFileSync(certificate) });
await Promise.all([dns.bind(53, "127.0.0.1"), https.listen(443, "127.0.0.1")].map((server) => once(server, "listening")));

const command = spawn(program, args, { stdio: ["ignore", "ignore", "inherit"] }).on("exit", () => process.exit());
const [request] = await once(https, "request");
console.log(request.headers.host);
command.kill();
