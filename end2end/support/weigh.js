// What a page costs a browser with an empty cache.

export const PAGES = { DaemonSets: "/clusters/sandbox/daemonsets", "one DaemonSet": "/clusters/sandbox/daemonsets/default/agent-0", nodes: "/clusters/sandbox/nodes" };

/** The cookie of a console under `--auth local`, as a header. */
export async function cookieOf({ link }) {
  return (await fetch(link, { redirect: "manual" })).headers.get("set-cookie").split(";")[0];
}

/** Runs in the page. Notes when the first frame with a row and the whole grid has been drawn, and when the page starts to react. */
function noteTimes() {
  const has = (selector) => document.querySelector(selector);
  const when = (isSo) =>
    new Promise((resolve) => {
      const look = () => requestAnimationFrame(() => (isSo() ? setTimeout(() => resolve(performance.now())) : look()));
      look();
    });
  const needsGrid = /\/daemonsets\/[^/]+\/[^/]+$/.test(location.pathname);
  const hasGrid = () => has("cell-block canvas") && !has("cell-block:empty");
  window.times = Promise.all([when(() => has("tbody tr") && (!needsGrid || hasGrid())), when(() => has("html[data-interactive]"))]);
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

/** Opens a page in a browser context of its own, and waits until each of its views is live. */
export async function openFresh(browser, server, path, ...scripts) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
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
  const figures = await page.evaluate(async () => {
    const [rows, interactive] = await window.times;
    const code = performance.getEntriesByType("resource").filter(({ name }) => !name.endsWith("favicon.ico")).reduce((sum, file) => sum + file.encodedBodySize, 0);
    return { rows, interactive, code: code / 1000, data: (performance.getEntriesByType("navigation")[0].decodedBodySize + window.socket.bytes) / 1000 };
  });
  await page.close();
  return figures;
}
