import type { Table, Tables } from "../table.ts";
import { HELP, letters } from "./common.ts";

const MATCHING = `${HELP} -i|--ignore-case -v|--invert-match -w|--word-regexp -c|--count -l|--files-with-matches`;
const PATTERNS = `${MATCHING} -e|--regexp=pattern -f|--file=read+pattern -F|--fixed-strings -x|--line-regexp
  -m|--max-count= -A|--after-context= -B|--before-context= -C|--context= -o|--only-matching -b|--byte-offset
  -H|--with-filename -n|--line-number -a|--text --line-buffered -V`;
const GREP_CHOICE = "-e -f -E -F -G -P -i -v -w -x -m -s -a -I --line-buffered";

const grep: Table = {
  options: `${PATTERNS} -E|--extended-regexp -G|--basic-regexp -P|--perl-regexp --no-ignore-case -y -NUM
    -r|--recursive -R|--dereference-recursive -d|--directories= -D|--devices= --include=include --exclude=exclude
    --exclude-dir=exclude+tree --include-dir= --exclude-from=read -L|--files-without-match -q|--quiet|--silent
    -s|--no-messages -h|--no-filename --label= -T|--initial-tab -Z|--null -z|--null-data -U|--binary --binary-files=
    --color|--colour=? --group-separator= --no-group-separator --mmap ${letters("IJOpSu")}`,
  operands: "pattern read*",
  syntax: "gnu",
  readonly: "always",
  prints: `lines ${GREP_CHOICE}`,
  excludes: "names",
  implies: { "-R": "-r" },
  when: {
    "-R -S": { follows: true },
    "-q -c -l -L": { conceals: true },
    "-c": { prints: `count ${GREP_CHOICE} -c` },
    "-r -d": { recursive: true, otherwise: "." },
    "-l -L": { prints: `names ${GREP_CHOICE} -l -L -n -H -r -R -Z --include --exclude --exclude-dir` },
  },
  filters: true,
  purpose: "read",
};

const RG_UNIGNORING = `--no-ignore --no-ignore-dot --no-ignore-exclude --no-ignore-files --no-ignore-global
  --no-ignore-parent --no-ignore-vcs`;
const RG_NAMES = "names -l --files --files-without-match -e -F -i -S -s -w -U -P -g -t -T -0 -u --hidden --no-ignore";
const TREE_SEARCH: Table = {
  operands: "pattern read*",
  otherwise: ".",
  prefersInput: true,
  recursive: true,
  readonly: true,
};

export const search: Tables = {
  "grep|egrep|fgrep|ggrep": grep,
  rgrep: { ...grep, recursive: true, otherwise: "." },
  "zgrep|zegrep|zfgrep bzgrep xzgrep zstdgrep": { ...grep, readonly: true },
  "rg|ripgrep": {
    ...TREE_SEARCH,
    options: `${PATTERNS} ${RG_UNIGNORING} !--pre=shell --pre-glob= --no-pre !--hostname-bin=shell -z|--search-zip
      -g|--glob=include --iglob= --glob-case-insensitive -t|--type= -T|--type-not= --type-add= --type-clear= --type-list
      --ignore-file=read --ignore-file-case-insensitive -.|--hidden --no-hidden -u|--unrestricted -L|--follow
      -d|--max-depth|--maxdepth= --max-filesize= --one-file-system --files --files-without-match --count-matches
      -s|--case-sensitive -S|--smart-case -U|--multiline --multiline-dotall -P|--pcre2 --pcre2-version --engine=
      --auto-hybrid-regex --no-pcre2-unicode --no-unicode --crlf -E|--encoding= --null-data --binary -r|--replace=
      -N|--no-line-number -I|--no-filename --heading --no-heading --column --no-column --color= --colors= -p|--pretty
      --context-separator= --no-context-separator --field-context-separator= --field-match-separator= --path-separator=
      --hyperlink-format= -M|--max-columns= --max-columns-preview --trim --vimgrep --json --passthru|--passthrough
      -0|--null -q|--quiet --stats --sort= --sortr= --sort-files --include-zero --stop-on-nonmatch -j|--threads=
      --dfa-size-limit= --regex-size-limit= --block-buffered --mmap --no-mmap --no-config --no-messages
      --no-ignore-messages --no-require-git --debug --trace --generate= -h`,
    skips: "hidden ignored",
    typeOption: "-t",
    when: {
      // A type, or a `!` line of an ignore file, picks hidden files too.
      "--hidden --type-add --ignore-file": { skips: "ignored" },
      "--type-add": { typeOption: "" },
      "-q -c -l --count-matches --files-without-match": { conceals: true },
      "--json": { conceals: false },
      "-L": { follows: true },
      [`-u ${RG_UNIGNORING}`]: { skips: "" },
      "--iglob --glob-case-insensitive": { skips: "", typeOption: "", recast: "-g=text" },
      "-l --files-without-match": { prints: RG_NAMES },
      "--files": { operands: "list*", prints: RG_NAMES },
      [`${HELP} -h -V --type-list --pcre2-version`]: { operands: "text*" },
    },
    repeats: true,
  },
  ag: {
    ...TREE_SEARCH,
    options: `${MATCHING} !--pager=shell --nopager -A|--after=? -B|--before=? -C|--context=? -g=pattern
      -G|--file-search-regex= -m|--max-count= -p|--path-to-ignore=read --ignore=exclude --ignore-dir=exclude+tree --depth=
      --workers= -W|--width= --hidden -u|--unrestricted -U|--skip-vcs-ignores -a|--all-types -t|--all-text -f|--follow
      -F|-Q|--literal|--fixed-strings -L|--files-without-matches -n|--norecurse -r|-R|--recurse -o|--only-matching
      -s|--case-sensitive -S|--smart-case -z|--search-zip -0|--null|--print0 -H|--heading --noheading --group --nogroup
      --color --nocolor --column --filename --nofilename --numbers --nonumbers --break --nobreak --silent --stats
      --vimgrep --passthru --search-binary --list-file-types --python --js --ts --go --rust --java --ruby --cpp --cc
      --html --css --json --yaml --markdown --shell`,
    skips: "hidden ignored",
    when: { "--hidden": { skips: "ignored" }, "-u -U -a -t": { skips: "" }, "-f": { follows: true } },
  },
  // Its `--output` was once evaluated as Perl, and an ackrc may name a pager.
  "ack|ack-grep": {
    ...TREE_SEARCH,
    options: `${MATCHING} !--pager=shell --nopager !--output= !--ackrc=read --noenv --match=pattern -g=pattern -f !-x
      !--files-from=names -A|--after-context= -B|--before-context= -C|--context=? -m|--max-count= -t|--type= -T=
      --type-add= --type-set= --ignore-dir=exclude+tree --ignore-file= -Q|--literal -L|--files-without-matches
      -H|--with-filename -h|--no-filename -r|-R|--recurse -n|--no-recurse -k|--known-types -S|--smart-case --color
      --nocolor --group --nogroup --heading --noheading --column --sort-files --print0 --passthru --help-types -o -s -1
      --python --js --ts --go --rust --java --ruby --perl --cpp --cc --html --css --json --yaml --shell`,
    when: { "-f": { operands: "list*" } },
  },
  "fd|fdfind": {
    options: `${HELP} -x|--exec=command+placeholder -X|--exec-batch=command+placeholder --batch-size=
      --base-directory=cwd --search-path=list+tree -H|--hidden -I|--no-ignore -u|--unrestricted --no-ignore-vcs
      --no-ignore-parent --no-require-git -s|--case-sensitive -i|--ignore-case -g|--glob --regex -F|--fixed-strings
      --and= -a|--absolute-path -l|--list-details -L|--follow -p|--full-path -0|--print0 --max-results= -1 -q|--quiet
      --show-errors --strip-cwd-prefix=? --one-file-system|--mount|--xdev -d|--max-depth|--maxdepth= --min-depth=
      --exact-depth= --prune -t|--type= -e|--extension= -E|--exclude= --ignore-file=read -c|--color= -j|--threads=
      -S|--size= --changed-within|--changed-after|--newer= --changed-before|--older= -o|--owner= --path-separator=
      --format= --hyperlink=? -h -V`,
    operands: "pattern list*",
    otherwise: ".",
    readonly: true,
    feeds: "names",
    when: { "-L": { follows: true } },
    prints: "names -H -I -u -s -i -g -F -a -p -0 -d -t -e -E -S --min-depth --changed-within --changed-before",
    repeats: true,
  },
  "locate plocate mlocate": {
    options: `${HELP} -A|--all -b|--basename -c|--count -d|--database=list -e|--existing -i|--ignore-case -l|-n|--limit=
      -N|--literal -0|--null -r|--regexp --regex -w|--wholename -S|--statistics -q`,
    operands: "text*",
    readonly: "always",
  },
  fzf: {
    options: `${HELP} !--preview=shell !--info-command=shell !--with-shell= !--listen=? !--listen-unsafe=? !--tmux=?
      --history=write --history-size= --bind= -x|--extended +x|--no-extended -e|--exact -i|--ignore-case
      +i|--no-ignore-case --smart-case --literal --scheme= --algo= -n|--nth= --with-nth= --accept-nth= -d|--delimiter=
      --disabled|--phony +s|--no-sort --tac --tail= --track --tiebreak= -m|--multi=? +m|--no-multi --no-mouse --cycle
      --wrap --keep-right --scroll-off= --no-hscroll --hscroll-off= --filepath-word --jump-labels= --height=
      --min-height= --layout= --reverse --border=? --border-label= --border-label-pos= --no-unicode --margin= --padding=
      --info= --inline-info --no-info --separator= --no-separator --scrollbar=? --no-scrollbar --prompt= --pointer=
      --marker= --header= --header-lines= --header-first --footer= --ellipsis= --ansi --tabstop= --color=? --no-color
      --no-bold --black --style= --highlight-line --preview-label= --preview-label-pos= --preview-window= -q|--query=
      -1|--select-1 -0|--exit-0 -f|--filter= --print-query --expect= --read0 --print0 --sync --no-clear --walker=
      --no-multi-line --raw --header-border=? --footer-border=? --list-border=? --input-border=? --gap=? --ghost=
      --walker-root=list --walker-skip= --bash --zsh --fish -h`,
    // Some values are optional and may stand apart, as in `--border rounded`.
    operands: "text*",
    readonly: true,
    harmless: { "--bind": /^(?!.*(?:execute|become|reload|transform|(?:[:+]|change-)preview(?!-)))[ -~]*$/i },
    repeats: true,
  },
};
