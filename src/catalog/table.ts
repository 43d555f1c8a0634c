/**
 * What a program, or one of its subcommands, takes and does. Lists are texts split at white space.
 *
 * Where a key or an option lists names, `|` joins names that mean the same, and a space separates different things
 * that share a table: `"rm|remove prune"`. A subcommand's name may hold `*`.
 */
export interface Table extends Notes {
  /**
   * Its options, such as `-f|--force  -o|--output=write  -n=  --color=?  --arg==  !-w`.
   * `=` takes a value, `=?` takes one only when attached, and `==` takes two; the last value's roles may follow.
   * `!` marks an option under which the command does more than read, where its roles do not already say so.
   * `-NUM` stands for `-20`, `--*` for every other long option, and a name without a dash for `name=value`.
   * With neither dash nor value, it is a word that may precede the subcommands, as in `gcloud beta`.
   * `+*` stands for every other word that starts with `+`.
   * A subcommand also takes the options of the commands above it.
   */
  readonly options?: string;
  /**
   * The roles of its operands, in order, such as `pattern read*` or `read* target`. One may end in `*` to take any
   * number. `!` marks one that makes the command do more than read. Operands left over are possible paths.
   */
  readonly operands?: string;
  /** The operand that `*`, or a `target` after it, takes when it gets none, such as `.`. */
  readonly otherwise?: string;
  /** It takes that operand only when nothing is piped in. */
  readonly prefersInput?: boolean;
  /** It only reads, given listed options. `always` adds that no option at all, listed or not, could change that. */
  readonly readonly?: boolean | "always";
  /** What an option's values, or all `operands`, must look like for it to only read. They may have holes, and a switch has an empty one. */
  readonly harmless?: Readonly<Record<string, Pattern>>;
  /** In a variant: other roles for the values of options, such as `-f=write`. */
  readonly recast?: string;
  /** In a variant: its option counts only before the first operand, as some builds read no options after that. */
  readonly leading?: boolean;
  /** It also writes a file beside each one that it reads: `.gz` adds that ending, and `-` takes one off. */
  readonly beside?: string;
  /** Its file operands stand for all that is below them. */
  readonly recursive?: boolean;
  /** A recursive read follows the links that it meets. */
  readonly follows?: boolean;
  /** The endings of the files that it reads or rewrites below a folder that it is given, as a formatter does. `!name/` is a folder that it skips. */
  readonly sources?: string;
  /** It finds its `sources` through a manifest, so they may lie anywhere in the project. */
  readonly wholeProject?: boolean;
  /** It expands the wildcards in its operands itself. */
  readonly expands?: boolean;
  /** It takes more arguments from the file that an operand names as `@file`. */
  readonly argumentFiles?: boolean;
  /** What a recursive read leaves out. */
  readonly skips?: "" | "hidden" | "ignored" | "hidden ignored" | "ignored untracked";
  /** Its `exclude` leaves out only files, by their `names` or by their whole `paths`, unless it is also a `tree`. */
  readonly excludes?: "names" | "paths";
  /** The option that picks files by one of ripgrep's types. */
  readonly typeOption?: string;
  /** What changes when any of a key's options is given, or as `-o=none` has that value. Later keys win. Options and commands cannot change. */
  readonly when?: Readonly<Record<string, Variant>>;
  /** Options that an option or, as a glob, an operand stands for: `"-D": "--delete --force"`, `"+*": "--force"`. */
  readonly implies?: Readonly<Record<string, string>>;
  readonly commands?: Tables;
  /** Subcommands that are short for several, which rules then see instead: `ps: "container ls"`. */
  readonly shortcuts?: Readonly<Record<string, string>>;
  /** A unique start of a subcommand's name will do. */
  readonly abbreviates?: boolean;
  /** Under `slash` syntax, `/abc` may be three options. */
  readonly joinsSwitches?: boolean;
  /** Words that an option with no value takes all the same when they follow it, as in `npm --global true`. */
  readonly switchValues?: string;
  /** Words that may stand before a subcommand and only group it, as in `gcloud compute instances list`. */
  readonly groups?: string;
  /** Roles of the values of `setting` keys and of environment variables. Keys may hold `*` and ignore case. */
  readonly settings?: Readonly<Record<string, string>>;
  /**
   * How options are read. By default `-abc` is three options and long names are exact.
   * `gnu`: a unique start of a long name will do. `words`: `-name` is one option, the same as `--name`.
   * `bare`: like `gnu`, and the first argument is options even without its dash. `find`: an expression.
   * `none`: only leading arguments that are listed are options. `slash`: Windows' `/name` and `/name:value`, also
   * as `-name` and Git Bash's `//name`, where options and subcommands are listed in lower case and typed in any.
   * Subcommands inherit it.
   */
  readonly syntax?: "gnu" | "words" | "bare" | "find" | "none" | "slash";
  /**
   * How it runs the command that it is given. By default both need an `allow`.
   * `transparent`: only the inner one does. `elevated` and `remote`: a rule must also spell out this wrapper.
   * Under `remote`, the inner command works on another machine or in a container.
   */
  readonly wraps?: "transparent" | "elevated" | "remote";
  /** Though `remote`, that command starts in this folder, on this disk. */
  readonly sharesFolder?: boolean;
  /** Where it gets more arguments for that command: from its input, or the names below its folders. */
  readonly feeds?: "input" | "names";
  /**
   * It starts commands any number of times: for each file, line or package, or on each change. A text lists the
   * options, here or in a subcommand, under which it does. Subcommands inherit it.
   */
  readonly repeats?: boolean | string;
  /** Like `repeats`, for commands that run apart from the script, which goes on without waiting for them. */
  readonly detaches?: boolean | string;
  /** Any of its options may keep variables from the command that it starts. */
  readonly dropsVariables?: boolean;
  /** It counts, tests or hashes what it is given, and prints none of it. */
  readonly conceals?: boolean;
  /** What it writes means what the file meant before, so the call's later commands can go by the disk. */
  readonly formats?: boolean;
  /** It prints text that it is given as an argument, as `git commit` does its message. */
  readonly repeatsWords?: boolean;
  /** It can print the environment. */
  readonly showsVariables?: boolean;
  /** The language of its `script`, which it takes from its input when no operand or option gives it any code. */
  readonly interprets?: "shell" | "code" | "sql";
  /** It can run a file of JavaScript, such as `perm`'s own. Subcommands inherit it. */
  readonly runsJavaScript?: boolean;
  /** Whether it waits for code to be typed. By default it does when it `interprets` and is given none. */
  readonly prompts?: boolean;
  /** What it prints (a `Printed`), then the options under which that still holds: `"lines -v -i"`. */
  readonly prints?: string;
  /** The scheme of a `host` or of a `url` without one. The default is `tcp` for a host and `http` for a URL. */
  readonly scheme?: string;
  /** The HTTP method of its connections, where no `method` role gives one. */
  readonly method?: string;
  /** Like `repeats`, for a program that goes on from a URL to others that it finds. */
  readonly crawls?: boolean | string;
  /** One URL may stand for many, as `a[1-9]` and `{a,b}` do. */
  readonly urlRanges?: boolean;
  /** Roles and values that it has without being told, such as `write+tree:.` or `git-remote:`. */
  readonly also?: string;
  /**
   * Where an option's value comes from when it is not given: the first that has one of some `$VARIABLE`s and
   * `kube-context`, which is read from the disk. Subcommands inherit it.
   */
  readonly implicit?: Readonly<Record<string, string>>;
  /** The commands that delete data or infrastructure. Subcommands inherit it. */
  readonly destroys?: Phrases;
  /**
   * What it acts on: the first of these that has a value. An `--option`, a `$VARIABLE`, a `StoredSetting`, the `hosts`
   * that it connects to, its first `operand`, its `operand2`, all its `operands`, the owners that `ResourceNames` give,
   * `=text` for that text, `?` for unknown, and `?NAME` for unknown if the call sets that variable, `?$NAME` if it may
   * also be inherited, or `?--option` if that is given; the next source then counts too. `^--option` counts only before the
   * subcommand. `@--option` gives its own name, for one that acts as somebody else. A last `>setting` adds what that
   * `StoredSetting` says each value stands for. A comma starts another such list. Subcommands inherit it.
   */
  readonly target?: string;
  /**
   * The commands that change a `StoredSetting` to their next operand. After the setting's name, an option gives the
   * value instead, and `?` says that it is unknown. Subcommands inherit it.
   */
  readonly switches?: Readonly<Record<Phrases, string>>;
  /** How it fetches packages. Subcommands inherit it. */
  readonly installs?: InstallTable;
  /** Variables among its `settings` that pick where it connects, and so count when inherited. Subcommands inherit it. */
  readonly inherits?: string;
  /**
   * What a command of `perm` does to the gate. `rewrites`: it changes it, unless it only filters its input. `checks`:
   * it does not, given listed options. `lists`: it does not, given only switches. `reports`: an option writes a file.
   */
  readonly gate?: "changes" | "rewrites" | "checks" | "lists" | "reports";
}

/**
 * Commands, between commas, such as `volume rm|prune, compose down --volumes`. Each is the operands from the first on,
 * with subcommands by their usual names, and options that may stand anywhere. A word may hold `*`. `...` passes over
 * any operands, a final `$` allows no more, and the empty phrase is every command.
 */
type Phrases = string;

/** Options go by their usual names, and a list of them may hold `$VARIABLE`s. */
export interface InstallTable {
  readonly manager: string;
  readonly registry: Registry;
  /** The operands after these are packages. With none, it installs what the manifest names. */
  readonly adds?: Phrases;
  /** These install what the manifest names, whatever follows. */
  readonly restores?: Phrases;
  /** These fetch the command that they start. */
  readonly runs?: Phrases;
  /** These fetch the template that the next operand names. */
  readonly creates?: Phrases;
  /** These fetch the next operand if it has a version or a scheme, and otherwise take it for a file. */
  readonly imports?: Phrases;
  /** These talk to the registry, and install nothing. */
  readonly contacts?: Phrases;
  /** Whatever else these do, they first fetch what the manifest names and the machine lacks. */
  readonly syncs?: Phrases;
  /** It runs the project's own copy of a command if there is one. */
  readonly prefersLocal?: boolean;
  /** Their values are packages, and stand in for that of the command. */
  readonly packageOptions?: string;
  /** Their values are further packages, under any subcommand. */
  readonly extraOptions?: string;
  /** Their values are files that list packages. */
  readonly listOptions?: string;
  readonly versionOptions?: string;
  /** Under these it never fetches the command. */
  readonly localOptions?: string;
  /** Their values are places to fetch from instead of the usual registry. */
  readonly sources?: string;
}

/** Each has its own way to spell a package, and its own manifests. */
export const REGISTRIES = [
  "npm",
  "pypi",
  "conda",
  "crates",
  "go",
  "gems",
  "packagist",
  "nuget",
  "brew",
  "pub",
  "hex",
  "system",
] as const;

export type Registry = (typeof REGISTRIES)[number];

/** What programs remember on the disk. `actions/command/stored-settings.ts` says where. */
export const STORED_SETTINGS = [
  "kube-context",
  "terraform-workspace",
  "gcloud-configuration",
  "gcloud-project",
  "azure-subscription",
  "azure-name",
  "docker-context",
  "argocd-context",
  "pulumi-stack",
  "fly-app",
  "vercel-project",
  "netlify-site",
  "heroku-app",
  "firebase-project",
  "firebase-alias",
  "railway-environment",
  "supabase-project",
  "database-url",
] as const;

export type StoredSetting = (typeof STORED_SETTINGS)[number];

/** The ways in which a resource's full name says whose it is. `actions/command/target.ts` has their spellings. */
export const RESOURCE_NAMES = ["gcloud-names", "bq-names", "azure-ids", "heroku-names"] as const;

export type ResourceNames = (typeof RESOURCE_NAMES)[number];

/** What the audit log, `perm suggest` and the lints know of a program. No verdict depends on these. */
interface Notes {
  /**
   * Where its arguments hold a secret. A key lists, between commas, the commands to look for in any text, such as
   * `mysql*, docker login`. Its pattern is tried on their arguments, has a `^` only as its first character, and ends
   * where the secret begins. Only a program's own table may have it.
   */
  readonly secrets?: Readonly<Record<string, Pattern>>;
  /** Like `secrets`, where the pattern is what follows the name when the input is a secret. */
  readonly secretInput?: Readonly<Record<string, Pattern>>;
  /** It copies or reshapes its input, and runs none of it. */
  readonly filters?: boolean;
  /** It keeps its input as a file, and runs none of it. A text lists operands with which it does. Inherited. */
  readonly stores?: boolean | string;
  /** It can lose work, or put a file where it does harm, with nothing in its actions to show it. Inherited. */
  readonly risky?: boolean;
  /** Its operands are folders, as a rule. */
  readonly takesFolders?: boolean;
  /** A rule that names it with one file or address is about that file or address. */
  readonly purpose?: "read" | "fetch";
  /** Groups of commands that do the same job with the same operands, such as `curl, wget -qO-`. One table has each. */
  readonly alike?: readonly string[];
  /** Operands that mean the same, such as `777|a+rwx 666|a+rw`. */
  readonly sameOperands?: string;
}

type Pattern = Pick<RegExp, "source" | "flags">;

export type Variant = Omit<Table, "options" | "commands" | "groups" | "when" | "implies" | "settings" | "syntax">;

export type Tables = Readonly<Record<string, Table>>;

/** What a value is to the program. `+` joins several, as in `read+write`. */
export const ROLES = [
  "text",
  /** Prose that it only records, as a commit's message. */
  "message",
  // Files. `-` is the standard input or output.
  "read",
  "write",
  "delete",
  /** A write that leaves the content alone, as by `chmod` or `mkdir`. */
  "mode",
  /** With `write`: it puts no text there, as `touch` does. */
  "blank",
  /** A path that it only names or lists, or a key or settings file that it uses without showing it. */
  "list",
  /** With another file role: all that is below the path too. */
  "tree",
  /** With a file role, under `slash` syntax: its last name is also looked for in every folder below. */
  "deep",
  /** With a file role, under `slash` syntax: it is a registry key. */
  "key",
  /**
   * Where the operands before it are copied, moved or linked: a file, or a folder that takes their names. With
   * `delete`, what else is there goes.
   */
  "target",
  /** With `target`: the new names lead to the old files. */
  "link",
  /** With a `target`: the ending of the name under which the old file is kept. */
  "backup",
  /** With a file role: `host:path` is a connection instead. */
  "remote",
  /** A file, or git's `revision:file`, that it reads. */
  "object",
  /** `@file`, `name@file`, `name=@file`, `name=<file` and `file://file` read a file; anything else is text. */
  "data",
  /** With a file role: the local side of `./a:/b:ro` or `src=./a,dst=/b`. Nothing is written if it is read-only. */
  "mount",
  /** With a file role: the path may follow `name=`. */
  "pair",
  /** A file that it writes unless its queries only read. */
  "database",
  /** A file whose lines name more files to read. */
  "names",
  /** With a file role: git matches it against the repository's files. */
  "pathspec",
  "cwd",
  /** The folder that later operands and `also` start from, while the paths in options do not, as for `tar -C`. */
  "base",
  /** A glob that limits a recursive read. With a leading `!` it excludes. */
  "include",
  /** With `tree`, it excludes only folders. */
  "exclude",
  // Connections.
  "url",
  /** A name, such as a package's, that is a connection only when it is a URL with its scheme. */
  "locator",
  /** With `locator`: `owner/name` is a repository on GitHub. */
  "shorthand",
  /** A database's name, URI or `key=value` pairs. With `host`, a list of hosts. */
  "server",
  /** A container image, which connects to the registry that it names. With `remote`, or else to the default one. */
  "image",
  /** A Go package, which connects to its host if it has a version. With `remote`, also without. */
  "module",
  "host",
  "port",
  "method",
  /** It makes the connection go elsewhere than the URL says, as a proxy does. */
  "reroute",
  /** A git remote's name or URL. Empty for the default one. */
  "git-remote",
  /** What `git push` sends where. */
  "refspec",
  /** The branch that later commands are on. */
  "branch",
  // Code.
  /** A command starts here and takes all later arguments. */
  "command",
  /** A program that it starts, with the words of `command` as its arguments. */
  "entrypoint",
  /** An operand that is left out unless it is a number. */
  "number",
  /** An operand after which nothing is an option. */
  "last",
  /** Like `command`, but the arguments are joined and given to a shell. */
  "words",
  /** Shell code in one argument. The operands after it are `$0`, `$1` and so on. */
  "shell",
  /** Shell code that the shell running the command evaluates itself, as for `eval`. */
  "evaluated",
  /** Code in another language. */
  "code",
  /** A file of code that it runs. Options end here. */
  "script",
  /** Code that is unknown, unless the program's module reads it. */
  "foreign",
  /** The text of an `apply_patch`, which it takes from its input when it is empty. */
  "patch",
  "sed",
  "awk",
  /** Statements for a database. */
  "sql",
  /** With `read`: a file of them. */
  "sql-file",
  /** A search pattern. Like `script`, `sed`, `awk` and `target`, the operand is left out when an option gives it. */
  "pattern",
  /** `NAME=value` for the command's environment. As an operand it takes any number of these. */
  "env",
  /** The text in the command that each fed argument replaces. Empty for `{}`. */
  "placeholder",
  /** `key=value`, looked up in `settings`. A key that is not there makes the command do more than read. */
  "setting",
  /** With `setting`: it is spelled `key:value,options`, and a key alone is its own value. */
  "address",
  /** Options that it hands on, between commas, as in `-Wl,-Map,a`. Each is looked up in `settings`. */
  "passed",
] as const;

export type Role = (typeof ROLES)[number];

export const PRINTED = [
  /** Its operands, as `echo` and `printf` do. */
  "arguments",
  "format",
  /** Its input or files, unchanged. */
  "input",
  /** Some of the lines of its input. */
  "lines",
  /** Paths below its folder operands. */
  "names",
  /** Its operands, or the bare names inside them. */
  "entries",
  /** Letters and digits that nobody chose, provided that it is given no file. */
  "number",
  /** A number, provided that it is given one file at most. */
  "count",
  "cwd",
  "branch",
  "repository",
  "temporary",
  "dirname",
  "basename",
  "absolute",
  /** Where the program that it names is installed. */
  "installed",
  /** Shell code that only puts its tools within reach, as for `eval "$(rbenv init -)"`. */
  "activation",
  /** The value of one of its own settings. */
  "setting",
] as const;

export type Printed = (typeof PRINTED)[number];

export interface NamedTable {
  /** The first of the names that mean the same, such as `python` for `python3`. */
  readonly name: string;
  readonly table: Table;
}

export function wordsOf(list: string): string[] {
  return list.match(/\S+/g) ?? [];
}

export function entriesOf(tables: Tables, into = new Map<string, NamedTable>()): Map<string, NamedTable> {
  for (const key in tables) {
    for (const group of wordsOf(key)) {
      const names = group.split("|");
      const entry = { name: names[0] ?? group, table: tables[key] ?? {} };
      for (const name of names) into.set(name, entry);
    }
  }
  return into;
}

/** The roles that give a program its code. Once an option has, as in `sed -e p FILE`, no operand does. */
export const CODE_ROLES: readonly Role[] = ["script", "code", "sed", "awk"];
