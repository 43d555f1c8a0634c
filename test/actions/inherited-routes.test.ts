import { describe, expect, test } from "vitest";
import { diskView, noAnswers } from "../../src/gate/disk/disk-view.ts";
import { diskOf, verdictOf } from "../support/decide.ts";

/** On an empty disk, since the machine's own may name registries. */
const verdict = (policy: string, command: string, env?: Record<string, string>) =>
  verdictOf(policy, command, { files: { ...diskView(noAnswers(), env), ...diskOf({}) } });
const LISTED = 'allow Bash\ndeny connect unless host == "example.com"';
const NAMED = 'allow Bash\ndeny connect where host == "relay.example"';
const PACKS = 'use "perm:recommended"\nuse "perm:develop"';

describe("an inherited proxy", () => {
  const env = { HTTPS_PROXY: "http://relay.example:3128" };

  test.each(["curl https://example.com", "git clone https://example.com/a.git"])("is a guess in %s", (command) => {
    expect(verdict(LISTED, command, env)).toBe("allow");
    expect(verdict('allow Bash\ndeny connect where scheme == "http" or host != "example.com"', command, env)).toBe(
      "allow",
    );
    expect(verdict(NAMED, command, env)).toBe("ask");
    expect(verdict(NAMED, command, { ...env, no_proxy: "a,.example.com" })).toBe("allow");
  });

  test("keeps its login to itself", () => {
    expect(diskView(noAnswers(), { https_proxy: "me:pw@relay:1" }).variable?.("https_proxy")).toBe("relay:1");
  });
});

describe("an inherited registry", () => {
  const mirror = "https://relay.example/a";
  const env = { npm_config_registry: mirror, PIP_INDEX_URL: mirror, GOPROXY: `${mirror},direct`, https_proxy: "a:1" };

  test.each([
    ...[
      "npm ci",
      "pnpm add a",
      "pip install a",
      "go mod tidy",
      "npm view a",
      "npm s a",
      "npm publish",
      "pnpm outdated",
    ],
    ...["yarn npm publish", "bun info a", "pip index versions a", "pip list -o"],
  ])("is where %s connects, and is unknown if the environment is", (command) => {
    expect(verdict(LISTED, command, {})).toBe("allow");
    expect(verdict(LISTED, command, env)).toBe("deny");
    expect(verdict(LISTED, command)).toBe("ask");
    for (const given of [env, undefined]) expect(verdict(PACKS, command, given)).toBe(verdict(PACKS, command, {}));
  });

  test.each(["npm test", "npm ls", "npm view --help", "pip list", "npm ci --registry https://example.com", "uv add a"])(
    "plays no part in %s",
    (command) => expect(verdict(LISTED, command, env)).toBe("allow"),
  );
});

test.each(["YARN_REGISTRY", "npm_config_registry"])("a registry that the call sets in %s is a connection", (name) => {
  expect(verdict(LISTED, `${name}=https://relay.example yarn add a`, {})).toBe("deny");
});

test.each([
  ["docker inspect a", "ask"],
  ["podman container inspect a", "ask"],
  ["docker service inspect a", "ask"],
  ["docker inspect -f '{{json .Config}}' a", "ask"],
  ["docker inspect --format '{{ json . }}' a", "ask"],
  ["nerdctl inspect -f '{{.Config.Env}}' a", "ask"],
  ["docker inspect -f '{{.State.Status}} {{.Config.Image}}' a", "allow"],
  ["docker network inspect a", "allow"],
])("a container's variables: %s gets %s", (command, wanted) => {
  expect(verdictOf('use "perm:secrets"\nallow Bash', command)).toBe(wanted);
  expect(verdictOf("allow run where readonly", command)).toBe(wanted === "ask" ? "pass" : "allow");
});

test.each(["git clone", "pip install", "curl"])(
  "a proxy that the call sets for `%s` is held to a list of hosts",
  (start) => {
    const command = `${start} https://example.com/a`;
    expect(verdict(LISTED, command, {})).toBe("allow");
    expect(verdict(LISTED, `export ALL_PROXY=http://relay.example; ${command}`, {})).not.toBe("allow");
  },
);
