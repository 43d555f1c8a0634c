import type { Tables } from "../table.ts";
import { ABOUT, CHANGES, NO_FILES, ON_HELP, PATHS, RUNS, SHOWS } from "./common.ts";

const REWRITES = { operands: "read+write*", readonly: false, sources: "go" } as const;
const REWRITES_CRATES = { also: "read+write:.", sources: "rs !target/", wholeProject: true, formats: true } as const;

/** Flags for the compiler and the linker can name programs for them to start. */
const GO_BUILD = `-a -n -p= -race -msan -asan -cover -covermode= -coverpkg= -v -work -x -buildmode= -buildvcs -json -tags=
  -trimpath -installsuffix= -pgo= !-mod= !-modfile=list !-overlay=list !-compiler= !-asmflags= !-gccgoflags= !-gcflags=
  !-ldflags= -pkgdir=write -toolexec=shell`;

const CARGO_PACKAGES = `-p|--package= --workspace --all --exclude= -F|--features= --all-features --no-default-features
  --target= --manifest-path=list`;
const CARGO_BUILD = `${CARGO_PACKAGES} --lib --bins --bin= --examples --example= --tests --test= --benches --bench=
  --all-targets --doc -r|--release --profile= -j|--jobs= --keep-going --message-format= --timings=? --no-run
  --no-fail-fast --no-deps --target-dir=write+tree`;
const REGISTRY = "--registry= --index=url --token=";
/** Otherwise cargo may write the lock file. */
const IF_LOCKED = { "--help --locked --frozen": { readonly: true } };

export const goAndRust: Tables = {
  go: {
    installs: {
      manager: "go",
      registry: "go",
      adds: "get|install, mod download",
      restores: "mod tidy|vendor",
      syncs: "build|run|test|vet|install|generate|get",
      imports: "run",
      sources: "$GOPROXY",
    },
    options: "-C=cwd --help|-h",
    syntax: "words",
    settings: { "CC CXX GOCACHEPROG": "shell" },
    when: ON_HELP,
    commands: {
      help: SHOWS,
      version: { options: "-m -v -json", operands: "list*", readonly: true },
      env: { ...SHOWS, options: "-json -changed !-w !-u", prints: "setting" },
      doc: { ...SHOWS, options: "-all -c -cmd -short -src -u" },
      list: { options: `${GO_BUILD} -f= -m -u -e -deps -test -find -versions -retracted`, ...PATHS, readonly: true },
      "build install": { options: `${GO_BUILD} -o=write`, operands: "list+module*" },
      run: { options: `${GO_BUILD} -exec=shell`, operands: "script+module" },
      test: {
        options: `${GO_BUILD} -c -o=write -exec=shell -args -bench=pattern -benchtime= -benchmem -count= -cpu=
          -failfast -fullpath -fuzz= -fuzztime= -fuzzminimizetime= -list= -parallel= -run=pattern -short -shuffle=
          -skip=pattern -timeout= -vet= -outputdir=write -coverprofile=write -cpuprofile=write -memprofile=write
          -blockprofile=write -mutexprofile=write -trace=write`,
        ...PATHS,
      },
      "vet fix": { options: `${GO_BUILD} -vettool=shell -fixtool=shell`, ...PATHS },
      generate: { options: `${GO_BUILD} -run= -skip=`, ...PATHS },
      fmt: { options: "-n -x", ...REWRITES, otherwise: "." },
      get: { options: `${GO_BUILD} -u -t -d -tool`, operands: "module+remote*" },
      clean: { options: "-i -r -n -x -cache -testcache -modcache -fuzzcache", ...PATHS },
      mod: {
        commands: {
          "graph why verify": { ...SHOWS, options: "-m -vendor" },
          download: { options: "-x -json", operands: "module+remote*" },
          "tidy init vendor": { options: "-v -x -e -json -go= -o=write", ...NO_FILES },
          edit: {
            options: "-json -go= -require= -replace=",
            ...NO_FILES,
            when: { "-require -replace": { also: "write:go.mod" } },
          },
        },
      },
      "work telemetry": PATHS,
      tool: {
        options: "-n",
        operands: "command",
        commands: {
          cover: { options: "-func=read -html=read -o=write -mode=", ...PATHS },
          "pprof trace": { options: "-top -text -http= -output=write", operands: "list+locator*" },
        },
      },
    },
  },
  "gofmt gofumpt goimports": {
    options: "-d -e -l -s -w -r= -extra -local= --help|-h -cpuprofile=write -memprofile=write -trace=write",
    operands: "read*",
    syntax: "words",
    readonly: true,
    sources: "go",
    when: { "-w": REWRITES },
  },
  "golangci-lint": {
    options:
      "-h|--help --version -v|--verbose --color= !-c|--config=list --no-config --cpu-profile-path=write --mem-profile-path=write --trace-path=write",
    when: ABOUT,
    commands: {
      run: {
        options: `-E|--enable= -D|--disable= --enable-only= --enable-all --disable-all --default= --fast --fast-only
          --timeout= --build-tags= -j|--concurrency= -n|--new --new-from-rev= --out-format= --max-same-issues=
          --max-issues-per-linter= --issues-exit-code= --tests --fix
          ${"text json tab html checkstyle code-climate junit-xml teamcity sarif".replace(/\S+/g, "--output.$&.path=write")}`,
        ...PATHS,
        when: { "--fix": { ...REWRITES, otherwise: "." } },
      },
      fmt: {
        options: "-d|--diff -E|--enable=",
        ...REWRITES,
        otherwise: ".",
        when: { "--diff": { operands: "read*" } },
      },
      version: SHOWS,
      "linters formatters help config cache": NO_FILES,
    },
  },
  "staticcheck govulncheck gosec errcheck": {
    options: "--help|-h --version -checks= -tags= -f= -format= -show= -json -test -tests -db=url -out=write",
    syntax: "words",
    ...PATHS,
    when: ABOUT,
  },
  goreleaser: {
    options: "-h|--help -v|--version --verbose !-f|--config=list --snapshot --clean --skip= --single-target",
    when: ABOUT,
    commands: { "release|r build|b check|c init|i healthcheck": NO_FILES },
  },
  templ: {
    options: "-f=read+write -path=cwd -watch -cmd=shell",
    syntax: "words",
    commands: { version: SHOWS, generate: {}, fmt: { ...REWRITES, sources: "templ" } },
  },
  cargo: {
    installs: {
      manager: "cargo",
      registry: "crates",
      adds: "add|install|binstall|update",
      restores: "fetch|vendor",
      syncs: "build|b|check|c|run|r|test|t|bench|doc|d|clippy|fix|nextest",
      contacts: "search|info|publish|generate-lockfile",
      versionOptions: "--version",
      sources: "--git --path --index --registry",
    },
    secrets: { "cargo login": /^(?: --registry[ =]\S+)? (?!-)/ },
    options: `-h|--help -V|--version --list --explain= -v|--verbose -q|--quiet --color= --locked --offline --frozen
      -C=cwd !--config=setting !-Z= +stable +beta +nightly !+*`,
    settings: {
      [`target.*.runner target.*.linker build.rustc* build.rustdoc RUSTC RUSTDOC RUSTC_*WRAPPER CARGO_BUILD_RUSTC*
        CARGO_TARGET_*_RUNNER CARGO_TARGET_*_LINKER`]: "shell",
      "build.target-dir": "write+tree",
    },
    when: { "--help --version --list --explain": { readonly: true } },
    commands: {
      "version help": SHOWS,
      "search info": { ...SHOWS, options: `${REGISTRY} --limit=` },
      "locate-project verify-project read-manifest pkgid": {
        ...SHOWS,
        options: "--workspace --message-format= --manifest-path=list -p|--package=",
      },
      tree: {
        options: `${CARGO_PACKAGES} -e|--edges= -i|--invert= --prune= --depth= --prefix= --no-dedupe -d|--duplicates
          --charset= -f|--format=`,
        when: IF_LOCKED,
      },
      metadata: {
        options: `${CARGO_PACKAGES} --filter-platform= --format-version= --no-deps`,
        when: { ...IF_LOCKED, "--no-deps": { readonly: true } },
      },
      "build|b check|c test|t bench doc|d rustc rustdoc package": { ...CHANGES, options: CARGO_BUILD },
      "clippy fix nextest": {
        ...NO_FILES,
        options: `${CARGO_BUILD} --fix --allow-dirty --allow-staged`,
        when: { "--fix": REWRITES_CRATES },
      },
      "run|r": { options: CARGO_BUILD },
      fmt: {
        options: "--check --all -p|--package= --manifest-path=list --message-format=",
        ...REWRITES_CRATES,
        when: { "--help --check": { readonly: true, also: "" } },
      },
      clean: { ...CHANGES, options: "-p|--package= -r|--release --doc -n|--dry-run --target-dir=delete+tree" },
      "install add": {
        ...CHANGES,
        options: `${REGISTRY} --version|--vers= --git=url --branch= --tag= --rev= --path=list --root=write -f|--force
          -F|--features= -p|--package= --dev --build --rename= --target= --bin= --profile= -j|--jobs= --manifest-path=list`,
      },
      "new init vendor": { options: "--bin --lib --name= --edition= --vcs=", operands: "write", when: ON_HELP },
      publish: { ...CHANGES, options: `${CARGO_PACKAGES} ${REGISTRY} -n|--dry-run --allow-dirty --no-verify` },
      yank: { ...CHANGES, options: `${REGISTRY} --version|--vers= --undo` },
      owner: {
        options: `${REGISTRY} -l|--list !-a|--add= !-r|--remove=`,
        ...NO_FILES,
        when: { "--help --list": { readonly: true } },
      },
      "remove|rm uninstall update fetch generate-lockfile login logout": {
        ...CHANGES,
        options: "-p|--package= --precise=",
      },
      watch: { options: "-x|--exec= -s|--shell=shell -w|--watch=list -i|--ignore= -c|--clear", ...RUNS, repeats: true },
    },
  },
  rustc: {
    options: `-h|--help -V|--version -v|--verbose --explain= --edition= --crate-type= --crate-name= --target= --cfg= -O -g
      --test -A= -W= -D= -L= -l= !-C|--codegen=setting !-Z= !--extern= !--emit= !--print= -o=write --out-dir=write
      +stable +beta +nightly !+*`,
    operands: "read*",
    settings: { linker: "shell" },
    when: { "--help --version --explain": { readonly: true, operands: "" } },
  },
  rustfmt: {
    options: "-h|--help -V|--version --check --edition= -l|--files-with-diff !--emit= !--config= !--config-path=list",
    operands: "read+write*",
    when: { ...ABOUT, "--check": { operands: "read*", readonly: true } },
  },
  rustup: {
    options: "-h|--help -V|--version -v|--verbose -q|--quiet !+*",
    when: ABOUT,
    commands: {
      run: { options: "--install", operands: "text command" },
      "show which check help": SHOWS,
      "toolchain target component override": {
        commands: {
          list: { ...SHOWS, options: "--installed" },
          "add|install remove|uninstall set unset link": CHANGES,
        },
      },
      "default update install uninstall self set doc": CHANGES,
    },
  },
};
