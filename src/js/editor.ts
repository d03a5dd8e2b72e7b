// CodeMirror, set up for YAML. Its colours are in style/editor.css.

import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { type IndentContext, foldGutter, indentService, syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, type Text, Transaction } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

import { type RequestHints, completion } from "./completion";

export interface EditorOptions {
  parent: HTMLElement;
  label: string;
  /** The editor is read-only if this is undefined. */
  onChange: ((text: string) => void) | undefined;
  requestHints: RequestHints | undefined;
}

export interface Editor {
  show(text: string): void;
  mark(marksJson: string): void;
  reveal(line: number, column: number): void;
  destroy(): void;
}

interface Mark {
  line: number;
  column: number;
  severity: "error" | "warning";
  message: string;
}

export function createEditor({ parent, label, onChange, requestHints }: EditorOptions): Editor {
  const view = new EditorView({
    parent,
    extensions: [
      EditorView.cspNonce.of(document.querySelector<HTMLScriptElement>("script[nonce]")?.nonce ?? ""),
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      lineNumbers(),
      foldGutter(),
      yaml(),
      syntaxHighlighting(classHighlighter),
      keymap.of([...defaultKeymap, ...searchKeymap]),
      onChange ? editing(onChange) : EditorState.readOnly.of(true),
      requestHints ? completion(requestHints) : [],
    ],
  });
  return {
    show(text: string): void {
      const changes = { from: 0, to: view.state.doc.length, insert: text };
      // Replacing the text, as an upload does, can be undone. Showing the first text cannot.
      const annotations = Transaction.addToHistory.of(view.state.doc.length > 0);
      if (text !== view.state.doc.toString()) view.dispatch({ changes, annotations });
    },
    mark(marksJson: string): void {
      const marks = JSON.parse(marksJson) as Mark[];
      view.dispatch(setDiagnostics(view.state, marks.map((mark) => diagnostic(view.state.doc, mark))));
    },
    reveal(line: number, column: number): void {
      const anchor = offset(view.state.doc, line, column);
      view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
      view.focus();
    },
    destroy(): void {
      view.destroy();
    },
  };
}

function editing(onChange: (text: string) => void): Extension {
  return [
    history(),
    lintGutter(),
    indentService.of(indentation),
    highlightActiveLine(),
    keymap.of([...historyKeymap, indentWithTab]),
    EditorView.domEventHandlers({ beforeinput: replaceSelection }),
    EditorView.updateListener.of((update) => {
      if (update.docChanged) onChange(update.state.doc.toString());
    }),
  ];
}

/** A new line starts under the key above it, or one step in if that key has opened a block. */
function indentation(context: IndentContext, position: number): number | undefined {
  if (context.simulatedBreak !== position) return undefined;
  const [, margin = "", content = ""] = /^((?: |- )*)(.*)/.exec(context.lineAt(position, -1).text) ?? [];
  const isKey = /^[^\s:]+:(\s|$)/.test(content);
  return isKey ? margin.length + (/:\s*([|>][+-]?)?$/.test(content) ? context.unit : 0) : undefined;
}

/** Left to itself, Chromium types over a selection with an inline style, which the security policy forbids. */
function replaceSelection(event: InputEvent, view: EditorView): boolean {
  if (event.inputType !== "insertText" || event.data === null || view.state.selection.main.empty) return false;
  view.dispatch(view.state.replaceSelection(event.data), { userEvent: "input.type", scrollIntoView: true });
  return true;
}

function diagnostic(text: Text, { line, column, severity, message }: Mark): Diagnostic {
  const from = offset(text, line, column);
  const { from: start, to } = text.lineAt(from);
  // A missing value has no width, so its whole line is marked.
  return { from: from < to ? from : start, to, severity, message };
}

/** Columns count characters, and CodeMirror counts UTF-16 units. */
function offset(text: Text, line: number, column: number): number {
  const found = text.line(Math.max(1, Math.min(line, text.lines)));
  return found.from + Array.from(found.text).slice(0, column - 1).join("").length;
}
