// CodeMirror, set up for YAML. Its colours are in style/editor.css.

import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { foldGutter, syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, type Text, Transaction } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

import { guardLeaving } from "./leave-guard";

export interface EditorOptions {
  parent: HTMLElement;
  label: string;
  leaveQuestion: string;
  /** Without it the editor is read-only. */
  onChange: ((text: string) => void) | undefined;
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
  message: string;
}

export function createEditor({ parent, label, leaveQuestion, onChange }: EditorOptions): Editor {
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
    ],
  });
  let saved = view.state.doc;
  const stopGuarding = guardLeaving(leaveQuestion, () => !view.state.doc.eq(saved));
  return {
    show(text: string): void {
      const changes = { from: 0, to: view.state.doc.length, insert: text };
      if (text !== view.state.doc.toString()) view.dispatch({ changes, annotations: Transaction.addToHistory.of(false) });
      saved = view.state.doc;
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
      stopGuarding();
      view.destroy();
    },
  };
}

function editing(onChange: (text: string) => void): Extension {
  return [
    history(),
    lintGutter(),
    highlightActiveLine(),
    keymap.of([...historyKeymap, indentWithTab]),
    EditorView.domEventHandlers({ beforeinput: replaceSelection }),
    EditorView.updateListener.of((update) => {
      if (update.docChanged) onChange(update.state.doc.toString());
    }),
  ];
}

/** Left to itself, Chromium types over a selection with an inline style, which the security policy forbids. */
function replaceSelection(event: InputEvent, view: EditorView): boolean {
  if (event.inputType !== "insertText" || event.data === null || view.state.selection.main.empty) return false;
  view.dispatch(view.state.replaceSelection(event.data), { userEvent: "input.type", scrollIntoView: true });
  return true;
}

function diagnostic(text: Text, { line, column, message }: Mark): Diagnostic {
  const from = offset(text, line, column);
  return { from, to: text.lineAt(from).to, severity: "error", message };
}

/** Columns count characters, and CodeMirror counts UTF-16 units. */
function offset(text: Text, line: number, column: number): number {
  const found = text.line(Math.max(1, Math.min(line, text.lines)));
  return found.from + Array.from(found.text).slice(0, column - 1).join("").length;
}
