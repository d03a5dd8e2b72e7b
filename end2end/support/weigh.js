// What a page costs a browser with an empty cache.

import { statSync } from "node:fs";
import { join } from "node:path";

export const PAGES = { DaemonSets: "/clusters/sandbox/daemonsets", "one DaemonSet": "/clusters/sandbox/daemonsets/default/agent-0", nodes: "/clusters/sandbox/nodes" };

/** The cookie of a console under `--auth local`, as a header. */
export async function cookieOf({ link }) {
  return (await fetch(link, { redirect: "manual" })).headers.get("set-cookie").split(";")[0];
}

/** Runs in the page. Notes when the first frame with a row has been drawn, and when the page starts to react. */
function noteTimes() {
  const when = (selector) =>
    new Promise((resolve) => {
      const look = () => requestAnimationFrame(() => (document.querySelector(selector) ? setTimeout(() => resolve(performance.now())) : look()));
      look();
    });
  window.times = Promise.all([when("tbody tr"), when("html[data-interactive]")]);
}

/** Runs in the page. Counts the bytes that its socket gets, and the subscriptions that have had no answer. */
function noteSocket() {
  const waiting = new Set();
  window.socket = { bytes: 0, isSettled: true };
  window.WebSocket = class extends WebSocket {
    constructor(url) {
      super(url);
      window.socket.isSettled = false;
      this.addEventListener("message", ({ data }) => {
        waiting.delete(Number(data.match(/^\{"id":(\d+)/)[1]));
        window.socket = { bytes: window.socket.bytes + data.length, isSettled: waiting.size === 0 };
      });
    }
    send(message) {
      const { Subscribe, Unsubscribe } = JSON.parse(message);
      if (Subscribe) waiting.add(Subscribe.id);
      waiting.delete(Unsubscribe?.id);
      super.send(message);
    }
  };
}

const fileIn = (site, address) => join(site, new URL(address).pathname.replace(/^\/assets\/\w+/, ""));

/** Answers with the file from `site`, once the console has shown that it sends its own copy with Brotli. */
async function serveFrom(site, route) {
  const address = route.request().url();
  const { headers } = await fetch(address, { method: "HEAD", headers: { "accept-encoding": "br" } });
  if (headers.get("content-encoding") !== "br") throw new Error(`${address} is not sent with Brotli`);
  await route.fulfill({ path: fileIn(site, address), contentType: headers.get("content-type") });
}

/** Opens a page in a browser context of its own, and waits until each of its views is live. With `server.site`, its code comes from that folder. */
export async function openFresh(browser, server, path, ...scripts) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  if (server.site) await page.context().route("**/assets/**", (route) => serveFrom(server.site, route));
  if (server.link) await page.request.get(server.link, { maxRedirects: 0 });
  await Promise.all([noteTimes, noteSocket, ...scripts].map((script) => page.addInitScript(script)));
  await page.goto(server.origin + path);
  await page.evaluate(() => window.times);
  await page.waitForFunction(() => window.socket.isSettled);
  return page;
}

/** Times are in ms and sizes in kB. Code is as it was sent, and data is the HTML and the socket's, uncompressed. */
export async function weigh(browser, server, path) {
  const page = await openFresh(browser, server, path);
  const { rows, interactive, files, data } = await page.evaluate(async () => {
    const [rows, interactive] = await window.times;
    const files = performance.getEntriesByType("resource").filter(({ name }) => !name.endsWith("favicon.ico")).map(({ name, encodedBodySize }) => ({ name, encodedBodySize }));
    return { rows, interactive, files, data: (performance.getEntriesByType("navigation")[0].decodedBodySize + window.socket.bytes) / 1000 };
  });
  await page.close();
  const bytes = ({ name, encodedBodySize }) => (server.site ? statSync(`${fileIn(server.site, name)}.br`).size : encodedBodySize);
  return { rows, interactive, code: files.reduce((sum, file) => sum + bytes(file), 0) / 1000, data };
}
