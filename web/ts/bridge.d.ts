// The boundary with the wasm module: src/host.rs and src/playground.rs declare the same interfaces. Positions count UTF-16 units.

declare module "playground" {
  /** What a playground starts from. Each of `saved`, `link` and the two releases overrides the one before. */
  export interface Settings {
    embedded: boolean;
    pageUrl: string;
    readonly?: boolean;
    panels?: string | null;
    text?: string | null;
    saved?: string | null;
    /** Unpacked, like the argument of `follow`. */
    link?: string | null;
    source?: string | null;
    target?: string | null;
    onReport?(report: unknown): void;
  }

  export interface Host extends Settings {
    createEditor(parent: Element, label: string, readonly: boolean, notify: Notify): Editor;
    loadLater(): Promise<void>;
    hasLater(): boolean;
    pack(work: string): Promise<string>;
    copy(text: string): Promise<void>;
    download(name: string, bytes: Uint8Array): void;
    scrollTo(element: HTMLElement, takeFocus: boolean): void;
  }

  /** `edit` comes with the text; `cursor` and `finding` with a finding's id; `typing` with nothing. */
  export type Notify = (event: "typing" | "edit" | "cursor" | "finding", value: string) => void;
  export type Mark = [from: number, to: number, severity: "error" | "warning" | "info", id: string, message: string];

  export interface Editor {
    setText(text: string): void;
    setMarks(marks: Mark[]): void;
    reveal(from: number, to: number, takeFocus: boolean): void;
    destroy(): void;
  }

  export interface Playground {
    save(): string;
    follow(link: string): void;
    destroy(): void;
  }

  export function mount(container: Element, host: Host): Playground;
  export function highlight(text: string, paint: (from: number, to: number, className: string) => void): void;
  export function describe(text: string, position: number): [from: number, to: number, sentence: string] | null;
  export default function init(options: { module_or_path: Response }): Promise<WebAssembly.ModuleImports>;
}

declare module "*.css" {
  const text: string;
  export default text;
}

/** Paths from the site's root, filled in by bundle.ts. */
declare const APP_PATH: string;
declare const WASM_PATH: string;
declare const LATER_PATH: string;
declare const SITE_FILES: string[];
declare const SITE_VERSION: string;
