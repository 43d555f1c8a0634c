// What manifests and lock files list. An entry is one of:
//
//   zod                         a package's name
//   https://a.example/a.tgz     a place that one comes from instead
//   ./packages/*                more manifests of the project: a workspace's members, or an included list
import { parse as parseToml } from "smol-toml";
import type { Registry } from "../../catalog/table.ts";
import { fingerprint } from "../../text/fingerprint.ts";
import { ANY } from "../../text/holes.ts";
import { isRecord, parseJson } from "../../text/json.ts";
import { parseSpec } from "./specs.ts";

export interface Format {
  readonly entries: (text: string) => string[];
  /** A text with the same entries and nothing else, for the audit log. */
  readonly kept: (text: string) => string;
  /** For a lock file, the origins of its packages' URLs. */
  readonly places?: (text: string) => string[];
}

export const isMember = (entry: string): boolean => entry.startsWith("./");
export const isName = (entry: string): boolean => !isMember(entry) && !/:/.test(entry.replace(/^jsr:/, ""));
const member = (path: string): string => (isMember(path) ? path : `./${path}`);

/** A URL's login or path may hold a token. */
function forLog(entry: string): string {
  const [, scheme, host] = /^([\w+]+:\/\/)(?:[^/]*@)?([^/?#]*)/.exec(entry) ?? [];
  return scheme === undefined ? entry : `${scheme}${host}/${fingerprint(entry)}`;
}

function spelled(entries: Format["entries"], spell: (entries: string[]) => string): Format {
  return { entries, kept: (text) => spell([...new Set(entries(text).map(forLog))]) };
}

/** Whichever group matches is an entry. */
function matches(pattern: RegExp, text: string): string[] {
  return [...text.matchAll(pattern)].map((groups) => groups.slice(1).join(""));
}

/** The pattern also matches what it has matched. */
function lines(pattern: RegExp): Format {
  return { entries: (text) => matches(pattern, text), kept: (text) => text.match(pattern)?.join("\n") ?? "" };
}

const ORIGIN = String.raw`["']?(?:@?[\w./-]{1,214}@)?([a-z][\w+]{1,20}://)(?:[^\s"'/]{0,500}@)?([^\s"'/?#,}]+)`;
const ESCAPE = /\\(?:u00([\da-f]{2})|\/)/gi;

/** `before` is what stands before a package's URL, and before no other. */
function lockFile(names: RegExp, before: RegExp): Format {
  const { entries, kept } = lines(names);
  const pattern = new RegExp(String.raw`(?:\bresolved"?\s{0,80}:?|${before.source})\s{0,80}${ORIGIN}`, "gi");
  const places = (text: string): string[] => {
    const plain = text.replace(ESCAPE, (_, code?: string) => String.fromCharCode(parseInt(code ?? "2f", 16)));
    return [...new Set(matches(pattern, plain))];
  };
  const keptPlaces = (text: string): string[] => places(text).map((place) => `\nresolved "${place}"`);
  return { entries, places, kept: (text) => kept(text) + keptPlaces(text).join("") };
}

function eachLine(entries: Format["entries"], line: (entry: string) => string): Format {
  return spelled(entries, (all) => all.map(line).join("\n"));
}

const fieldsOf = (value: unknown): Readonly<Record<string, unknown>> => (isRecord(value) ? value : {});

function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

/** The manager refuses a text that is not JSON, so that one lists nothing. */
function json(key: string, entries: (whole: Readonly<Record<string, unknown>>) => string[]): Format {
  return spelled(
    (text) => entries(fieldsOf(parseJson(text))),
    (all) => JSON.stringify({ [key]: Object.fromEntries(all.map((entry) => [entry, ""])) }),
  );
}

/** What a range such as `npm:left-pad` or `file:../a` brings in place of the name before it. */
function inPlaceOf(range: string): string[] {
  if (/^\$|^catalog:|^workspace:(?!\.)/.test(range)) return [];
  const { name, isPath } = parseSpec(`a@${range.replace(/^workspace:/, "")}`, "npm");
  return name === "a" && !/^npm:/.test(range) ? [] : [isPath ? member(name) : name];
}

const PACKAGE_JSON = json("dependencies", (whole) => [
  ...["dependencies", "devDependencies", "optionalDependencies", "peerDependencies"].flatMap((key) =>
    Object.entries(fieldsOf(whole[key])).flatMap(([name, range]) => {
      const others = inPlaceOf(String(range));
      return others.length > 0 || String(range).startsWith("workspace:") ? others : name;
    }),
  ),
  ...textsIn([
    whole.overrides,
    whole.resolutions,
    fieldsOf(whole.pnpm).overrides,
    whole.catalog,
    whole.catalogs,
  ]).flatMap(inPlaceOf),
  ...textsIn(fieldsOf(whole.workspaces).packages ?? whole.workspaces).map(member),
]);

const PNPM_WORKSPACE = eachLine(
  (text) => [
    ...matches(/(?:^[ \t]*-|[[,])[ \t]*["']?([\w.*][\w.*/-]*)/gm, text).map(member),
    ...matches(/^[^#\n]*?: +["']?([a-z+]+:[^\s"']+)/gm, text).flatMap((one) => inPlaceOf(one)),
  ],
  (entry) => (isMember(entry) ? `- ${entry}` : `a: ${isName(entry) ? "npm:" : ""}${entry}`),
);

const COMPOSER_JSON = json("require", (whole) => [
  ...[whole.require, whole["require-dev"]].flatMap((one) => Object.keys(fieldsOf(one))),
  ...textsIn(whole.repositories).filter((one) => one.includes("://")),
]);

function requirement(text: string): string[] {
  const place = /[a-z][\w+]*:\/\/[^\s;]+/i.exec(text)?.[0];
  const name = /^\s*(\w[\w.-]*)(?=[\s[<>=!~;@(]|$)/.exec(text)?.[1];
  return [place ?? name ?? []].flat();
}

export const REQUIREMENTS = eachLine(
  (text) =>
    text
      .replace(/(?:^|\s)#.*/g, "\n")
      .replace(/\\(?:\r\n?|\n)/g, "")
      .split(/[\r\n]+/)
      .flatMap((line) => {
        const [, option, rest = line] = /^\s*(?:(-[re])|(?:--(?:requirem|ed)\w*[\s=]))\s*(.*)/.exec(line) ?? [];
        const isFile = (option !== undefined || rest !== line || line.startsWith(".")) && !rest.includes("://");
        return isFile ? member(rest.replace(/\[.*|["']/g, "").trim()) : /^\s*-/.test(rest) ? [] : requirement(rest);
      }),
  (entry) => (isMember(entry) ? `-r ${entry}` : entry),
);

/** Of the path to a table or a list, with a space after each name. */
const BY_NAME = /(?:^| )(?:(?:dev[-_]|build[-_])?dependencies|pypi-dependencies) $|^(?:dev-)?packages $/;
const ONLY_PLACES = /^(?:patch \S+|replace|tool uv sources) $/;
const IN_LISTS = /(?:dependencies|dependency-groups) (?:\S+ )?$|^build-system requires $/;

function tomlEntries(value: unknown, path: string): string[] {
  if (Array.isArray(value)) {
    const texts = value.filter((one) => typeof one === "string");
    return /(?:^| )workspace members $/.test(path)
      ? texts.map(member)
      : IN_LISTS.test(path)
        ? texts.flatMap(requirement)
        : [];
  }
  const isNaming = BY_NAME.test(path) && !path.startsWith("tool setuptools ");
  return Object.entries(fieldsOf(value)).flatMap(([key, one]) => {
    // PDM keeps groups where the others keep names.
    const isGroup = Array.isArray(one) && one.every((item) => typeof item === "string");
    if (isGroup || !(isNaming || ONLY_PLACES.test(path)))
      return tomlEntries(one, `${path}${key.replaceAll(" ", "-")} `);
    return [one].flat().flatMap((spec) => {
      const { package: name = key, git, url, file, path: folder, registry } = fieldsOf(spec);
      const [place] = textsIn([git, url, file]);
      if (typeof folder === "string") return member(folder);
      if (typeof registry === "string") return `${registry}:${String(name)}`;
      return place ?? (isNaming && key !== "python" ? String(name) : []);
    });
  });
}

const TOML = spelled(
  (text) => {
    try {
      return tomlEntries(parseToml(text), "");
    } catch {
      return [ANY];
    }
  },
  (all) => ["[dependencies]", ...all.map((entry) => `${JSON.stringify(entry)} = ""`)].join("\n"),
);

const GEMFILE = eachLine(
  (text) =>
    [
      ...text.replace(/(?:^|\s)#.*/g, "\n").matchAll(/\b(gem|git|github|path|eval_gemfile)\b[\s(:=>]*["']([^"']+)/g),
    ].map(([, key, value = ""]) =>
      key === "gem" || key === "git" ? value : key === "github" ? `github:${value}` : member(value),
    ),
  (entry) => `gem "${entry}"`,
);

const GO_MOD = eachLine(
  (text) => matches(/(?:^[ \t]*(?:require[ \t]+)?|=>[ \t]*)"?([\w.~/-]+)"?[ \t]+"?v\d/gm, text),
  (entry) => `require ${entry} v1`,
);

const TOML_LOCK = lockFile(
  /^name = "([^"]+)"/gm,
  // That is how a lock file spells crates.io.
  /\b(?:source|registry|git|url) *=(?! *"registry\+https:\/\/github\.com\/rust-lang\/crates\.io-index")/,
);
const NPM_LOCK = lockFile(/node_modules\/((?:@[^/"]+\/)?[^/"]+)":/g, /"version"\s*:/);
const YAML_LOCK = lockFile(/^ {0,2}["']?\/?((?:@[\w.-]+\/)?[\w.-]+)@/gm, /\b(?:resolution|tarball|repo):/);
const DENO = lines(/"(?:npm:)?((?<=npm:)(?:@[\w.-]+\/)?[\w.-]+|jsr:@[\w.-]+\/[\w.-]+)/g);
const DOTNET = lines(/<Package(?:Reference|Version)\s+Include="([^"]+)"/g);
const CONDA = lines(/^ *- *(?:[\w-]+::)?(\w[\w.-]*)(?=[\s<>=!~]|$)/gm);

/** Manifests come first, since a lock file may be too large to read. A leading `*` stands for any name. */
export const FILES: Readonly<Partial<Record<Registry, Readonly<Record<string, Format>>>>> = {
  npm: {
    "package.json": PACKAGE_JSON,
    "pnpm-workspace.yaml": PNPM_WORKSPACE,
    "deno.json": DENO,
    "deno.jsonc": DENO,
    "package-lock.json": NPM_LOCK,
    "npm-shrinkwrap.json": NPM_LOCK,
    "pnpm-lock.yaml": YAML_LOCK,
    "yarn.lock": YAML_LOCK,
    "bun.lock": lockFile(/: \["((?:@[\w.-]+\/)?[\w.-]+)@/g, /: \[|",/),
  },
  pypi: {
    "pyproject.toml": TOML,
    Pipfile: TOML,
    "requirements.txt": REQUIREMENTS,
    "requirements-dev.txt": REQUIREMENTS,
    "requirements-test.txt": REQUIREMENTS,
    "dev-requirements.txt": REQUIREMENTS,
    "uv.lock": TOML_LOCK,
    "poetry.lock": TOML_LOCK,
    "pdm.lock": TOML_LOCK,
  },
  conda: { "environment.yml": CONDA, "environment.yaml": CONDA, "pixi.toml": TOML },
  crates: { "Cargo.toml": TOML, "Cargo.lock": TOML_LOCK },
  go: { "go.mod": GO_MOD },
  gems: { Gemfile: GEMFILE, "Gemfile.lock": lines(/^ {4}([\w.-]+) \(/gm) },
  packagist: {
    "composer.json": COMPOSER_JSON,
    "composer.lock": lockFile(/"name": "([\w.-]+\/[\w.-]+)"/g, /"(?:source|dist)":\s*\{[^{}]{0,400}?"url":/),
  },
  nuget: { "*.csproj": DOTNET, "*.fsproj": DOTNET, "Directory.Packages.props": DOTNET },
  brew: { Brewfile: lines(/^(?:brew|cask) +["']([^"']+)/gm) },
  pub: { "pubspec.lock": lines(/^ {2}(\w+):/gm) },
  hex: { "mix.exs": lines(/\{:(\w+), *"/g) },
};
