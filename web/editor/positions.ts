// The engine's lines and columns as CodeMirror's offsets.

import type { Diagnostic } from "@codemirror/lint";
import type { Line, Text } from "@codemirror/state";
import type { Underline } from "./page";

/** The text may have been edited since the engine saw it, so positions are clamped. */
export function lineOf(doc: Text, line: number): Line {
  return doc.line(Math.min(Math.max(line, 1), doc.lines));
}

export function offsetOf(doc: Text, line: number, column: number): number {
  const { from, text } = lineOf(doc, line);
  // The engine counts characters, and CodeMirror UTF-16 units.
  return from + [...text].slice(0, Math.max(column - 1, 0)).join("").length;
}

/** A position is only a start, so the underline runs to the end of its line. */
export function toDiagnostic(doc: Text, underline: Underline): Diagnostic {
  const { line, column, severity, message } = underline;
  const { from: start, text } = lineOf(doc, line);
  const to = start + text.trimEnd().length;
  return { from: Math.min(offsetOf(doc, line, column), to), to, severity, message };
}
