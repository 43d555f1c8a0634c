// The hosts that a project's manifests and lock files take packages from, other than the usual registries.
import type { Registry } from "../../catalog/table.ts";
import { ANY, hasHole } from "../../text/holes.ts";
import { textOnDisk } from "../content.ts";
import type { Address } from "../network/address.ts";
import { packageSource } from "../network/names.ts";
import type { Folders } from "../paths/folders.ts";
import { baseName } from "../paths/resolve.ts";
import { isMember, isName } from "./manifest-formats.ts";
import { entriesOnDisk, type Manifest } from "./manifests.ts";

/** By manager. The manifests of the others are among their settings files. */
const FILES_USED: Readonly<Record<string, RegExp>> = {
  npm: /^(?:package(?:-lock)?\.json|npm-shrinkwrap\.json|yarn\.lock)$/,
  yarn: /^(?:package\.json|yarn\.lock)$/,
  pnpm: /^(?:package\.json|pnpm-\w+\.yaml)$/,
  // Bun takes over the lock file of another manager.
  bun: /^(?:package(?:-lock)?\.json|(?:bun|yarn)\.lock|pnpm-lock\.yaml)$/,
  cargo: /^Cargo\./,
  uv: /^uv\.lock$/,
  poetry: /^poetry\.lock$/,
  pdm: /^pdm\.lock$/,
  composer: /^composer\.lock$/,
};

/** Packagist keeps no archives, and points to GitHub's. */
const USUAL: Readonly<Partial<Record<Registry, readonly string[]>>> = {
  npm: ["registry.npmjs.org", "registry.yarnpkg.com"],
  pypi: ["pypi.org", "files.pythonhosted.org"],
  crates: ["index.crates.io"],
  packagist: ["github.com", "api.github.com"],
};

/** A hole stands for the members that were not listed. */
export function namesPlaces(path: string, manager: string): boolean {
  return path === ANY || FILES_USED[manager]?.test(baseName(path)) === true;
}

export function placesIn(
  manifests: readonly Manifest[],
  registry: Registry,
  folders: Folders,
): { addresses: Address[]; isComplete: boolean } {
  const places = manifests.flatMap((manifest) => {
    const [path, { places }] = manifest;
    if (!places)
      return [...entriesOnDisk(manifest, registry, folders)].filter(
        (entry) => hasHole(entry) || !(isName(entry) || isMember(entry)),
      );
    const text = textOnDisk(path, folders.files);
    return text === ANY ? ANY : places(text);
  });
  const addresses = places
    .filter((place) => !hasHole(place))
    .flatMap((place) => packageSource(place.replace(/^\w+\+(?=\w+:)/, ""), false))
    .filter(({ host }) => !USUAL[registry]?.includes(host));
  return {
    addresses: [...new Map(addresses.map((one) => [one.url, one])).values()],
    isComplete: !places.some(hasHole),
  };
}
