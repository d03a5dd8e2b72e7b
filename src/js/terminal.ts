// xterm, joined to a shell's WebSocket; see src/server/websocket/terminal.rs.

import { FitAddon } from "@xterm/addon-fit";
import { Terminal } from "@xterm/xterm";

/** This stays under the server's limit for one message. */
const MAX_MESSAGE_BYTES = 32 << 10;

/** Returns a function that closes the terminal and its socket. */
export function openTerminal(parent: HTMLElement, url: URL, onEnd: (exitMessage: string) => void): () => void {
  const { fontFamily, color, backgroundColor } = getComputedStyle(parent);
  const theme = { foreground: color, background: backgroundColor };
  const terminal = new Terminal({ fontFamily, fontSize: 13, theme, scrollback: 5000 });
  const fit = new FitAddon();
  const socket = new WebSocket(url);
  const sizes = new ResizeObserver(() => fit.fit());
  const queued: (string | Uint8Array)[] = [];
  let exitMessage = "";

  const send = (message: string | Uint8Array): void => {
    if (socket.readyState === WebSocket.CONNECTING) queued.push(message);
    if (socket.readyState === WebSocket.OPEN) socket.send(message);
  };
  const type = (bytes: Uint8Array): void => {
    for (let start = 0; start < bytes.length; start += MAX_MESSAGE_BYTES) send(bytes.subarray(start, start + MAX_MESSAGE_BYTES));
  };
  const sendSize = (): void => send(JSON.stringify({ columns: terminal.cols, rows: terminal.rows }));
  socket.binaryType = "arraybuffer";
  socket.onopen = (): void => queued.splice(0).forEach(send);
  socket.onmessage = ({ data }: MessageEvent<string | ArrayBuffer>): void => {
    parent.classList.remove("waiting");
    if (typeof data === "string") exitMessage = data;
    // An empty message tells the server that one more piece of output has been drawn.
    else terminal.write(new Uint8Array(data), () => send(new Uint8Array()));
  };
  socket.onclose = (): void => {
    parent.classList.remove("waiting");
    terminal.options.disableStdin = true;
    onEnd(exitMessage);
  };

  // The style sheet says that the shell is being waited for, until it first writes.
  parent.classList.add("waiting");
  terminal.loadAddon(fit);
  // Parts of xterm ignore its `documentOverride` option.
  Object.assign(document, { createElement });
  terminal.open(parent);
  fit.fit();
  sendSize();
  terminal.onResize(sendSize);
  terminal.onData((text) => type(new TextEncoder().encode(text)));
  terminal.onBinary((text) => type(Uint8Array.from(text, (byte) => byte.charCodeAt(0))));
  // The shell takes Tab, so Shift-Tab is the keyboard's way out.
  terminal.attachCustomKeyEventHandler((event) => !(event.key === "Tab" && event.shiftKey));
  terminal.focus();
  sizes.observe(parent);
  return () => {
    sizes.disconnect();
    socket.onclose = socket.onmessage = null;
    socket.close();
    terminal.dispose();
    Reflect.deleteProperty(document, "createElement");
  };
}

/** xterm writes style elements and style attributes, which the content security policy refuses as they are. */
function createElement(name: string): HTMLElement {
  const element = Document.prototype.createElement.call(document, name);
  const setAttribute = element.setAttribute.bind(element);
  if (name === "style") element.nonce = document.querySelector<HTMLScriptElement>("script[nonce]")?.nonce ?? "";
  element.setAttribute = (key, value): void => (key === "style" ? void (element.style.cssText = value) : setAttribute(key, value));
  return element;
}
