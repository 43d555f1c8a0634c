import type { Table, Tables } from "../table.ts";
import { ABOUT, activates, CHANGES, NO_FILES, ON_HELP, ON_HELP_OR_VERSION, RUNS, SHOWS } from "./common.ts";

const INFO = "-h|--help -V|--version";
const INDEXES = "-i|--index-url=url --extra-index-url=url -f|--find-links=list+locator --no-index --pre";
const REQUIREMENTS = `-r|--requirement|--requirements=read+locator -c|--constraint|--constraints=read+locator
  -e|--editable=list+locator -t|--target=write --prefix=write -U|--upgrade --no-deps --no-build-isolation
  --break-system-packages --force-reinstall --dry-run --user`;

const FROM_PYPI = {
  registry: "pypi",
  listOptions: "--requirement --requirements",
  sources: `--index-url --extra-index-url --find-links --index --default-index --source --pypi-mirror --pip-args
    $PIP_INDEX_URL $PIP_EXTRA_INDEX_URL $PIP_FIND_LINKS $UV_INDEX $UV_DEFAULT_INDEX $UV_INDEX_URL $UV_EXTRA_INDEX_URL`,
} as const;
const UV_INSTALLS = {
  ...FROM_PYPI,
  manager: "uv",
  packageOptions: "--from --editable",
  extraOptions: "--with --with-editable --with-requirements",
};

const INSTALLS: Table = { operands: "locator*", when: ON_HELP };
const CHECKS = { operands: "read*", readonly: true } as const;

const UV = `${INFO} -q|--quiet -v|--verbose --color= --offline --no-progress -n|--no-cache --no-config --native-tls
  --system-certs --managed-python --no-managed-python --no-python-downloads --python-preference= --preview
  --preview-features= --directory=cwd --project=list --cache-dir=write+tree !--config-file=list !-p|--python=list --cert=list
  !--allow-insecure-host|--trusted-host=`;
const UV_RESOLVER = `${INDEXES} --index=locator --default-index=url --index-strategy= !--keyring-provider= -U|--upgrade
  -P|--upgrade-package= --upgrade-group= --resolution= --prerelease= --prerelease-package= --fork-strategy=
  --exclude-newer= --exclude-newer-package= --no-sources --no-sources-package= --reinstall --reinstall-package=
  --link-mode= --compile-bytecode !-C|--config-setting|--config-settings= !--config-settings-package=
  --no-build-isolation --no-build-isolation-package= --no-build --no-build-package= --no-binary --no-binary-package=
  --refresh --refresh-package= --python-platform= --isolated`;
const UV_PROJECT = `${UV_RESOLVER} --extra= --all-extras --no-extra= --dev --no-dev --only-dev --group= --no-group=
  --only-group= --all-groups --no-default-groups --package= --all-packages --locked --frozen --no-sync --active --exact
  --no-editable --no-editable-package=`;
const UV_WITH = `!-w|--with=locator !--with-editable=list !--with-requirements=read+locator !--env-file=list
  --no-env-file`;
const UV_TOOL = `${UV_RESOLVER} ${UV_WITH} !--from=locator -c|--constraints=read -b|--build-constraints=read
  --overrides=read --torch-backend= --lfs`;
/** Unless the lock file is taken as it is, uv rewrites it and may build the project to do so. */
const IF_FROZEN = { "--help --frozen": { readonly: true } };

const POETRY = `${INFO} -q|--quiet -v|--verbose --ansi --no-ansi -n|--no-interaction --no-plugins --no-cache
  -C|--directory=cwd -P|--project=list`;

export const python: Tables = {
  pip: {
    installs: {
      ...FROM_PYPI,
      manager: "pip",
      adds: "install|download|wheel",
      contacts: "index, list --outdated|--uptodate",
      packageOptions: "--editable",
    },
    options: `${INFO} -v|--verbose -q|--quiet --debug --isolated --require-virtualenv --no-input --no-color --no-cache-dir
      --disable-pip-version-check --no-python-version-warning --retries= --resume-retries= --timeout|--default-timeout=
      --exists-action= --trusted-host= --use-feature= --use-deprecated= --cert=list --client-cert=list --python=shell
      !--keyring-provider= --log|--log-file|--local-log=write --cache-dir=write+tree --proxy=reroute`,
    syntax: "gnu",
    settings: { "PIP_INDEX_URL PIP_EXTRA_INDEX_URL": "url" },
    when: ABOUT,
    commands: {
      "list inspect": {
        ...SHOWS,
        options: `${INDEXES} -o|--outdated -u|--uptodate -e|--editable -l|--local --user --path=list --format=
          --not-required --exclude-editable --include-editable --exclude=`,
      },
      freeze: {
        ...SHOWS,
        options: "-r|--requirement=read -l|--local --user --path=list --all --exclude-editable --exclude=",
      },
      show: { ...SHOWS, options: "-f|--files" },
      "check debug help search": SHOWS,
      hash: { options: "-a|--algorithm=", operands: "read*", readonly: true },
      index: { options: `${INDEXES} --platform= --python-version= --json`, commands: { versions: SHOWS } },
      cache: { options: "--format=", when: ON_HELP, commands: { "dir info list": SHOWS, "remove purge": CHANGES } },
      // An index's URL in the settings often holds a password.
      config: {
        options: "--global --user --site --editor=shell",
        when: ON_HELP,
        commands: { "list get debug set unset edit": CHANGES },
      },
      "install download wheel lock": {
        ...INSTALLS,
        options: `${INDEXES} ${REQUIREMENTS} --root=write --src=write --report=write -d|--dest=write -w|--wheel-dir=write
          -o|--output=write --only-binary= --no-binary= --platform= --python-version= --upgrade-strategy= --group=
          -I|--ignore-installed -C|--config-settings= --progress-bar= --root-user-action=`,
      },
      uninstall: { ...CHANGES, options: "-y|--yes -r|--requirement=read+locator --break-system-packages" },
    },
    alike: ["pip install, pip3 install, uv pip install"],
  },
  pipx: {
    installs: {
      ...FROM_PYPI,
      manager: "pipx",
      adds: "install|upgrade|reinstall, inject *, runpip * install",
      runs: "run",
      packageOptions: "--spec",
      extraOptions: "--with",
    },
    options: "-h|--help --version -q|--quiet -v|--verbose --global !--python=list -i|--index-url=url !--pip-args=",
    when: ABOUT,
    commands: {
      run: { options: "!--spec=locator !--with=locator --no-cache --path -e|--editable", operands: "command" },
      list: { ...SHOWS, options: "--json --short --include-injected" },
      "install inject": INSTALLS,
      "uninstall uninstall-all uninject upgrade upgrade-all reinstall reinstall-all ensurepath runpip pin unpin":
        NO_FILES,
    },
  },
  uv: {
    installs: {
      ...UV_INSTALLS,
      adds: "add, pip install, tool install|upgrade",
      restores: "sync, pip sync",
      syncs: "add|remove|run",
      runs: "tool run",
      contacts: "lock|remove, pip compile",
    },
    options: UV,
    when: ABOUT,
    commands: {
      help: SHOWS,
      run: {
        options: `${UV_PROJECT} ${UV_WITH} --no-project -m|--module -s|--script|--gui-script`,
        operands: "command",
        interprets: "code",
        when: { "--script": { operands: "script+locator" } },
      },
      "sync lock add remove": {
        ...INSTALLS,
        options: `${UV_PROJECT} --optional= --editable -r|--requirements=read --script=write --check --dry-run --inexact`,
      },
      tree: {
        options: `${UV_PROJECT} -d|--depth= --prune= --no-dedupe --invert --outdated --universal --show-sizes`,
        when: IF_FROZEN,
      },
      export: {
        options: `${UV_PROJECT} --format= -o|--output-file=write --no-hashes --no-emit-project`,
        when: IF_FROZEN,
      },
      version: { options: "!--bump= --short --output-format= --dry-run", operands: "!text", readonly: true },
      "init venv|virtualenv|v": {
        options: "--seed --clear --name= --prompt= --lib --app",
        operands: "write",
        when: ON_HELP,
      },
      build: {
        options: `${UV_RESOLVER} -o|--out-dir=write+tree --sdist --wheel --package=`,
        operands: "list",
        when: ON_HELP,
      },
      publish: {
        options: "--index= -u|--username= -p|--password= -t|--token= --publish-url=url --check-url=url --dry-run",
        operands: "read*",
        when: ON_HELP,
      },
      pip: {
        options: "--system --strict",
        when: ON_HELP,
        commands: {
          "list freeze check tree": {
            ...SHOWS,
            options: `-e|--editable --exclude-editable --exclude= --format= --outdated -f|--find-links=list+locator
              -d|--depth= --package= --prune= --invert --no-dedupe`,
          },
          show: { ...SHOWS, options: "-f|--files" },
          "install uninstall": {
            ...INSTALLS,
            options: `${INDEXES} ${REQUIREMENTS} --index=locator --default-index=url`,
          },
          "compile sync": {
            options: `${UV_RESOLVER.replace("--no-binary ", "--no-binary= ")} --only-binary= -o|--output-file=write --extra=`,
            operands: "read+locator*",
          },
        },
      },
      tool: {
        when: ON_HELP,
        commands: {
          "run|uvx": { options: UV_TOOL, operands: "command" },
          "list|ls dir": { ...SHOWS, options: "--show-paths --bin" },
          "install upgrade|update": { ...INSTALLS, options: UV_TOOL },
          "uninstall update-shell": CHANGES,
        },
      },
      python: {
        when: ON_HELP,
        commands: {
          "list|ls dir": { options: "--only-installed --all-versions --bin", readonly: true },
          // It runs an interpreter that it is given by path.
          find: { operands: "!text", readonly: true },
          "install uninstall upgrade pin update-shell": CHANGES,
        },
      },
      cache: { when: ON_HELP, commands: { "dir size": SHOWS, "clean|clear prune": CHANGES } },
      self: { when: ON_HELP, commands: { version: SHOWS, update: CHANGES } },
      auth: { when: ON_HELP, commands: { "login logout token": CHANGES } },
      format: { options: "--check --diff --version=", operands: "text*" },
    },
  },
  uvx: {
    installs: { ...UV_INSTALLS, runs: "" },
    options: `${UV} ${UV_TOOL}`,
    operands: "command",
    when: ON_HELP_OR_VERSION,
  },
  poetry: {
    installs: {
      ...FROM_PYPI,
      manager: "poetry",
      adds: "add|update, self add",
      syncs: "add|update",
      restores: "install|sync",
      contacts: "lock|search",
    },
    options: POETRY,
    abbreviates: true,
    when: ABOUT,
    commands: {
      run: RUNS,
      "check search about list help": { ...SHOWS, options: "--lock --strict" },
      // It creates the project's environment if there is none.
      show: {
        ...CHANGES,
        options: "-t|--tree -l|--latest -o|--outdated -a|--all -T|--top-level --why --lock --only= --with= --without=",
      },
      version: { options: "-s|--short", operands: "!text", readonly: true },
      env: {
        commands: { "info list": { ...SHOWS, options: "-p|--path --full-path" }, "use remove activate": CHANGES },
      },
      "add install update remove sync lock": {
        ...INSTALLS,
        options: "-G|--group= -E|--extras= --source= --python= --without= --with= --only=",
      },
      "build export": { options: "-f|--format= -o|--output=write" },
      publish: { ...CHANGES, options: "-r|--repository= -u|--username= -p|--password= --build --dry-run" },
      "new init config cache source self shell": CHANGES,
    },
  },
  pdm: {
    installs: {
      ...FROM_PYPI,
      manager: "pdm",
      adds: "add|update",
      syncs: "add|update",
      restores: "install|sync",
      contacts: "lock",
    },
    options: `${INFO} -v|--verbose -q|--quiet -g|--global -p|--project=list !-c|--config=list -n|--non-interactive`,
    when: ABOUT,
    commands: {
      run: { options: "--venv= -s|--site-packages -k|--skip=", operands: "command" },
      "add install update sync": { ...INSTALLS, options: "-G|--group= -d|--dev" },
      "publish build remove lock init list show info config use venv": NO_FILES,
    },
  },
  pipenv: {
    installs: {
      ...FROM_PYPI,
      manager: "pipenv",
      adds: "install|update",
      syncs: "install|update",
      restores: "sync",
      contacts: "lock",
    },
    options: "-h|--help --version -v|--verbose -q|--quiet !--python=list --pypi-mirror=url --venv --where !--rm",
    when: ABOUT,
    commands: {
      run: RUNS,
      "install update sync": {
        ...INSTALLS,
        options: "-d|--dev -r|--requirements=read -i|--index=locator --categories=",
      },
      "uninstall lock clean shell graph check verify": NO_FILES,
    },
  },
  hatch: {
    options: `-h|--help --version -v|--verbose -q|--quiet -e|--env= -p|--project= !--config=list --data-dir=write+tree
      --cache-dir=write+tree`,
    when: ABOUT,
    commands: {
      run: { operands: "words" },
      publish: { options: "-r|--repo=locator -u|--user= -a|--auth=", operands: "read*" },
      "build test fmt clean env version new shell": NO_FILES,
    },
  },
  "conda mamba micromamba": {
    installs: {
      manager: "conda",
      registry: "conda",
      adds: "install|create|update, env create|update",
      listOptions: "--file",
      sources: "$CONDA_CHANNELS",
    },
    options: `${INFO} -v|--verbose -q|--quiet --json -y|--yes -n|--name= -p|--prefix=list -r|--root-prefix=list
      !--rc-file=list`,
    when: ABOUT,
    commands: {
      run: { options: "--cwd=cwd --no-capture-output|--live-stream -e|--env=env -a|--attach=", operands: "command" },
      "list info search": { ...SHOWS, options: "-e|--envs|--export --explicit --base -c|--channel=locator" },
      "install create update|upgrade": { ...INSTALLS, options: "-c|--channel=locator -f|--file=read+locator" },
      "remove|uninstall clean config init activate deactivate": { ...CHANGES, options: "-a|--all" },
      env: {
        commands: {
          list: SHOWS,
          export: { options: "-f|--file=write --from-history --no-builds", readonly: true },
          "create update remove": { ...CHANGES, options: "-f|--file=read+locator" },
        },
      },
    },
  },
  pyenv: {
    options: "-h|--help -v|--version",
    when: ABOUT,
    commands: {
      exec: RUNS,
      "version versions which whence prefix root": { ...SHOWS, options: "--bare" },
      "local global": { operands: "!text*", readonly: true },
      "init virtualenv-init": activates("--path --no-rehash"),
      "install uninstall rehash shell": NO_FILES,
    },
  },
  twine: {
    secrets: { "twine upload": /\s-p ?/ },
    options: "-h|--help --version --no-color",
    syntax: "gnu",
    when: ABOUT,
    commands: {
      "upload register": {
        options: `-r|--repository= --repository-url=url -u|--username= -p|--password= !--config-file=list --verbose
          --skip-existing --non-interactive --sign-with=shell`,
        operands: "read*",
        method: "POST",
      },
      check: { options: "--strict", ...CHECKS },
    },
  },
};
