declare module "*.css" {
  const sheet: CSSStyleSheet;
  export default sheet;
}

type Words = typeof import("../../text/languages/en/widget.json");

/** Each language's widget.json, by its code. script.py puts it in. */
declare module "kenner:words" {
  const words: Record<string, Words>;
  export default words;
}
