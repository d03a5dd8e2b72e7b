// The browser APIs that the Rust side calls; see src/browser.rs.

import type { Ask } from "./assist";
import "./cells";
import type { Chart } from "./chart";
import type { Editor, EditorOptions } from "./editor";

export { copyText } from "./clipboard";
export { controls, pressControl } from "./controls";
export { showDialog } from "./dialog";
export { forgetDrafts, recallDraft, storeDraft } from "./drafts";
export { download, readChosenFile } from "./files";
export { guardLeaving, mayLeave } from "./leave-guard";

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 4000;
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

/** For what is loaded on first use. Calls made before it has arrived run in order once it has. */
function once<T>(ready: Promise<T>): (call: (loaded: T) => void) => void {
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
  const connect = (): void => {
    socket = new WebSocket(socketUrl(path));
    socket.onopen = (): void => {
      retry = FIRST_RETRY_MS;
      onStatus("open");
    };
    socket.onmessage = (event: MessageEvent<string>): void => {
      onMessage(event.data);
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
      if (socket.readyState === WebSocket.OPEN) socket.send(message);
    },
  };
}

export function mountEditor(
  parent: HTMLElement,
  label: string,
  onChange: EditorOptions["onChange"],
  ask: Ask | undefined,
): Editor {
  const later = once(import("./editor").then(({ createEditor }) => createEditor({ parent, label, onChange, ask })));
  return {
    show: (text) => later((editor) => editor.show(text)),
    mark: (marks) => later((editor) => editor.mark(marks)),
    reveal: (line, column) => later((editor) => editor.reveal(line, column)),
    destroy: () => later((editor) => editor.destroy()),
  };
}

export function mountChart(parent: HTMLElement): Chart {
  const later = once(import("./chart").then(({ createChart }) => createChart(parent)));
  return { draw: (drawing) => later((chart) => chart.draw(drawing)), destroy: () => later((chart) => chart.destroy()) };
}

export function mountTerminal(parent: HTMLElement, path: string, onEnd: (ending: string) => void): { destroy(): void } {
  const later = once(import("./terminal").then(({ openTerminal }) => openTerminal(parent, socketUrl(path), onEnd)));
  return { destroy: () => later((close) => close()) };
}

export function focusWithin(selector: string): void {
  const asker = document.activeElement;
  requestAnimationFrame(() => {
    const found = document.querySelector(selector);
    // A quick hand may have moved on already.
    if (!found || ![asker, document.body].includes(document.activeElement)) return;
    (found.querySelector<HTMLElement>("input, textarea, select") ?? found.querySelector("button"))?.focus();
  });
}

export function scrollToId(id: string): void {
  document.getElementById(id)?.scrollIntoView({ block: "nearest" });
}

export function setLanguage(tag: string): void {
  remember("language", tag);
  location.reload();
}

export function toggleTheme(): void {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
  remember("theme", dataset.theme);
}

/** Tests and the benchmark wait for this. */
export function markInteractive(): void {
  document.documentElement.dataset.interactive = "";
}

/** In a cookie, so that the server renders the next page with it. */
function remember(name: string, value: string): void {
  document.cookie = `rollcall-${name}=${value}; Path=/; Max-Age=${YEAR_SECONDS}; SameSite=Lax`;
}
