import type { Table, Tables } from "../table.ts";
import { COMMON, DIFF, FETCH, HISTORY, MERGE, PATHSPEC, REFS, SETTINGS, SWITCH, TRANSFER } from "./git-options.ts";

function reader(options = "", operands = "text*"): Table {
  return { options, operands, readonly: true };
}

/** For a subcommand that gives some of the shared names a meaning of its own. */
function without(options: string, spellings: string): string {
  return spellings.split(" ").reduce((rest, spelling) => ` ${rest}`.replace(` ${spelling}`, " "), options);
}

const LISTING = { operands: "text*" };
/** It prints files of the repository that it runs in, named or not. */
const SHOWS_CONTENT = { operands: "object+pathspec*", also: "read:." };

/** Each of these prints lines of the files, whatever else is asked for. */
const PATCH = `-p -U --cc -c --dd --patch-with-stat --patch-with-raw --word-diff --word-diff-regex --color-words --binary
  --check --diff-merges --remerge-diff`;
const WITH_PATCH = { [PATCH]: SHOWS_CONTENT };
const VERBOSE_DIFF = { "--verbose": { operands: "read+pathspec*" } };
const APPLY = `-3|--3way --reject -p= -C= --whitespace= --ignore-whitespace --ignore-space-change --directory= --include=
  --exclude= --allow-empty`;

const EXTENSIONS = "ts tsx js jsx json py go rs rb java kt swift cs c h cpp php sh md txt yml yaml toml lock html css";
/** Operands of `git checkout` that are far more likely to be files than branches. */
const FILE_NAMES = [".", "./*", "../*", ":*", "*\\**", "*/", ...EXTENSIONS.split(" ").map((ending) => `*.${ending}`)];

const reading: Tables = {
  status: {
    ...reader(
      `-s|--short -b|--branch --porcelain=? --long -v|--verbose -u|--untracked-files=? --ignored=? --ignore-submodules=?
      -z --column=? --show-stash --ahead-behind --no-ahead-behind --renames --no-renames`,
      "list+pathspec*",
    ),
    when: VERBOSE_DIFF,
  },
  "diff diff-tree diff-index diff-files range-diff": {
    ...reader(`${DIFF} --cached|--staged --merge-base --no-index --no-commit-id --root`),
    ...SHOWS_CONTENT,
    prints: "names --name-only --cached --diff-filter -z",
    when: {
      "--name-only --name-status --stat --numstat": { operands: "list+pathspec*", also: "" },
      ...WITH_PATCH,
      "--no-index": { recursive: true, also: "" },
    },
  },
  "log whatchanged": {
    ...reader(`${DIFF} ${HISTORY} -L=object`, "list+pathspec*"),
    when: WITH_PATCH,
  },
  show: {
    ...reader(`${DIFF} ${HISTORY}`),
    ...SHOWS_CONTENT,
    when: { "--name-only --name-status --stat --numstat -s": { also: "" }, ...WITH_PATCH },
  },
  "rev-list": { ...reader(HISTORY), prints: "number --reverse --count --max-count --first-parent --no-merges --all" },
  cherry: reader(`${HISTORY} -v`),
  shortlog: reader(`${without(HISTORY, "-n| --committer=")} -n|--numbered -s|--summary -e|--email -c|--committer
    --group= -w=? --output=write`),
  "blame annotate": reader(
    `-L= -l -t -s -e|--show-email -w -f|--show-name -n|--show-number -p|--porcelain --line-porcelain -M=? -C=? -c -b
    --root --date= --since= --abbrev=? --reverse --ignore-rev= --ignore-revs-file=list --contents=read`,
    "read*",
  ),
  grep: {
    ...reader(
      `-e=pattern -f=pattern+read -i|--ignore-case -w|--word-regexp -v|--invert-match -n|--line-number -h -H -a|--text -I
      -E|--extended-regexp -G|--basic-regexp -F|--fixed-strings -P|--perl-regexp -l|--files-with-matches|--name-only
      -L|--files-without-match -c|--count -o|--only-matching -z|--null -A|--after-context= -B|--before-context=
      -C|--context= -NUM -p|--show-function -W|--function-context -m|--max-count= -r|--recursive --max-depth= --column
      --color=? --no-color --break --heading --full-name --and --or --not --all-match --threads= --cached --untracked
      --recurse-submodules --exclude-standard --no-exclude-standard --no-index -O|--open-files-in-pager=?shell`,
      "pattern read+pathspec*",
    ),
    otherwise: ".",
    recursive: true,
    skips: "ignored untracked",
    when: {
      "--untracked --recurse-submodules": { skips: "ignored" },
      "--no-index --no-exclude-standard": { skips: "" },
      "-l": { prints: "names -l -i -w -E -F -z" },
    },
  },
  "ls-files": {
    ...reader(
      `-c|--cached -d|--deleted -m|--modified -o|--others -i|--ignored -s|--stage -u|--unmerged -k|--killed -t -v -z
      --directory --eol -x|--exclude= -X|--exclude-from=list --exclude-standard --full-name --recurse-submodules
      --error-unmatch --abbrev=? --deduplicate --format=`,
      "list+pathspec*",
    ),
    prints: "names -c -m -z",
  },
  "ls-tree": reader("-d -r -t -l|--long -z --name-only --name-status --full-name --full-tree --abbrev=? --format="),
  "ls-remote": {
    ...reader(
      "-h|--heads|--branches -t|--tags --refs --get-url --symref --exit-code --sort= --upload-pack=shell -o|--server-option=",
    ),
    operands: "git-remote text*",
    also: "git-remote:",
  },
  "cat-file": reader("-p -t -s -e --batch=? --batch-check=? --batch-all-objects", "object+pathspec*"),
  "rev-parse": {
    ...reader(`--verify --short=? --abbrev-ref=? --symbolic --symbolic-full-name --show-toplevel --show-prefix --show-cdup
      --git-dir --git-common-dir --absolute-git-dir --git-path= --is-inside-work-tree --is-inside-git-dir --all
      --is-bare-repository --is-shallow-repository --show-superproject-working-tree --branches=? --tags=? --remotes=?`),
    prints: "number --verify",
    when: {
      "--show-toplevel": { prints: "repository --show-toplevel" },
      "--short": { prints: "number --short" },
      "--abbrev-ref": { prints: "branch --abbrev-ref" },
    },
  },
  describe: reader(
    "--all --tags --contains --abbrev=? --always --long --dirty=? --exact-match --match= --first-parent",
  ),
  "merge-base": {
    ...reader("-a|--all --octopus --independent --is-ancestor --fork-point"),
    prints: "number --fork-point",
  },
  "for-each-ref": reader(`${REFS} --count=`),
  "show-ref show-branch name-rev": reader("-a|--all -r --head --heads --tags --verify -d -s|--hash=? --name-only"),
  "check-ignore check-attr check-ref-format count-objects var verify-commit verify-tag version": reader(
    "-v|--verbose -H|--human-readable -a|--all -n --no-index --branch",
  ),
  help: { ...reader("-a|--all -g|--guides"), operands: "text" },
  fsck: reader("--full --unreachable --dangling --no-dangling --no-reflogs --strict --connectivity-only !--lost-found"),
  "symbolic-ref": reader("--short !-d|--delete !-m=", "text !text"),
  branch: {
    repeatsWords: true,
    ...reader(
      `${REFS} -l|--list -a|--all -r|--remotes -v|--verbose --show-current --abbrev=? --no-abbrev !-d|--delete !-D
      !-m|--move !-M !-c|--copy !-C !-f|--force !-t|--track=? !--no-track !-u|--set-upstream-to= !--unset-upstream
      !--edit-description`,
      "!text*",
    ),
    implies: { "-D": "--delete --force", "-M": "--move --force", "-C": "--copy --force" },
    when: {
      "--list --contains --no-contains --merged --no-merged": LISTING,
      "--show-current": { prints: "branch --show-current" },
    },
  },
  tag: {
    ...reader(
      `${REFS} -l|--list -n=? -v|--verify !-d|--delete !-a|--annotate !-s|--sign !-f|--force !-m|--message=
      !-F|--file=read !-u|--local-user= !-e|--edit`,
      "!text*",
    ),
    when: {
      "--list -n --verify --contains --no-contains --merged --no-merged": LISTING,
      "--message": { repeatsWords: true },
    },
  },
  config: {
    ...reader(
      `--global --system --local --worktree -f|--file=read --get --get-all --get-regexp --get-urlmatch -l|--list --bool
      --int --path -t|--type= --default= -z|--null --name-only --show-origin --show-scope --includes !--add !--replace-all
      !--unset !--unset-all !--rename-section !--remove-section !-e|--edit`,
      "text !text*",
    ),
    commands: { "get list": reader("--all --regexp"), "set unset edit rename-section remove-section": LISTING },
    when: { "--get --get-all --get-regexp --get-urlmatch": LISTING },
  },
  reflog: {
    ...reader(`${DIFF} ${HISTORY}`),
    when: WITH_PATCH,
    commands: { "show list exists": { ...reader(), when: WITH_PATCH }, "expire delete drop": LISTING },
  },
};

const changing: Tables = {
  "add|stage": {
    options: `-A|--all -u|--update -f|--force -n|--dry-run -v|--verbose -p|--patch -i|--interactive -e|--edit
      -N|--intent-to-add --renormalize --ignore-errors --chmod= ${PATHSPEC}`,
    operands: "read+pathspec*",
    // Ignored files are then added too, and those hold the secrets.
    when: { "-f": { recursive: true } },
  },
  commit: {
    options: `-m|--message=message -F|--file=read -t|--template=read -a|--all -n|--no-verify --verify --amend --no-edit -e|--edit
      -C|--reuse-message= -c|--reedit-message= --fixup= --squash= --author= --date= --trailer= --cleanup= --reset-author
      -s|--signoff -S|--gpg-sign=? --no-gpg-sign -v|--verbose -i|--include -o|--only -p|--patch -u|--untracked-files=?
      --allow-empty --allow-empty-message --dry-run ${PATHSPEC}`,
    operands: "list+pathspec*",
    repeatsWords: true,
    when: { "--verbose --patch": VERBOSE_DIFF["--verbose"] },
  },
  rm: {
    options: `-f|--force -r -n|--dry-run --cached --ignore-unmatch --sparse ${PATHSPEC}`,
    operands: "delete+pathspec*",
    when: { "-r": { recursive: true }, "--cached -n": { operands: "list+pathspec*" } },
    risky: true,
  },
  mv: { options: "-f|--force -k -n|--dry-run -v|--verbose", operands: "read+delete+tree* target+tree", risky: true },
  checkout: {
    repeatsWords: true,
    options: `${SWITCH} -b=branch -B=branch -l -p|--patch -2|--ours -3|--theirs --overlay --no-overlay -U|--unified=
      --inter-hunk-context= ${PATHSPEC}`,
    operands: "branch write+tree+pathspec*",
    implies: {
      ...Object.fromEntries(FILE_NAMES.map((glob) => [glob, "--"])),
      "--ours --theirs -p --pathspec-from-file": "--",
    },
    when: { "-b -B --orphan": LISTING, "--": { operands: "write+tree+pathspec*" } },
    risky: true,
  },
  switch: {
    repeatsWords: true,
    options: `${SWITCH} -c|--create=branch -C|--force-create=branch --discard-changes`,
    operands: "branch",
    implies: { "--force": "--discard-changes" },
  },
  restore: {
    options: `-s|--source= -S|--staged -W|--worktree -p|--patch -m|--merge --conflict= -2|--ours -3|--theirs --overlay
      --no-overlay --ignore-unmerged --recurse-submodules=? -U|--unified= --inter-hunk-context= ${PATHSPEC}`,
    operands: "write+tree+pathspec*",
    when: { "--staged": { operands: "list+pathspec*" }, "--worktree": { operands: "write+tree+pathspec*" } },
    risky: true,
  },
  reset: {
    options: `--soft --mixed --hard --merge --keep -p|--patch -N|--intent-to-add --recurse-submodules=? ${PATHSPEC}`,
    operands: "text*",
    risky: true,
  },
  clean: {
    options: "-f|--force -n|--dry-run -d -x -X -i|--interactive -e|--exclude=",
    operands: "delete+tree+pathspec*",
    when: { "-n": { operands: "list+pathspec*", readonly: true } },
  },
  stash: {
    repeatsWords: true,
    options: `-m|--message=message -u|--include-untracked -a|--all -k|--keep-index -S|--staged -p|--patch --index ${PATHSPEC}`,
    when: { "--": { operands: "write+tree+pathspec*" } },
    commands: {
      "list show": { ...reader(`${DIFF} ${HISTORY}`), when: WITH_PATCH },
      push: { repeatsWords: true, operands: "write+tree+pathspec*" },
      "save pop apply branch create store drop clear": LISTING,
    },
    risky: true,
  },
  merge: { options: `${MERGE} -m|--message=message -F|--file=read -n -v|--verbose`, operands: "text*" },
  "cherry-pick revert": {
    options: `${without(MERGE, "-s| --signoff")} -s|--signoff -m|--mainline= -n -x --allow-empty`,
    operands: "text*",
    risky: true,
  },
  rebase: {
    options: `${MERGE} --onto= --root -i|--interactive -x|--exec=shell --autosquash --no-autosquash --keep-base -m|--merge
      -r|--rebase-merges=? -f|--force-rebase --update-refs --edit-todo --empty= -C= -v|--verbose`,
    operands: "text branch",
    repeats: true,
    risky: true,
  },
  am: {
    options: `${APPLY} -c|--scissors -s|--signoff -k|--keep --keep-cr --patch-format= --quoted-cr= --empty= --resolvemsg=
      -S|--gpg-sign=? --abort --continue --skip --quit --show-current-patch=?`,
    operands: "read*",
    risky: true,
    stores: true,
  },
  apply: {
    options: `${APPLY} --check --stat --numstat --summary --apply --index --cached -R|--reverse -v|--verbose --recount -z
      -N|--intent-to-add --no-add --unidiff-zero --allow-overlap --inaccurate-eof --unsafe-paths
      --build-fake-ancestor=write`,
    operands: "read*",
    risky: true,
    stores: true,
  },
  init: {
    options: "--bare -b|--initial-branch= --template=read+tree --separate-git-dir=read+write --shared=?",
    operands: "mode",
  },
  worktree: {
    commands: {
      list: reader("--porcelain -v|--verbose -z"),
      add: { options: "-b= -B= -f|--force -d|--detach --lock --reason= --track --no-checkout", operands: "mode text" },
      remove: { options: "-f|--force", operands: "list" },
      "prune move lock unlock repair": { options: "-n|--dry-run -v|--verbose -f|--force --expire=", operands: "list*" },
    },
  },
  bisect: {
    commands: {
      run: { operands: "command", repeats: true },
      log: reader(),
      "start good bad old new skip reset": LISTING,
    },
  },
  notes: { commands: { "list show": reader(), "add append edit remove copy merge prune": LISTING } },
  "difftool mergetool": {
    options: "-x|--extcmd=shell -t|--tool= -y|--no-prompt -d --cached|--staged",
    operands: "read*",
    repeats: true,
  },
  "filter-branch": {
    options: `--env-filter=shell --tree-filter=shell --index-filter=shell --parent-filter=shell --msg-filter=shell
      --commit-filter=shell --tag-name-filter=shell --setup=shell --subdirectory-filter= --prune-empty -f|--force -d=`,
    operands: "text*",
    repeats: true,
  },
  archive: {
    options: "-o|--output=write --format= --prefix= --remote=git-remote --exec=shell",
    operands: "text read+pathspec*",
  },
  "format-patch": {
    options: `${without(DIFF, "-s| --cc")} ${without(HISTORY, "-n|")} -o|--output-directory=mode --stdout -n|--numbered
      -s|--signoff --cc= --to= -v|--reroll-count= --suffix= --start-number= --subject-prefix= --add-header= --base=
      --in-reply-to= --signature= --signature-file=read --interdiff= --range-diff= --cover-letter`,
    operands: "object+pathspec*",
  },
  "hash-object": reader("-t= --stdin !-w", "read*"),
  gc: { options: "--aggressive --auto --prune=? --no-prune --force", operands: "text*" },
  "update-ref": { options: "-d -m= --no-deref --stdin", operands: "text*" },
  "prune repack replace update-index read-tree write-tree commit-tree checkout-index sparse-checkout filter-repo":
    LISTING,
  credential: LISTING,
};

const connecting: Tables = {
  push: {
    options: `-f|--force --force-with-lease=? --force-if-includes -d|--delete -n|--dry-run -u|--set-upstream --all|--branches
      --mirror --tags --follow-tags --prune --atomic --porcelain --no-verify --verify -v|--verbose -o|--push-option=
      --repo=git-remote --signed=? --recurse-submodules= --thin -4|--ipv4 -6|--ipv6 --receive-pack|--exec=shell`,
    operands: "git-remote refspec*",
    also: "git-remote:",
    implies: { "+*": "--force", "*:+*": "--force", ":*": "--delete", "--mirror": "--force --delete" },
  },
  fetch: { options: FETCH, operands: "git-remote text*", also: "git-remote:" },
  pull: {
    options: `${without(FETCH, "-j|--jobs=")} ${MERGE} -j|--jobs=? -r|--rebase=? --no-rebase -n`,
    operands: "git-remote text*",
    also: "git-remote:",
  },
  clone: {
    options: `${TRANSFER} -b|--branch= -o|--origin= -c|--config=setting -u|--upload-pack=shell -n|--no-checkout --bare
      --mirror -l|--local -s|--shared --single-branch --no-single-branch --recursive --sparse --shallow-submodules
      !--template= --reference= --separate-git-dir=mode --bundle-uri=url --server-option=`,
    operands: "git-remote mode",
  },
  remote: {
    options: "-v|--verbose",
    readonly: true,
    commands: {
      "get-url": reader("--push --all"),
      show: reader("-n", "git-remote*"),
      "update prune": { options: "-p|--prune -n|--dry-run", operands: "git-remote*", also: "git-remote:" },
      "add set-url set-head set-branches rename remove|rm": { options: "-f -t= -m= --push --add", operands: "text*" },
    },
  },
  submodule: {
    readonly: true,
    commands: {
      "status summary": reader("--cached --recursive"),
      foreach: { options: "--recursive", operands: "words", repeats: true },
      add: { options: "-b|--branch= --name= --depth= -f|--force", operands: "git-remote mode" },
      "update init sync deinit": {
        options: "--init --recursive --remote --all -f|--force --depth=",
        operands: "list+pathspec*",
      },
    },
  },
  "send-email": { options: "--to= --cc= --from= --smtp-server=host --sendmail-cmd=shell", operands: "read*" },
};

export const git: Tables = {
  git: {
    syntax: "gnu",
    options: `-C=cwd -c=setting !--config-env= !--git-dir= !--work-tree= !--namespace= !--exec-path=? !--bare !--attr-source=
      -P|--no-pager --paginate --no-optional-locks --no-replace-objects --no-advice --literal-pathspecs --glob-pathspecs
      --noglob-pathspecs --icase-pathspecs --version ${COMMON}`,
    settings: SETTINGS,
    commands: { ...reading, ...changing, ...connecting },
    when: { "--version --help": { readonly: true } },
  },
};
