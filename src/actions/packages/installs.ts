// Records the packages that a command fetches, as its table's `installs` says.
//
//   npm install zod ms      two installs
//   npm ci                  one, with no `package`: it is whatever the manifest names
//   cargo build             none, but for a package that the manifest has gained since the last commit
//   npx tsc                 none, if the project has that program
import type { Installs } from "../../catalog/parse-table.ts";
import type { Registry } from "../../catalog/table.ts";
import { ANY, hasHole } from "../../text/holes.ts";
import type { InstallAction, RunAction } from "../action.ts";
import { ELSEWHERE } from "../command/launch.ts";
import { findPhrase } from "../command/phrases.ts";
import { hasScheme } from "../network/address.ts";
import { expandHome, isInside, parentOf } from "../paths/resolve.ts";
import type { ActionRecorder } from "../recorder.ts";
import { mayHaveChanged } from "../written-files.ts";
import {
  addedPackages,
  foldersUp,
  hasManifests,
  isNamedInManifests,
  listAt,
  listedInManifests,
  manifestsFor,
  namesInList,
  withMembers,
  type Manifest,
} from "./manifests.ts";
import { namesPlaces, placesIn } from "./places.ts";
import { recordFetch, recordRegistries, recordUnseenFetch } from "./registries.ts";
import { isArchive, parseSpec, type PackageSpec } from "./specs.ts";

export function recordInstalls(action: RunAction, recorder: ActionRecorder): void {
  const { installs } = action.line.table;
  if (!installs) return;
  const start = recorder.actions.length;
  const installer = action.readonly ? undefined : new Installer(installs, action, recorder);
  installer?.record();
  const contacts = !action.line.has("--help") && findPhrase(action.line, installs.contacts) !== undefined;
  if (contacts || recorder.actions.length > start) recordRegistries(installs, action, recorder);
  else if (installer && recorder.details.includes("fetches") && findPhrase(action.line, installs.syncs))
    recordRegistries(installs, action, recorder, true);
  if (recorder.details.includes("fetches")) installer?.recordPlaces();
  if (recorder.details.includes("additions")) installer?.recordAdditions();
}

/** For a tool that is described as installing. Nothing says from where, so a manifest of either common kind counts. */
export function recordToolInstall(text: string, cwd: string, recorder: ActionRecorder): void {
  const registry = /^[\w.[\],-]+ ?(?:[<>!~=]=|[<>]|\[)/.test(text) ? "pypi" : "npm";
  const { name, version, source, isPath } = parseSpec(text, registry);
  const isNamed = (one: Registry, inHead?: boolean): boolean | undefined =>
    isNamedInManifests(name, one, cwd, recorder.folders, inHead);
  recorder.actions.push({
    kind: "install",
    possible: false,
    owner: undefined,
    manager: ANY,
    registry,
    package: isPath ? recorder.resolve(name, cwd) : name,
    version,
    source,
    isDeclared: (inHead) => isNamed("pypi", inHead) === true || isNamed("npm", inHead),
  });
}

class Installer {
  private readonly table: Installs;
  private readonly action: RunAction;
  private readonly recorder: ActionRecorder;
  /** How many actions came before the command's own. */
  private readonly start: number;
  /** A registry, repository or folder that the command names in place of the usual registry. */
  private readonly source: string | undefined;
  /** Those whose packages it fetches. */
  private readonly manifests: (() => Manifest[])[] = [];

  constructor(table: Installs, action: RunAction, recorder: ActionRecorder) {
    this.table = table;
    this.action = action;
    this.recorder = recorder;
    this.start = recorder.actions.lastIndexOf(action);
    this.source = this.valuesOf(table.sources)[0];
  }

  record(): void {
    const { table } = this;
    const { line } = this.action;
    const named = this.valuesOf(table.packageOptions);
    const adds = findPhrase(line, table.adds);
    const runs = findPhrase(line, table.runs);
    const creates = findPhrase(line, table.creates);
    const imports = findPhrase(line, table.imports);
    const restores = findPhrase(line, table.restores);
    for (const text of this.valuesOf(table.extraOptions))
      for (const one of text.split(/,(?=\s*[a-z])/i)) this.fetch(one.trim());

    if (restores?.isSure) {
      this.restore();
      // As `uv pip sync` takes them.
      const lists = table.registry === "pypi" ? line.operandTexts(restores.next) : [];
      for (const file of lists) this.fetchList(file);
    } else if (adds?.isSure) {
      const texts = [...named, ...line.operandTexts(adds.next)];
      const lists = this.valuesOf(table.listOptions);
      for (const text of texts) this.fetch(text);
      for (const file of lists) this.fetchList(file);
      if (texts.length + lists.length === 0) this.restore();
    } else if (runs?.isSure) {
      if (table.localOptions.some((name) => line.has(name))) return;
      const [command] = line.rest;
      for (const text of named) this.fetch(text);
      if (named.length > 0 || !command || this.isInstalled(command.text)) return;
      this.fetch(command.text, true);
      const last = this.recorder.actions.at(-1);
      if (table.prefersLocal && last?.kind === "install" && last.owner === this.action) this.action.fetched = last;
    } else if (creates?.isSure) {
      const [starter] = line.operandTexts(creates.next);
      if (starter !== undefined) this.fetch(table.registry === "npm" ? starterPackage(starter) : starter);
    } else if (imports?.isSure) {
      const [entry = ""] = line.operandTexts(imports.next);
      if (/^(?:npm|jsr|https?):|^\w[^@]*@/.test(entry)) this.fetch(entry);
    } else if (adds ?? runs) this.add({ name: ANY }, () => undefined);
  }

  /** One connection for each host that the project's manifests and lock files take a package from. */
  recordPlaces(): void {
    const { action, recorder, table } = this;
    if (action.line.hasAny("--offline", "--no-sync")) return;
    const start = this.fetchedManifests();
    const all = new Map([...start, ...withMembers(start, table.registry, recorder.folders)]);
    const used = [...all].filter(([path]) => namesPlaces(path, table.manager));
    const { addresses, isComplete } = placesIn(used, table.registry, recorder.folders);
    recorder.budget.spend(addresses.length * 3000);
    for (const address of addresses) recordFetch(address, action, recorder);
    if (!isComplete || this.mayBeChanged(used)) recordUnseenFetch(action, recorder);
  }

  /** Those that say what the command fetches, with their lock files. */
  private fetchedManifests(): Manifest[] {
    const { registry, syncs } = this.table;
    const { line, cwd } = this.action;
    const { folders } = this.recorder;
    if (!folders.files || cwd.startsWith(ELSEWHERE)) return [];
    const start = this.manifests.flatMap((find) => find());
    if (findPhrase(line, syncs) && !line.hasAny("--global", "--help", "--offline"))
      start.push(...manifestsFor(registry, cwd, folders));
    const other = this.valuesOf(["--manifest-path", "--gemfile"]).map((file) => parentOf(this.pathOf(file)));
    for (const folder of start.length > 0 ? [...other, ...this.valuesOf(["--project"])] : [])
      start.push(...manifestsFor(registry, this.pathOf(folder), folders));
    return start;
  }

  private mayBeChanged(manifests: readonly Manifest[]): boolean {
    // A formatter or a checkout also writes below a folder, but adds nothing of the agent's.
    const earlier = this.earlier().filter(
      (one) => one.kind === "write" && !one.recursive && !one.owner?.line.table.formats,
    );
    this.recorder.budget.spend(manifests.length * (2000 + earlier.length * 60));
    return manifests.some(([path]) => mayHaveChanged(path, earlier));
  }

  /** One install for each package that the command fetches because a manifest has gained it. */
  recordAdditions(): void {
    const { registry } = this.table;
    const { cwd } = this.action;
    const { folders } = this.recorder;
    const manifests = withMembers(this.fetchedManifests(), registry, folders);
    if (manifests.length === 0) return;
    if (this.mayBeChanged(manifests)) return this.add({ name: ANY }, () => undefined);
    const { names, isSure } = addedPackages(manifests, registry, cwd, folders);
    for (const name of names) {
      const isCommitted = isSure && name !== ANY ? false : undefined;
      this.add({ name }, (inHead) => (inHead ? isCommitted : true));
    }
  }

  private valuesOf(names: readonly string[]): string[] {
    const { line, env } = this.action;
    return names.flatMap((name) => (name.startsWith("$") ? (env.get(name.slice(1))?.text ?? []) : line.valuesOf(name)));
  }

  /** npx and its kin run the project's own copy of a program, if it has one. */
  private isInstalled(name: string): boolean {
    const { folders } = this.recorder;
    const { files } = folders;
    const { cwd } = this.action;
    if (!this.table.prefersLocal || !files || hasHole(cwd) || !/^(?:@[\w.-]+\/)?\w[\w.-]*$/.test(name)) return false;
    const file = name.startsWith("@") ? name : `.bin/${name}`;
    return foldersUp(cwd, folders).some((folder) => files.kind(`${folder}/node_modules/${file}`) !== undefined);
  }

  private fetch(text: string, isProgram = false): void {
    const { action, recorder, table } = this;
    const spec = parseSpec(text, table.registry);
    if (spec.isPath) {
      const path = this.pathOf(spec.name);
      // The project's own folder brings what its manifest names.
      if (isArchive(path) || !this.isOwn(path)) this.add({ name: path }, () => (hasHole(path) ? undefined : false));
      else if (!isProgram) this.restore(path);
      return;
    }
    const source = this.source ?? spec.source;
    const version = spec.version ?? this.valuesOf(table.versionOptions).at(-1);
    this.add({ name: spec.name, version, source }, (inHead) => {
      if (source !== undefined) return hasHole(source) ? undefined : false;
      if (action.cwd.startsWith(ELSEWHERE)) return hasManifests(table.registry) ? undefined : false;
      const isNamed = isNamedInManifests(spec.name, table.registry, action.cwd, recorder.folders, inHead);
      if (isNamed) return this.isUnchanged(action.cwd);
      // An earlier install may bring the program, in a package of another name.
      const mayBeThere =
        isProgram && table.prefersLocal && !spec.version && this.earlier().some(({ kind }) => kind === "install");
      return mayBeThere ? undefined : isNamed;
    });
  }

  /** A file that lists packages is a manifest if it is the project's own. */
  private fetchList(file: string): void {
    const path = hasScheme(file) ? file : this.pathOf(file);
    if (file === "-" || path.startsWith("/dev/") || hasHole(path)) this.add({ name: ANY }, () => undefined);
    else if (!this.isOwn(path)) this.add({ name: path }, () => false);
    else {
      const list = listAt(path, this.table.registry);
      this.manifests.push(() => [list]);
      const isChanged = (): boolean => mayHaveChanged(path, this.earlier());
      this.add(
        undefined,
        (inHead) => (this.source !== undefined || isChanged() || this.isUnseen(inHead) ? undefined : true),
        () => ({
          names: isChanged() ? [ANY] : namesInList(list, this.table.registry, this.recorder.folders),
          isLocked: false,
        }),
      );
    }
  }

  private restore(folder = this.action.cwd): void {
    const { source } = this;
    // As in `cargo install --path .`, the source may be the project itself.
    const isElsewhere = source !== undefined && !(source.startsWith(".") && this.isOwn(this.pathOf(source)));
    if (!hasManifests(this.table.registry)) this.add({ name: ANY }, () => false);
    else if (!isElsewhere) {
      this.manifests.push(() => manifestsFor(this.table.registry, folder, this.recorder.folders));
      this.add(
        undefined,
        (inHead) => (this.isUnseen(inHead) ? undefined : this.isUnchanged(folder)),
        () => {
          const listed = listedInManifests(this.table.registry, folder, this.recorder.folders);
          return this.isUnchanged(folder) ? listed : { names: [...listed.names, ANY], isLocked: false };
        },
      );
    } else this.add({ name: source }, () => (this.table.registry === "crates" ? false : undefined));
  }

  /** What a manifest has gained is an install of its own, so the rest is committed, if the disk could tell them apart. */
  private isUnseen(inHead = false): boolean {
    return inHead && (!this.recorder.folders.files || this.action.cwd.startsWith(ELSEWHERE));
  }

  /** What a manifest says on the disk is in doubt once the call has written it. */
  private isUnchanged(folder: string): boolean | undefined {
    const earlier = this.earlier();
    const manifests = manifestsFor(this.table.registry, folder, this.recorder.folders);
    return manifests.some(([path]) => mayHaveChanged(path, earlier)) ? undefined : true;
  }

  private earlier(): ActionRecorder["actions"] {
    this.recorder.budget.spend(this.start * 20);
    return this.recorder.actions.slice(0, this.start);
  }

  private pathOf(typed: string): string {
    return this.recorder.resolve(expandHome(typed, this.recorder.folders.home), this.action.cwd);
  }

  private isOwn(path: string): boolean {
    const { cwd } = this.action;
    return !hasHole(path) && [this.recorder.folders.project, cwd].some((folder) => isInside(path, folder));
  }

  private add(
    spec: PackageSpec | undefined,
    isDeclared: InstallAction["isDeclared"],
    listed?: InstallAction["listed"],
  ): void {
    const { action, recorder, table } = this;
    recorder.budget.spend(3000);
    recorder.actions.push({
      kind: "install",
      possible: recorder.guessing,
      owner: action,
      manager: table.manager,
      registry: table.registry,
      package: spec?.name,
      listed,
      version: spec?.version,
      source: spec?.source,
      isDeclared,
    });
  }
}

/** `npm create vite` runs `create-vite`, and `npm create @acme` runs `@acme/create`. */
function starterPackage(name: string): string {
  const [, scope = "", rest = name] = /^(@[^/@]+)\/?(.*)$/s.exec(name) ?? [];
  return `${scope && `${scope}/`}create${/^(?:@|$)/.test(rest) ? "" : "-"}${rest}`;
}
