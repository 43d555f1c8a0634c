import { describe, expect, it } from "vitest";
import { analyse } from "./analyse.ts";

const PAYLOAD = "v='z[$(p)]'; ";

function isNoticed(script) {
  const { runs, causes } = analyse(script);
  return causes.length > 0 || runs.some((run) => run.program === "p");
}

describe("a hidden command is found or reported", () => {
  const noticed = (scripts: string[]) => it.each(scripts)("%j", (script) => expect(isNoticed(script)).toBe(true));

  describe("behind quotes that do not protect it", () => {
    noticed([
      "q $(( 2 * '`p`' ))",
      "for ((;'$(p)';)); do q; done",
      "z=(1); q ${z[@]:0:'$(p)'}",
      "z['`p`']+=1",
      "local z=([1+'$(p)']=1)",
      `q "\${u:+$'\\x60p\\x60'}"`,
      "q <<E\n${u-'`p`'}\nE",
      "q 1>&'$(p)'",
      'q <<E\n${u-$""(p)}\nE',
      "z=(['`p`']\\\n=1)",
      "q {z['`p`']}<f",
    ]);
  });

  describe("in a value that is evaluated again", () => {
    noticed(
      [
        "w=v; ((w))",
        "q $[v]",
        "[[ 1 -lt v ]]",
        "z[v]=1",
        "z=([v]=1)",
        "q ${HOME:0:v}",
        "declare -i n; n=v",
        "declare -i n; read n <<< v",
        "declare -i n; for n in v; do q; done",
        `[ ! -v "$v" ]`,
        `wait -p "$v"`,
        `unset "$v"`,
        `export "$v=1"`,
        `: "$v"; ((_))`,
        "[[ $v =~ .* ]]; ((BASH_REMATCH))",
        "f() { (($1)); }; f $v",
        "v0=$v; ((v$?))",
        "n=1; while q; do ((n)); n=$v; done",
        `export v; bash -c '((v))'`,
        `getopts a: o -a "$v"; ((OPTARG))`,
      ].map((script) => PAYLOAD + script),
    );
    noticed([
      "n=$(cat f); q $((n + 1))",
      "read n < f; [[ $n -eq 1 ]]",
      `z=(); declare z="$(cat f)"`,
      "BASH_ENV='$(p)' bash f",
    ]);
  });

  describe("where the parser reads the text differently", () => {
    noticed([
      "v=p; $\\\nv",
      "q ${HOME~`p`}",
      "q 1>&-p",
      "q `$'\\x\\\n70'`",
      "q $(r <<E)\n#$(p)\nE",
      "z=(`p`)1",
      "q\0; r",
      "q )",
    ]);
  });

  describe("in zsh and newer bash", () => {
    noticed(["q *(e:p:)", "q *(+p)", "q a(e:p:)", "q =(p)", "q ${(e)v}", "=p", "q ${ p; }", "q ${| p; }"]);
  });

  describe("behind a name that was changed", () => {
    noticed([
      "hash -p /bin/p q; q",
      "enable -f ./a.so q",
      "alias q=r\nq",
      "BASH_CMDS[q]=/bin/p; q",
      "trap 'v=p' DEBUG; v=q; $v",
      "set -k; q PATH=.",
    ]);
  });
});

describe("the guard is quiet on ordinary commands", () => {
  it.each([
    "i=0; while q; do i=$((i+1)); ((i++)); let i+=1; done",
    "n=$(grep -ci a f); q $((n + 1))",
    "n=$(q | wc -l); [[ $n -gt 3 ]] && q $((n * 2))",
    "q; n=$?; [[ $n -ne 0 ]]",
    "[[ $n -gt 3 && ${m:-0} -lt 2 ]]; q $((n + $m + 16#ff))",
    "z=(a b); for i in ${!z[@]}; do q ${z[$i]} ${z[0]} ${#z[@]}; done",
    "x=$(q); q ${x:0:7} ${x: -1} $((${#x} - 1))",
    "while IFS= read -r line; do q; done < f",
    `declare -A seen; for f in *; do seen[$f]=1; done`,
    "n=$(cat f); [ $n -gt 3 ]",
    "set -euo pipefail; shopt -s nullglob; trap 'q' EXIT INT",
    `f() { local x="$1" y=$(q); printf '%s\\n' "$x"; }`,
    `q '$(p)' "\\$(p)" "a$" --format='%H' == "{a}" HEAD@{1}`,
    "q $(( $(date +%s) - 60 ))",
  ])("%s", (script) => expect(analyse(script).causes).toEqual([]));
});

it("keeps what it found before a syntax error, at any depth", () => {
  const { runs, causes } = analyse("q `p; if`");
  expect(runs.map((run) => run.program)).toEqual(["p", "q"]);
  expect(causes).toEqual([expect.stringContaining("syntax error")]);
});

it("analyses what is known of a script with a hole, and reports the rest", () => {
  const { runs, causes } = analyse(`sh -c "p $x"`);
  expect(runs.map((run) => run.program)).toContain("p");
  expect(causes).toEqual(["its code is known only at run time"]);
});
