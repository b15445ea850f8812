// Highlighting, chosen by a file's name. The colours are in web/styles/syntax.css.

import { yaml } from "@codemirror/lang-yaml";
import { indentService, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { properties } from "@codemirror/legacy-modes/mode/properties";
import type { Extension } from "@codemirror/state";
import { tagHighlighter, tags } from "@lezer/highlight";
import { jinja } from "./jinja";

const colours = syntaxHighlighting(
  tagHighlighter([
    { tag: [tags.propertyName, tags.definition(tags.variableName)], class: "syntax-key" },
    { tag: [tags.string, tags.attributeValue], class: "syntax-string" },
    { tag: [tags.heading, tags.keyword, tags.labelName, tags.typeName], class: "syntax-keyword" },
    { tag: [tags.comment, tags.meta], class: "syntax-comment" },
    { tag: tags.punctuation, class: "syntax-punctuation" },
  ]),
);

/** After a key with no value yet, Enter goes a level in. The YAML package keeps the level. */
const underKeys = indentService.of((context, offset) => {
  if (context.simulatedBreak !== offset) return undefined;
  const lead = context.lineAt(offset, -1).text.match(/^([ -]*)[\w.]+: *$/)?.[1];
  return lead === undefined ? undefined : lead.length + context.unit;
});

export function languageOf(path: string): Extension {
  if (/\.(ini|cfg)$|(^|\/)(hosts|inventory)$/.test(path)) {
    return [jinja, colours, StreamLanguage.define(properties)];
  }
  if (/\.(ya?ml|json)$|(^|\/)(group|host)_vars\//.test(path))
    return [jinja, colours, yaml(), underKeys];
  return jinja;
}
