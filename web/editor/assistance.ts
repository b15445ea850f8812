// Completion and hover. The engine gives the answers.

import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  type CompletionResult,
} from "@codemirror/autocomplete";
import { type Extension, Prec } from "@codemirror/state";
import {
  activateHover,
  closeHoverTooltips,
  type EditorView,
  hoverTooltip,
  keymap,
  type Tooltip,
} from "@codemirror/view";
import type { Description, Page } from "./page";

const TAB_FREE_MS = 5000;

export function assistance(page: Page, path: string): Extension {
  return [
    Prec.highest(keymap.of([{ key: "Escape", run: dismiss }])),
    autocompletion({ override: [(context) => complete(page, path, context)], icons: false }),
    hoverTooltip((view, offset) => describe(page, path, view, offset), { hideOnChange: true }),
    keymap.of([
      { key: "Tab", run: acceptCompletion },
      { key: "Mod-i", run: describeAtCursor },
    ]),
  ];
}

async function complete(
  page: Page,
  path: string,
  context: CompletionContext,
): Promise<CompletionResult | null> {
  if (!context.explicit && !context.matchBefore(/\w|\w\.|\| ?/)) return null;
  const suggestions = await page.complete(path, context.state.sliceDoc(0, context.pos));
  const endsLine = context.state.doc.lineAt(context.pos).to === context.pos;
  return {
    from: context.matchBefore(/\w*/)?.from ?? context.pos,
    validFor: /^\w*$/,
    options: suggestions.map(({ label, detail, suffix }) => ({
      label,
      detail,
      apply: endsLine ? label + suffix : label,
    })),
  };
}

async function describe(
  page: Page,
  path: string,
  view: EditorView,
  offset: number,
): Promise<Tooltip | null> {
  const word = view.state.wordAt(offset);
  const description = word && (await page.describe(path, view.state.sliceDoc(0, word.to)));
  if (!word || !description) return null;
  return { pos: word.from, end: word.to, above: true, create: () => ({ dom: card(description) }) };
}

function describeAtCursor(view: EditorView): boolean {
  activateHover(view, view.state.selection.main.head, 1);
  return true;
}

/** Frees Tab to move the focus, even if this Escape goes on to close a list of completions. */
function dismiss(view: EditorView): boolean {
  view.dispatch({ effects: closeHoverTooltips });
  view.setTabFocusMode(TAB_FREE_MS);
  return false;
}

function card({ title, value, notes }: Description): HTMLElement {
  const dom = document.createElement("div");
  dom.className = "hover-card";
  dom.role = "status";
  const add = (tag: string, text: string) => {
    if (text) dom.appendChild(document.createElement(tag)).textContent = text;
  };
  add("strong", title);
  add("pre", value);
  for (const note of notes) add("p", note);
  return dom;
}
