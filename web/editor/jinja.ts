// Colours Jinja wherever it stands: between braces in any file, and bare after `when:`.

import { type Extension, Prec } from "@codemirror/state";
import { Decoration, MatchDecorator, ViewPlugin, type ViewUpdate } from "@codemirror/view";

const EXPRESSION =
  /^\s*#.*|\{\{.*?\}\}|\{%.*?%\}|\{#.*?#\}|(?<=^[\s-]*(?:(?:changed_|failed_|break_)?when|until|that):\s+)[^\s"'>|].*?(?=\s#|$)/g;

const TOKEN =
  /(?<comment>\{#.*#\})|(?<brace>\{[{%]-?|-?[%}]\})|(?<string>"[^"]*"|'[^']*')|(?<number>\b(?:\d+(?:\.\d+)?|[Tt]rue|[Ff]alse|[Nn]one)\b)|(?<keyword>\b(?:and|or|not|in|is|if|elif|else|for|set|with|macro|include|import|raw|end[a-z]+)\b)|(?<filter>(?<=(?:\||\bis|\bis not)\s*)[a-z_][\w.]*)|(?<variable>[A-Za-z_]\w*)|(?<punctuation>[^\s\w])/g;

const matcher = new MatchDecorator({
  regexp: EXPRESSION,
  decorate(add, from, _to, [expression]) {
    if (expression.trimStart().startsWith("#")) return;
    for (const token of expression.matchAll(TOKEN)) {
      const kind = Object.entries(token.groups ?? {}).find(([, text]) => text)?.[0];
      const start = from + token.index;
      add(start, start + token[0].length, Decoration.mark({ class: `syntax-${kind}` }));
    }
  },
});

const plugin = ViewPlugin.define(
  (view) => ({
    marks: matcher.createDeco(view),
    update(update: ViewUpdate) {
      if (update.docChanged || update.viewportChanged) this.marks = matcher.createDeco(update.view);
    },
  }),
  { decorations: (value) => value.marks },
);

/** The highest precedence nests these marks inside the host language's, so that they show. */
export const jinja: Extension = Prec.highest(plugin);
