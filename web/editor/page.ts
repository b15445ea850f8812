// What the editor and the Rust side of the page hand each other. See web/src/editor/glue.rs.

export interface Page {
  edited(path: string, text: string): void;
  /** The user put the cursor on another line. */
  moved(path: string, line: number): void;
  /** The user clicked an outcome in the gutter. */
  picked(row: number, column: number): void;
  /** `before` is the file's text up to the cursor. */
  complete(path: string, before: string): Promise<Suggestion[]>;
  /** `before` is the file's text up to the end of the word under the pointer. */
  describe(path: string, before: string): Promise<Description | undefined>;
}

export interface Suggestion {
  label: string;
  detail: string;
  /** What follows the label when it is accepted, such as a colon. */
  suffix: string;
}

export interface Description {
  title: string;
  value: string;
  notes: string[];
}

/** Lines and columns count from 1. */
export interface Underline {
  line: number;
  column: number;
  severity: "error" | "warning";
  message: string;
}

export interface LineOutcomes {
  line: number;
  outcomes: { icon: string; title: string; row: number; column: number }[];
}
