// The gutter that shows what each task came to on each host.

import { type Extension, RangeSet, StateEffect, StateField } from "@codemirror/state";
import { GutterMarker, gutter } from "@codemirror/view";
import type { LineOutcomes, Page } from "./page";
import { lineOf } from "./positions";

export const setOutcomes = StateEffect.define<LineOutcomes[]>();

export function outcomeGutter(page: Page): Extension {
  const markers = StateField.define<RangeSet<GutterMarker>>({
    create: () => RangeSet.empty,
    update(current, transaction) {
      const lines: LineOutcomes[] | undefined = transaction.effects.find((effect) =>
        effect.is(setOutcomes),
      )?.value;
      if (!lines) return current.map(transaction.changes);
      const ranges = lines.map(({ line, outcomes }) =>
        new Outcomes(page, outcomes).range(lineOf(transaction.newDoc, line).from),
      );
      return RangeSet.of(ranges, true);
    },
  });
  return [markers, gutter({ class: "cm-outcomes", markers: (view) => view.state.field(markers) })];
}

class Outcomes extends GutterMarker {
  constructor(
    readonly page: Page,
    readonly outcomes: LineOutcomes["outcomes"],
  ) {
    super();
  }

  override toDOM(): Node {
    const strip = document.createElement("span");
    for (const { icon, title, row, column } of this.outcomes) {
      const mark = strip.appendChild(document.createElement("span"));
      mark.className = icon;
      mark.title = title;
      mark.addEventListener("click", () => this.page.picked(row, column));
    }
    return strip;
  }
}
