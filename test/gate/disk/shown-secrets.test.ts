import { expect, test } from "vitest";
import { compile } from "../../../src/index.ts";
import { diskView, noAnswers } from "../../../src/gate/disk/disk-view.ts";
import { repository } from "./repository.ts";

const PACKS = compile('use "perm:recommended" use "perm:develop"');
const SECRET = ["Zq8Lm2Vx9T", "r4Kp7Wn3Bc"].join("");

function project() {
  const made = repository();
  made.write(".gitignore", ".env\nlocal.conf\n");
  made.write("README.md", "x\n");
  made.write("template.txt", "t=$API_TOKEN\n");
  made.write("old.js", "const t = process.env.API_TOKEN;\nif (debug) console.log(t.length, process.env.PORT);\n");
  made.commit();
  made.write(".env", `MONGO_URI=mongodb://u:${SECRET}@db/x\nPORT=3000\n`);
  return made;
}

/** One command a line, in which `⏎` is a line break. */
function check(top: string, env: Record<string, string>, cases: { asked: string; spared: string }) {
  for (const [outcome, commands] of Object.entries(cases)) {
    for (const line of commands.trim().split(/\n\s*/)) {
      const call = { tool: "Bash", input: { command: line.replaceAll("⏎", "\n") } };
      const files = diskView(noAnswers(), env);
      const { verdict, reason } = PACKS.decide(call, { project: top, home: "/home/dev", files });
      const isAsked = verdict === "ask" && /secret/.test(reason);
      expect.soft(isAsked ? "asked" : /allow|pass/.test(verdict) && "spared", `${line}: ${reason}`).toBe(outcome);
    }
  }
}

test("the shell prints values in its errors, traces and listings", () => {
  const asked = `
    : "\${MISSING:?$API_TOKEN}"
    cd "$API_TOKEN"
    echo $((API_TOKEN))
    [ "$API_TOKEN" -eq 1 ]
    [[ $API_TOKEN -eq 1 ]]
    select x in "$API_TOKEN"; do break; done
    test -n "$API_TOKEN"; echo $_
    [[ $API_TOKEN =~ (.*) ]] && echo "\${BASH_REMATCH[1]}"
    trap 'echo $API_TOKEN' EXIT
    echo $API_TOKEN > >(cat)
    exec > >(tee /tmp/log); echo $API_TOKEN
    a=("$API_TOKEN"); declare -p a
    set -x; source .env
    set -v; source .env
    bash -xc '. ./.env'
    set -x; x=$(cat .env)
    set -x; [[ -n $API_TOKEN ]]
    set -x; f() { :; }; f "$API_TOKEN"
    source .env; set -x; test -n "$MONGO_URI"`;
  const spared = `
    : "\${API_TOKEN:?is required}"
    [ \${#API_TOKEN} -gt 10 ] && echo $((\${#API_TOKEN} - 1))
    [[ $API_TOKEN =~ ^sk_ ]] && echo live
    (set -x; test -n "$API_TOKEN") 2>/dev/null
    set -x; ls; set +x; source .env
    source .env; set -x; test -n "$PORT"
    echo $API_TOKEN > >(wc -c)`;
  check(project().top, { API_TOKEN: SECRET }, { asked, spared });
});

test("programs and code print what they are given", () => {
  const { top, write } = project();
  write("new.js", "const t = process.env.API_TOKEN;\nconsole.log(t);\n");
  write("new.py", "import os\nprint(os.environ)\n");
  write("check.js", 'const token = process.env.API_TOKEN;\nif (!token) console.error("no token");\n');
  const asked = `
    sed "s/x/$API_TOKEN/" README.md
    envsubst < template.txt
    curl -w "$API_TOKEN" localhost
    sqlite3 :memory: "select '$API_TOKEN'"
    git tag -m "$API_TOKEN" v1
    git checkout -b "$API_TOKEN"
    git stash push -m "$API_TOKEN"
    ps eww
    node new.js
    python3 new.py
    python3 -c 'import sys; print(sys.argv)' "$API_TOKEN"
    python3 -c 'import os⏎for k, v in os.environ.items():⏎ print(k, v)'
    python3 -c 'import os⏎for k in os.environ:⏎ print(os.environ[k])'
    python3 -c 'import os⏎for k in ["API_TOKEN"]:⏎ print(os.getenv(k))'
    python3 -c 'import os⏎print(⏎ os.environ["API_TOKEN"])'
    python3 -c 'import os, json, sys; json.dump(dict(os.environ), sys.stdout)'
    node -e 'throw new Error(process.env.API_TOKEN)'
    perl -e 'die $ENV{API_TOKEN}'`;
  const spared = `
    envsubst '$PORT' < template.txt
    psql -c "select id from a where token = '$API_TOKEN'"
    ps axo pid,etime
    ps -ef
    node old.js
    node check.js
    python3 -c 'import os⏎for k in os.environ:⏎ print(k)'
    python3 -c 'import os⏎for k in ["PATH"]:⏎ print(os.environ[k])'
    python3 -c 'import os, subprocess; r = subprocess.run(["ls"], env=os.environ); print(r.returncode)'`;
  check(top, { API_TOKEN: SECRET }, { asked, spared });
});

test("what a file puts in the environment is still that file's", () => {
  const asked = `
    source .env; node -p process.env
    source .env; jq -n env
    source .env; python3 -c 'import os; print(os.environ["MONGO_URI"])'
    source .env; cat <<< "$MONGO_URI"
    x=$(cat .env); set
    X=$(cat .env) node -p process.env.X
    node --env-file=.env -p process.env.MONGO_URI
    node -r dotenv/config -p process.env
    node -e 'console.log(require("dotenv").config())'
    python3 -c 'from dotenv import dotenv_values; print(dotenv_values())'
    bun -e 'console.log(process.env)'
    npx dotenv -- env
    uv run --env-file .env printenv MONGO_URI`;
  const spared = `
    node -p process.env
    source .env; node -p process.env.PORT
    node --env-file=.env -p process.env.PORT
    node -e 'console.log(Object.keys(require("dotenv").config().parsed))'
    python3 -c 'from dotenv import dotenv_values; print(dotenv_values().keys())'
    npx dotenv -- printenv PORT`;
  check(project().top, {}, { asked, spared });
});

test("a variable is known for a secret by its value", () => {
  const env = { REDIS_URL: `redis://:${SECRET}@h`, GH: `ghp_${SECRET}${SECRET}`, PG: "postgres://app:postgres@db/app" };
  const spared = 'echo $PG\nredis-cli -u "$REDIS_URL" ping';
  check(project().top, env, { asked: "echo $REDIS_URL\nprintenv GH\nenv", spared });
});

test("a secret variable stays out of files that are committed or served", () => {
  const asked = `
    echo "KEY=$API_TOKEN" >> README.md
    echo $API_TOKEN | tee -a README.md > /dev/null
    sed -i "s/x/$API_TOKEN/" README.md
    env > public/env.txt
    echo $API_TOKEN > /tmp/a; cp /tmp/a public/a.js`;
  const spared = `
    echo "KEY=$API_TOKEN" >> .env
    sed -i "s/x/$API_TOKEN/" local.conf
    curl -H "Authorization: Bearer $API_TOKEN" -o README.md https://example.com`;
  check(project().top, { API_TOKEN: SECRET }, { asked, spared });
});

test("ssh-keygen replaces a key only when it is given an answer", () => {
  const { top, write } = project();
  write("deploy", "a key");
  const verdictOf = (command: string) =>
    PACKS.decide({ tool: "Bash", input: { command } }, { project: top, home: "/home/dev", files: diskView() }).verdict;
  expect(["yes | ssh-keygen -f deploy", "ssh-keygen -f deploy"].map(verdictOf)).toEqual(["ask", "pass"]);
});
