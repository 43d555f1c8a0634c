import type { Table, Tables } from "../table.ts";
import { changes, ON_HELP, PASSWORD_OPTION, SECRET_VALUE, shows } from "./common.ts";

/** Kinds of resource are listed as subcommands, so that a rule on `namespace` also holds for `ns`. */
const KINDS = `pod|pods|po namespace|namespaces|ns node|nodes|no service|services|svc configmap|configmaps|cm
  deployment|deployments|deploy|deployment.apps|deployments.apps statefulset|statefulsets|sts daemonset|daemonsets|ds
  replicaset|replicasets|rs job|jobs cronjob|cronjobs|cj ingress|ingresses|ing serviceaccount|serviceaccounts|sa
  persistentvolume|persistentvolumes|pv persistentvolumeclaim|persistentvolumeclaims|pvc storageclass|storageclasses|sc
  customresourcedefinition|customresourcedefinitions|crd|crds networkpolicy|networkpolicies|netpol role|roles
  rolebinding|rolebindings clusterrole|clusterroles clusterrolebinding|clusterrolebindings event|events|ev
  horizontalpodautoscaler|horizontalpodautoscalers|hpa poddisruptionbudget|poddisruptionbudgets|pdb`;

function byKind(table: Table, secrets = table): Table {
  return { ...table, commands: { [KINDS]: table, "secret|secrets": secrets } };
}

const SELECT = `-A|--all-namespaces --all -R|--recursive --field-selector= --chunk-size= !--template= --no-headers
  --allow-missing-template-keys --show-managed-fields --subresource= --ignore-not-found`;
const CHANGE = `${SELECT} --dry-run=? --field-manager= --force --grace-period= --timeout= --wait --cascade=? --validate=?
  --overwrite --local --record --save-config`;
const TERMINAL = "-i|--stdin -t|--tty -q|--quiet --pod-running-timeout=";

// A manifest or a raw path may name a Secret too. `--secrets` is no real option: it stands for such an operand.
const SECRET = "[sS][eE][cC][rR][eE][tT]*";
const GET: Table = {
  ...shows(`${SELECT} -w|--watch --watch-only --output-watch-events -L|--label-columns= --show-kind --show-labels
    --sort-by= --server-print !--raw= !--secrets`),
  harmless: { operands: /^[\w.,/:@=-]*$/ },
  when: { "--filename": { readonly: false } },
  implies: { [SECRET]: "--secrets", [`*,${SECRET}`]: "--secrets" },
};

const KUSTOMIZE_BUILD: Table = {
  options: `-o|--output=write !--enable-alpha-plugins !--enable-exec !--enable-helm !--helm-command=shell
    !--load-restrictor= --reorder=`,
  operands: "read+tree+remote",
  // Never read-only: its generators print what they take from `.env` files and keys.
  when: ON_HELP,
};

const COMMANDS: Tables = {
  get: byKind(GET, { ...GET, readonly: false }),
  // It shows the token of a service account's Secret.
  describe: byKind({ ...GET, options: `${GET.options ?? ""} --show-events` }, { ...GET, readonly: false }),
  logs: shows(`-f|--follow -p|--previous --all-containers --all-pods --ignore-errors --limit-bytes= --prefix --since=
    --max-log-requests= --pod-running-timeout= --since-time= --tail= --timestamps`),
  top: byKind(shows(`${SELECT} --containers --sort-by= --sum --show-capacity --use-protocol-buffers`)),
  events: shows(`${SELECT} --for= --types= -w|--watch`),
  explain: shows("--api-version= --recursive"),
  "api-resources api-versions": shows(
    "--api-group= --cached --categories= --namespaced --no-headers --sort-by= --verbs=",
  ),
  "version options help completion": shows("--client --short"),
  "cluster-info": {
    readonly: true,
    commands: { dump: shows(`${SELECT} --namespaces= --output-directory=write+tree`) },
  },
  wait: shows(`${SELECT} --for= --timeout=`),
  diff: {
    ...shows(`${SELECT} --server-side --field-manager= --force-conflicts --concurrency= --prune`),
    settings: { KUBECTL_EXTERNAL_DIFF: "shell" },
  },
  auth: { commands: { "can-i whoami": shows(`${SELECT} --list -q|--quiet`), reconcile: changes(CHANGE) } },
  plugin: { commands: { list: shows("--name-only") } },
  rollout: {
    commands: {
      "status history": byKind(shows("--revision= --timeout= -w|--watch -R|--recursive")),
      "pause restart resume undo": byKind(changes(`${CHANGE} --to-revision=`)),
    },
  },
  config: {
    target: "",
    readonly: true,
    commands: {
      "current-context get-clusters get-contexts get-users": shows("--no-headers"),
      // It hides keys and tokens, but not what an `exec` or `auth-provider` entry holds.
      view: changes("--minify --merge --template= --raw --flatten"),
      [`use-context|use set set-cluster set-context set-credentials unset rename-context delete-cluster delete-context
        delete-user`]: { ...changes("--current"), also: "write:~/.kube/config" },
    },
  },
  exec: {
    options: TERMINAL,
    operands: "text command",
    wraps: "remote",
    when: { "--filename": { operands: "command" } },
  },
  "run debug": {
    options: `${TERMINAL} --image=image --image-pull-policy= --env= --command --attach --rm --restart= --port= --expose
      --labels= --annotations= --overrides= --override-type= --privileged --dry-run=? --timeout= --leave-stdin-open
      --target= --copy-to= --custom=read --profile= --replace --same-node --set-image= --share-processes`,
    operands: "text command",
    wraps: "remote",
  },
  attach: changes(TERMINAL),
  cp: { options: "--no-preserve --retries=", operands: "read+remote target+remote", recursive: true },
  delete: byKind(changes(`${CHANGE} --now -i|--interactive --raw=`)),
  "apply replace": changes(`${CHANGE} --server-side --force-conflicts --prune --prune-allowlist= --raw=`),
  create: byKind(
    changes(`${CHANGE} --edit --raw= --image=image --replicas= --port= --type= --from= --from-literal= --schedule=
      --from-file=read+tree+pair --from-env-file=read --cert=read --key=read --verb= --resource= --role= --clusterrole=
      --serviceaccount= --docker-server= --docker-username= --docker-password= --duration=`),
  ),
  patch: byKind(changes(`${CHANGE} -p|--patch= --patch-file=read --type=`)),
  "edit label annotate scale autoscale expose taint": byKind(
    changes(
      `${CHANGE} --replicas= --current-replicas= --min= --max= --cpu-percent= --port= --target-port= --type= --name=`,
    ),
  ),
  "drain cordon uncordon": changes(`${CHANGE} --ignore-daemonsets --delete-emptydir-data --disable-eviction
    --pod-selector=`),
  "set certificate": changes(CHANGE),
  "port-forward": changes("--address= --pod-running-timeout="),
  proxy: changes("-p|--port= --address= --accept-hosts= --accept-paths= --api-prefix= -w|--www=read+tree"),
  kustomize: KUSTOMIZE_BUILD,
};

const KUBECTL: Table = {
  target: `--context kube-context ?, ?--cluster --cluster, --server,
    @--as @--as-group @--as-uid @--as-user-extra @--user @--username @--token @--client-certificate`,
  switches: { "config use-context, config set current-context": "kube-context" },
  destroys: "delete|drain, replace --force, apply --prune",
  // Another kubeconfig can name a program to run, and another server is sent the token.
  options: `-n|--namespace= --context= --cluster= --user= --username= --password= --token= !--kubeconfig=list !--kuberc=list
    !-s|--server=url --as= --as-group= --as-uid= --as-user-extra= --cache-dir=write+tree --certificate-authority=list
    --client-certificate=list --client-key=list --disable-compression --insecure-skip-tls-verify --tls-server-name=
    --log-flush-frequency= --match-server-version !--profile= --profile-output=write --request-timeout= -v|--v=
    --vmodule= --warnings-as-errors -h|--help -o|--output=setting -l|--selector= -c|--container=
    -f|--filename=read+tree+remote !-k|--kustomize=list+remote`,
  readonly: true,
  scheme: "https",
  settings: {
    "json yaml kyaml wide name jsonpath jsonpath-as-json go-template template custom-columns plaintext*": "text",
    "jsonpath-file go-template-file templatefile custom-columns-file": "read",
  },
  implicit: { "--context": "kube-context" },
  commands: COMMANDS,
  stores: "apply create replace",
  secrets: { "create secret": SECRET_VALUE },
};

const REPOSITORY = `--repo=url --version= --devel --username= --password= --ca-file=list --cert-file=list --key-file=list
  --keyring=list --verify --insecure-skip-tls-verify --pass-credentials --plain-http`;
const VALUES = `-f|--values=read+remote --set= --set-string= --set-json= --set-literal= --set-file=read+pair
  --kube-version= --skip-schema-validation`;
const RELEASE = `${REPOSITORY} ${VALUES} --atomic|--rollback-on-failure --create-namespace !--dependency-update --wait
  --description= --dry-run=? --force|--force-replace -g|--generate-name -l|--labels= --name-template= --no-hooks
  -o|--output= !--post-renderer=shell --post-renderer-args= --skip-crds --timeout= --wait-for-jobs --take-ownership`;

const HELM: Table = {
  target: `--kube-context $HELM_KUBECONTEXT kube-context ?, --kube-apiserver $HELM_KUBEAPISERVER,
    @--kube-as-user @--kube-as-group @--kube-token`,
  destroys: "uninstall",
  options: `-n|--namespace= --kube-context= !--kubeconfig=list !--kube-apiserver=url --kube-as-group= --kube-as-user=
    --kube-ca-file=list --kube-insecure-skip-tls-verify --kube-tls-server-name= --kube-token= --burst-limit= --qps=
    !--registry-config=list !--repository-cache=list --repository-config=list !--content-cache=list --color|--colour=
    --debug -h|--help`,
  readonly: true,
  settings: { HELM_KUBEAPISERVER: "url" },
  inherits: "HELM_KUBEAPISERVER",
  implicit: { "--kube-context": "$HELM_KUBECONTEXT kube-context", "--namespace": "$HELM_NAMESPACE" },
  commands: {
    "list|ls": shows(`-a|--all -A|--all-namespaces -d|--date --deployed --failed -f|--filter= -m|--max= --no-headers
      --offset= -o|--output= --pending -r|--reverse -l|--selector= -q|--short --superseded --time-format= --uninstalled
      --uninstalling`),
    "history|hist": shows("-o|--output= --max="),
    status: {
      ...shows("-o|--output= --revision= --show-desc --show-resources"),
      when: { "--output --debug": { readonly: false } },
    },
    get: {
      options: "-a|--all -o|--output= --revision= --template=",
      // Rendered manifests include the release's Secrets, and its values hold what went into them.
      commands: { "notes metadata": shows(), "all manifest hooks values": changes() },
    },
    "show|inspect": {
      options: `${REPOSITORY} --jsonpath=`,
      commands: { "all chart crds readme values": { operands: "list+remote", readonly: true } },
    },
    search: shows(`--devel --fail-on-no-result --max-col-width= -o|--output= -r|--regexp --version= -l|--versions
      --endpoint=url --list-repo-url`),
    "version env help completion verify": shows("--short --template= -c|--client --keyring=list"),
    lint: { options: `${VALUES} --quiet --strict --with-subcharts`, operands: "list*", readonly: true },
    template: {
      options: `${RELEASE} -a|--api-versions= --include-crds --is-upgrade --output-dir=write+tree --release-name
        -s|--show-only= --skip-tests --validate`,
      operands: "read+tree+remote*",
      readonly: true,
      // With a cluster to ask, a template can look up Secrets.
      when: { "--dry-run --validate": { readonly: false } },
    },
    "install upgrade": {
      options: `${RELEASE} -i|--install --cleanup-on-fail --history-max= --reset-values --reuse-values
        --reset-then-reuse-values --replace`,
      operands: "read+tree+remote*",
      when: ON_HELP,
    },
    "uninstall|delete|del|un rollback test": changes(`--cascade= --description= --dry-run --ignore-not-found --force
      --keep-history --no-hooks --timeout= --wait --cleanup-on-fail --logs --filter=`),
    "pull|fetch": {
      options: `${REPOSITORY} -d|--destination=write+tree --untar --untardir=write+tree --prov`,
      operands: "remote*",
    },
    push: { options: REPOSITORY, operands: "read url" },
    package: {
      options:
        "--app-version= --version= -u|--dependency-update -d|--destination=write+tree --sign --key= --keyring=list",
      operands: "read+tree*",
    },
    create: { options: "-p|--starter=", operands: "write+tree" },
    repo: {
      target: "",
      commands: {
        "list|ls": shows("-o|--output= --no-headers"),
        add: { options: `${REPOSITORY} --force-update --password-stdin`, operands: "text url" },
        "remove|rm update|up index": changes(),
      },
    },
    "dependency|dep|dependencies": {
      target: "",
      commands: { "list|ls": shows("--max-col-width="), "build update|up": changes("--skip-refresh --verify") },
    },
    plugin: { commands: { "list|ls": shows(), "install|add uninstall|rm|remove update|up package verify": {} } },
    registry: {
      commands: { "login logout": { options: "-u|--username= -p|--password= --password-stdin", operands: "host" } },
    },
  },
  secrets: { "registry login": PASSWORD_OPTION },
};

export const kubernetes: Tables = {
  kubectl: KUBECTL,
  oc: {
    ...KUBECTL,
    options: `${KUBECTL.options ?? ""} --loglevel=`,
    commands: {
      ...COMMANDS,
      "status projects": shows("--suggest -q|--short"),
      whoami: shows("!-t|--show-token -c|--show-context --show-server --show-console"),
      rsh: { options: "-t|--tty -T|--no-tty --shell= --timeout=", operands: "last command", wraps: "remote" },
      rsync: { options: "--delete --exclude= --include= -w|--watch", operands: "read+tree+remote target+tree+remote" },
      login: { options: "-u= -p= -w|--web", operands: "url" },
      "logout project new-project new-app new-build start-build cancel-build adm policy process extract tag image": {},
    },
    secrets: { "oc login": PASSWORD_OPTION },
  },
  helm: HELM,
  kustomize: {
    options: "-h|--help --stack-trace",
    readonly: true,
    commands: { build: KUSTOMIZE_BUILD, "version help": shows("--short"), "create|init edit localize cfg fn": {} },
  },
  kind: {
    switches: { "create cluster": "kube-context ?" },
    destroys: "delete",
    options: "-h|--help --version -q|--quiet -v|--verbosity= -n|--name= --kubeconfig=write",
    readonly: true,
    commands: {
      get: { commands: { "clusters nodes": shows("-A|--all-clusters"), kubeconfig: changes("--internal") } },
      "version help completion": shows(),
      "create delete": changes("--config=read --image= --retain --wait= -A|--all"),
      "build export load": {},
    },
  },
  minikube: {
    switches: { start: "kube-context ?" },
    destroys: "delete",
    options: `-h|--help -p|--profile= -b|--bootstrapper= --user= -v|--v= --vmodule= --alsologtostderr --logtostderr
      --log_dir=write+tree --log_file=write --stderrthreshold= --rootless --skip-audit`,
    readonly: true,
    commands: {
      "status ip version help": shows("-o|--output= -f|--format= -n|--node= --short"),
      logs: shows("-f|--follow -n|--length= --node= --problems --file=write"),
      "addons profile node service": { operands: "text*", commands: { list: shows("-o|--output= -n|--namespace=") } },
      image: { commands: { "ls|list": shows("--format="), "rm|remove load save build pull push tag": {} } },
      config: { commands: { "view get": shows("--format="), "set unset": changes() } },
      ssh: { options: "-n|--node= --native-ssh", operands: "words", wraps: "remote" },
      mount: { operands: "read+write+tree+mount" },
      cp: { operands: "read+remote text" },
      delete: changes("--all --purge"),
      "start stop pause unpause dashboard tunnel docker-env update-context cache kubectl": {},
    },
  },
};
