// The text of git's settings. Only a line feed ends a line: a carriage return alone is white space.

/** A key such as `remote.origin.url`, of which only the middle part keeps its case. */
export type Setting = readonly [key: string, value: string];

/** A comment, a section's header, or a name with or without a value. */
const ITEM =
  /[#;][^\n]*|\[([a-z\d.-]+)(?:[ \t\r]+"((?:[^"\\\n]|\\[^\n])*)")?\]|([a-z][a-z\d-]*)[ \t]*(=?)|[^ \t\r\n\uFEFF][^\n]*/gi;
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", b: "\b", "\n": "" };

/** A line that git would refuse is skipped. */
export function parseSettings(source: string): Setting[] {
  const text = source.replaceAll("\r\n", "\n");
  const settings: Setting[] = [];
  let section = "";
  ITEM.lastIndex = 0;
  for (let item = ITEM.exec(text); item; item = ITEM.exec(text)) {
    const [, header, middle, name, equals] = item;
    if (header) section = header.toLowerCase() + (middle === undefined ? "" : `.${middle.replace(/\\(.)/gs, "$1")}`);
    if (!name) continue;
    const [value, end] = equals ? valueAt(text, ITEM.lastIndex) : ["true", ITEM.lastIndex];
    ITEM.lastIndex = end;
    settings.push([`${section}.${name.toLowerCase()}`, value]);
  }
  return settings;
}

function valueAt(text: string, start: number): [value: string, end: number] {
  let value = "";
  let spaces = "";
  let isQuoted = false;
  let at = start;
  for (; at < text.length && text[at] !== "\n"; at++) {
    const char = text.charAt(at);
    if (!isQuoted && (char === "#" || char === ";")) break;
    if (!isQuoted && (char === " " || char === "\t" || char === "\r")) {
      if (value !== "") spaces += " ";
      continue;
    }
    value += spaces;
    spaces = "";
    if (char === '"') isQuoted = !isQuoted;
    else value += char === "\\" ? (ESCAPES[text.charAt(++at)] ?? text.charAt(at)) : char;
  }
  return [value, at];
}

/** A text that `parseSettings` reads as these settings. */
export function settingsText(settings: readonly Setting[]): string {
  const quoted = (text: string): string => `"${text.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
  let last = "";
  return settings
    .flatMap(([key, value]) => {
      const [, section = "", middle, name = ""] = /^([^.]*)(?:\.(.*))?\.(.*)$/s.exec(key) ?? [];
      const header = middle === undefined ? `[${section}]` : `[${section} ${quoted(middle)}]`;
      const line = `${name} = ${/["\\#;\t\r\n]|^ | $/.test(value) ? quoted(value) : value}`;
      return header === last ? line : [(last = header), line];
    })
    .join("\n");
}
