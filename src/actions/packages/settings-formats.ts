// How package managers' files spell the places that they fetch from.
import { parse as parseToml } from "smol-toml";
import { ANY, hasHole } from "../../text/holes.ts";
import { isRecord, parseJson } from "../../text/json.ts";
import { parseYaml } from "../scripts/recipes/structured-recipes.ts";

/** A `default` stands for the usual registry, an `extra` is used beside it, and an `include` is another such file. */
export type Role = "default" | "extra" | "proxy" | "include";

export interface Setting {
  readonly role: Role;
  readonly key: string;
  /** A URL, or the path of an `include`. May have holes. */
  readonly value: string;
}

export interface SettingsFormat {
  /** Throws on a text that it cannot read. */
  readonly read: (text: string) => Setting[];
  /** Adds the settings to a text that has none, for the audit log. */
  readonly write: (settings: readonly Setting[], rest: string) => string;
}

const URLS = /(?<![\w+])(?![\w+]*file:)[a-z][\w+]{1,20}:\/\/[^\s"',|\]]+/gi;
const VARIABLE = /\$\{[^}]*\}|#\{[^}]*\}|\$[A-Z_]\w*/g;
export const UNKNOWN_URL = "https://${UNKNOWN}";

function settingsOf(role: Role | undefined, key: string, text: string): Setting[] {
  if (!role) return [];
  const value = text.replace(VARIABLE, ANY).trim();
  if (role === "include") return value ? [{ role, key, value }] : [];
  // A proxy may lack its scheme. Any other such value is a folder or a name.
  const isPlace = hasHole(value) || (role === "proxy" && /[.:]/.test(value));
  return (value.match(URLS) ?? (isPlace ? [value] : [])).map((url) => ({ role, key, value: url }));
}

type Keys = Readonly<Partial<Record<Role, RegExp>>>;

function roleOf(key: string, keys: Keys): Role | undefined {
  return (Object.keys(keys) as Role[]).find((role) => keys[role]?.test(key));
}

function byLines(keys: Keys, pairs: (text: string) => [string, string][], between = "="): SettingsFormat {
  return {
    read: (text) => pairs(text).flatMap(([key, value]) => settingsOf(roleOf(key, keys), key, value)),
    write: (settings, rest) => settings.map(({ key, value }) => `${key}${between}${value}\n`).join("") + rest,
  };
}

function pairsIn(text: string, pattern: RegExp): [string, string][] {
  return [...text.matchAll(pattern)].map(([, key = "", value = ""]) => [key, value]);
}

/** A key is the path to a text, with a dot after each name, and passes over lists. `hint` spares most files the parser. */
function nested(parse: (text: string) => unknown, hint: RegExp, keys: Keys): SettingsFormat["read"] {
  const below = (value: unknown, key: string): Setting[] => {
    if (typeof value === "string") return settingsOf(roleOf(key, keys), key, value);
    if (Array.isArray(value)) return value.flatMap((one) => below(one, key));
    if (!isRecord(value)) return [];
    return Object.entries(value).flatMap(([name, one]) => below(one, `${key}${name.replaceAll(".", "_")}.`));
  };
  return (text) => (hint.test(text) || /\\[uUx\r\n]/.test(text) ? below(parse(text), "") : []);
}

/** Lists of one-key tables, so that no two keys clash. */
function treeOf(settings: readonly Setting[]): Record<string, unknown[]> {
  const tree: Record<string, unknown[]> = {};
  for (const { key, value } of settings) {
    const [first = "", ...names] = key.split(".").slice(0, -1);
    (tree[first] ??= []).push(names.reduceRight<unknown>((inner, name) => ({ [name]: inner }), value));
  }
  return tree;
}

function toml(hint: RegExp, keys: Keys): SettingsFormat {
  const line = ([name, list]: [string, unknown]): string =>
    `"${name}" = ${JSON.stringify(list).replaceAll('":', '"=')}\n`;
  return {
    read: nested(parseToml, hint, keys),
    write: (settings, rest) => Object.entries(treeOf(settings)).map(line).join("") + rest,
  };
}

function asJson(settings: readonly Setting[], rest: string): string {
  const others = parseJson(rest);
  return JSON.stringify({ ...(isRecord(others) && others), ...treeOf(settings) });
}

function yaml(hint: RegExp, keys: Keys): SettingsFormat {
  return { read: nested((text) => parseYaml("", text), hint, keys), write: asJson };
}

/** A key or value as npm reads it: in quotes it is JSON, and otherwise it ends at a comment. */
function iniWord(typed: string): string {
  const text = typed.trim();
  if (!/^(["']).*\1$/s.test(text)) return text.replace(/[;#].*/s, "").trim();
  const quoted = text.startsWith("'") ? text.slice(1, -1) : text;
  const value = parseJson(quoted);
  return typeof value === "string" ? value : quoted;
}

const NPM_KEYS: Keys = {
  default: /^registry$/,
  // A key with a variable in it may be any.
  extra: /^@.*:registry$|^registry\[|^--(?:\S*\.)?registry$|^(?!\/\/).*\$\{/,
  proxy: /^(?:--(?:\S*\.)?)?(?:https?-)?proxy$/,
  include: /^(?:user|global)config$/,
};

export const NPMRC = byLines(NPM_KEYS, (text) =>
  // What follows a section's name is no setting to npm, and so overrules nothing.
  text.split(/^\[[^\]\r\n]*\]\s*$/m).flatMap((part, at) =>
    pairsIn(part, /^([^=\r\n]+)=(.*)/gm).map(([typed, value]): [string, string] => {
      const key = iniWord(typed);
      return [at > 0 && key === "registry" ? "registry[]" : key, iniWord(value)];
    }),
  ),
);

export const YARNRC = byLines(
  NPM_KEYS,
  (text) =>
    pairsIn(text, /^[ \t]*("[^"\r\n]*"|[^\s:"#]+)[ \t:]*(.*)/gm).map(([key, value]) => [iniWord(key), iniWord(value)]),
  ": ",
);

export const YARNRC_YML = yaml(/Registry|Proxy/, {
  extra: /(?:^|\.)npm(?:RegistryServer|PublishRegistry|AuditRegistry)\.$/,
  proxy: /(?:^|\.)https?Proxy\.$/,
});

export const PNPM_YAML = yaml(/regist|proxy/i, {
  extra: /^(?:(?:@.*:)?registry|(?:namedR|r)egistries\..*)\.$/,
  proxy: /^(?:https?-?)?proxy\.$/i,
});

export const BUNFIG = toml(/registry|scopes/, { extra: /^install\.(?:registry|scopes\.[^.]*)\.(?:url\.)?$/ });

export const PIP_CONF = byLines(
  { default: /^(?:index|pypi)-url$/, extra: /^(?:extra-index-url|find-links)$/, proxy: /^proxy$/ },
  (text) => {
    const pairs: [string, string][] = [];
    let indent = Infinity;
    for (const [, space = "", line = ""] of text.matchAll(/^([ \t]*)([^\s#;].*)/gm)) {
      const last = pairs.at(-1);
      const [, key, value = ""] = /^([^=:[]+)[=:](.*)/.exec(line) ?? [];
      // A line that is indented further goes on with the value above.
      if (last && space.length > indent) last[1] += ` ${line}`;
      else if (key === undefined) indent = Infinity;
      else {
        indent = space.length;
        pairs.push([key.trim().toLowerCase().replaceAll("_", "-").replace(/^--/, ""), value]);
      }
    }
    return pairs;
  },
);

/** An index that it names replaces the command's own. Any start of an option's name will do. */
export const REQUIREMENTS = byLines(
  { include: /^-r$/, extra: /^-f$/ },
  (text) =>
    text
      .replace(/(?:^|\s)#.*/g, "\n")
      .replace(/\\(?:\r\n?|\n)/g, "")
      .split(/[\r\n]+/)
      .map((line): [string, string] => {
        const file = /^\s*(?:-[rc]|--(?:requirem|con)\w*[\s=])\s*["']?([^\s"']+)/.exec(line)?.[1];
        return file === undefined ? ["-f", line.replace(/^\s*-[ife]/, "")] : ["-r", file];
      }),
  " ",
);

function uvKeys(start: string): string {
  return String.raw`^${start}(?:pip\.)?(?:(?:extra-)?index-url|find-links|index\.url|sources\.[^.]*\.(?:git|url))\.$`;
}

const HAS_URL = /:\/\/|\$/;
export const UV_TOML = toml(HAS_URL, { extra: new RegExp(uvKeys("")) });
export const PYPROJECT = toml(/^(?=[^]*(?::\/\/|\$))[^]*(?:index|links|source|git\s*=|url\s*=|@\s*[\w+]+:)/, {
  extra: new RegExp(
    [
      uvKeys(String.raw`tool\.uv\.`),
      String.raw`^tool\.(?:poetry|pdm)\.source\.url\.$`,
      String.raw`^tool\.poetry\..*dependencies\.[^.]*\.(?:git|url)\.$`,
      String.raw`^(?:project\.(?:optional-)?dependencies|dependency-groups|build-system\.requires)\.`,
    ].join("|"),
  ),
});
export const PIPFILE = toml(HAS_URL, { extra: /^source\.url\.$|packages\.[^.]*\.(?:git|file)\.$/ });
export const PDM_TOML = toml(HAS_URL, { extra: /^pypi[._](?:.*[._])?url\.$/ });

export const CARGO_CONFIG = toml(/:\/\/|proxy|include/, {
  extra: /^(?:source\.[^.]*\.(?:registry|git)|registries\.[^.]*\.index|patch\..*\.git)\.$/,
  proxy: /^http\.proxy\.$/,
  include: /^include\.(?:path\.)?$/,
});

export const GO_ENV = byLines({ default: /^GOPROXY$/ }, (text) => pairsIn(text, /^(\w+)=(.*)/gm));

const COMMENT = /(?:^|\s)#(?!\{).*/g;

/** Its only addresses are sources, in a list or among a command's options. */
export const GEMRC = byLines({ extra: /^/ }, (text) => [[":sources", text.replace(COMMENT, "")]], ": ");

export const GEMFILE: SettingsFormat = {
  read: (text) =>
    pairsIn(text.replace(COMMENT, "\n"), /(^[ \t]*(?:source|git)\b|\b(?:source|git)(?::|\s*=>))[\s(]*(.*)/gm).flatMap(
      // A source that code works out may be anywhere.
      ([, value]) => settingsOf("extra", "source", /^:|^(["']).*?\1(?!\s*[+.%])/.exec(value)?.[0] ?? ANY),
    ),
  write: (settings, rest) => settings.map(({ value }) => `source "${value}"\n`).join("") + rest,
};

export const BUNDLE_CONFIG = byLines(
  { extra: /^BUNDLE_MIRROR__/ },
  (text) => pairsIn(text, /^[ \t]*["']?(BUNDLE_\S*?)["']?:\s+(\S+)/gm),
  ": ",
);

export const COMPOSER: SettingsFormat = {
  read: nested(JSON.parse, /repositories/, { extra: /^repositories\.(?:.*\.)?url\.$/ }),
  write: asJson,
};
