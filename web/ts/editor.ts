// CodeMirror behind the few calls that the app makes. The app's lexer colours it, so there is one grammar.

import { standardKeymap } from "@codemirror/commands";
import type { Diagnostic } from "@codemirror/lint";
import { forEachDiagnostic, lintGutter, nextDiagnostic, previousDiagnostic, setDiagnostics } from "@codemirror/lint";
import { Annotation, EditorState, type Transaction } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder, type ViewUpdate } from "@codemirror/view";
import editorStyles from "editor.css";
import type { Edit, Editor, Mark, Notify } from "playground";
import { colours, link, sentence } from "./language.ts";
import { exactLineEnds } from "./line-ends.ts";

/** Longer text is handed to the app only when typing pauses. */
const LARGE_TEXT = 300_000;
export const PAUSE_MS = 300;
/** Typing that goes on within this time is undone as one step. */
const UNDO_STEP_MS = 700;

const fromApp = Annotation.define<boolean>();
const sheet = new CSSStyleSheet();
sheet.replaceSync(editorStyles);

interface Setup {
  parent: Element;
  label: string;
  readonly: boolean;
  notify: Notify;
  loadLater(): Promise<void>;
}

/** `handOver` gives the app any text that it has not seen yet. Undo is the app's, since it covers more than the text. */
export function createEditor({ parent, label, readonly, notify, loadLater }: Setup): Editor & { handOver(): void } {
  const ids = new WeakMap<Diagnostic, string>();
  let pause: ReturnType<typeof setTimeout> | undefined;
  let unseen: Edit | undefined;
  let lastTyped = 0;
  let isNewDocument = false;
  let target = "";
  let pointer: MouseEvent | undefined;
  let helping: Promise<void> | undefined;

  function handOver(): void {
    const edit = unseen;
    clearTimeout(pause);
    unseen = undefined;
    if (edit) notify(edit, view.state.doc.toString());
  }

  function kindOf(transactions: readonly Transaction[]): Edit {
    const isTyped = transactions.every((it) => it.isUserEvent("input.type") || it.isUserEvent("delete.backward"));
    const goesOn = isTyped && Date.now() - lastTyped < UNDO_STEP_MS;
    lastTyped = isTyped ? Date.now() : 0;
    if (transactions.some(replacesAll)) return "replace";
    return goesOn ? "edit" : "first-edit";
  }

  function onUpdate({ state, docChanged, selectionSet, transactions }: ViewUpdate): void {
    if (transactions.some((transaction) => transaction.annotation(fromApp))) return;
    if (docChanged) {
      const [kind, wasSeen] = [kindOf(transactions), unseen === undefined];
      if (wasSeen || kind === "replace") unseen = kind;
      isNewDocument ||= kind === "replace";
      if (lastTyped) loadHelp();
      if (state.doc.length < LARGE_TEXT) {
        handOver();
        return;
      }
      if (wasSeen) notify("typing", "");
      clearTimeout(pause);
      pause = setTimeout(handOver, PAUSE_MS);
    } else if (selectionSet) {
      const { head } = state.selection.main;
      let id = "";
      forEachDiagnostic(state, (mark, from, to) => {
        if (from <= head && head <= to) id ||= ids.get(mark) ?? "";
      });
      if (id) notify("cursor", id);
    }
  }

  /** Hover and completion arrive when the user first types or points. Until then, or offline, the editor does without. */
  function loadHelp(): void {
    helping ??= Promise.all([import("./help.ts"), loadLater()]).then(
      ([help]) => help.addTo(view, { target: () => target, maxLength: LARGE_TEXT, pointer, hasTyped: lastTyped > 0 }),
      () => {},
    );
  }

  function diagnosticOf([from, to, severity, id, message, applied, source]: Mark): Diagnostic {
    const actions = [{ name: "Show finding", apply: () => notify("finding", id) }];
    if (applied !== null && !readonly) {
      const choice = applied ? "skip" : "apply";
      actions.unshift({ name: applied ? "Leave the fix out" : "Apply the fix", apply: () => notify(choice, id) });
    }
    const renderMessage = () => {
      const paragraph = sentence(message);
      if (source) paragraph.append(" ", link(source, "Source"));
      return paragraph;
    };
    const diagnostic = { from, to, severity, message, actions, renderMessage };
    ids.set(diagnostic, id);
    return diagnostic;
  }

  // In a shadow root CodeMirror adopts its styles. In a document it would need inline ones.
  const root = parent.attachShadow({ mode: "open" });
  const view = new EditorView({
    parent: root,
    root,
    extensions: [
      exactLineEnds,
      // None of these takes Tab, so the keyboard can always leave.
      keymap.of([...standardKeymap, { key: "F8", run: nextDiagnostic, shift: previousDiagnostic }]),
      colours,
      lineNumbers(),
      lintGutter(),
      placeholder(readonly ? "" : "Paste a Corefile, a ConfigMap or Helm values"),
      EditorState.readOnly.of(readonly),
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorView.updateListener.of(onUpdate),
      EditorView.domEventHandlers({
        // The app opens dropped files itself.
        drop: (event) => Boolean(event.dataTransfer?.files.length),
        // Chrome would wrap text typed over a selection in an inline style, which a strict policy reports.
        beforeinput: ({ inputType, data }, { state }) => {
          if (inputType !== "insertText" || !data || state.selection.main.empty || state.readOnly) return false;
          view.dispatch(state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
          return true;
        },
        // Whatever is clicked next must act on the newest text.
        blur: handOver,
        mousemove: (event) => {
          pointer = event;
          loadHelp();
        },
        // Ctrl+Space asks for completion.
        keydown: ({ ctrlKey, key }) => {
          if (!ctrlKey || key !== " " || helping) return;
          lastTyped = Date.now();
          loadHelp();
        },
      }),
    ],
  });
  root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];

  return {
    handOver,
    setText(text) {
      // Only what differs is replaced, so that an undo leaves the cursor where it happened.
      const changes = difference(view.state.doc.toString(), text);
      isNewDocument = !readonly && changes.insert.length * 2 > text.length;
      const anchor = isNewDocument || readonly ? 0 : changes.from + changes.insert.length;
      const scrollIntoView = view.hasFocus && !isNewDocument;
      view.dispatch({ changes, selection: { anchor }, scrollIntoView, annotations: fromApp.of(true) });
      lastTyped = 0;
    },
    setMarks(marks, release) {
      target = release;
      if (unseen) return;
      view.dispatch(setDiagnostics(view.state, marks.map(diagnosticOf)));
      if (isNewDocument) scrollNear(view, marks[0]?.[0] ?? 0);
      isNewDocument = false;
    },
    reveal(from, to, takeFocus) {
      if (to > view.state.doc.length) return;
      if (takeFocus) view.focus();
      view.dispatch({
        selection: { anchor: to, head: from },
        scrollIntoView: takeFocus,
        annotations: fromApp.of(true),
      });
    },
    destroy() {
      clearTimeout(pause);
      unseen = undefined;
      view.destroy();
    },
  };
}

function difference(old: string, text: string): { from: number; to: number; insert: string } {
  const shortest = Math.min(old.length, text.length);
  let [head, tail] = [0, 0];
  while (head < shortest && old[head] === text[head]) head++;
  while (head + tail < shortest && old[old.length - 1 - tail] === text[text.length - 1 - tail]) tail++;
  return { from: head, to: old.length - tail, insert: text.slice(head, text.length - tail) };
}

function replacesAll({ docChanged, startState: { doc, selection } }: Transaction): boolean {
  return docChanged && selection.main.to - selection.main.from === doc.length;
}

/** In a long manifest the first finding is where the Corefile is. Only the editor scrolls, not the page. */
function scrollNear(view: EditorView, position: number): void {
  requestAnimationFrame(() => {
    const { top } = view.lineBlockAt(Math.min(position, view.state.doc.length));
    const { clientHeight } = view.scrollDOM;
    view.scrollDOM.scrollTop = top < clientHeight * 0.8 ? 0 : top - clientHeight / 4;
  });
}
