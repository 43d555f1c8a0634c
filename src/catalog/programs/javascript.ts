import type { Table, Tables } from "../table.ts";
import { ABOUT, CHANGES, ON_HELP, ON_HELP_OR_VERSION, SHOWS } from "./common.ts";

/** npm takes every setting anywhere on the line, and so does npx before its command. */
const NPM = `--help|--usage|-h|-H|-? -v|--version --versions -a|--all -l|--long --json -g|--global -f|--force -y|--yes
  --no|--no-yes -s|--silent -q|--quiet --verbose -d -dd -ddd --color --no-color --unicode --progress --no-progress
  --dry-run --if-present --ignore-scripts --foreground-scripts --offline --prefer-offline --prefer-online --audit
  --no-audit --fund --no-fund --dev --production --link --legacy-peer-deps --strict-peer-deps --install-links
  --package-lock --no-package-lock --package-lock-only --provenance --no-git-tag-version --allow-same-version
  -S|--save --no-save -B|--save-bundle -D|--save-dev -E|--save-exact -O|--save-optional -P|--save-prod --save-peer
  --workspaces|--ws|-ws --include-workspace-root|--iwr -w|--workspace=list
  --access= --also= --audit-level= --auth-type= --before|--enjoy-by= --cache-max= --cache-min= --cidr= --cpu= --depth=
  --diff= --diff-dst-prefix= --diff-src-prefix= --diff-unified= --expect-result-count= --expires= --fetch-retries=
  --fetch-retry-factor= --fetch-retry-maxtimeout= --fetch-retry-mintimeout= --fetch-timeout= --heading= --include=
  --init-author-email= --init-author-name= --init-author-url= --init-license= --init-type= --init-version=
  --install-strategy= --libc= --local-address= -L|--location= --lockfile-version= --loglevel= --logs-max= --name=
  --maxsockets= -m|--message= --min-release-age= --min-release-age-exclude= --noproxy= --omit= --only= --orgs= --os=
  --otp= --packages= --preid= --replace-registry-host= --save-prefix= --sbom-format= --sbom-type= --scope= --scopes=
  --packages-and-scopes-permission= --orgs-permission= --password= --token-description= --searchexclude=
  --searchlimit= --searchopts= --searchstaleness= --tag= --tag-version-prefix= --umask= --user-agent= --which=
  --_auth= --ca= --cert= --key= --cafile=list --provenance-file=read
  --registry|--reg=url --proxy=reroute --https-proxy=reroute --cache=write+tree --logs-dir=write+tree --pack-destination=write
  -c|--call=shell --script-shell=shell --shell=shell --editor=shell --viewer=shell --git=shell --node-gyp=script
  --init-module=script !--node-options= !--userconfig=list !--globalconfig=list !--allow-scripts= !--allow-git=
  !--allow-remote= !--allow-file= !--allow-directory=`;
const NPM_SWITCH_VALUES = "true false null always";
const NPM_SETTINGS = { npm_config_script_shell: "shell", npm_config_registry: "url" };

const CONTACTS = `view|info|show|v|search|outdated|audit|ping|whoami|publish|unpublish|deprecate|undeprecate|dist-tag|tag|owner|access|team|org|token|profile|star|unstar|stars|login|adduser|logout`;
const FROM_NPM = {
  registry: "npm",
  packageOptions: "--package",
  sources: `--registry --userconfig $npm_config_registry $NPM_CONFIG_REGISTRY $YARN_REGISTRY $YARN_NPM_REGISTRY_SERVER
    $BUN_CONFIG_REGISTRY $pnpm_config_registry $PNPM_CONFIG_REGISTRY`,
} as const;
const NPX = { ...FROM_NPM, manager: "npm", prefersLocal: true, localOptions: "--no --no-install" };
const YARN_ADDS = "install|add|upgrade";

const INSTALLS: Table = { operands: "locator+shorthand*", when: ON_HELP };
const LOOKS_UP: Table = { operands: "locator*", readonly: true };
const PUBLISHES: Table = { operands: "read+locator", when: ON_HELP };
/** Its later arguments, `--help` too, go to the project's script. */
const SCRIPT: Table = { operands: "text*" };
/** Any other word is a script or an installed program, and is left to be guessed at. */
const USUAL_SCRIPTS = "build dev start lint format check typecheck type-check coverage *:*";

const PNPM_DLX = "!--package=locator !--allow-build= -c|--shell-mode -s|--silent --reporter=";
const IN_SHELL = { "--shell-mode": { operands: "words" } };
const BUNX: Table = { options: "-b|--bun !-p|--package=locator --no-install --silent --verbose", operands: "command" };

const YARN_COMMANDS: Tables = {
  "info why": { ...SHOWS, options: "-A|--all -R|--recursive --name-only" },
  "list outdated": { ...SHOWS, options: "--depth= --pattern=" },
  audit: { ...SHOWS, options: "--level= --groups=" },
  "bin help versions": SHOWS,
  licenses: { commands: { "list|ls": SHOWS } },
  "install add upgrade|up upgrade-interactive": {
    ...INSTALLS,
    options: `-D|--dev -P|--peer -O|--optional -E|--exact -T|--tilde -W|--ignore-workspace-root-check --frozen-lockfile
      --immutable --immutable-cache --check-cache --pure-lockfile --mode= --latest`,
  },
  "remove link unlink init create import dedupe rebuild login logout version owner tag team set plugin config": SCRIPT,
  cache: { commands: { "list|ls dir": SHOWS, "clean|clear": CHANGES } },
  global: { commands: { "list|ls bin dir": SHOWS, "add upgrade": INSTALLS, remove: CHANGES } },
  publish: { ...PUBLISHES, options: "--tag= --access= --new-version= --dry-run" },
  pack: { options: "-f|--filename=write -o|--out=write" },
  npm: {
    commands: { "info whoami audit": SHOWS, "publish login logout tag": CHANGES },
  },
  dlx: { options: "!-p|--package=locator -q|--quiet", operands: "command" },
  exec: { operands: "words" },
  node: { options: "-e|--eval=code -p|--print=code -r|--require=script", operands: "script" },
  run: { options: "-T|--top-level -B|--binaries-only", commands: { [`test ${USUAL_SCRIPTS}`]: SCRIPT } },
  [`test ${USUAL_SCRIPTS}`]: SCRIPT,
};

const DENO = `-A|--allow-all -R|--allow-read=? -W|--allow-write=? -N|--allow-net=? -E|--allow-env=? -S|--allow-sys=?
  --allow-run=? --allow-ffi=? -I|--allow-import=? !-c|--config=list !--import-map=list+locator --lock=? --no-lock
  --cert=list --location= --seed= --ext= --env-file=?list -r|--reload=? --watch=? --no-check=? --preload=script+locator`;

/** Package managers. */
export const javascript: Tables = {
  npm: {
    installs: {
      ...NPX,
      adds: "install|update|install-test",
      restores: "ci|install-ci-test, audit fix",
      syncs: "install|update|install-test|uninstall|dedupe",
      runs: "exec",
      contacts: `${CONTACTS}, diff, pack *`,
      creates: "init",
    },
    options: `${NPM} -p|--parseable|--porcelain -C|--prefix=cwd !--package=locator`,
    syntax: "gnu",
    abbreviates: true,
    switchValues: NPM_SWITCH_VALUES,
    repeats: "--workspaces",
    alike: ["npm install, npm i, pnpm install, yarn install", "npm publish, pnpm publish, yarn publish"],
    settings: NPM_SETTINGS,
    when: ABOUT,
    commands: {
      [`ls|list ll|la explain|why outdated search|find|s|se root prefix bin whoami ping query sbom stars find-dupes
        help|hlep help-search completion get`]: SHOWS,
      "view|info|show|v": LOOKS_UP,
      // Given a package, it opens a browser.
      fund: { operands: "!text*", readonly: true },
      "version|verison": { operands: "!text*", readonly: true },
      "run|run-script|rum|urn": { operands: "!text text*", readonly: true },
      audit: { readonly: true, commands: { signatures: SHOWS, fix: CHANGES } },
      "exec|x": { operands: "command" },
      explore: { operands: "text words" },
      [`install|i|add|in|ins|inst|insta|instal|isnt|isnta|isntal|isntall update|u|up|upgrade|udpate install-test|it
        ci|clean-install|ic|install-clean|isntall-clean install-ci-test|cit|sit|clean-install-test pack diff
        init|create|innit`]: INSTALLS,
      publish: PUBLISHES,
      "link|ln": { operands: "list*", when: ON_HELP },
      [`test|t|tst start stop restart uninstall|unlink|remove|rm|r|un rebuild|rb dedupe|ddp prune shrinkwrap unpublish
        deprecate undeprecate star unstar login adduser|add-user logout set edit doctor docs|home bugs|issues repo
        approve-scripts deny-scripts install-scripts trust stage`]: CHANGES,
      // npm refuses to print the settings that hold credentials.
      "config|c": { when: ON_HELP, commands: { "list|ls get": SHOWS, "set delete|del|rm edit fix": CHANGES } },
      cache: { when: ON_HELP, commands: { ls: SHOWS, add: INSTALLS, "clean|clear|rm verify|check npx": CHANGES } },
      pkg: { when: ON_HELP, commands: { get: SHOWS, "set delete fix": { ...CHANGES, also: "write:package.json" } } },
      "owner|author org|ogr team": {
        when: ON_HELP,
        commands: { "ls|list": SHOWS, "add set rm|remove create destroy": CHANGES },
      },
      "dist-tag|dist-tags": {
        when: ON_HELP,
        commands: { "ls|list|l|sl": SHOWS, "add|a|set|s rm|r|del|d|remove": CHANGES },
      },
      access: { when: ON_HELP, commands: { "list|ls get": SHOWS, "set grant revoke": CHANGES } },
      token: { when: ON_HELP, commands: { "list|ls": SHOWS, "create revoke|delete|remove|rm": CHANGES } },
      profile: { when: ON_HELP, commands: { get: SHOWS, "set enable-2fa disable-2fa": CHANGES } },
    },
  },
  npx: {
    installs: { ...NPX, runs: "" },
    options: `${NPM} !-p|--package=locator !-C|--prefix=list --no-install`,
    operands: "command",
    settings: NPM_SETTINGS,
    when: ON_HELP_OR_VERSION,
    alike: ["npx, pnpm dlx, bunx"],
  },
  pnpm: {
    installs: {
      ...FROM_NPM,
      manager: "pnpm",
      adds: "install|add|update|install-test|fetch",
      syncs: "install|add|update|install-test|remove|dedupe",
      runs: "dlx",
      contacts: CONTACTS,
      creates: "create",
    },
    repeats: "--recursive --filter",
    options: `-h|--help -v|--version -C|--dir|--prefix=cwd -F|--filter= --filter-prod= -r|--recursive -w|--workspace-root
      -g|--global -s|--silent --json --long --parseable --color --no-color --stream --parallel --aggregate-output
      --if-present --bail --no-bail --reporter= --loglevel= --workspace-concurrency= --test-pattern= --resume-from=
      --changed-files-ignore-pattern= --network-concurrency= --child-concurrency= --depth= --tag= --access= --otp=
      -P|--prod|--production -D|--dev|--save-dev --no-optional --offline --prefer-offline --ignore-scripts -f|--force
      --registry=url --store-dir=write+tree --virtual-store-dir=write+tree --modules-dir=write+tree
      --lockfile-dir=write+tree --global-dir=write+tree
      --script-shell=shell --pnpmfile=script --global-pnpmfile=script !--userconfig=list
      !--node-options= !--use-node-version= -c|--shell-mode`,
    syntax: "gnu",
    switchValues: NPM_SWITCH_VALUES,
    settings: NPM_SETTINGS,
    when: ABOUT,
    commands: {
      "list|ls|ll|la why outdated root bin help whoami search|s|se|find": SHOWS,
      "view|info|show|v": LOOKS_UP,
      audit: { options: "--audit-level= !--fix", readonly: true },
      licenses: { commands: { "list|ls": SHOWS } },
      store: { commands: { "path status": SHOWS, "add prune": CHANGES } },
      "install|i add update|up|upgrade install-test|it fetch": {
        ...INSTALLS,
        options: `--frozen-lockfile --no-frozen-lockfile --lockfile-only -E|--save-exact -O|--save-optional --save-peer
          --workspace -L|--latest`,
      },
      [`remove|rm|uninstall|un link|ln unlink import rebuild|rb prune dedupe patch patch-commit patch-remove init env
        setup self-update approve-builds config|c get set version unpublish deprecate dist-tag owner login logout`]:
        CHANGES,
      publish: { ...PUBLISHES, options: "--dry-run --no-git-checks --publish-branch=" },
      pack: { options: "--pack-destination=write --out=write" },
      deploy: { operands: "write+tree" },
      exec: { operands: "command", when: IN_SHELL },
      dlx: { options: PNPM_DLX, operands: "command", when: IN_SHELL },
      [`run|run-script test|t|tst create ${USUAL_SCRIPTS}`]: SCRIPT,
    },
  },
  pnpx: {
    installs: { ...FROM_NPM, manager: "pnpm", runs: "" },
    options: PNPM_DLX,
    operands: "command",
    when: IN_SHELL,
  },
  "yarn|yarnpkg": {
    installs: {
      ...FROM_NPM,
      manager: "yarn",
      adds: `$, ${YARN_ADDS}, global ${YARN_ADDS}, workspace * ${YARN_ADDS}, workspaces foreach ${YARN_ADDS}`,
      runs: "dlx, workspace * dlx",
      syncs: `${YARN_ADDS}|remove|dedupe, workspace * ${YARN_ADDS}|remove, workspaces focus`,
      contacts: `${CONTACTS}, npm, workspace * ${CONTACTS}|npm`,
      creates: "create",
    },
    options: `-h|--help -v|--version --cwd=cwd -s|--silent --verbose --json --offline --prefer-offline --non-interactive
      --no-progress --ignore-scripts --ignore-engines --force --production|--prod=? --network-timeout= --otp=
      --network-concurrency= !--mutex= --registry=url --proxy=reroute --https-proxy=reroute --cache-folder=write+tree
      --preferred-cache-folder=write+tree --modules-folder=write+delete+tree --global-folder=write+tree
      --link-folder=write+tree !--use-yarnrc=list`,
    when: ABOUT,
    commands: {
      ...YARN_COMMANDS,
      workspace: { commands: { "*": { commands: YARN_COMMANDS } } },
      workspaces: {
        commands: {
          "list info": SHOWS,
          "run focus": SCRIPT,
          foreach: {
            options: `-A|--all -R|--recursive -W|--worktree -p|--parallel -i|--interlaced -t|--topological
              --topological-dev -j|--jobs= --from= --include= --exclude= --since=? --no-private`,
            commands: YARN_COMMANDS,
            repeats: true,
          },
        },
      },
    },
  },
  bun: {
    installs: {
      ...NPX,
      manager: "bun",
      adds: "install|add|update|ci",
      syncs: "install|add|update|remove",
      contacts: "info|outdated|audit|publish, pm view|whoami",
      runs: "x",
      creates: "create",
    },
    options: `-h|--help -v|--version --revision --cwd=cwd -F|--filter= -b|--bun --silent --watch --hot --smol --if-present
      --env-file=list !-c|--config=?list -e|--eval=code -p|--print=code !-r|--preload|--require|--import=read
      -d|--define= -l|--loader= --port= --conditions= --tsconfig-override=list --elide-lines= --shell=
      --parallel --sequential`,
    operands: "script",
    interprets: "code",
    when: { "--help --version --revision": { readonly: true, operands: "" } },
    commands: {
      run: { operands: "script", interprets: "code" },
      exec: { operands: "shell" },
      x: BUNX,
      test: {
        options:
          "-t|--test-name-pattern= --timeout= --bail=? --coverage -u|--update-snapshots --reporter-outfile=write",
        operands: "list*",
      },
      build: { options: "--outdir=write+tree --outfile=write --target= --format= -e|--external=", operands: "read*" },
      "install|i add|a update ci": {
        ...INSTALLS,
        options: "-d|-D|--dev -p|--production -g|--global -E|--exact --frozen-lockfile --registry=url",
      },
      "remove|rm link unlink patch init upgrade repl create|c": SCRIPT,
      publish: { ...PUBLISHES, options: "--dry-run --tag= --access= --otp= --registry=url" },
      "outdated why info audit": { ...SHOWS, options: "--json" },
      pm: {
        commands: { "ls|list bin whoami hash view": { ...SHOWS, options: "--all -g" }, "cache pack trust": CHANGES },
      },
    },
    runsJavaScript: true,
  },
  bunx: { ...BUNX, installs: { ...NPX, manager: "bun", runs: "" } },
  deno: {
    installs: { ...FROM_NPM, manager: "deno", adds: "install|add", runs: "x", imports: "run|serve, " },
    options: `-h|--help -V|-v|--version -q|--quiet -L|--log-level= --unstable ${DENO}`,
    operands: "script+locator",
    interprets: "code",
    when: ABOUT,
    commands: {
      "run serve": { options: "--port= --host=", operands: "script+locator", interprets: "code" },
      eval: { options: "-p|--print", operands: "code text*" },
      repl: { options: "--eval=code --eval-file=script+locator", interprets: "code" },
      x: { operands: "command" },
      task: {
        options: "--cwd=cwd -f|--filter= -r|--recursive --eval",
        operands: "text*",
        when: { "--eval": { operands: "words" } },
      },
      lint: {
        options: "--fix --json --compact",
        operands: "list*",
        when: {
          "--fix": { operands: "read+write*", otherwise: ".", formats: true, sources: "js jsx ts tsx !node_modules/" },
        },
      },
      "test bench check doc info cache": {
        options: "--filter= --coverage=?write+tree --junit-path=write",
        operands: "list+locator*",
      },
      fmt: {
        options: "--check",
        operands: "read+write*",
        otherwise: ".",
        formats: true,
        sources: "js jsx ts tsx json jsonc md css html yml yaml !node_modules/",
        expands: true,
        skips: "ignored",
        when: { "--check": { operands: "read*", readonly: true } },
      },
      "compile bundle": { options: "-o|--output=write --target=", operands: "read+locator*" },
      "install|i add": { ...INSTALLS, options: "-g|--global -n|--name= --root=write -f|--force" },
      "publish remove uninstall upgrade init clean outdated coverage": CHANGES,
    },
    runsJavaScript: true,
  },
  corepack: {
    installs: { ...FROM_NPM, manager: "corepack", adds: "prepare|install|use" },
    options: "-h|--help -v|--version",
    // It starts the package manager that it is given.
    operands: "command",
    when: ON_HELP_OR_VERSION,
    commands: {
      "enable disable prepare install use up pack cache": {
        ...INSTALLS,
        options: "--install-directory=write -o|--output=write -g|--global --activate",
      },
    },
  },
};
