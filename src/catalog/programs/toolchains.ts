import type { Table, Tables, Variant } from "../table.ts";
import { ABOUT, CHANGES, NO_FILES, PATHS, RUNS, SHOWS } from "./common.ts";
import { RAILS_RESETS } from "./frameworks.ts";

const RAILS_TARGET = "--environment $RAILS_ENV =development, $DATABASE_URL";
const rewrites = (sources: string): Variant => ({ operands: "read+write*", otherwise: ".", sources });
const DOTNET_FORMAT: Table = {
  ...rewrites("cs vb !obj/"),
  options: `--verify-no-changes --no-restore --folder --include-generated --include=list --exclude=list --severity=
    --framework= --diagnostics= --exclude-diagnostics= -v|--verbosity= --report=write+tree --binarylog=write`,
  argumentFiles: true,
  wholeProject: true,
  formats: true,
  when: { "--verify-no-changes --help": PATHS },
};
const DOTNET_BUILD = `-c|--configuration= -r|--runtime= -v|--verbosity= -a|--arch= --os= --no-build --no-restore --filter=
  --project=list --file=list -o|--output=write+tree --artifacts-path=write+tree --configfile|--config=list`;
const dotnet = (options: string): Table => ({
  options: `${DOTNET_BUILD} ${options}`,
  syntax: "words",
  argumentFiles: true,
  ...PATHS,
});
const ZIG_EMITS = "bin asm llvm-ir llvm-bc h implib".replace(/\S+/g, "-femit-$&=?write");
const phpFixer = (options: string, checks: string): Table => ({
  ...rewrites("php !vendor/"),
  options: `-h|--help --version -v|--verbose -q|--quiet ${options}`,
  formats: true,
  when: { [`--help --version ${checks}`.trim()]: PATHS },
});

const PHP_CS_FIXER = phpFixer(
  `--dry-run --diff --rules= --config=list --cache-file=write --using-cache= --allow-risky= --path-mode= --format=`,
  "--dry-run",
);

export const toolchains: Tables = {
  gem: {
    installs: {
      manager: "gem",
      registry: "gems",
      adds: "install|update|fetch",
      runs: "exec",
      contacts: "search|outdated",
      packageOptions: "--gem",
      versionOptions: "--version",
      sources: "--source",
    },
    options: "-h|--help -v|--version -V|--verbose -q|--quiet --silent --norc --debug -C=cwd !--config-file=list",
    abbreviates: true,
    when: ABOUT,
    commands: {
      "list search info contents dependency outdated which help": {
        ...SHOWS,
        options: "-l|--local -r|--remote -a|--all -d|--details -e|--exact -i|--installed",
      },
      "install|i update fetch": {
        ...CHANGES,
        options: "-v|--version= -s|--source=url -i|--install-dir=write -n|--bindir=write -N|--no-document",
      },
      push: { options: "--host=url -k|--key= --otp=", operands: "read*", method: "POST" },
      build: { options: "-o|--output=write", operands: "script" },
      exec: { options: "!-g|--gem= -v|--version= --conservative", ...RUNS },
      // Its environment lists the sources with their passwords.
      "uninstall cleanup pristine yank owner signin|login signout|logout sources environment|env": CHANGES,
    },
  },
  "bundle|bundler": {
    installs: {
      manager: "bundle",
      registry: "gems",
      adds: "$, add|update",
      syncs: "add|update",
      contacts: "lock|outdated",
      restores: "install",
      versionOptions: "--version",
      sources: "--source --git --github",
    },
    options: "-h|--help -v|--version -V|--verbose --no-color -r|--retry= !--gemfile=list",
    abbreviates: true,
    when: ABOUT,
    commands: {
      "exec|e|ex|exe": { options: "--keep-file-descriptors", operands: "words" },
      "version help": SHOWS,
      // Each of these evaluates the Gemfile.
      "install|i update add remove check list|ls show info outdated lock config clean init gem env": {
        ...NO_FILES,
        options: `--path=write+tree --binstubs=?write+tree -j|--jobs= -s|--source=locator --git=url --github= --branch=
          --ref= -g|--group= -v|--version=`,
      },
    },
  },
  rake: {
    destroys: RAILS_RESETS,
    target: "$RAILS_ENV, $DATABASE_URL",
    options: `-h|--help -V|--version -T|--tasks=? -t|--trace=? -n|--dry-run -q|--quiet -v|--verbose -j|--jobs=?
      -C|--directory=cwd -f|--rakefile=script !-r|--require=list !-I|--libdir=list !-R|--rakelib=list -e|--execute=code
      -p|--execute-print=code -E|--execute-continue=code`,
    ...NO_FILES,
    when: ABOUT,
  },
  rails: {
    destroys: RAILS_RESETS,
    target: RAILS_TARGET,
    options: "-h|--help -v|--version -e|--environment=",
    ...NO_FILES,
    commands: {
      "runner|r": { operands: "code text*" },
      "console|c": { interprets: "code" },
      "test|t": { ...PATHS, options: "-b|--backtrace -d|--defer-output -f|--fail-fast -w|--warnings -n|--name=" },
      routes: { ...NO_FILES, options: "-c|--controller= -g|--grep= -E|--expanded" },
      new: { options: "-d|--database= -m|--template=script+locator", operands: "write" },
      "server|s generate|g destroy|d dbconsole|db": NO_FILES,
    },
  },
  rspec: {
    options: `-h|--help -v|--version -f|--format= -e|--example= -t|--tag= -P|--pattern= --seed= --order= --fail-fast=?
      -b|--backtrace --only-failures !-r|--require=list !-I=list !-O|--options=list -o|--out=write
      --deprecation-out=write`,
    ...PATHS,
  },
  "rubocop standardrb": {
    options: `-h|--help -v|--version -a|--autocorrect|--auto-correct|--fix -A|--autocorrect-all -x|--fix-layout --only=
      --except= -f|--format= -P|--parallel !-c|--config=list !-r|--require=list -o|--out=write
      --cache-root=write+tree`,
    operands: "read*",
    otherwise: ".",
    sources: "rb rake gemspec",
    when: { "-a -A -x": rewrites("rb rake gemspec") },
  },
  composer: {
    installs: {
      manager: "composer",
      registry: "packagist",
      adds: "require|update, global require",
      syncs: "require|update",
      restores: "install",
      creates: "create-project",
      contacts: "search|outdated|audit",
      sources: "--repository",
    },
    options: `-h|--help -V|--version -q|--quiet -v|--verbose -n|--no-interaction --no-ansi --no-plugins --no-scripts
      -d|--working-dir=cwd`,
    abbreviates: true,
    ...NO_FILES,
    // Every command loads the project's plugins.
    commands: {
      exec: RUNS,
      "install|i update|u|upgrade require|r remove|rm|uninstall dump-autoload|dumpautoload": NO_FILES,
      "run-script|run": { ...NO_FILES, options: "--timeout=" },
      "show|info outdated audit config global create-project self-update|selfupdate test": NO_FILES,
      validate: { operands: "read" },
    },
  },
  phpunit: {
    options: `-h|--help --version --filter= --testsuite= --group= --testdox !-c|--configuration=list --bootstrap=script
      --log-junit=write --coverage-html=write+tree --coverage-clover=write --coverage-cobertura=write
      --coverage-crap4j=write --coverage-php=write --coverage-text=?write --coverage-xml=write+tree --log-teamcity=write
      --testdox-html=write --testdox-text=write --testdox-xml=write --list-tests-xml=write --cache-result-file=write`,
    ...PATHS,
  },
  pint: phpFixer("--test --dirty --diff= --repair --parallel --preset= --config=list", "--test"),
  phpcbf: {
    ...rewrites("php inc js css"),
    options: `-h|--help --version -v -q -p -n -w -l -i -d= --standard= --sniffs= --exclude= --ignore= --extensions=
      --suffix= --file-list=names --bootstrap=script`,
    formats: true,
    when: {
      "--extensions": { sources: "*" },
      // With these, it writes files that neither an operand nor an ending picks.
      "--suffix --file-list": { also: "write+tree:." },
      "--help --version -i": PATHS,
    },
  },
  "php-cs-fixer": { commands: { fix: PHP_CS_FIXER, check: { ...PHP_CS_FIXER, ...PATHS } } },
  dotnet: {
    destroys: "ef database drop, ef database update 0",
    installs: {
      manager: "dotnet",
      registry: "nuget",
      adds: "add package, add * package, package add, tool install|update, new install",
      restores: "restore, tool restore",
      syncs: "build|run|test|publish|pack",
      versionOptions: "--version --verbosity",
      sources: "--source --add-source",
    },
    secrets: { "nuget push": /\s-k / },
    options: "-h|--help --version --info --list-sdks --list-runtimes -d|--diagnostics",
    when: { "--help --version --info --list-sdks --list-runtimes": { readonly: true } },
    commands: {
      format: { ...DOTNET_FORMAT, commands: { "whitespace style analyzers": DOTNET_FORMAT } },
      "build clean pack publish run watch new add remove list sln tool": dotnet(
        `-f|--framework= -s|--source=locator --add-source=locator --version= -g|--global --tool-path=write --prerelease`,
      ),
      test: dotnet(`-f|--framework= -l|--logger= -d|--diag=write -s|--settings=list --results-directory=write+tree
        --test-adapter-path=list --collect=`),
      restore: dotnet("-f|--force -s|--source=locator --packages=write+tree --lock-file-path=write"),
      nuget: {
        options: "-s|--source=locator -k|--api-key=",
        commands: { push: { operands: "read*", method: "PUT" }, "delete locals list add remove": NO_FILES },
      },
      ef: { commands: { database: { commands: { "drop update": NO_FILES } }, "migrations dbcontext": NO_FILES } },
    },
  },
  swift: {
    options: "-h|--help --version -e=code",
    operands: "script",
    when: ABOUT,
    commands: {
      "build test run package": {
        options: `-c|--configuration= --package-path=cwd --scratch-path|--build-path=write+tree --filter= --skip= --target=
          --product= --parallel -v|--verbose !-Xswiftc= !-Xcc= !-Xlinker= !--disable-sandbox`,
        ...NO_FILES,
      },
    },
  },
  "mvn mvnw": {
    destroys: "... flyway:clean|liquibase:dropAll",
    options: `-h|--help -v|--version -q|--quiet -B|--batch-mode -o|--offline -U|--update-snapshots -X|--debug -e|--errors
      -am|--also-make -amd|--also-make-dependents -ntp|--no-transfer-progress -fae|--fail-at-end -N|--non-recursive
      -pl|--projects= -rf|--resume-from= -P|--activate-profiles= -T|--threads= -b|--builder= -D|--define=setting
      -f|--file=list !-s|--settings=list !-gs|--global-settings=list !-t|--toolchains=list -l|--log-file=write`,
    settings: { "exec.executable": "shell", "skip* *.skip test it.test": "text" },
    ...NO_FILES,
    when: ABOUT,
  },
  "gradle gradlew": {
    destroys: "... flywayClean|*:flywayClean|dropAll",
    options: `-h|--help -v|--version -q|--quiet -i|--info -d|--debug -s|--stacktrace --offline --daemon --no-daemon
      --parallel --continue --build-cache --no-build-cache --rerun-tasks --refresh-dependencies -m|--dry-run --console=
      --warning-mode= --max-workers= --tests= -x|--exclude-task= -P|--project-prop= !-D|--system-prop=
      -p|--project-dir=cwd -I|--init-script=script -b|--build-file=script -c|--settings-file=script
      -g|--gradle-user-home=write+tree !--include-build=list --project-cache-dir=write+tree`,
    ...NO_FILES,
    when: ABOUT,
  },
  java: {
    options: `--help|-h --version -jar --class-path|-cp|-classpath=list --module-path|-p=list --module|-m= --add-modules=
      --add-opens= --add-exports= --source= -ea --enable-preview`,
    operands: "script",
    syntax: "words",
    when: ABOUT,
  },
  javac: {
    options: `--help --version --class-path|-cp|-classpath=list --source-path|-sourcepath=list --module-path|-p=list
      --release= --source= --target= -encoding= -g -d=write+tree -s=write+tree -h=write+tree !-processor= !-processorpath=list`,
    argumentFiles: true,
    operands: "read*",
    syntax: "words",
    when: ABOUT,
  },
  "gcc g++ cc c++ clang clang++": {
    options: `--help --version -dumpversion -dumpmachine -v -c -S -E -w -g=? -O=? !-W=?passed !-f=?passed -m=? -std= -pedantic -pthread
      -shared -static -x= -D= -U= -l= -I=list -L=list -isystem=list -include=read -imacros=read -o|--output=write
      -MF=write -MT= -MD -MMD -MM -MP !-B=list !-specs=list -fplugin=script -wrapper=shell !-Xlinker=passed !-Xclang=
      !-Xassembler=passed !-Xpreprocessor=passed -aux-info=write -dumpdir=write+tree -dumpbase=write -MJ=write
      --serialize-diagnostics=write`,
    operands: "read*",
    argumentFiles: true,
    settings: {
      // For the linker, the assembler and the preprocessor, then what follows `-f`.
      "-Map --Map -o --output --dependency-file --out-implib --MD -MD -MMD -MF -a -al* -ad* -ah* -as": "write",
      "dump-* opt-info* profile-note": "write",
      "profile-dir profile-generate": "write+tree",
      "-rpath --rpath -rpath-link -soname --dynamic-linker -dynamic-linker -L*": "text",
    },
    when: ABOUT,
  },
  ng: {
    options:
      "--help --version -c|--configuration= --base-href= --output-path=write+delete+tree --watch=? --output-file=write",
    when: ABOUT,
    commands: { "build|b test|t": NO_FILES },
  },
  swiftlint: {
    options: "--help --version --fix|--autocorrect --strict --lenient --quiet --reporter= --config=list --output=write",
    operands: "list*",
    when: { "--fix": rewrites("swift") },
    commands: { "lint analyze": { ...PATHS, when: { "--fix": rewrites("swift") } }, autocorrect: rewrites("swift") },
  },
  swiftformat: {
    options: "--help --version --lint --dryrun --quiet --verbose --config=list --output=write --report=write",
    ...rewrites("swift"),
    when: { "--lint --dryrun": PATHS },
  },
  mix: {
    destroys: "... ecto.drop|ecto.reset|ash.reset, ecto.rollback --all",
    target: "$MIX_ENV, $DATABASE_URL",
    installs: {
      manager: "mix",
      registry: "hex",
      restores: "deps.get|deps.update",
      adds: "archive.install|escript.install hex",
    },
    options: "--help --version",
    when: ABOUT,
    commands: {
      "deps.get deps.compile deps.update deps.tree phx.server phx.routes credo dialyzer ecto.*": {
        ...NO_FILES,
        options: "--all --only= --strict -r|--repo= -n|--step= --to= --quiet",
      },
      "test compile": {
        ...PATHS,
        options: "--force --warnings-as-errors --cover --trace --only= --include= --exclude= --seed= --max-failures=",
      },
      format: {
        ...rewrites("ex exs heex"),
        options: "--check-formatted --dry-run --dot-formatter=list --stdin-filename=",
        expands: true,
        when: { "--check-formatted --dry-run": { operands: "read*" } },
      },
    },
  },
  "dart flutter": {
    installs: {
      manager: "pub",
      registry: "pub",
      adds: "pub add|upgrade, pub global activate",
      restores: "pub get",
      sources: "--git-url --hosted-url --path --source",
    },
    options: "-h|--help --version -v|--verbose",
    when: ABOUT,
    commands: {
      pub: {
        ...NO_FILES,
        options: "-C|--directory=cwd --offline -d|--dev --git-url=url --hosted-url=url --path=list -s|--source=",
      },
      "build clean doctor devices gen-l10n": {
        ...NO_FILES,
        options: "--debug --profile --release --flavor= -t|--target=list --dart-define= --output=write+tree",
      },
      "test analyze": { ...PATHS, options: "--name= --plain-name= --fatal-infos --fatal-warnings --cache=write+tree" },
      format: {
        ...rewrites("dart"),
        options: `-o|--output= -l|--line-length|--page-width= -i|--indent= --set-exit-if-changed --show= --summary=
          --language-version= --trailing-commas= --stdin-name=`,
        when: { "-o=none -o=show -o=json": { operands: "read*" } },
      },
    },
  },
  zig: {
    options: "-h|--help --cache-dir=write+tree --global-cache-dir=write+tree",
    syntax: "words",
    commands: {
      build: {
        ...NO_FILES,
        options: `-p|--prefix=write+tree --prefix-lib-dir=write+tree --prefix-exe-dir=write+tree
        --prefix-include-dir=write+tree --build-file=script --build-runner=script --summary=`,
      },
      // Each `--test-cmd` is one word of a command that it runs instead of the tests.
      test: {
        ...PATHS,
        options: `--test-filter= --test-cmd=foreign --test-runner=script ${ZIG_EMITS} -femit-docs=?write+tree`,
      },
    },
  },
  sbt: {
    ...NO_FILES,
    options: `-h|--help -V|--version --batch --client --mem= --sbt-version= --sbt-jar=script --sbt-dir=write+tree
    --sbt-boot=write+tree --sbt-cache=write+tree --ivy=write+tree`,
    syntax: "words",
  },
  "clang-format": {
    options: `--help --version -i --dry-run|-n --Werror --style=setting+address --fallback-style= --assume-filename= --lines=
      !--files=names`,
    operands: "read*",
    syntax: "words",
    readonly: true,
    argumentFiles: true,
    settings: { file: "list", "llvm gnu google chromium microsoft mozilla webkit none inheritparentconfig {*": "text" },
    when: { "-i": { operands: "read+write*", readonly: false } },
  },
};
