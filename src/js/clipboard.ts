export function copyText(text: string, onCopied: (text: string) => void): void {
  if (isSecureContext) void navigator.clipboard.writeText(text).then(() => onCopied(text));
  else if (copyByCommand(text)) onCopied(text);
}

/** A page that came over plain HTTP has no `navigator.clipboard`. */
function copyByCommand(text: string): boolean {
  const supply = (event: ClipboardEvent): void => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("copy", supply, true);
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- nothing else copies there
  const isCopied = document.execCommand("copy");
  removeEventListener("copy", supply, true);
  return isCopied;
}
