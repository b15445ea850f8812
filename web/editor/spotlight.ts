// Tints on single lines: the selected task's, and the one that a link or a form has led to.

import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import { lineOf } from "./positions";

export const spotlight = lineTint("cm-spotlight");
export const flash = lineTint("cm-flash");

/** `set` takes a line's number, or 0 to tint none. */
function lineTint(name: string) {
  const set = StateEffect.define<number>();
  const tint = Decoration.line({ class: name });
  const extension = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update(current, transaction) {
      const line = transaction.effects.find((effect) => effect.is(set))?.value;
      if (line === undefined) return current.map(transaction.changes);
      if (line === 0) return Decoration.none;
      return Decoration.set(tint.range(lineOf(transaction.newDoc, line).from));
    },
    provide: (field) => EditorView.decorations.from(field),
  });
  return { set, extension };
}
