import { symlinkSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { replayable } from "../../../src/gate/audit/replayable.ts";
import { compile } from "../../../src/index.ts";
import { shell } from "../../support/calls.ts";
import { LOG, logged } from "./logged.ts";

const SECRET = "Zq7xK2mVb9TfL4wRc8Ny";
const TOKEN = `ghp_${SECRET}${SECRET}`;
const GIT = {
  ".git/HEAD": "ref: refs/heads/main\n",
  ".git/config": `[http]\n extraheader = ${SECRET}\n[remote "origin"]\n url = https://short7@example.com/a.git\n[alias]\n p = push -f`,
};

test.for([
  ["a token", shell(`gh auth login ${TOKEN}`)],
  ["a word that is also tried as a path", shell(`mytool --password ${SECRET}`)],
  ["a variable that is used later", shell(`TOKEN=${SECRET}; curl https://example.com/$TOKEN`)],
  ["a password where the reason is cut", shell(`echo ${"a".repeat(120)} https://me:${SECRET}${SECRET}@example.com`)],
  ["a password where the command is cut", shell(`: ${"a".repeat(32_740)} https://me:${SECRET}@a ${"b".repeat(9000)}`)],
  ["a named field", { tool: "mcp__a__b", input: { auth: { api_key: SECRET } } }],
  ["a key", { tool: "mcp__a__b", input: { [TOKEN]: 1 } }],
  ["Write", { tool: "Write", input: { file_path: "a", content: SECRET } }],
  ["Edit", { tool: "Edit", input: { file_path: "a", old_string: SECRET, new_string: SECRET } }],
  ["MultiEdit", { tool: "MultiEdit", input: { file_path: "a", edits: [{ old_string: SECRET, new_string: "" }] } }],
  ["NotebookEdit", { tool: "NotebookEdit", input: { notebook_path: "a", new_source: SECRET } }],
  ["an MCP edit", { tool: "mcp__fs__edit_file", input: { path: "a", edits: [{ oldText: SECRET, newText: SECRET }] } }],
  ["an MCP write", { tool: "mcp__fs__save", input: { path: "a", data: SECRET, other: `a\n${SECRET}` } }],
  ["a long value", { tool: "mcp__a__b", input: { note: `${SECRET} `.repeat(200) } }],
  ["a heredoc", shell(`mkdir a && cat > a/b <<'E'\n${SECRET}\nE\nls`)],
  ...[
    ...["cat 1> a", "cat &> a", "/bin/cat > a", "command cat > a", "sudo -u me tee a", "dd of=a", "git -C a apply"],
    ...["apply_patch", "base64 -d > a", "kubectl -n a apply -f -", "ssh host 'cat > a'", "docker exec -i a tee b"],
    ...["timeout 5 tee a", "sudo --user me tee a", "git -c a.b=c apply", "sh -c 'cat > a'", "docker secret create a -"],
    ...["kubectl exec -i a -- sh -c 'cat >> b'", "ssh -p 22 host sudo tee -a b"],
  ].map((start) => [`a heredoc to ${start}`, shell(`${start} <<E\n${SECRET}\nE`)] as const),
  ...[
    `{ cat <<E\n${SECRET}\nE\n} > a`,
    `cat <<E | envsubst | tee a | head -1\n${SECRET}\nE`,
    `bash -lc 'cat > a <<E\n${SECRET}\nE'`,
    `ssh host <<'O'\ncat > a <<E\n${SECRET}\nE\nO`,
    `tee a <<< '${SECRET}'`,
    `echo 'a\n${SECRET}' > a`,
    `printf 'a\\n${SECRET}\\n' | sudo tee a`,
  ].map((command) => [JSON.stringify(command), shell(command)] as const),
  ...[
    { file_contents: SECRET },
    { "new-content": SECRET },
    { content: { a: [SECRET] } },
    { input: `*** Begin Patch\n+${SECRET}` },
    { command: `cat > a <<E\n${SECRET}\nE` },
    { argv: ["mysql", `-p${SECRET}`] },
  ].map((input) => [`a field ${Object.keys(input).join()}`, { tool: "mcp__a__create", input }] as const),
  ["a long address", { tool: "WebFetch", input: { url: `https://example.com/${SECRET}?${"a".repeat(3000)}` } }],
  ["a piped heredoc", shell(`if true; then cat <<E | sudo tee a\n${SECRET}\nE\nfi`)],
] as const)("nothing of %s is logged, and the line says what changed", ([, call]) => {
  for (const policy of ["deny *", 'deny connect  deny read where path matches "*.pem"  ask run']) {
    const box = logged(policy, { "~/.config/perm/observe/b.perm": "ask *" });
    box.gate.decide(call);
    expect(box.read(LOG)).not.toContain(SECRET.slice(0, 8));
    expect([...(box.last()["dotperm.masked"] ?? []), ...(box.last()["dotperm.omitted"] ?? [])]).not.toEqual([]);
  }
});

test.for([
  ["bash <<E\nrm a\nE", "bash <<E\nrm a\nE"],
  ["cat <<E | sh\nrm a\nE", "cat <<E | sh\nrm a\nE"],
  ["cat <<E > >(sh)\nrm a\nE", "cat <<E > >(sh)\nrm a\nE"],
  ["echo 'cat > a <<E'\nrm a\nE", "echo 'cat > a <<E'\nrm a\nE"],
  ...[
    ...["echo 'ls\nrm a' | sh > log", "{ tee a <<E\nrm a\nE\n} | sh", "{ sh <<E\nrm a\nE\n} > log", "echo a > b"],
    ...["cat <<E | tee a | sh\nrm a\nE", "sh -c \"cat > a <<'E'\n$(rm a)\nE\"", "cat <<E > /dev/fd/3\nrm a\nE"],
    ...["kubectl exec -i apply -- sh <<E\nrm a\nE", "ssh host 'cat > a; sh a' <<E\nrm a\nE"],
    ...["xargs tee <<E\nrm a\nE", "docker run -i a cat <<E > b\nrm a\nE", "ssh -o ProxyCommand=tee a <<E\nrm a\nE"],
  ].map((command) => [command, command]),
  ['echo "a\n$(rm a)" > b', 'echo "[omitted: 9 characters] $(rm a)" > b'],
  ["cat > a <<E\nb $(rm a)\nE\nls", "cat > a <<E\n[omitted: 10 characters] $(rm a)\nE\nls"],
])("what runs stays in the log: %j", ([command = "", kept]) => {
  const box = logged("allow *");
  box.gate.decide(shell(command));
  expect(box.last()["gen_ai.tool.call.arguments"]).toEqual({ command: kept });
});

test("of the files that were read, only the lines that matter are logged", () => {
  const kube = `users:\n- user:\n    client-key-data: ${SECRET}\ncurrent-context: prod\n`;
  const policy = 'deny run "kubectl" where flag "--context" == "prod"  ask run "git push" where remote == "a"';
  const box = logged(policy, { ...GIT, "~/.kube/config": kube, other: SECRET });
  box.gate.decide(shell("git push; kubectl get pods; kubectl --kubeconfig other get pods"));
  expect(box.last()["dotperm.disk"]?.read).toMatchObject({
    [box.path("~/.kube/config")]: "current-context: prod",
    [box.path(".git/config")]: '[remote "origin"]\nurl = https://[secret]@example.com/a.git\n[alias]\np = push -f',
    [box.path("other")]: "",
  });
});

test("a fact is masked by its own name, its source's or its shape, and replays as unknown", () => {
  const policy = 'fact a: string from env "API_KEY"  fact b: string from env "B"  fact stage: string from env "STAGE"';
  const box = logged(policy, {}, { env: { API_KEY: SECRET, B: TOKEN, STAGE: "prod" }, facts: { password: SECRET } });
  box.gate.decide(shell("ls"));
  expect(box.read(LOG)).not.toContain(SECRET);
  expect(replayable(box.last())?.context.facts).toEqual({ a: null, b: null, password: null, stage: "prod" });
});

test("a line is bounded whatever the input, and keeps the command", () => {
  const box = logged("allow *");
  const circular: Record<string, unknown> = { big: 1n };
  circular.self = circular;
  const wide = Object.fromEntries(Array.from({ length: 50_000 }, (_, at) => [`k${at}`, "v"]));
  for (const more of [wide, { wide }, { list: Array(1e5).fill(1) }, circular, { ["k".repeat(1e6)]: 1 }]) {
    box.gate.decide({ tool: "Bash", input: { ...more, command: "ls" } });
    expect(box.last()["gen_ai.tool.call.arguments"]?.command).toBe("ls");
    expect(box.last()["dotperm.omitted"]).not.toBeUndefined();
    expect(JSON.stringify(box.last()).length).toBeLessThan(50_000);
  }
  expect(box.records()).toHaveLength(5);
});

test("a record replays to the same decision without the disk", () => {
  const policy = `use "perm:recommended"  fact ci: bool from env "CI"  ask run "git push" where branch == "main" and ci`;
  const files = { ...GIT, "~/.ssh/id_rsa": "", "src/.env": "", "src/a.ts": "", ".gitignore": "# a\nbuild\n" };
  const box = logged(policy, files, { env: { CI: "true" } });
  symlinkSync(box.path("~/.ssh"), box.path("keys"));
  const again = compile(policy);
  const part = fc.constantFrom(
    ...["cat keys/id_rsa", "cat src/*", "grep -r a .", "git push", "git p", "cd src", "rm -r src", "cat .env"],
    ...["echo a > ~/.config/perm/a.perm", "cp -r src b", "ls"],
  );
  const replays = fc.property(fc.array(part, { minLength: 1, maxLength: 3 }), (parts) => {
    const { verdict, actions } = box.gate.decide(shell(parts.join(" && ")));
    const { call, context, unanswered } = replayable(box.last())!;
    const replayed = again.decide(call, context);
    expect([replayed.verdict, replayed.actions.map((one) => one.verdict)]).toEqual([
      verdict,
      actions.map((one) => one.verdict),
    ]);
    expect(unanswered).toEqual([]);
  });
  fc.assert(replays, { seed: 5, numRuns: 60 });
});

test("a replay notes the questions that the record cannot answer", () => {
  const box = logged("allow *");
  box.gate.decide(shell("ls"));
  const { context, unanswered } = replayable(box.last())!;
  expect(context.files?.kind("/new")).toBeUndefined();
  expect(unanswered).toEqual([{ question: "kind", path: "/new" }]);
});

test("a record keeps no password from a client's settings, and still replays", () => {
  const policy = 'default allow deny query unless readonly deny run where target contains "prod"';
  const remote = (name: string) => `[remote "${name}"]\n url = https://git.heroku.com/${name}.git\n`;
  const box = logged(policy, {
    "~/.my.cnf": `[client]\npassword=${SECRET}\ninit-command=delete from a\n`,
    "~/.sqliterc": `-- ${SECRET}\ndelete from a;\n`,
    ".git/HEAD": "ref: refs/heads/main\n",
    ".git/config": `${remote("dev")}${remote("prod")}[heroku]\n remote = prod\n`,
  });
  for (const command of ["mysql -e 'select 1'", "sqlite3 a.db 'select 1'", "heroku restart"]) {
    expect(box.gate.decide(shell(command)).verdict).toBe("deny");
    const { call, context, unanswered } = replayable(box.last())!;
    expect([compile(policy).decide(call, context).verdict, unanswered]).toEqual(["deny", []]);
  }
  expect(box.read(LOG)).not.toContain(SECRET);
});
