// One CodeMirror view, with a state (text, cursor, undo history) kept for each file.

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { lintKeymap, setDiagnostics } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { Annotation, type ChangeSpec, EditorState, type Extension } from "@codemirror/state";
import { drawSelection, EditorView, keymap, lineNumbers, type ViewUpdate } from "@codemirror/view";
import { assistance } from "./assistance";
import { outcomeGutter, setOutcomes } from "./gutter";
import { languageOf } from "./language";
import type { LineOutcomes, Page, Underline } from "./page";
import { offsetOf, toDiagnostic } from "./positions";
import { flash, spotlight } from "./spotlight";

/** Marks a change that the page made, and so need not be told of. */
const fromPage = Annotation.define<boolean>();

/** As long as the fade in web/styles/editor.css. */
const FLASH_MS = 2000;

export class Editor {
  readonly #view: EditorView;
  readonly #page: Page;
  readonly #states = new Map<string, EditorState>();
  #path: string | undefined;
  #flashing: number | undefined;

  constructor(parent: HTMLElement, page: Page) {
    this.#page = page;
    this.#view = new EditorView({ parent });
  }

  /** Shows a file. Text that a form has changed becomes a step in the file's undo history. */
  show(path: string, text: string): void {
    if (path !== this.#path) {
      this.#endFlash();
      if (this.#path !== undefined) this.#states.set(this.#path, this.#view.state);
      this.#path = path;
      const fresh = () => EditorState.create({ doc: text, extensions: this.#extensions(path) });
      this.#view.setState(this.#states.get(path) ?? fresh());
      this.#scrollTo(this.#view.state.selection.main.head);
    }
    const { state } = this.#view;
    const wanted = state.toText(text);
    if (!wanted.eq(state.doc)) {
      const changes = difference(state.doc.toString(), wanted.toString());
      this.#view.dispatch({ changes, annotations: fromPage.of(true) });
    }
  }

  /** Drops every file's history, when another project opens. */
  forget(): void {
    this.#states.clear();
    this.#path = undefined;
  }

  underline(underlines: Underline[]): void {
    const { state } = this.#view;
    const diagnostics = underlines.map((underline) => toDiagnostic(state.doc, underline));
    this.#view.dispatch(setDiagnostics(state, diagnostics));
  }

  outcomes(lines: LineOutcomes[]): void {
    this.#view.dispatch({ effects: setOutcomes.of(lines) });
  }

  /** Tints the selected task's first line; 0 tints none. */
  spotlight(line: number): void {
    this.#view.dispatch({ effects: spotlight.set.of(line) });
  }

  reveal(line: number, column: number, focus: boolean): void {
    const anchor = offsetOf(this.#view.state.doc, line, column);
    const effects = flash.set.of(line);
    this.#view.dispatch({ selection: { anchor }, effects, annotations: fromPage.of(true) });
    clearTimeout(this.#flashing);
    this.#flashing = setTimeout(() => this.#endFlash(), FLASH_MS);
    this.#scrollTo(anchor);
    if (focus) this.#view.focus();
  }

  destroy(): void {
    this.#view.destroy();
  }

  #endFlash(): void {
    this.#view.dispatch({ effects: flash.set.of(0) });
  }

  #scrollTo(offset: number): void {
    const { from } = this.#view.state.doc.lineAt(offset);
    this.#view.dispatch({ effects: EditorView.scrollIntoView(from, { yMargin: 96 }) });
  }

  #extensions(path: string): Extension {
    return [
      outcomeGutter(this.#page),
      lineNumbers(),
      spotlight,
      flash,
      history(),
      drawSelection(),
      EditorView.lineWrapping,
      indentUnit.of("  "),
      indentOnInput(),
      bracketMatching(),
      closeBrackets(),
      search({ top: true }),
      languageOf(path),
      assistance(this.#page, path),
      keymap.of([
        ...closeBracketsKeymap,
        ...defaultKeymap,
        ...searchKeymap,
        ...historyKeymap,
        ...lintKeymap,
        indentWithTab,
      ]),
      EditorView.contentAttributes.of({
        "aria-label": `${path}. Press Escape, then Tab, to leave the editor.`,
        tabindex: "0",
      }),
      // Dropped files are the page's to open, and not text to insert.
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
      EditorView.updateListener.of((update) => this.#report(path, update)),
    ];
  }

  #report(path: string, update: ViewUpdate): void {
    if (update.transactions.some((transaction) => transaction.annotation(fromPage))) return;
    const lineOf = (state: EditorState) => state.doc.lineAt(state.selection.main.head).number;
    if (update.docChanged) {
      this.#page.edited(path, update.state.doc.toString());
    } else if (
      update.state.selection.main.empty &&
      lineOf(update.state) !== lineOf(update.startState)
    ) {
      this.#page.moved(path, lineOf(update.state));
    }
  }
}

/** One change that leaves the common start and end alone, so that the cursor stays put. */
function difference(before: string, after: string): ChangeSpec {
  const shorter = Math.min(before.length, after.length);
  let start = 0;
  while (start < shorter && before[start] === after[start]) start++;
  let end = 0;
  while (end < shorter - start && before.at(-1 - end) === after.at(-1 - end)) end++;
  return { from: start, to: before.length - end, insert: after.slice(start, after.length - end) };
}
