// The tint on the line of the task that is selected in the grid.

import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import { lineOf } from "./positions";

export const setSpotlight = StateEffect.define<number>();

const tint = Decoration.line({ class: "cm-spotlight" });

export const spotlight = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(current, transaction) {
    const line = transaction.effects.find((effect) => effect.is(setSpotlight))?.value;
    if (line === undefined) return current.map(transaction.changes);
    if (line === 0) return Decoration.none;
    return Decoration.set(tint.range(lineOf(transaction.newDoc, line).from));
  },
  provide: (field) => EditorView.decorations.from(field),
});
