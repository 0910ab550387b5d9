// The editor's keys. CodeMirror's own list would bring in its parser framework, a tenth of the script.

import * as commands from "@codemirror/commands";
import { nextDiagnostic, previousDiagnostic } from "@codemirror/lint";
import { type EditorView, keymap } from "@codemirror/view";

function deleteCharacter(view: EditorView, forward: boolean): boolean {
  const { main } = view.state.selection;
  if (view.state.readOnly) return false;
  const end = main.empty ? view.moveByChar(main, forward).head : main.anchor;
  const changes = { from: Math.min(main.head, end), to: Math.max(main.head, end) };
  view.dispatch({ changes, userEvent: forward ? "delete.forward" : "delete.backward", scrollIntoView: true });
  return true;
}

/** Tab is left to the browser, so that the keyboard can always leave. */
export const keys = keymap.of([
  { key: "ArrowLeft", run: commands.cursorCharLeft, shift: commands.selectCharLeft },
  { key: "ArrowRight", run: commands.cursorCharRight, shift: commands.selectCharRight },
  { key: "ArrowUp", run: commands.cursorLineUp, shift: commands.selectLineUp },
  { key: "ArrowDown", run: commands.cursorLineDown, shift: commands.selectLineDown },
  { key: "Mod-ArrowLeft", mac: "Alt-ArrowLeft", run: commands.cursorGroupLeft, shift: commands.selectGroupLeft },
  { key: "Mod-ArrowRight", mac: "Alt-ArrowRight", run: commands.cursorGroupRight, shift: commands.selectGroupRight },
  { key: "PageUp", run: commands.cursorPageUp, shift: commands.selectPageUp },
  { key: "PageDown", run: commands.cursorPageDown, shift: commands.selectPageDown },
  { key: "Home", run: commands.cursorLineStart, shift: commands.selectLineStart },
  { key: "End", run: commands.cursorLineEnd, shift: commands.selectLineEnd },
  { key: "Mod-Home", mac: "Cmd-ArrowUp", run: commands.cursorDocStart, shift: commands.selectDocStart },
  { key: "Mod-End", mac: "Cmd-ArrowDown", run: commands.cursorDocEnd, shift: commands.selectDocEnd },
  { key: "Mod-a", run: commands.selectAll },
  { key: "Backspace", run: (view) => deleteCharacter(view, false), shift: (view) => deleteCharacter(view, false) },
  { key: "Delete", run: (view) => deleteCharacter(view, true) },
  { key: "Mod-Backspace", mac: "Alt-Backspace", run: commands.deleteGroupBackward },
  { key: "Mod-Delete", mac: "Alt-Delete", run: commands.deleteGroupForward },
  { key: "F8", run: nextDiagnostic, shift: previousDiagnostic },
  ...commands.historyKeymap,
]);
