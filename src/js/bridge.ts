// The browser APIs that the Rust side calls; see src/browser.rs.

import type { RequestHints } from "./completion";
import "./cells";
import type { Chart } from "./chart";
import "./double-click";
import type { Editor, EditorOptions } from "./editor";
import "./tables";

export { copyText } from "./clipboard";
export { controls, pressControl } from "./controls";
export { showDialog } from "./dialog";
export { forgetDrafts, recallDraft, storeDraft } from "./drafts";
export { download, readChosenFile } from "./files";
export { guardLeaving, mayDiscard, mayLeave } from "./leave-guard";
export { rememberNamespace } from "./namespaces";

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 4000;
/** The server updates a page's views one after another. Those that arrive within this time are drawn in one frame. */
const BATCH_MS = 40;
/** What arrives this soon after a request may be its answer, which the user is waiting for. */
const ANSWER_MS = 500;
const SIGNED_OUT = 4401;
const YEAR_SECONDS = 365 * 24 * 3600;

interface Socket {
  send(message: string): void;
}

function socketUrl(path: string): URL {
  const url = new URL(path, location.href);
  url.protocol = url.protocol.replace("http", "ws");
  return url;
}

/** Wraps a module that is loaded on first use. Calls that are made before it arrives run in order afterwards. */
function queueUntil<T>(ready: Promise<T>): (call: (loaded: T) => void) => void {
  return (call) => void ready.then(call);
}

/** A WebSocket that reconnects for ever. Messages sent while it is closed are dropped. */
export function openSocket(
  path: string,
  onStatus: (status: "open" | "closed" | "signed-out") => void,
  onMessage: (message: string) => void,
): Socket {
  let retry = FIRST_RETRY_MS;
  let socket: WebSocket;
  let lastSent = 0;
  const received: string[] = [];
  const deliver = (): void => received.splice(0).forEach((message) => onMessage(message));
  const connect = (): void => {
    socket = new WebSocket(socketUrl(path));
    socket.onopen = (): void => {
      retry = FIRST_RETRY_MS;
      onStatus("open");
    };
    socket.onmessage = (event: MessageEvent<string>): void => {
      if (received.push(event.data) === 1) setTimeout(deliver, performance.now() - lastSent < ANSWER_MS ? 0 : BATCH_MS);
    };
    socket.onclose = ({ code }): void => {
      onStatus(code === SIGNED_OUT ? "signed-out" : "closed");
      setTimeout(connect, retry);
      retry = Math.min(retry * 2, LONGEST_RETRY_MS);
    };
  };
  connect();
  return {
    send(message: string): void {
      lastSent = performance.now();
      if (socket.readyState === WebSocket.OPEN) socket.send(message);
    },
  };
}

export function mountEditor(
  parent: HTMLElement,
  label: string,
  onChange: EditorOptions["onChange"],
  requestHints: RequestHints | undefined,
): Editor {
  const whenLoaded = queueUntil(import("./editor").then(({ createEditor }) => createEditor({ parent, label, onChange, requestHints })));
  return {
    show: (text) => whenLoaded((editor) => editor.show(text)),
    mark: (marks) => whenLoaded((editor) => editor.mark(marks)),
    reveal: (line, column) => whenLoaded((editor) => editor.reveal(line, column)),
    destroy: () => whenLoaded((editor) => editor.destroy()),
  };
}

export function mountChart(parent: HTMLElement): Chart {
  const whenLoaded = queueUntil(import("./chart").then(({ createChart }) => createChart(parent)));
  return {
    draw: (drawing) => whenLoaded((chart) => chart.draw(drawing)),
    destroy: () => whenLoaded((chart) => chart.destroy()),
  };
}

export function mountTerminal(parent: HTMLElement, path: string, onEnd: (ending: string) => void): { destroy(): void } {
  const whenLoaded = queueUntil(import("./terminal").then(({ openTerminal }) => openTerminal(parent, socketUrl(path), onEnd)));
  return { destroy: () => whenLoaded((close) => close()) };
}

export function focusWithin(selector: string): void {
  const focusedBefore = document.activeElement;
  requestAnimationFrame(() => {
    const found = document.querySelector(selector);
    // The user may have moved the focus since, and must keep it.
    if (!found || ![focusedBefore, document.body].includes(document.activeElement)) return;
    (found.querySelector<HTMLElement>("input, textarea, select") ?? found.querySelector("button"))?.focus();
  });
}

export function scrollToId(id: string): void {
  document.getElementById(id)?.scrollIntoView({ block: "nearest" });
}

export function setLanguage(tag: string): void {
  storePreference("language", tag);
  location.reload();
}

export function toggleTheme(): void {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
  storePreference("theme", dataset.theme);
}

/** Marks the page as hydrated. Tests and the benchmark wait for this attribute. */
export function markInteractive(): void {
  document.documentElement.dataset.interactive = "";
}

/** A preference is kept in a cookie, so that the server renders the next page with it. */
function storePreference(name: string, value: string): void {
  document.cookie = `rollcall-${name}=${value}; Path=/; Max-Age=${YEAR_SECONDS}; SameSite=Lax`;
}
