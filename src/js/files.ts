export function readChosenFile(input: HTMLInputElement, maxBytes: number, onRead: (bytes: Uint8Array) => void): void {
  const start = input.files?.[0]?.slice(0, maxBytes);
  // The input is cleared, so that choosing the same file again counts as a change.
  input.value = "";
  void start?.arrayBuffer().then((buffer) => onRead(new Uint8Array(buffer)));
}

export function download(name: string, content: string | Uint8Array<ArrayBuffer>): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}
