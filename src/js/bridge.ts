// The browser APIs that the Rust side calls; see src/browser.rs.

import type { Editor, EditorOptions } from "./editor";

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 4000;
const YEAR_SECONDS = 365 * 24 * 3600;

interface Socket {
  send(message: string): void;
}

/** A WebSocket that reconnects for ever. Messages sent while it is closed are dropped. */
export function openSocket(
  path: string,
  onStatus: (status: "open" | "closed") => void,
  onMessage: (message: string) => void,
): Socket {
  const url = new URL(path, location.href);
  url.protocol = url.protocol.replace("http", "ws");
  let retry = FIRST_RETRY_MS;
  let socket: WebSocket;
  const connect = (): void => {
    socket = new WebSocket(url);
    socket.onopen = (): void => {
      retry = FIRST_RETRY_MS;
      onStatus("open");
    };
    socket.onmessage = (event: MessageEvent<string>): void => {
      onMessage(event.data);
    };
    socket.onclose = (): void => {
      onStatus("closed");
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

/** Loads CodeMirror on first use. Calls made before it has arrived run in order once it has. */
export function mountEditor(
  parent: HTMLElement,
  label: string,
  leaveQuestion: string,
  onChange: EditorOptions["onChange"],
): Editor {
  const ready = import("./editor").then(({ createEditor }) => createEditor({ parent, label, leaveQuestion, onChange }));
  const later = (call: (editor: Editor) => void): void => void ready.then(call);
  return {
    show: (text) => later((editor) => editor.show(text)),
    mark: (marks) => later((editor) => editor.mark(marks)),
    reveal: (line, column) => later((editor) => editor.reveal(line, column)),
    destroy: () => later((editor) => editor.destroy()),
  };
}

export function copyText(text: string, onCopied: (text: string) => void): void {
  void navigator.clipboard.writeText(text).then(() => onCopied(text));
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
