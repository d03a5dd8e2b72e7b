// Completion and hover docs. The Rust side knows what fits at the cursor; this only shows it.

import { type Completion, type CompletionContext, type CompletionResult, acceptCompletion, autocompletion } from "@codemirror/autocomplete";
import { type EditorState, type Extension, Prec } from "@codemirror/state";
import { type EditorView, type Tooltip, hoverTooltip, keymap } from "@codemirror/view";

/** Takes the text on each side of the cursor, and replies with hints as JSON. */
export type RequestHints = (before: string, after: string, reply: (hints: string) => void) => void;

interface Hint {
  label: string;
  insert: string;
  detail: string;
  doc: string;
  required: boolean;
}

export function completion(requestHints: RequestHints): Extension {
  const hintsAt = (state: EditorState, position: number): Promise<Hint[]> =>
    new Promise((resolve) => {
      requestHints(state.sliceDoc(0, position), state.sliceDoc(position), (hints) => resolve(JSON.parse(hints) as Hint[]));
    });

  const complete = async (context: CompletionContext): Promise<CompletionResult | null> => {
    const { state, pos, explicit } = context;
    const word = context.matchBefore(/\w+/);
    if (!word && !explicit) return null;
    const hasColon = /^\w*:/.test(state.sliceDoc(pos, state.doc.lineAt(pos).to));
    const option = (hint: Hint): Completion => ({
      label: hint.label,
      apply: hasColon ? hint.label : hint.insert,
      detail: hint.detail,
      boost: hint.required ? 1 : 0,
      ...(hint.doc && { info: hint.doc }),
    });
    return { from: word?.from ?? pos, options: (await hintsAt(state, pos)).map(option), validFor: /^\w*$/ };
  };

  const hover = async ({ state }: EditorView, position: number): Promise<Tooltip | null> => {
    const word = state.wordAt(position);
    if (!word || state.sliceDoc(word.to, word.to + 1) !== ":") return null;
    const hint = (await hintsAt(state, word.to)).find(({ label }) => label === state.sliceDoc(word.from, word.to));
    return hint ? { pos: word.from, end: word.to, create: () => ({ dom: docsElement(hint) }) } : null;
  };

  return [
    autocompletion({ override: [complete], icons: false }),
    Prec.high(keymap.of([{ key: "Tab", run: acceptCompletion }])),
    hoverTooltip(hover),
  ];
}

function docsElement({ label, detail, doc }: Hint): HTMLElement {
  const box = document.createElement("div");
  const title = document.createElement("strong");
  box.className = "field-docs";
  title.textContent = `${label}: ${detail}`;
  box.append(title, doc);
  return box;
}
