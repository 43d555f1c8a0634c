import type { Tables } from "../table.ts";
import { AWS_TARGET, changes, ON_HELP, ON_HELP_OR_VERSION, shows } from "./common.ts";

const STATE = "-state=read -state-out=write -backup=write -lock -lock-timeout= -ignore-remote-version";
const VARIABLES = "-var= -var-file=read";
const PLAN = `${STATE} ${VARIABLES} -target= -exclude= -replace= -destroy -refresh -refresh-only -input -parallelism=
  -compact-warnings -concise -json -auto-approve`;

// Whatever loads a provider (`plan`, `validate`, `show`, `graph`) starts programs that the project chose.
const TERRAFORM: Tables = {
  "version help": shows("-json"),
  plan: changes(`${PLAN} -out=write -generate-config-out=write -detailed-exitcode`),
  apply: { options: PLAN, operands: "read", when: ON_HELP },
  destroy: changes(PLAN),
  "refresh import taint untaint console": changes(`${PLAN} -config=list -allow-missing`),
  init: changes(`${STATE} ${VARIABLES} -backend -backend-config= -force-copy -from-module= -get -input -json -lockfile=
    -migrate-state -plugin-dir=list -reconfigure -upgrade`),
  "validate test": changes(`${VARIABLES} -json -no-tests -test-directory=list -filter= -verbose -junit-xml=write`),
  "show graph": { options: "-json -draw-cycles -type= -plan=read", operands: "read", when: ON_HELP },
  fmt: {
    target: "",
    options: "-check -diff -list -write -recursive",
    operands: "read+write*",
    otherwise: ".",
    sources: "tf tfvars hcl !.*/",
    when: { "-check": { operands: "read*", readonly: true }, "--help": { operands: "list*", readonly: true } },
  },
  // Sensitive values are hidden only in the plain listing of all outputs.
  output: { options: "-state=read !-json !-raw !-show-sensitive", operands: "!text", readonly: true },
  providers: {
    readonly: true,
    commands: { "lock schema": changes("-json -platform="), mirror: { operands: "write+tree" } },
  },
  modules: shows("-json"),
  metadata: { commands: { functions: shows("-json") } },
  state: {
    readonly: true,
    commands: {
      "list|ls": shows("-state=read -id="),
      "rm|remove mv|move replace-provider show pull": changes(`${STATE} -dry-run -auto-approve`),
      push: { options: `${STATE} -force`, operands: "read" },
    },
  },
  "workspace|env": {
    readonly: true,
    commands: {
      "list show": shows(),
      "new select": changes(`${STATE} -force -or-create`),
      delete: { ...changes(`${STATE} -force`), target: "operand" },
    },
  },
  "force-unlock get login logout": changes("-force -update"),
};
const STACK = "--stack $PULUMI_STACK pulumi-stack ?";
const TERRAFORM_OPTIONS = "-chdir=cwd --help|-h --version|-v -no-color";

/** Its configuration can run hooks and `run_cmd` under any subcommand. */
const UNDER_TERRAGRUNT: Tables = {
  "plan apply destroy refresh import init validate output show": { options: `${PLAN} -out=write`, operands: "text*" },
  "state workspace force-unlock taint untaint fmt providers graph": {},
};

const INVENTORY = `-i|--inventory|--inventory-file=list -l|--limit= -e|--extra-vars=data --vault-id= --playbook-dir=list
  --vault-password-file|--vault-pass-file=list -J|--ask-vault-password|--ask-vault-pass`;
const ANSIBLE_BASICS = "-h|--help --version -v|--verbose";
const ANSIBLE = `${ANSIBLE_BASICS} ${INVENTORY} -b|--become --become-method= --become-user= -K|--ask-become-pass
  --become-password-file=list -k|--ask-pass --connection-password-file=list -u|--user= -c|--connection= -T|--timeout=
  --private-key|--key-file=list --ssh-common-args= --ssh-extra-args= --scp-extra-args= --sftp-extra-args= -f|--forks=
  -M|--module-path=list -D|--diff --list-hosts`;
const PLAYS = "-t|--tags= --skip-tags= --list-tasks --list-tags --syntax-check --start-at-task= --step --flush-cache";

export const infrastructure: Tables = {
  "terraform tofu": {
    target: "$TF_WORKSPACE terraform-workspace =default",
    switches: { "workspace select|new": "terraform-workspace" },
    destroys: "destroy, apply -destroy, state rm, workspace delete",
    options: TERRAFORM_OPTIONS,
    syntax: "words",
    readonly: true,
    commands: TERRAFORM,
    alike: ["terraform, tofu"],
  },
  terragrunt: {
    target: "$TF_WORKSPACE ?",
    destroys: "... destroy, ... apply -destroy, state rm, backend delete",
    options: `--help|-h --version|-v -no-color -all|-a --working-dir|--terragrunt-working-dir=cwd
      --config|--terragrunt-config=list !--tf-path|--terragrunt-tfpath=shell --log-level|--terragrunt-log-level=
      --non-interactive|--terragrunt-non-interactive --source|--terragrunt-source= --log-format= --experiment= --filter=
      --iam-assume-role|--terragrunt-iam-role= --download-dir|--terragrunt-download-dir=write+tree
      --queue-exclude-dir|--terragrunt-exclude-dir= --queue-include-dir|--terragrunt-include-dir=
      --parallelism|--terragrunt-parallelism= !--auth-provider-cmd|--terragrunt-auth-provider-cmd=shell`,
    syntax: "words",
    readonly: true,
    commands: {
      ...UNDER_TERRAGRUNT,
      "run|run-all": { commands: UNDER_TERRAGRUNT },
      exec: { operands: "command" },
      "hcl hclfmt render render-json stack backend catalog scaffold find list dag info": {},
    },
  },
  pulumi: {
    target: `${STACK}, --dest`,
    switches: { "stack select|init": "pulumi-stack", "new, stack unselect": "pulumi-stack ?" },
    destroys: "destroy, stack rm, state delete",
    options: `-C|--cwd=cwd -s|--stack= --color= -e|--emoji -v|--verbose= --non-interactive --logtostderr --logflow
      --tracing= --profiling=write --memprofilerate= --disable-integrity-checking -Q|--fully-qualify-stack-names -h|--help`,
    readonly: true,
    commands: {
      "version whoami help": shows("-j|--json"),
      "up|update destroy|down|dn preview|pre refresh import watch cancel": changes(`-y|--yes -f|--skip-preview --diff
        -t|--target= -c|--config= --config-file=read -m|--message= -p|--parallel= -j|--json -r|--refresh=? --remove`),
      stack: {
        options: "-i|--show-ids -u|--show-urns --show-name !--show-secrets -j|--json",
        readonly: true,
        commands: {
          "ls|list output history|hist": shows("-a|--all"),
          "rm|remove": { ...changes("-y|--yes -f|--force --preserve-config"), target: `operand ${STACK}` },
          "init select unselect rename tag change-secrets-provider": changes("-y|--yes -f|--force"),
          export: changes("--file=write"),
          import: changes("--file=read -f|--force"),
        },
      },
      config: {
        options: "!--show-secrets -j|--json",
        readonly: true,
        commands: { "get set set-all rm rm-all cp refresh env": changes("--secret --plaintext --path -d|--dest=") },
      },
      plugin: { commands: { ls: shows("-j|--json"), "install rm": {} } },
      state: { commands: { "delete unprotect protect rename move edit repair upgrade": changes("-y|--yes --force") } },
      "about new login logout install logs env org policy package convert console": {},
    },
  },
  // Even `list` and `diff` run the app that `cdk.json` names.
  cdk: {
    target: AWS_TARGET,
    destroys: "destroy",
    options: `-a|--app=shell --build=shell -c|--context= !-p|--plugin= --profile= --region= --proxy=reroute -r|--role-arn=
      -o|--output=write+tree --ca-bundle-path=list --toolkit-stack-name= -j|--json -v|--verbose --debug --trace --strict
      --lookups --no-lookups --no-color --ci --notices --no-notices --version -h|--help`,
    readonly: true,
    commands: {
      "doctor notices": shows("-u|--unacknowledged"),
      context: shows("!-e|--reset= !--clear -f|--force"),
      "deploy destroy watch rollback import bootstrap gc": changes(`--all -f|--force -e|--exclusively --hotswap
        --require-approval= --parameters= -O|--outputs-file=write --concurrency= -t|--tags=`),
      "list|ls synth|synthesize diff drift metadata": changes("-l|--long -q|--quiet -e|--exclusively --fail --all"),
      "init migrate refactor acknowledge|ack docs|doc": {},
    },
  },
  packer: {
    options: "--help|-h --version|-v -machine-readable",
    syntax: "words",
    readonly: true,
    commands: {
      version: shows(),
      "build validate inspect console init fix hcl2_upgrade": {
        options: `${VARIABLES} -only= -except= -force -debug -on-error= -parallel-builds= -color -timestamp-ui -upgrade
          -syntax-only -evaluate-datasources -output-file=write`,
        operands: "read",
        when: ON_HELP,
      },
      fmt: {
        options: "-check -diff -write -recursive",
        operands: "write*",
        when: { "-check --help": { operands: "list*", readonly: true } },
      },
      plugins: { commands: { installed: shows(), "install remove required": {} } },
    },
  },
  // Inventories may be programs, and plugins load from the project, so a listing or `--check` runs project code too.
  ansible: {
    options: `${ANSIBLE} -C|--check -m|--module-name= -a|--args=shell -B|--background= -P|--poll= -o|--one-line
      -t|--tree=write+tree --task-timeout=`,
    operands: "text",
    syntax: "gnu",
    wraps: "remote",
    when: ON_HELP_OR_VERSION,
  },
  "ansible-playbook": {
    options: `${ANSIBLE} ${PLAYS} -C|--check`,
    operands: "read*",
    syntax: "gnu",
    when: ON_HELP_OR_VERSION,
  },
  "ansible-pull": {
    options: `${ANSIBLE} ${PLAYS} --check -U|--url=remote -C|--checkout= -d|--directory=write+tree --purge`,
    operands: "text*",
    when: ON_HELP_OR_VERSION,
  },
  "ansible-console": { options: ANSIBLE, operands: "text", when: ON_HELP_OR_VERSION },
  "ansible-inventory": {
    options: `${ANSIBLE_BASICS} ${INVENTORY} --list --graph --host= --vars --export -y|--yaml --toml --output=write`,
    operands: "text",
    when: ON_HELP_OR_VERSION,
  },
  "ansible-doc": shows(
    `${ANSIBLE_BASICS} -l|--list -F|--list_files -s|--snippet -j|--json !-t|--type= -e|--entry-point=`,
  ),
  "ansible-config": {
    options: `${ANSIBLE_BASICS} -c|--config=read !-t|--type= -f|--format= --only-changed --disabled`,
    readonly: true,
    commands: { "list dump view init validate": shows() },
  },
  "ansible-galaxy": {
    options: `${ANSIBLE_BASICS} -s|--server=url --token|--api-key= -c|--ignore-certs`,
    when: ON_HELP_OR_VERSION,
    groups: "role collection",
    commands: {
      "list search info": shows("-p|--roles-path|--collections-path=list --format= --author= --platforms= --offline"),
      "install download": {
        options: "-r|--role-file|--requirements-file=read -p|--roles-path|--collections-path=write+tree -f|--force",
        operands: "remote*",
      },
      "init build publish remove delete import setup verify": {},
    },
  },
  "ansible-vault": {
    options: `${ANSIBLE_BASICS} --vault-id= --vault-password-file|--vault-pass-file=list --output=write
      -J|--ask-vault-password|--ask-vault-pass --new-vault-id= --new-vault-password-file=list --encrypt-vault-id=`,
    readonly: true,
    commands: {
      view: { operands: "read*" },
      "create edit encrypt decrypt rekey": { operands: "read+write*" },
      encrypt_string: changes("-n|--name= --stdin-name= -p|--prompt"),
    },
  },
  vault: {
    target: "-address $VAULT_ADDR =localhost",
    destroys: "... delete|destroy, secrets disable",
    options: `--help|-h --version|-v !-address=url !-agent-address=url -namespace|-ns= -ca-cert=list -ca-path=list
      -client-cert=list -client-key=list -tls-server-name= -tls-skip-verify -format= -field= -mount= -detailed
      !-wrap-ttl= -mfa= -header= !-output-curl-string`,
    syntax: "words",
    when: ON_HELP_OR_VERSION,
    groups: "kv metadata secrets auth audit policy plugin token lease namespace operator raft",
    commands: {
      "status version list list-peers capabilities path-help": shows(),
      "read get write put patch": { options: "-force|-f -version= -cas=", operands: "text data*" },
      [`delete destroy undelete rollback enable disable move tune create lookup renew revoke login unwrap init seal unseal
        rekey rotate step-down snapshot print server agent proxy ssh`]: {},
    },
    secrets: { vault: /^ login (?![^\s=]*=|-)/ },
  },
};
